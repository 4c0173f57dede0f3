#pragma once

#include "review/pairs.hpp"
#include "review/picture_judge.hpp"

namespace pinhole {

/// Draws two models or two scenes, framed together, and compares all their pictures. Throws Error
/// for a bad file; if both are bad, for the golden.
void compare_drawn_pair(const Pair& pair, const PairOptions& options, const DiffRequest& request,
                        const RunOptions& run, PictureJudge& judge);

}  // namespace pinhole
