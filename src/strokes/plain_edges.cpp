#include "strokes/plain_edges.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "simd/kernels.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "strokes/plain_edges.cpp"
#include <hwy/foreach_target.h>

#include "simd/vec4-inl.h"
#include "strokes/rectangle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

constexpr int kBlock = 64;

/// One end of each edge of a block: x, y and z.
using Positions = std::array<std::array<float, kBlock>, 3>;

struct End {
  Screen<Floats> at;
  Floats depth;
  Mask is_inside;
};

HWY_INLINE End project(const StrokeJob& job, const Positions& positions, int first) {
  const auto clip = transform(job.clip_from_mesh, load(&positions[0][first]),
                              load(&positions[1][first]), load(&positions[2][first]));
  const auto ndc = divide_by_w(clip);
  const auto screen = map_to_screen(ndc, job.size);
  // The width is taken from the margin, so that the corners lie within it. A NaN is not inside.
  const auto is_near = [&](Floats coordinate, int side) HWY_ATTR {
    const float half = 0.5F * static_cast<float>(side);
    const float reach = half + kMarkMargin - 1 - static_cast<float>(job.stroke.width);
    return hn::Abs(coordinate - floats(half)) < floats(reach);
  };
  auto is_inside = hn::And(is_near(screen.x, job.size.width), is_near(screen.y, job.size.height));
  if (job.clips_depth) is_inside = hn::And(is_inside, is_in_depth(clip));
  return {screen, ndc.depth, where(is_inside)};
}

/// A vector of edges, with four numbers an edge as a Mark holds them.
struct alignas(64) Rectangles {
  std::array<float, kVec4sWords> x;
  std::array<float, kVec4sWords> y;
  std::array<float, kVec4sWords> depth;
  // A bit for each lane.
  unsigned shown;
  unsigned need_cutting;
};

HWY_INLINE void widen_edges(const StrokeJob& job, const End& from, const End& to, Rectangles& out) {
  const Floats radius = floats(static_cast<float>(job.stroke.width / 2));
  const Heading<Floats> way = heading(from.at, from.depth, to.at, to.depth);
  const auto [corners, slope] = widen(from.at, to.at, way.along, way.depth_per_pixel, radius);
  store_vec4s({corners[0].x, corners[1].x, corners[2].x, corners[3].x}, out.x.data());
  store_vec4s({corners[0].y, corners[1].y, corners[2].y, corners[3].y}, out.y.data());
  store_vec4s({from.depth, slope.x, slope.y, way.nearest_depth}, out.depth.data());

  const auto meets = [&](Floats first, Floats second, int side) HWY_ATTR {
    return where(hn::And(hn::Max(first, second) + radius > floats(0),
                         hn::Min(first, second) - radius < floats(static_cast<float>(side))));
  };
  const Mask is_whole = hn::And(hn::And(from.is_inside, to.is_inside),
                                where(hn::Abs(way.depth_per_pixel) < floats(1e30F)));
  out.shown = lane_bits(hn::And(is_whole, hn::And(meets(from.at.x, to.at.x, job.size.width),
                                                  meets(from.at.y, to.at.y, job.size.height))));
  out.need_cutting = lane_bits(hn::Not(is_whole));
}

void trace_blocks(const StrokeJob& job, std::span<const Edge> edges, std::size_t begin,
                  std::size_t end, Tracer& tracer, MarkWriter& marks) {
  const Rgba8 color = job.stored_color;
  Lanes<std::int32_t> places;
  places.set(vec4_places());
  alignas(64) std::array<Positions, 2> ends;
  std::array<Rectangles, kBlock / kLanes> vectors;
  for (std::size_t first = begin; first < end; first += kBlock) {
    const auto count = static_cast<int>(std::min<std::size_t>(kBlock, end - first));
    const int padded = (count + kLanes - 1) / kLanes * kLanes;
    for (int k = 0; k < padded; ++k) {
      const Edge edge = edges[first + std::min(k, count - 1)];
      for (int which = 0; which < 2; ++which) {
        const glm::vec3& position = job.positions[edge[which]];
        ends[which][0][k] = position.x;
        ends[which][1][k] = position.y;
        ends[which][2][k] = position.z;
      }
    }
    for (int k = 0; k < padded; k += kLanes) {
      widen_edges(job, project(job, ends[0], k), project(job, ends[1], k), vectors[k / kLanes]);
    }
    for (int k = 0; k < count; k += kLanes) {
      const Rectangles& vector = vectors[k / kLanes];
      const unsigned in_use = (1U << std::min(kLanes, count - k)) - 1;
      for (unsigned rest = vector.shown & in_use; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const int place = places[lane];
        Mark& mark = marks.add();
        std::memcpy(mark.x.data(), &vector.x[place], sizeof mark.x);
        std::memcpy(mark.y.data(), &vector.y[place], sizeof mark.y);
        const float* const depth = &vector.depth[place];
        mark.depth = depth[0];
        mark.depth_per_x = depth[1];
        mark.depth_per_y = depth[2];
        mark.nearest_depth = depth[3];
        mark.color = color;
        mark.sequence = first + k + lane;
      }
      for (unsigned rest = vector.need_cutting & in_use; rest != 0; rest &= rest - 1) {
        const std::size_t edge = first + k + std::countr_zero(rest);
        tracer.trace_edge(edges[edge], edge);
      }
    }
  }
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void trace_plain_edges(const StrokeJob& job, std::span<const Edge> edges, std::size_t begin,
                       std::size_t end, Simd simd, Tracer& tracer, MarkWriter& marks) {
  PINHOLE_KERNEL(simd, trace_blocks)(job, edges, begin, end, tracer, marks);
}

}  // namespace pinhole
#endif
