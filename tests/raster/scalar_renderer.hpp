#pragma once

#include "pipeline/draw_list.hpp"

namespace pinhole::test {

/// The pipeline the slow and obvious way: every primitive against every sample in its box, with
/// no clusters, tiles, culling, vectors or threads. The fast path must give the same bits.
Image render_scalar(const DrawList& list);

}  // namespace pinhole::test
