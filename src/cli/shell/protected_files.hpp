#pragma once

#include "batch/protected_files.hpp"
