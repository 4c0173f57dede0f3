#pragma once

// The whole library.
#include "pinhole/animate.hpp"
#include "pinhole/batch.hpp"
#include "pinhole/cameras.hpp"
#include "pinhole/check.hpp"
#include "pinhole/compare.hpp"
#include "pinhole/diff.hpp"
#include "pinhole/error.hpp"
#include "pinhole/figure.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/render.hpp"
#include "pinhole/report.hpp"
#include "pinhole/scene.hpp"
#include "pinhole/sheet.hpp"
#include "pinhole/survey.hpp"
#include "pinhole/text.hpp"
#include "pinhole/view.hpp"
