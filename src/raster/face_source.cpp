#include "raster/face_source.hpp"

#include "mesh/morton_order.hpp"

namespace pinhole {

bool only_hides(const Draw& draw) {
  return !draw.fill && draw.stroke &&
         (draw.stroke->hidden == Hidden::hide || draw.stroke->hidden == Hidden::dashed);
}

bool has_faces(const Draw& draw) {
  return !draw.mesh->data().triangles.empty() &&
         (draw.fill ? draw.surface.color.a > 0 : only_hides(draw));
}

Shader shader_for(const Draw& draw, bool any_positional_lamp) {
  if (only_hides(draw)) return {};
  const Surface& surface = draw.surface;
  const Material& material = *surface.material;
  Shader shader{.has_colors = draw.mesh->has_colors(), .texture = material.map(MapSlot::color)};
  if (material.alpha_cutoff) {
    shader.cuts_alpha = true;
    shader.alpha_cutoff = *material.alpha_cutoff;
  }
  if (surface.shading != Shading::unlit) {
    shader.lit = true;
    shader.has_positions = any_positional_lamp || material.specular > 0;
    shader.specular = material.specular;
    shader.shininess = material.shininess;
    shader.emissive = {material.emissive.r, material.emissive.g, material.emissive.b};
    shader.emissive_texture = material.map(MapSlot::emissive);
  }
  return shader;
}

FaceSource face_source(const Draw& draw, const Shader& shader, ShaderIndex index) {
  const Mesh& mesh = *draw.mesh;
  FaceSource faces{.triangles = triangle_order(mesh).slots.data(), .shader = index};
  // Normals first: making them takes scratch memory, which is free again before the rest is built.
  if (shader.lit) faces.normals = corner_normals(mesh, draw.surface.shading).packets.data();
  faces.clusters = &triangle_clusters(mesh);
  if (shader.has_colors) faces.colors = corner_colors(mesh).data();
  const std::array maps{shader.texture, shader.emissive_texture};
  for (std::size_t k = 0; k < maps.size(); ++k) {
    if (maps[k] != nullptr) faces.uvs[k] = corner_uvs(mesh, maps[k]->uv_set).data();
  }
  faces.lit_once = shader.lit && !shader.has_positions && !shader.has_levels() &&
                   !shader.has_uvs() && shader.alpha_cutoff <= 1 &&
                   corner_normals(mesh, draw.surface.shading).faceted;
  const bool any_alpha = (shader.has_colors && mesh.has_translucent_colors()) ||
                         (shader.texture != nullptr && shader.texture->texture->is_translucent());
  faces.has_alpha = shader.cuts_alpha
                        ? shader.alpha_cutoff > 1 || (any_alpha && shader.alpha_cutoff > 0)
                        : any_alpha;
  return faces;
}

}  // namespace pinhole
