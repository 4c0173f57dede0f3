#include "io/models/origin.hpp"

#include <algorithm>

#include "base/matrices.hpp"
#include "io/models/conventions.hpp"

namespace pinhole {
namespace {

/// Up to this many times its own size from zero, a model is exact to 1 part in 250,000.
constexpr double kFarRatio = 64;

bool is_far(std::span<const glm::vec3> positions) {
  const auto finite = std::ranges::find_if(positions, is_finite_point);
  if (finite == positions.end()) return false;
  const glm::dvec3 first = *finite;
  const double reach = largest(glm::abs(first)) / kFarRatio;
  return reach > 0 && std::ranges::all_of(positions, [&](const glm::vec3& position) {
           return largest(glm::abs(glm::dvec3(position) - first)) < reach ||
                  !is_finite_point(position);
         });
}

}  // namespace

void read_near_origin(MeshData& mesh, const std::function<glm::dvec3()>& read) {
  const glm::dvec3 first = read();
  if (!is_far(mesh.positions)) return;
  mesh.origin = first;
  read();
}

void move_near_origin(MeshData& mesh) {
  if (!is_far(mesh.positions)) return;
  const glm::vec3 first = *std::ranges::find_if(mesh.positions, is_finite_point);
  mesh.origin += first;
  for (glm::vec3& position : mesh.positions) position -= first;
}

}  // namespace pinhole
