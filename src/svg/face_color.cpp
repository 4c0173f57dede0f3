#include "svg/face_color.hpp"

#include <bit>
#include <glm/geometric.hpp>

#include "raster/shade/light-inl.h"

namespace pinhole::svg {
namespace {

/// The rasterizer's own lighting, with one point in all lanes.
Rgba8 lit_color(const Frame& frame, const Shader& shader, const DrawState& state, glm::vec3 normal,
                glm::vec3 position, const Color& color) {
  using namespace HWY_NAMESPACE;
  glm::vec3 facing(0);
  glm::vec3 place(0);
  for (int row = 0; row < 3; ++row) {
    const auto& turn = state.normal_rows[row];
    facing[row] = glm::dot(glm::vec3(turn[0], turn[1], turn[2]), normal);
    place[row] =
        static_cast<float>(glm::dot(as_vector(state.position_rows[row]), glm::dvec4(position, 1)));
  }
  const LampLight light = light_at<LightTerms::positions>(
      frame, *shader.material, normalize(broadcast(facing)), broadcast(place));
  const glm::vec3 albedo{decode_srgb(color.r), decode_srgb(color.g), decode_srgb(color.b)};
  const Vec3s radiance = product(broadcast(albedo), light.diffuse) + light.specular +
                         broadcast(shader.material->emissive);
  return std::bit_cast<Rgba8>(hn::GetLane(pack_levels(encoded(radiance, floats(255 * color.a)))));
}

glm::vec4 as_vec4(Rgba8 stored) {
  const Color color = to_color(stored);
  return {color.r, color.g, color.b, color.a};
}

}  // namespace

Rgba8 face_color(const Frame& frame, std::size_t draw, std::size_t triangle, bool is_clockwise,
                 glm::vec3 shares) {
  const Surface& surface = frame.list->draws[draw].surface;
  const MeshData& mesh = frame.list->draws[draw].mesh->data();
  const Shader& shader = frame.shaders[frame.face_sources[frame.sources[draw].faces].shader];
  const auto [a, b, c] = mesh.triangles[triangle];

  glm::vec4 tint(1);
  if (!mesh.colors.empty()) {
    const glm::vec4 first = as_vec4(mesh.colors[a]);
    tint = first + (as_vec4(mesh.colors[b]) - first) * shares.y +
           (as_vec4(mesh.colors[c]) - first) * shares.z;
  }
  if (!mesh.triangle_colors.empty()) tint *= as_vec4(mesh.triangle_colors[triangle]);
  if (const auto cutoff = surface.material->alpha_cutoff; cutoff && shader.material != nullptr) {
    tint.a = tint.a >= *cutoff ? 1 : 0;
  }
  const Color color = surface.color * Color{tint.r, tint.g, tint.b, tint.a};
  if (!shader.lit) return to_rgba8(color);

  const glm::dvec3 first(mesh.positions[a]);
  const glm::dvec3 to_second = glm::dvec3(mesh.positions[b]) - first;
  const glm::dvec3 to_third = glm::dvec3(mesh.positions[c]) - first;
  glm::dvec3 normal = glm::cross(to_second, to_third);
  if (surface.shading == Shading::smooth && !mesh.normals.empty()) {
    const double agreement = glm::dot(glm::dvec3(mesh.normals[a]), normal);
    if (agreement != 0) normal = glm::dvec3(mesh.normals[a]) * agreement;
  }
  const float sign = is_clockwise ? frame.clockwise_normal_sign : -frame.clockwise_normal_sign;
  return lit_color(frame, shader, frame.states[draw], glm::vec3(glm::normalize(normal)) * sign,
                   first + to_second * double{shares.y} + to_third * double{shares.z}, color);
}

}  // namespace pinhole::svg
