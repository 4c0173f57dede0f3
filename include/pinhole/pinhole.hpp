#pragma once

// The whole library.
#include "pinhole/animate.hpp"
#include "pinhole/batch.hpp"
#include "pinhole/compare.hpp"
#include "pinhole/error.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/render.hpp"
#include "pinhole/scene.hpp"
#include "pinhole/view.hpp"
