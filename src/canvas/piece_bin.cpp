#include "canvas/piece_bin.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"

namespace pinhole {

void PieceBin::reset(Size size, PieceTally& tally) {
  pieces_.clear();
  bands_.resize(band_count(size));
  for (auto& band : bands_) band.clear();
  tally_ = &tally;
  uncounted_ = 0;
  has_room_ = true;
}

void PieceBin::add(std::span<const Mark> marks, std::uint32_t layer) {
  // Counting in lots keeps the threads from contending for the counter.
  constexpr std::size_t kLot = 4096;
  const int last_band = static_cast<int>(bands_.size()) - 1;
  const std::lock_guard lock(adding_);
  uncounted_ += marks.size();
  if (uncounted_ >= kLot) {
    const std::size_t count = tally_->count += std::exchange(uncounted_, 0);
    if (count > kMaxPiecesPerFrame) {
      fail("the canvas renderer draws at most {} segments, dashes, caps and points a frame",
           kMaxPiecesPerFrame);
    }
    has_room_ = count <= tally_->room;
  }
  if (!has_room_) return;
  for (const Mark& mark : marks) {
    const auto index = static_cast<std::uint32_t>(pieces_.size());
    pieces_.push_back({mark.x, mark.y, mark.color, mark.sequence, layer});
    const float top = std::min(std::min(mark.y[0], mark.y[1]), std::min(mark.y[2], mark.y[3]));
    const float bottom = std::max(std::max(mark.y[0], mark.y[1]), std::max(mark.y[2], mark.y[3]));
    const int last = std::min(static_cast<int>(bottom) / kTileHeight, last_band);
    for (int band = std::max(static_cast<int>(top), 0) / kTileHeight; band <= last; ++band) {
      bands_[band].push_back(index);
    }
  }
}

}  // namespace pinhole
