#include "pinhole/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <string_view>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "mesh/mesh_cache.hpp"

namespace pinhole {
namespace {

void check_length(std::string_view name, std::size_t length, std::string_view of,
                  std::size_t expected) {
  if (length != 0 && length != expected) fail("{} {} for {} {}", length, name, expected, of);
}

void check_indices(std::string_view name, std::span<const VertexIndex> indices,
                   std::size_t vertices) {
  VertexIndex highest = 0;
  for (const VertexIndex index : indices) highest = std::max(highest, index);
  if (!indices.empty() && highest >= vertices) {
    fail("{} index {} is out of range: there are {} vertices", name, highest, vertices);
  }
}

template <class Vector>
void check_finite(std::string_view name, const Buffer<Vector>& values) {
  const std::span numbers(reinterpret_cast<const float*>(values.data()),
                          values.size() * Vector::length());
  const auto is_bad = [](float number) {
    return !(std::abs(number) <= std::numeric_limits<float>::max());
  };
  int any_bad = 0;
  for (const float number : numbers) any_bad |= is_bad(number) ? 1 : 0;
  if (any_bad == 0) return;
  const auto first = std::ranges::find_if(numbers, is_bad) - numbers.begin();
  fail("the {} of vertex {} is not a finite number", name, first / Vector::length());
}

void check(const MeshData& data) {
  const std::size_t vertices = data.positions.size();
  const std::size_t triangles = data.triangles.size();
  if (std::max(vertices, triangles) > kMaxMeshElements) {
    fail("a mesh holds at most {} vertices and as many triangles", kMaxMeshElements);
  }
  check_length("normals", data.normals.size(), "vertices", vertices);
  check_length("tangents", data.tangents.size(), "vertices", vertices);
  check_length("colors", data.colors.size(), "vertices", vertices);
  check_length("triangle colors", data.triangle_colors.size(), "triangles", triangles);
  check_length("diagonal masks", data.diagonals.size(), "triangles", triangles);
  check_indices("face",
                {reinterpret_cast<const VertexIndex*>(data.triangles.data()), triangles * 3},
                vertices);
  check_indices("line", data.lines.indices, vertices);
  check_indices("point", data.points, vertices);
  if (!std::ranges::is_sorted(data.lines.ends) ||
      (!data.lines.empty() && data.lines.ends.back() > data.lines.indices.size())) {
    fail("the ends of the lines do not fit their indices");
  }
  if (!std::isfinite(data.origin.x + data.origin.y + data.origin.z)) {
    fail("the origin is not a finite number");
  }
  check_finite("position", data.positions);
  check_finite("normal", data.normals);
  check_finite("tangent", data.tangents);
  for (const auto& set : data.uvs) {
    check_length("uvs", set.size(), "vertices", vertices);
    check_finite("uv", set);
  }
}

bool any_translucent(std::span<const Rgba8> colors) {
  return std::ranges::any_of(colors, [](Rgba8 color) { return color.a != 255; });
}

}  // namespace

Box bounds_of(std::span<const glm::vec3> positions) {
  if (positions.empty()) return {};
  glm::vec3 low = positions.front();
  glm::vec3 high = low;
  for (const glm::vec3& position : positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  return {low, high};
}

Mesh::Mesh(MeshData data) : data_(std::move(data)), cache_(std::make_unique<MeshCache>()) {
  constexpr std::size_t kWorthTwoThreads = 100'000;
  parallel_ranges(2, data_.positions.size() < kWorthTwoThreads ? 2 : 1,
                  [&](std::size_t first, std::size_t end) {
                    if (first == 0) check(data_);
                    if (end == 2) bounds_ = bounds_of(data_.positions);
                  });
  has_translucent_colors_ = any_translucent(data_.colors) || any_translucent(data_.triangle_colors);
}

Mesh::~Mesh() = default;

}  // namespace pinhole
