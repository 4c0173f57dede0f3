#include "raster/bin/bin_clusters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/bin/bin_clusters.cpp"
#include <hwy/foreach_target.h>

#include "raster/bin/footprints-inl.h"
#include "raster/bin/triangle_source-inl.h"
#include "raster/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// A cluster whose box has more pixels than this is taken apart, so that its triangles are sorted
/// by depth one by one. In a frame of very many primitives that would fill the bins instead.
constexpr int kLargeClusterArea = 384 * 384;
constexpr Order kMostPrimitivesTakenApart = 20'000;

/// Bounds on something in clip space, one thing a lane.
struct ClipBounds {
  ClipPoint<Floats> low, high;
};

struct Interval {
  Floats low, high;
};

/// The values that a row takes within a box, widened for what rounding can add at a vertex.
HWY_INLINE Interval row_over_box(const std::array<float, 4>& row,
                                 const std::array<Floats, 3>& center,
                                 const std::array<Floats, 3>& half) {
  Floats reach = floats(std::abs(row[3]) * 0x1p-20F);
  for (int axis = 0; axis < 3; ++axis) {
    const Floats slack = (hn::Abs(center[axis]) + half[axis]) * floats(0x1p-20F);
    reach = reach + floats(std::abs(row[axis])) * (half[axis] + slack);
  }
  const Floats middle = apply_row(row, center[0], center[1], center[2]);
  return {middle - reach, middle + reach};
}

HWY_INLINE ClipBounds clip_bounds(const ClipRows<float>& rows, const BoxPacket& boxes,
                                  std::size_t lane) {
  std::array<Floats, 3> center;
  std::array<Floats, 3> half;
  for (int axis = 0; axis < 3; ++axis) {
    center[axis] = load(&boxes.center[axis][lane]);
    half[axis] = load(&boxes.half_extent[axis][lane]);
  }
  const Interval x = row_over_box(rows.x, center, half);
  const Interval y = row_over_box(rows.y, center, half);
  const Interval depth = row_over_box(rows.depth, center, half);
  const Interval w = row_over_box(rows.w, center, half);
  return {{x.low, y.low, depth.low, w.low}, {x.high, y.high, depth.high, w.high}};
}

/// Only for bounds with w above 0.
HWY_INLINE ScreenBounds screen_bounds(const ClipBounds& clip, Size size) {
  const Floats most = floats(1) / clip.low.w;
  const Floats least = floats(1) / clip.high.w;
  const Floats left = hn::Min(clip.low.x * most, clip.low.x * least);
  const Floats right = hn::Max(clip.high.x * most, clip.high.x * least);
  const Floats bottom = hn::Min(clip.low.y * most, clip.low.y * least);
  const Floats top = hn::Max(clip.high.y * most, clip.high.y * least);
  const Screen<Floats> top_left = map_to_screen(Ndc<Floats>{left, top, most, most}, size);
  const Screen<Floats> bottom_right = map_to_screen(Ndc<Floats>{right, bottom, most, most}, size);
  return {top_left.x, top_left.y, bottom_right.x, bottom_right.y,
          hn::Max(clip.high.depth * most, clip.high.depth * least)};
}

HWY_INLINE ScreenBounds screen_bounds(const std::array<ClipPoint<Floats>, 3>& corners, Size size) {
  const Floats most = floats(std::numeric_limits<float>::max());
  ScreenBounds bounds{most, most, hn::Neg(most), hn::Neg(most), hn::Neg(most)};
  for (const ClipPoint<Floats>& corner : corners) {
    const Ndc<Floats> ndc = divide_by_w(corner);
    const Screen<Floats> screen = map_to_screen(ndc, size);
    bounds = {hn::Min(bounds.left, screen.x), hn::Min(bounds.top, screen.y),
              hn::Max(bounds.right, screen.x), hn::Max(bounds.bottom, screen.y),
              hn::Max(bounds.nearest, ndc.depth)};
  }
  return bounds;
}

class ClusterBinner {
 public:
  HWY_INLINE ClusterBinner(const Frame& frame, const ClusterRange& range, Bins& bins)
      : frame_(frame),
        state_(frame.states[range.draw]),
        range_(range),
        bins_(bins),
        size_(frame.list->size),
        of_points_(range.kind == Run::Kind::points),
        margin_(of_points_ ? static_cast<float>(frame.list->draws[range.draw].points->size / 2)
                           : 0) {}

  void bin() {
    const DrawSources& sources = frame_.sources[range_.draw];
    const Clusters& clusters = of_points_ ? static_cast<const Clusters&>(*sources.points)
                                          : *frame_.face_sources[sources.faces].clusters;
    const bool stays_whole =
        of_points_ || frame_.sources.back().first_point > kMostPrimitivesTakenApart;
    for (std::uint32_t base = range_.first; base < range_.end; base += kLanes) {
      const ClipBounds bounds = clip_bounds(state_.clip_from_mesh,
                                            clusters.boxes[base / kPacketSize], base % kPacketSize);
      const Mask in_view =
          hn::AndNot(out_of_view(bounds), lanes_between(0, static_cast<int>(range_.end - base)));
      // Points need no clipping, but a box that reaches behind the eye has no bounds on the screen.
      const unsigned bounded =
          lane_bits(of_points_ ? where(bounds.low.w > floats(kLeastW)) : needs_no_clipping(bounds));
      const Footprints footprints(screen_bounds(bounds, size_), margin_, size_);

      for (unsigned rest = lane_bits(in_view); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const auto [first, count] = clusters.ranges[base + lane];
        const PixelRect rect = footprints.rect(lane);
        if ((bounded >> lane & 1) != 0 &&
            (stays_whole || rect.width() * rect.height() <= kLargeClusterArea)) {
          add(first, count, rect, footprints.nearest[lane]);
        } else if (of_points_) {
          add(first, count, PixelRect::of(0, 0, size_.width - 1, size_.height - 1), -kNoDepth);
        } else {
          take_apart(first, count);
        }
      }
    }
  }

 private:
  HWY_INLINE void add(std::uint32_t first, std::uint32_t count, const PixelRect& rect,
                      float nearest, const ClippedTriangle* part = nullptr) {
    if (rect.empty()) return;
    bins_.add({part, rect, nearest + (of_points_ ? state_.point_lift : state_.face_lift),
               range_.draw, first, static_cast<std::uint16_t>(count), range_.kind,
               of_points_ ? state_.translucent_points : state_.translucent_faces});
  }

  /// Wholly beyond one side of the image, or the near or the far plane.
  HWY_INLINE Mask out_of_view(const ClipBounds& bounds) const {
    const Floats x_limit =
        bounds.high.w * floats(1 + 2 * (margin_ + 1) / static_cast<float>(size_.width));
    const Floats y_limit =
        bounds.high.w * floats(1 + 2 * (margin_ + 1) / static_cast<float>(size_.height));
    const Mask aside = where(hn::Or(hn::Max(bounds.low.x, hn::Neg(bounds.high.x)) > x_limit,
                                    hn::Max(bounds.low.y, hn::Neg(bounds.high.y)) > y_limit));
    const Mask behind = where(bounds.high.w < floats(kLeastW));
    if (!frame_.volume.clips_depth) return hn::Or(aside, behind);
    const Mask too_far = where(bounds.high.depth < floats(0));
    const Mask too_near = where(bounds.low.depth > bounds.high.w);
    return hn::Or(hn::Or(aside, behind), hn::Or(too_far, too_near));
  }

  /// A little stricter than the clipper, so that rounding never spares a triangle whose neighbour
  /// is cut along their shared edge.
  HWY_INLINE Mask needs_no_clipping(const ClipBounds& bounds) const {
    const ClipVolume& volume = frame_.volume;
    const Floats w = bounds.low.w * floats(0.999F);
    const Mask inside = where(
        hn::And(hn::And(hn::Max(bounds.high.x, hn::Neg(bounds.low.x)) < w * floats(volume.x_limit),
                        hn::Max(bounds.high.y, hn::Neg(bounds.low.y)) < w * floats(volume.y_limit)),
                w > floats(kLeastW)));
    if (!volume.clips_depth) return inside;
    return hn::And(
        inside, where(hn::And(bounds.low.depth >= floats(0), bounds.high.depth <= bounds.low.w)));
  }

  HWY_NOINLINE void take_apart(std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t base = first; base < first + count; base += kLanes) {
      const TriangleSource source(frame_, range_.draw, base);
      const std::array corners{source.clip_position(0), source.clip_position(1),
                               source.clip_position(2)};
      ClipBounds bounds{corners[0], corners[0]};
      Mask whole = all_lanes();
      for (const ClipPoint<Floats>& corner : corners) {
        const auto& [low, high] = bounds;
        bounds = {{hn::Min(low.x, corner.x), hn::Min(low.y, corner.y),
                   hn::Min(low.depth, corner.depth), hn::Min(low.w, corner.w)},
                  {hn::Max(high.x, corner.x), hn::Max(high.y, corner.y),
                   hn::Max(high.depth, corner.depth), hn::Max(high.w, corner.w)}};
        whole = hn::And(whole, needs_no_clipping({corner, corner}));
      }
      const Mask in_view =
          hn::AndNot(out_of_view(bounds), lanes_between(0, static_cast<int>(first + count - base)));
      const Footprints footprints(screen_bounds(corners, size_), 0, size_);
      for (unsigned rest = lane_bits(hn::And(in_view, whole)); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        add(base + lane, 1, footprints.rect(lane), footprints.nearest[lane]);
      }
      for (unsigned rest = lane_bits(hn::AndNot(whole, in_view)); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        clip(base + lane,
             {lane_of(corners[0], lane), lane_of(corners[1], lane), lane_of(corners[2], lane)});
      }
    }
  }

  static HWY_INLINE ClipPoint<float> lane_of(const ClipPoint<Floats>& clip, int lane) {
    return {hn::ExtractLane(clip.x, lane), hn::ExtractLane(clip.y, lane),
            hn::ExtractLane(clip.depth, lane), hn::ExtractLane(clip.w, lane)};
  }

  void clip(std::uint32_t triangle, const std::array<ClipPoint<float>, 3>& corners) {
    clip_triangle(corners, frame_.volume, parts_);
    for (const ClippedTriangle& part : parts_) {
      const std::array in_lanes{in_all_lanes(part.corners[0]), in_all_lanes(part.corners[1]),
                                in_all_lanes(part.corners[2])};
      const Footprints footprint(screen_bounds(in_lanes, size_), 0, size_);
      add(triangle, 1, footprint.rect(0), footprint.nearest[0], bins_.keep(part));
    }
  }

  const Frame& frame_;
  const DrawState& state_;
  const ClusterRange& range_;
  Bins& bins_;
  Size size_;
  bool of_points_;
  float margin_;
  std::vector<ClippedTriangle> parts_;
};

void bin_clusters(const Frame& frame, const ClusterRange& range, Bins& bins) {
  ClusterBinner(frame, range, bins).bin();
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void bin_clusters(Simd simd, const Frame& frame, const ClusterRange& range, Bins& bins) {
  PINHOLE_KERNEL(simd, bin_clusters)(frame, range, bins);
}

}  // namespace pinhole
#endif
