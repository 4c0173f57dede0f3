#pragma once

#include "batch/painter.hpp"
#include "golden/verdicts.hpp"

namespace pinhole {

/// Holds a job against its goldens: a survey, one picture, or the frames of an animation.
JobOutcome check_job(const LoadedJob& loaded, const CheckContext& context, Painter& painter);

}  // namespace pinhole
