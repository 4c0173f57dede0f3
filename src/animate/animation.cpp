#include "animate/animation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "batch/blank_picture.hpp"
#include "batch/reporting.hpp"

namespace pinhole {

std::vector<Moment> Animation::moments() const {
  std::vector<Moment> moments(frames.size());
  std::ranges::transform(frames, moments.begin(),
                         [&](std::int64_t frame) { return loaded().scene.at_frame(frame); });
  return moments;
}

std::string Animation::play(std::span<const Moment> moments, const std::string& unit,
                            const decltype(FrameSequence::encode)& encode,
                            const decltype(FrameSequence::deliver)& deliver) const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::atomic<bool> anything_visible = false;
  std::string why_first_is_blank;
  {
    ProgressCount progress(run, moments.size(), unit);
    const auto inspect_and_encode = [&](RenderedFrame& frame, Buffer<std::uint8_t>& encoded) {
      stop_if_asked(run);
      if (anything_visible || !is_blank(frame.list, frame.image)) {
        anything_visible = true;
      } else if (frame.index == 0) {
        why_first_is_blank = why_blank(frame.list, frame.report);
      }
      encode(frame, encoded);
    };
    const auto deliver_and_count = [&](std::span<const std::uint8_t> encoded) {
      if (deliver) deliver(encoded);
      progress.advance();
    };
    FrameSequence sequence{loaded().job.label(), moments, inspect_and_encode, deliver_and_count,
                           passes};
    if (timeline.has_cameras()) {
      sequence.evaluate = [&](Moment moment, DrawList& list) { timeline.evaluate(moment, list); };
      sequence.largest = {1, 1};
      for (const Moment moment : moments) {
        sequence.largest =
            std::ranges::max(sequence.largest, timeline.size(moment), {}, &Size::area);
      }
    }
    render_sequence(loaded().scene, run.simd, sequence);
  }
  if (run.callbacks.on_stats) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    run.callbacks.on_stats(fmt::format("{}: {}x{}, {} {} in {:.3f} s, {:.1f} a second, {} threads",
                                       loaded().job.name, loaded().scene.size().width,
                                       loaded().scene.size().height, moments.size(), unit, seconds,
                                       moments.size() / seconds, usable_threads()));
  }
  return anything_visible ? "" : why_first_is_blank;
}

void Animation::warn_if_blank(const std::string& reason) const {
  if (reason.empty()) return;
  warn(run, fmt::format("{}: nothing is visible in the frames rendered: {}", loaded().job.label(),
                        reason));
}

}  // namespace pinhole
