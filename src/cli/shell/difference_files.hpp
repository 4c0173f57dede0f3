#pragma once

#include "io/images/difference_files.hpp"
