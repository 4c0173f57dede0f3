#pragma once

#include <string>
#include <vector>

#include "animate/timeline.hpp"
#include "pinhole/animate.hpp"
#include "render/frame_sequence.hpp"

namespace pinhole {

/// What `animate` is to render, wherever it goes.
struct Animation {
  const RunOptions& run;
  const Timeline& timeline;
  std::vector<std::int64_t> frames;  ///< This run's share, rising.
  PassChoice passes = {};

  const LoadedJob& loaded() const { return timeline.loaded(); }

  std::vector<Moment> moments() const;

  /// Renders, reports progress in `unit`, and stops if asked. Returns why nothing
  /// was visible in any frame, or "".
  std::string play(std::span<const Moment> moments, const std::string& unit,
                   const decltype(FrameSequence::encode)& encode,
                   const decltype(FrameSequence::deliver)& deliver) const;
  /// Takes what `play` returned.
  void warn_if_blank(const std::string& reason) const;
};

}  // namespace pinhole
