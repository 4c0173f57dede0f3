// Sorts the pieces of a band by the tiles that they may touch.

#if defined(PINHOLE_CANVAS_TILE_LISTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_CANVAS_TILE_LISTS_INL_H
#undef PINHOLE_CANVAS_TILE_LISTS_INL_H
#else
#define PINHOLE_CANVAS_TILE_LISTS_INL_H
#endif

#include <algorithm>
#include <deque>
#include <numeric>
#include <span>
#include <vector>

#include "canvas/piece_bin.hpp"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

class TileLists {
 public:
  /// A counting sort, which keeps the layers in order.
  HWY_NOINLINE void sort(const std::deque<PieceBin>& bins, int band, int width) {
    std::size_t count = 0;
    for (const PieceBin& bin : bins) count += bin.in_band(band).size();
    spans_.resize(count);
    TileSpan* next = spans_.data();
    for (const PieceBin& bin : bins) {
      for (const std::uint32_t index : bin.in_band(band)) (next++)->piece = &bin.piece(index);
    }
    constexpr std::size_t kAhead = 12;
    for (std::size_t k = 0; k < count; ++k) {
      const Piece* const later = spans_[std::min(k + kAhead, count - 1)].piece;
      __builtin_prefetch(&later->x);
      __builtin_prefetch(&later->layer);
      spans_[k] = tiles_of(*spans_[k].piece, band, width);
    }
    starts_.assign((width + kTileWidth - 1) / kTileWidth + 3, 0);
    // The first sum gives each tile's count, and the second its start, one place ahead.
    for (const TileSpan& span : spans_) {
      ++starts_[span.first + 2];
      --starts_[span.end + 2];
    }
    for (int sum = 0; sum < 2; ++sum) {
      std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    }
    pieces_.resize(starts_.back());
    for (const TileSpan& span : spans_) {
      for (int tile = span.first; tile < span.end; ++tile) {
        pieces_[starts_[tile + 1]++] = span.piece;
      }
    }
  }

  std::span<const Piece*> in_tile(int tile) {
    return std::span(pieces_).subspan(starts_[tile], starts_[tile + 1] - starts_[tile]);
  }

 private:
  struct TileSpan {
    const Piece* piece;
    int first;
    int end;
  };

  static HWY_INLINE TileSpan tiles_of(const Piece& piece, int band, int width) {
    const auto top = static_cast<float>(band * kTileHeight);
    const hn::Full128<float> d;
    // One side a lane: where it enters and leaves the band.
    const auto x = LoadU(d, piece.x.data());
    const auto y = LoadU(d, piece.y.data());
    const auto enters = Clamp(y, Set(d, top), Set(d, top + kTileHeight));
    const auto leaves = Shuffle0321(enters);
    const auto x_at = [&](hn::Vec128<float> level) HWY_ATTR {
      return x + (Shuffle0321(x) - x) * ((level - y) / (Shuffle0321(y) - y));
    };
    const auto misses = enters == leaves;
    const auto lefts = IfThenElse(misses, Set(d, kMaxImageSide), Min(x_at(enters), x_at(leaves)));
    const float left = GetLane(MinOfLanes(d, lefts));
    const float right =
        GetLane(MaxOfLanes(d, IfThenZeroElse(misses, Max(x_at(enters), x_at(leaves)))));
    const int first = std::max(static_cast<int>(left), 0);
    const int last = std::min(static_cast<int>(right), width - 1);
    if (right <= 0 || first > last) return {&piece, 0, 0};
    return {&piece, first / kTileWidth, last / kTileWidth + 1};
  }

  Buffer<TileSpan> spans_;
  std::vector<std::size_t> starts_;
  Buffer<const Piece*> pieces_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
