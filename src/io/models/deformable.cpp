#include "io/models/deformable.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "io/models/conventions.hpp"
#include "io/models/origin.hpp"

namespace pinhole {
namespace {

template <class Vector>
void add_scaled(Buffer<Vector>& values, const Buffer<glm::vec3>& offsets, double weight) {
  if (weight == 0 || offsets.size() != values.size()) return;
  for (std::size_t k = 0; k < values.size(); ++k) {
    for (int c = 0; c < 3; ++c) values[k][c] += offsets[k][c] * static_cast<float>(weight);
  }
}

/// The weighted mean of a vertex's joints. Quantized weights do not quite add up to 1.
glm::dmat4 blend_joints(std::span<const Influences> influences, std::size_t vertex,
                        std::span<const glm::dmat4> model_from_bind) {
  glm::dmat4 sum{0};
  double total = 0;
  for (const Influences& set : influences) {
    for (int k = 0; k < 4; ++k) {
      const double weight = set.weights[vertex][k];
      const double joint = set.joints[vertex][k];
      if (weight == 0) continue;
      if (!(joint >= 0 && joint < static_cast<double>(model_from_bind.size()))) {
        fail("joint {} is out of range: the skin has {}", joint, model_from_bind.size());
      }
      sum += model_from_bind[static_cast<std::size_t>(joint)] * weight;
      total += weight;
    }
  }
  return total == 0 ? model_from_bind.front() : sum * (1 / total);
}

void apply_skin(MeshData& mesh, std::span<const Influences> influences,
                std::span<const glm::dmat4> model_from_bind) {
  const Buffer<glm::vec3> positions = mesh.positions;
  const Buffer<glm::vec3> normals = mesh.normals;
  const Buffer<glm::vec4> tangents = mesh.tangents;
  const glm::dvec3 bind_origin = std::exchange(mesh.origin, glm::dvec3(0));
  const bool is_mirrored = glm::determinant(glm::dmat3(model_from_bind.front())) < 0;
  read_near_origin(mesh, [&] {
    glm::dvec3 first{0};
    for (std::size_t v = 0; v < positions.size(); ++v) {
      const glm::dmat4 skin = blend_joints(influences, v, model_from_bind);
      const glm::dvec3 position = skin * glm::dvec4(bind_origin + glm::dvec3(positions[v]), 1);
      if (v == 0) first = position;
      mesh.positions[v] = position - mesh.origin;
      if (normals.empty()) continue;
      const glm::dvec3 normal = glm::normalize(cofactors(skin) * glm::dvec3(normals[v]));
      mesh.normals[v] = usable_normal(is_mirrored ? -normal : normal);
      if (tangents.empty()) continue;
      const glm::dvec3 tangent = glm::normalize(glm::dmat3(skin) * glm::dvec3(tangents[v]));
      mesh.tangents[v] = {usable_normal(tangent), is_mirrored ? -tangents[v].w : tangents[v].w};
    }
    return first;
  });
  // The renderer undoes a mirror in a part's matrix, but this one is now in the positions.
  if (!is_mirrored) return;
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
}

}  // namespace

MeshPtr Deformable::deformed(const Deformation& deformation) const {
  const std::span weights = std::span(deformation.morph_weights)
                                .first(std::min(deformation.morph_weights.size(), targets.size()));
  const bool is_skinned = !deformation.model_from_bind.empty();
  if (!is_skinned && std::ranges::count(weights, 0) == std::ssize(weights)) return base;

  MeshData mesh = base->data();
  for (std::size_t k = 0; k < weights.size(); ++k) {
    add_scaled(mesh.positions, targets[k].positions, weights[k]);
    add_scaled(mesh.normals, targets[k].normals, weights[k]);
    add_scaled(mesh.tangents, targets[k].tangents, weights[k]);
  }
  if (is_skinned) apply_skin(mesh, influences, deformation.model_from_bind);
  return std::make_shared<Mesh>(std::move(mesh));
}

}  // namespace pinhole
