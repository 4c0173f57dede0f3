#include "raster/face_source.hpp"

#include "mesh/morton_order.hpp"

namespace pinhole {
namespace {

/// Passes need a surface's colours only for their alpha.
Shader shape_shader(const Draw& draw, bool with_varyings) {
  const Material& material = *draw.surface.material;
  Shader shader{.lit = with_varyings, .has_positions = with_varyings};
  if (!only_hides(draw) && has_alpha(draw)) {
    shader.material = &material;
    shader.has_colors = draw.mesh->has_colors();
    shader.has_uvs = shader.has_texture = material.maps.contains(MapSlot::color);
  } else if (with_varyings) {
    shader.material = &plain_material();
  }
  return shader;
}

Shader linear_shader(const Draw& draw) {
  const Material& material = *draw.surface.material;
  const bool lit = draw.surface.shading == Shading::physical;
  const bool has_direction = material.maps.contains(MapSlot::normal) ||
                             material.maps.contains(MapSlot::clearcoat_normal) ||
                             material.anisotropy > 0;
  return {.material = &material,
          .lit = lit,
          .is_linear = true,
          .has_positions = lit,
          .has_colors = draw.mesh->has_colors(),
          .has_uvs = !material.maps.empty() || has_direction,
          .has_tangents = lit && has_direction && !draw.mesh->data().tangents.empty()};
}

Shader plain_shader(const Draw& draw, bool lamps_need_positions) {
  const Material& material = *draw.surface.material;
  const bool lit = draw.surface.shading != Shading::unlit;
  Shader shader{.lit = lit,
                .has_positions = lit && (lamps_need_positions || material.specular > 0),
                .has_colors = draw.mesh->has_colors(),
                .has_texture = material.maps.contains(MapSlot::color),
                .has_emissive_texture = lit && material.maps.contains(MapSlot::emissive)};
  shader.has_uvs = shader.has_texture || shader.has_emissive_texture;
  if (lit || shader.has_levels() || material.alpha_cutoff) shader.material = &material;
  return shader;
}

void set_uvs(const Mesh& mesh, const Shader& shader, FaceSource& faces) {
  if (shader.is_linear) {
    faces.uvs[0] = corner_uvs(mesh, 0).data();
    if (!mesh.data().uvs[1].empty()) faces.uvs[1] = corner_uvs(mesh, 1).data();
    return;
  }
  const std::array maps{
      shader.has_texture ? shader.material->map(MapSlot::color) : nullptr,
      shader.has_emissive_texture ? shader.material->map(MapSlot::emissive) : nullptr};
  for (std::size_t k = 0; k < maps.size(); ++k) {
    if (maps[k] == nullptr) continue;
    faces.uvs[k] = corner_uvs(mesh, maps[k]->uv_set).data();
    faces.texture_from_uv[k] = maps[k]->texture_from_uv;
  }
}

}  // namespace

bool only_hides(const Draw& draw) {
  return !draw.fill && draw.stroke &&
         (draw.stroke->hidden == Hidden::hide || draw.stroke->hidden == Hidden::dashed);
}

bool has_faces(const Draw& draw) {
  return !draw.mesh->data().triangles.empty() &&
         (draw.fill ? draw.surface.color.a > 0 : only_hides(draw));
}

bool has_alpha(const Draw& draw) {
  const Material& material = *draw.surface.material;
  const TextureMap* texture = material.map(MapSlot::color);
  const bool any_alpha = draw.mesh->has_translucent_colors() ||
                         (texture != nullptr && texture->texture->is_translucent());
  const std::optional<float> cutoff = material.alpha_cutoff;
  return cutoff ? *cutoff > 1 || (any_alpha && *cutoff > 0) : any_alpha;
}

Shader shader_for(const Draw& draw, Purpose purpose, bool lamps_need_positions) {
  if (purpose == Purpose::passes || purpose == Purpose::depth) {
    return shape_shader(draw, purpose == Purpose::passes);
  }
  if (only_hides(draw)) return {};
  const Surface& surface = draw.surface;
  const bool is_linear = surface.shading == Shading::physical ||
                         (surface.shading == Shading::unlit && surface.material->is_physical);
  return is_linear ? linear_shader(draw) : plain_shader(draw, lamps_need_positions);
}

FaceSource face_source(const Draw& draw, const Shader& shader, ShaderIndex index) {
  const Mesh& mesh = *draw.mesh;
  FaceSource faces{.triangles = triangle_order(mesh).slots.data(), .shader = index};
  // Normals first: making them takes scratch memory, which is free again before the rest is built.
  if (shader.lit) faces.normals = corner_normals(mesh, draw.surface.shading).packets.data();
  faces.clusters = &triangle_clusters(mesh);
  if (shader.material == nullptr) return faces;

  if (shader.has_colors) faces.colors = corner_colors(mesh).data();
  if (shader.has_tangents) faces.tangents = corner_tangents(mesh).data();
  if (shader.has_uvs) set_uvs(mesh, shader, faces);
  faces.lit_once = shader.lit && !shader.has_positions && !shader.has_colors && !shader.has_uvs &&
                   shader.material->alpha_cutoff.value_or(0) <= 1 &&
                   corner_normals(mesh, draw.surface.shading).faceted;
  faces.has_alpha =
      has_alpha(draw) || (shader.is_linear && shader.lit && shader.material->transmission > 0);
  return faces;
}

}  // namespace pinhole
