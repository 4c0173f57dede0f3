#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "pinhole/image.hpp"
#include "pipeline/mark.hpp"

namespace pinhole {

/// The width lets a byte count the eighths of a pixel across a tile. A band is a row of tiles.
inline constexpr int kTileWidth = 30;
inline constexpr int kTileHeight = 32;

/// About 3.5 GiB of them.
inline constexpr std::size_t kMaxPiecesPerFrame = 64'000'000;

inline int band_count(Size size) {
  return (size.height + kTileHeight - 1) / kTileHeight;
}

/// A mark without its depth.
struct Piece {
  std::array<float, 4> x;
  std::array<float, 4> y;
  Rgba8 color;
  std::uint32_t sequence;
  std::uint32_t layer;  ///< The pieces of a layer are painted once, as their union.
};

/// How many pieces a frame has so far. Those past `room` are counted but not kept.
struct PieceTally {
  std::size_t room;
  std::atomic<std::size_t> count = 0;
};

/// Pieces, listed by the bands that they cross in the order in which they came.
class PieceBin {
 public:
  void reset(Size size, PieceTally& tally);
  /// Several threads may add at once. Throws Error beyond kMaxPiecesPerFrame.
  void add(std::span<const Mark> marks, std::uint32_t layer);

  std::span<const std::uint32_t> in_band(int band) const { return bands_[band]; }
  const Piece& piece(std::uint32_t index) const { return pieces_[index]; }

 private:
  std::mutex adding_;
  Buffer<Piece> pieces_;
  std::vector<std::vector<std::uint32_t>> bands_;
  PieceTally* tally_ = nullptr;
  std::size_t uncounted_ = 0;
  bool has_room_ = true;
};

}  // namespace pinhole
