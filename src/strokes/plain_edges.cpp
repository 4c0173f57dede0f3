#include "strokes/plain_edges.hpp"

#include <algorithm>
#include <cstring>

#include "simd/kernels.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "strokes/plain_edges.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "pipeline/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

constexpr std::size_t kBlock = 64;
constexpr float kDropped = 0;
constexpr float kWhole = 1;
constexpr float kNeedsCutting = 2;

struct alignas(64) Block {
  float ends[2][3][kBlock];
  // Four numbers an edge, as a Mark holds them.
  float x[4 * kBlock];
  float y[4 * kBlock];
  float depth[4 * kBlock];
  float outcome[kBlock];
};

struct End {
  Vector x, y, depth;
  hn::Mask<Floats> is_inside;
};

HWY_INLINE End project(const StrokeJob& job, const float (&position)[3][kBlock], std::size_t at) {
  const Floats d;
  const auto clip = transform(job.clip_from_mesh, Load(d, position[0] + at),
                              Load(d, position[1] + at), Load(d, position[2] + at));
  const auto ndc = divide_by_w(clip);
  const auto screen = map_to_screen(ndc, job.size);
  // The width is taken from the margin, so that the corners lie within it. A NaN is not inside.
  const auto is_near = [&](Vector coordinate, int side) HWY_ATTR {
    const float half = 0.5F * static_cast<float>(side);
    const float reach = half + kMarkMargin - 1 - static_cast<float>(job.stroke.width);
    return Abs(coordinate - Set(d, half)) < Set(d, reach);
  };
  auto is_inside = And(is_near(screen.x, job.size.width), is_near(screen.y, job.size.height));
  if (job.clips_depth) is_inside = And(is_inside, is_in_depth(clip));
  return {screen.x, screen.y, ndc.depth, is_inside};
}

HWY_INLINE void widen(const StrokeJob& job, Block& block, std::size_t at) {
  const Floats d;
  const End from = project(job, block.ends[0], at);
  const End to = project(job, block.ends[1], at);
  const Vector radius = Set(d, static_cast<float>(job.stroke.width / 2));
  const Vector run = to.x - from.x;
  const Vector rise = to.y - from.y;
  const Vector length = Sqrt(run * run + rise * rise);
  const Vector along_x = run / length;
  const Vector along_y = rise / length;
  const Vector side_x = Neg(along_y) * radius;
  const Vector side_y = along_x * radius;
  const Vector slope = (to.depth - from.depth) / length;
  StoreInterleaved4(from.x + side_x, to.x + side_x, to.x - side_x, from.x - side_x, d,
                    block.x + 4 * at);
  StoreInterleaved4(from.y + side_y, to.y + side_y, to.y - side_y, from.y - side_y, d,
                    block.y + 4 * at);
  StoreInterleaved4(from.depth, slope * along_x, slope * along_y, Max(from.depth, to.depth), d,
                    block.depth + 4 * at);

  const auto meets = [&](Vector first, Vector second, int side) HWY_ATTR {
    return And(Max(first, second) + radius > Zero(d),
               Min(first, second) - radius < Set(d, static_cast<float>(side)));
  };
  const auto shows = And(meets(from.x, to.x, job.size.width), meets(from.y, to.y, job.size.height));
  const auto is_whole = And(And(from.is_inside, to.is_inside), Abs(slope) < Set(d, 1e30F));
  const Vector if_whole = IfThenElse(shows, Set(d, kWhole), Set(d, kDropped));
  Store(IfThenElse(is_whole, if_whole, Set(d, kNeedsCutting)), d, block.outcome + at);
}

void trace_blocks(const StrokeJob& job, std::span<const Edge> edges, std::size_t begin,
                  std::size_t end, Tracer& tracer) {
  const std::size_t lanes = Lanes(Floats());
  Block block;
  for (std::size_t first = begin; first < end; first += kBlock) {
    const std::size_t count = std::min(kBlock, end - first);
    const std::size_t padded = (count + lanes - 1) / lanes * lanes;
    for (std::size_t k = 0; k < padded; ++k) {
      const Edge edge = edges[first + std::min(k, count - 1)];
      for (int which = 0; which < 2; ++which) {
        const glm::vec3& position = job.positions[edge[which]];
        block.ends[which][0][k] = position.x;
        block.ends[which][1][k] = position.y;
        block.ends[which][2][k] = position.z;
      }
    }
    for (std::size_t k = 0; k < padded; k += lanes) widen(job, block, k);
    for (std::size_t k = 0; k < count; ++k) {
      if (HWY_UNLIKELY(block.outcome[k] != kWhole)) {
        if (block.outcome[k] == kNeedsCutting) tracer.trace(edges[first + k], first + k);
        continue;
      }
      Mark& mark = tracer.marks().add();
      std::memcpy(mark.x.data(), block.x + 4 * k, sizeof mark.x);
      std::memcpy(mark.y.data(), block.y + 4 * k, sizeof mark.y);
      mark.depth = block.depth[4 * k];
      mark.depth_per_x = block.depth[4 * k + 1];
      mark.depth_per_y = block.depth[4 * k + 2];
      mark.nearest_depth = block.depth[4 * k + 3];
      mark.color = job.stored_color;
      mark.sequence = first + k;
    }
  }
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void trace_plain_edges(const StrokeJob& job, std::span<const Edge> edges, std::size_t begin,
                       std::size_t end, Simd simd, Tracer& tracer) {
  PINHOLE_KERNEL(simd, trace_blocks)(job, edges, begin, end, tracer);
}

}  // namespace pinhole
#endif
