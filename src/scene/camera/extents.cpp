#include "scene/camera/extents.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <mutex>
#include <vector>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "base/parallel.hpp"
#include "mesh/mesh_cache.hpp"

namespace pinhole {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::size_t kBlockSize = 256;
constexpr std::size_t kDrawsPerTask = 2048;
constexpr std::size_t kDrawsInRun = 32;

struct Interval {
  double low = kInfinity;
  double high = -kInfinity;
};

Interval along(const Box& box, const glm::dvec3& direction) {
  const glm::dvec3 at_min = box.min * direction;
  const glm::dvec3 at_max = box.max * direction;
  const glm::dvec3 low = glm::min(at_min, at_max);
  const glm::dvec3 high = glm::max(at_min, at_max);
  return {low.x + low.y + low.z, high.x + high.y + high.z};
}

Box box_of_corners(const Draw& draw) {
  Box world;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec4 point =
        draw.world_from_mesh * glm::dvec4(draw.mesh->bounds().corner(corner), 1);
    world.add(glm::dvec3(point) / point.w);
  }
  return world;
}

/// The values of dot(direction, vertex) that a draw's box allows.
Interval along(const Draw& draw, const glm::dvec3& direction) {
  const Box& box = draw.mesh->bounds();
  if (box.empty()) return {};
  if (is_affine(draw.world_from_mesh)) {
    const glm::dvec4 local = glm::dvec4(direction, 0) * draw.world_from_mesh;
    const Interval interval = along(box, local);
    return {interval.low + local.w, interval.high + local.w};
  }
  return along(box_of_corners(draw), direction);
}

/// An upper bound on the reach of the draws in a run's box, with room for rounding.
double limit_along(const Box& box, const glm::dvec3& direction) {
  constexpr double kRounding = 1e-9;
  if (box.empty()) return -kInfinity;
  return along(box, direction).high +
         kRounding * glm::dot(glm::abs(direction), glm::max(-box.min, box.max));
}

/// A bound on `exact(k)`, and k.
using Contender = std::pair<double, std::size_t>;

/// The first of those with the highest bound.
Contender likeliest_of(std::span<const Contender> contenders) {
  return *std::ranges::max_element(contenders, [](const Contender& a, const Contender& b) {
    return a.first < b.first || (a.first == b.first && a.second > b.second);
  });
}

/// The greatest `exact(k)`, where `best` is that of `tried`. It takes the highest bounds first and
/// stops when none left can win, or settles for the next bound once `may_go_on` says no.
template <class Exact, class MayGoOn>
double greatest(std::vector<Contender> rivals, std::size_t tried, double best, const Exact& exact,
                const MayGoOn& may_go_on) {
  std::erase_if(rivals, [&](const Contender& rival) {
    return !(rival.first > best) || rival.second == tried;
  });
  std::ranges::make_heap(rivals);
  for (; !rivals.empty() && rivals.front().first > best; rivals.pop_back()) {
    if (!may_go_on()) return rivals.front().first;
    best = std::max(best, exact(rivals.front().second));
    std::ranges::pop_heap(rivals);
  }
  return best;
}

std::span<const glm::vec3> block_of(const Mesh& mesh, std::size_t block) {
  const auto rest = std::span(mesh.data().positions).subspan(block * kBlockSize);
  return rest.first(std::min(rest.size(), kBlockSize));
}

/// Vertices that are neighbours in a file mostly lie close together, so few blocks need a look.
std::vector<Box> make_block_boxes(const Mesh& mesh) {
  std::vector<Box> boxes((mesh.data().positions.size() + kBlockSize - 1) / kBlockSize);
  parallel_ranges(boxes.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t block = begin; block < end; ++block) {
      boxes[block] = bounds_of(block_of(mesh, block));
    }
  });
  return boxes;
}

double reach_of(const Mesh& mesh, const glm::dvec3& direction) {
  const auto scan = [&](std::size_t block) {
    double best = -kInfinity;
    for (const glm::vec3& position : block_of(mesh, block)) {
      best = std::max(best, glm::dot(direction, glm::dvec3(position)));
    }
    return best;
  };
  if (mesh.data().positions.size() <= kBlockSize) return scan(0);
  const int axes = (direction.x != 0) + (direction.y != 0) + (direction.z != 0);
  if (axes <= 1) return along(mesh.bounds(), direction).high;

  const std::vector<Box>& boxes =
      mesh.cache().get(Derived::vertex_blocks, [&] { return make_block_boxes(mesh); });
  std::vector<Contender> blocks(boxes.size());
  for (std::size_t k = 0; k < boxes.size(); ++k) blocks[k] = {along(boxes[k], direction).high, k};
  const std::size_t likeliest = likeliest_of(blocks).second;
  return greatest(std::move(blocks), likeliest, scan(likeliest), scan, [] { return true; });
}

Box box_of(const Draw& draw) {
  const Box& own = draw.mesh->bounds();
  if (own.empty()) return {};
  const glm::dmat4& matrix = draw.world_from_mesh;
  Box world{matrix[3], matrix[3]};
  if (is_affine(matrix)) {
    for (int axis = 0; axis < 3; ++axis) {
      const glm::dvec3 at_min = glm::dvec3(matrix[axis]) * own.min[axis];
      const glm::dvec3 at_max = glm::dvec3(matrix[axis]) * own.max[axis];
      world.min += glm::min(at_min, at_max);
      world.max += glm::max(at_min, at_max);
    }
  } else {
    world = box_of_corners(draw);
  }
  const glm::dvec3 extent = world.extent();
  if (!std::isfinite(extent.x + extent.y + extent.z)) {
    fail("object '{}' has coordinates that are not finite once transformed", draw.name);
  }
  return world;
}

}  // namespace

Extents::Extents(std::span<const Draw> draws)
    : draws_(draws), runs_((draws.size() + kDrawsInRun - 1) / kDrawsInRun) {
  static_assert(kDrawsPerTask % kDrawsInRun == 0);
  parallel_ranges(draws.size(), kDrawsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) runs_[k / kDrawsInRun].add(box_of(draws[k]));
  });
}

double Extents::reach(const glm::dvec3& direction) const {
  if (draws_.empty()) return -kInfinity;
  std::vector<double> limits(runs_.size());
  std::ranges::transform(runs_, limits.begin(),
                         [&](const Box& run) { return limit_along(run, direction); });
  std::vector<Contender> contenders;
  const auto open = [&](std::size_t run) {
    limits[run] = -kInfinity;
    for (std::size_t k = run * kDrawsInRun; k < std::min((run + 1) * kDrawsInRun, draws_.size());
         ++k) {
      contenders.emplace_back(along(draws_[k], direction).high, k);
    }
  };
  const auto open_all_past = [&](double value) {
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (limits[run] > value) open(run);
    }
  };

  // In vertices looked at, roughly: enough for 100 large meshes or 1,500 cubes.
  std::ptrdiff_t budget = 110'000;
  const auto exact = [&](std::size_t k) {
    const Draw& draw = draws_[k];
    if (!is_affine(draw.world_from_mesh)) return along(draw, direction).high;
    budget -= 64 + std::min<std::ptrdiff_t>(std::ssize(draw.mesh->data().positions), 1024);
    const glm::dvec4 local = glm::dvec4(direction, 0) * draw.world_from_mesh;
    return reach_of(*draw.mesh, local) + local.w;
  };
  open(std::ranges::max_element(limits) - limits.begin());
  open_all_past(likeliest_of(contenders).first);
  const std::size_t likeliest = likeliest_of(contenders).second;
  const double best = exact(likeliest);
  open_all_past(best);
  return greatest(std::move(contenders), likeliest, best, exact, [&] { return budget > 0; });
}

bool Extents::reaches_past(const glm::dvec3& direction, double limit) const {
  return std::ranges::any_of(runs_,
                             [&](const Box& run) { return limit_along(run, direction) > limit; }) &&
         reach(direction) > limit;
}

Box Extents::bounds() const {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    glm::dvec3 direction(0);
    direction[axis] = 1;
    box.max[axis] = reach(direction);
    box.min[axis] = 0 - reach(-direction);
  }
  return box;
}

DepthSpan depth_span(const DrawList& list, const glm::dmat4& view_from_world) {
  const std::span<const Draw> draws = list.draws;
  constexpr double kNearestShare = 1e-6;
  const glm::dvec4 ahead = -(glm::dvec4(0, 0, 1, 0) * view_from_world);
  const auto add = [](DepthSpan& range, const DepthSpan& more) {
    range = {std::min(range.nearest, more.nearest), std::max(range.farthest, more.farthest),
             std::min(range.nearest_ahead, more.nearest_ahead)};
  };
  DepthSpan whole;
  std::mutex merging;
  const auto measure = [&](std::size_t begin, std::size_t end) {
    DepthSpan range;
    for (const Draw& draw : draws.subspan(begin, end - begin)) {
      const Interval interval = along(draw, ahead);
      const double low = interval.low + ahead.w;
      const double high = interval.high + ahead.w;
      add(range, {low, high, high > 0 ? std::max(low, high * kNearestShare) : kInfinity});
    }
    const std::lock_guard lock(merging);
    add(whole, range);
  };
  parallel_ranges(draws.size(), kDrawsPerTask, std::cref(measure));
  for (const Label& label : list.labels) {
    const double depth = glm::dot(ahead, glm::dvec4(label.at, 1));
    if (!label.on_screen) add(whole, {depth, depth, depth > 0 ? depth : kInfinity});
  }
  return whole;
}

}  // namespace pinhole
