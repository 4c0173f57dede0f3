#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "pinhole/buffer.hpp"
#include "pinhole/passes.hpp"
#include "render/frame_renderer.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {

/// A frame's working memory, on loan until `FrameSequence::encode` returns.
struct RenderedFrame {
  std::size_t index = 0;  ///< Its place in the sequence.
  DrawList list;
  Image image;
  Passes passes;
  FrameReport report;
};

struct FrameSequence {
  std::string label;  ///< Names the scene in errors.
  std::span<const Moment> moments;
  /// Called on several threads at once. `encoded` starts with an earlier frame's memory.
  std::function<void(RenderedFrame& frame, Buffer<std::uint8_t>& encoded)> encode;
  /// Called for one frame at a time, in order. While it blocks, rendering soon stops too.
  std::function<void(std::span<const std::uint8_t> encoded)> deliver;
  PassChoice passes = {};
  /// If set, it stands in for the scene's own `evaluate`.
  std::function<void(Moment moment, DrawList& list)> evaluate = {};
  Size largest = {};  ///< The largest frame that `evaluate` gives.
};

/// How many threads the current arena may use.
int usable_threads();

/// Renders and encodes several frames at once, in memory that does not depend on their number.
/// After an exception no frame starts, and that of the earliest frame is passed on.
void render_sequence(const PreparedScene& scene, Simd simd, const FrameSequence& sequence);

}  // namespace pinhole
