#pragma once

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {

/// Calls `use(list)` with a scene at one moment, on at most `threads` threads.
template <class Use>
void with_draw_list(const Scene& scene, double seconds, int threads, const Use& use) {
  if (threads < 0) fail("the number of threads is negative");
  with_threads(threads, [&] {
    const PreparedScene prepared(scene);
    DrawList list;
    prepared.evaluate(prepared.at_time(seconds), list);
    use(list);
  });
}

}  // namespace pinhole
