#include "batch/painter.hpp"

#include <fmt/core.h>

#include "base/fail.hpp"
#include "batch/blank_picture.hpp"
#include "batch/reporting.hpp"
#include "scene/draw_summary.hpp"

namespace pinhole {
namespace {

std::string stats_of(const LoadedJob& loaded, const DrawList& list, double scene_ms,
                     double draw_ms) {
  const DrawCounts counts = count_elements(list.draws);
  return fmt::format(
      "{}: {}x{}, {} samples, {} meshes, {} vertices, {} triangles; scene {:.2f} ms, "
      "drawing {:.2f} ms",
      loaded.job.name, list.size.width, list.size.height, list.samples, list.draws.size(),
      counts.vertices, counts.triangles, scene_ms, draw_ms);
}

}  // namespace

FrameReport Painter::paint(const LoadedJob& loaded, Moment moment) {
  return naming(loaded.job.label(), [&] {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    loaded.scene.evaluate(moment, list_);
    const Clock::time_point evaluated = Clock::now();
    const FrameReport report = renderer_.render(list_, image_, choice_, passes_);
    scene_time_ = evaluated - start;
    drawing_time_ = Clock::now() - evaluated;
    return report;
  });
}

void Painter::paint_still(const LoadedJob& loaded, Moment moment) {
  const FrameReport report = paint(loaded, moment);
  const std::string label =
      loaded.job.label() + (loaded.job.view.empty() ? "" : "@" + loaded.job.view);
  for (const std::string& warning : loaded.scene.warnings(list_)) {
    advise(*run_, fmt::format("{}: {}", label, warning));
  }
  if (is_blank(list_, image_)) {
    warn(*run_, label + ": nothing is visible: " + why_blank(list_, report));
  }
  if (const auto& on_stats = run_->callbacks.on_stats) {
    on_stats(stats_of(loaded, list_, scene_time_.count(), drawing_time_.count()));
  }
}

}  // namespace pinhole
