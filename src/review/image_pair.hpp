#pragma once

#include "review/pairs.hpp"
#include "review/picture_judge.hpp"

namespace pinhole {

/// Compares every frame, the timing and the tags. A file that stands alone is read through too.
/// Throws Error for a bad file; if both are bad, for the golden.
void compare_image_pair(const Pair& pair, const PairOptions& options, PictureJudge& judge);

bool is_bad_image(const std::filesystem::path& path);

/// Makes `golden` a file that `actual` is the same as: a copy where it can be. Throws Error, and
/// leaves the golden as it was, if `actual` is bad or the golden's format cannot hold it.
void update_golden_image(const std::filesystem::path& golden, const std::filesystem::path& actual,
                         const PairOptions& options);

}  // namespace pinhole
