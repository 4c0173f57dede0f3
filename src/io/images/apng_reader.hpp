#pragma once

#include <span>
#include <vector>

#include "io/images/png_chunks.hpp"
#include "pinhole/compare.hpp"

namespace pinhole {

bool is_apng(std::span<const PngChunk> chunks);

/// The frames of an animated PNG, each as it is shown. The file's bytes must outlive this.
class ApngReader {
 public:
  /// Throws Error unless the frames are all there, in order and within the picture.
  explicit ApngReader(std::span<const PngChunk> chunks);

  int frames() const { return static_cast<int>(frames_.size()); }
  std::uint32_t plays() const { return plays_; }  ///< 0 for ever.
  /// Whether the picture for viewers that do not animate is no frame of the animation.
  bool has_separate_still() const { return has_separate_still_; }

  /// Valid until the next call. `seconds` gets how long the frame is shown.
  const StoredImage& next(double& seconds);

 private:
  /// What becomes of a frame's region before the next is drawn.
  enum class Disposal : std::uint8_t { keep, clear, restore };

  struct Frame {
    ImageRegion region;
    double seconds = 0;
    Disposal disposal = Disposal::keep;
    bool blends = false;
    std::vector<PngChunk> data = {};
  };

  Frame read_control(std::span<const std::uint8_t> data) const;
  StoredImage decode(const Frame& frame) const;

  std::vector<PngChunk> common_;  ///< The header, the palette and its transparency.
  Size size_;
  std::vector<Frame> frames_;
  std::uint32_t plays_ = 0;
  bool has_separate_still_ = false;
  std::size_t done_ = 0;
  StoredImage canvas_;
  StoredImage covered_;  ///< What the last frame's region gets back, unless it is kept.
};

}  // namespace pinhole
