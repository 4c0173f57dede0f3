#pragma once

#include <vector>

#include "golden/verdicts.hpp"

namespace pinhole {

/// A picture without a golden that is just like an orphan has been renamed, and an update moves
/// its golden. Returns the orphans that this accounts for.
GoldenNames find_renames(std::vector<JobOutcome>& outcomes, const CheckContext& context);

}  // namespace pinhole
