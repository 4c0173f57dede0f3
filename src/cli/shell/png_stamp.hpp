#pragma once

#include "io/images/png_stamp.hpp"
