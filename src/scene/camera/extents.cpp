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

/// The values of dot(direction, vertex) that a draw's box allows.
Interval along(const Draw& draw, const glm::dvec3& direction) {
  const Box& box = draw.mesh->bounds();
  if (box.empty()) return {};
  if (is_affine(draw.world_from_mesh)) {
    const glm::dvec4 local = glm::dvec4(direction, 0) * draw.world_from_mesh;
    const Interval interval = along(box, local);
    return {interval.low + local.w, interval.high + local.w};
  }
  Box world;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec4 point = draw.world_from_mesh * glm::dvec4(box.corner(corner), 1);
    world.add(glm::dvec3(point) / point.w);
  }
  return along(world, direction);
}

/// The greatest `exact(k)`, given `bounds` on each. It tries the highest bounds first and stops
/// when none left can win, or settles for the next bound once `may_go_on` says no.
template <class Exact, class MayGoOn>
double greatest(const std::vector<double>& bounds, const Exact& exact, const MayGoOn& may_go_on) {
  if (bounds.empty()) return -kInfinity;
  const std::size_t likeliest = std::ranges::max_element(bounds) - bounds.begin();
  double best = exact(likeliest);
  std::vector<std::pair<double, std::size_t>> rivals;
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    if (bounds[k] > best && k != likeliest) rivals.emplace_back(bounds[k], k);
  }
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

double reach(const Mesh& mesh, const glm::dvec3& direction) {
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
  std::vector<double> bounds(boxes.size());
  std::ranges::transform(boxes, bounds.begin(),
                         [&](const Box& box) { return along(box, direction).high; });
  return greatest(bounds, scan, [] { return true; });
}

}  // namespace

double reach(std::span<const Draw> draws, const glm::dvec3& direction) {
  std::vector<double> bounds(draws.size());
  parallel_ranges(draws.size(), kDrawsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      bounds[k] = along(draws[k], direction).high;
      if (!std::isfinite(bounds[k]) && !draws[k].mesh->bounds().empty()) {
        fail("object '{}' has coordinates that are not finite once transformed", draws[k].name);
      }
    }
  });

  // In vertices looked at, roughly: enough for 100 large meshes or 1,500 cubes.
  std::ptrdiff_t budget = 110'000;
  const auto exact = [&](std::size_t k) {
    const Draw& draw = draws[k];
    if (!is_affine(draw.world_from_mesh)) return bounds[k];
    budget -= 64 + std::min<std::ptrdiff_t>(std::ssize(draw.mesh->data().positions), 1024);
    const glm::dvec4 local = glm::dvec4(direction, 0) * draw.world_from_mesh;
    return reach(*draw.mesh, local) + local.w;
  };
  return greatest(bounds, exact, [&] { return budget > 0; });
}

Box world_bounds(std::span<const Draw> draws) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    glm::dvec3 direction(0);
    direction[axis] = 1;
    box.max[axis] = reach(draws, direction);
    box.min[axis] = 0 - reach(draws, -direction);
  }
  return box;
}

DepthRange depth_range(std::span<const Draw> draws, const glm::dmat4& view_from_world) {
  constexpr double kNearestShare = 1e-6;
  const glm::dvec4 ahead = -(glm::dvec4(0, 0, 1, 0) * view_from_world);
  const auto add = [](DepthRange& range, const DepthRange& more) {
    range = {std::min(range.nearest, more.nearest), std::max(range.farthest, more.farthest),
             std::min(range.nearest_ahead, more.nearest_ahead)};
  };
  DepthRange whole;
  std::mutex merging;
  const auto measure = [&](std::size_t begin, std::size_t end) {
    DepthRange range;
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
  return whole;
}

}  // namespace pinhole
