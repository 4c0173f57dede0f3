#include "raster/frame.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>

#include "core/fail.hpp"
#include "geometry/morton_order.hpp"
#include "raster/srgb-inl.h"
#include "strokes/stroke_marks.hpp"

namespace pinhole {
namespace {

constexpr std::int64_t kMaxPrimitives = 2'000'000'000;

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
  Shader shader{.has_colors = draw.mesh->has_colors(), .texture = surface.texture};
  if (surface.alpha_cutoff) {
    shader.cuts_alpha = true;
    shader.alpha_cutoff = *surface.alpha_cutoff;
  }
  if (surface.shading != Shading::unlit) {
    shader.lit = true;
    shader.has_positions = any_positional_lamp || surface.specular > 0;
    shader.specular = surface.specular;
    shader.shininess = surface.shininess;
    shader.emissive = {surface.emissive.r, surface.emissive.g, surface.emissive.b};
    shader.emissive_texture = surface.emissive_texture;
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

std::array<std::uint32_t, 2> wide_color(const Color& color, bool linear) {
  const auto channel = [](float value, bool decode) {
    const float wanted = decode ? HWY_NAMESPACE::decode_srgb(value) : value;
    return (static_cast<std::uint32_t>(wanted * (2 * 65535)) + 1) / 2;
  };
  return {channel(color.r, linear) | channel(color.g, linear) << 16,
          channel(color.b, linear) | channel(color.a, false) << 16};
}

/// The cofactor matrix takes the normal of a winding to the normal of the transformed winding,
/// also under a mirror or a scale of zero. It is scaled to suit floats.
std::array<std::array<float, 3>, 3> normal_rows(const glm::dmat3& m) {
  const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                             glm::cross(m[0], m[1]));
  const glm::dvec3 largest =
      glm::max(glm::abs(cofactors[0]), glm::max(glm::abs(cofactors[1]), glm::abs(cofactors[2])));
  const glm::mat3 scaled(cofactors * (1 / std::max({largest.x, largest.y, largest.z, 1e-300})));
  return {{{scaled[0].x, scaled[1].x, scaled[2].x},
           {scaled[0].y, scaled[1].y, scaled[2].y},
           {scaled[0].z, scaled[1].z, scaled[2].z}}};
}

glm::dvec4 as_vector(const std::array<float, 4>& row) {
  return {row[0], row[1], row[2], row[3]};
}

/// Whether every vertex has the very same depth, as in a 2D scene. Order alone decides there.
bool is_level(const ClipRows<float>& rows, const Box& bounds) {
  const glm::dvec3 change = glm::abs(as_vector(rows.depth)) + glm::abs(as_vector(rows.w));
  return glm::dot(change, bounds.extent()) == 0;
}

/// The change in depth over the length that one pixel has at the middle of a mesh.
double depth_per_pixel(const ClipRows<float>& rows, const Box& bounds, Size size) {
  const glm::dvec4 middle(bounds.center(), 1);
  const double w = glm::dot(as_vector(rows.w), middle);
  const double across = glm::length(glm::dvec3(as_vector(rows.x))) * size.width / 2;
  if (!(w > 0 && across > 0)) return 0;
  const double depth = glm::dot(as_vector(rows.depth), middle) / w;
  return glm::length(glm::dvec3(as_vector(rows.depth) - depth * as_vector(rows.w))) / across;
}

/// Without near and far planes nothing else keeps the slopes of depth within a float's range.
void check_unclipped_depth(const Draw& draw, const ClipRows<float>& rows) {
  constexpr double kLargest = 1e18;
  const Box& bounds = draw.mesh->bounds();
  const glm::dvec4 reach(glm::max(-bounds.min, bounds.max), 1);
  if (!bounds.empty() && glm::dot(glm::abs(as_vector(rows.depth)), reach) > kLargest) {
    fail("object '{}' has z beyond {:g}", draw.name, kLargest);
  }
}

}  // namespace

void Frame::begin(const DrawList& draw_list) {
  list = &draw_list;
  grid = SampleGrid(list->samples);
  volume = ClipVolume(list->size, list->view.clips_depth);
  clip_from_world_ = reversed_clip_from_world(list->view);
  background = to_rgba8(list->background);
  if (background.a == 0) background = {};
  settle_lights();
  settle_sources();
  states.resize(list->draws.size());
}

void Frame::settle_lights() {
  lamps.clear();
  for (const Lighting::Lamp& lamp : list->lighting.lamps) {
    const glm::vec3 vector(lamp.vector);
    lamps.push_back({{vector.x, vector.y, vector.z},
                     {lamp.radiance.r, lamp.radiance.g, lamp.radiance.b},
                     lamp.is_positional});
  }
  const glm::dmat4& projection = list->view.clip_from_view;
  has_eye = projection[0].w != 0 || projection[1].w != 0 || projection[2].w != 0;
  // From light space, the usual projection has a negative determinant. Otherwise it mirrors.
  const double handedness = glm::determinant(projection) *
                            glm::determinant(list->view.view_from_world) *
                            glm::determinant(list->lighting.light_from_world);
  clockwise_normal_sign = handedness > 0 ? 1 : -1;
}

void Frame::settle_sources() {
  const bool any_positional_lamp = std::ranges::any_of(lamps, &Lamp::is_positional);
  shaders.assign(1, {});
  std::map<Shader, ShaderIndex> shader_indices{{Shader{}, kFlatShader}};
  face_sources.clear();
  sources.clear();

  std::int64_t next_order = 1;
  const auto take_orders = [&](std::size_t count) {
    next_order += static_cast<std::int64_t>(count);
    if (next_order > kMaxPrimitives) {
      fail("a frame holds at most {} triangles, edges and points", kMaxPrimitives);
    }
    return static_cast<Order>(next_order - static_cast<std::int64_t>(count));
  };

  const Draw* last_with_faces = nullptr;
  for (const Draw& draw : list->draws) {
    const MeshData& data = draw.mesh->data();
    const bool faces = has_faces(draw);
    if (faces) {
      const Shader shader = shader_for(draw, any_positional_lamp);
      if (last_with_faces == nullptr || last_with_faces->mesh != draw.mesh ||
          last_with_faces->surface.shading != draw.surface.shading ||
          shader != shaders[face_sources.back().shader]) {
        const auto [entry, is_new] = shader_indices.try_emplace(shader, shaders.size());
        if (is_new) shaders.push_back(shader);
        face_sources.push_back(face_source(draw, shader, entry->second));
      }
      last_with_faces = &draw;
    }
    sources.push_back(
        {draw.points ? &point_clusters(*draw.mesh, draw.points->all_vertices) : nullptr,
         faces ? static_cast<std::uint32_t>(face_sources.size() - 1) : DrawSources::kNoFaces,
         take_orders(faces ? data.triangles.size() : 0),
         take_orders(draw.stroke ? stroke_sequence_count(draw, *draw.stroke) : 0),
         take_orders(draw.points ? data.positions.size() : 0)});
  }
}

void Frame::settle(std::size_t index) {
  const Draw& draw = list->draws[index];
  DrawState& state = states[index];
  state = {clip_rows(clip_from_world_, draw)};
  if (!volume.clips_depth) check_unclipped_depth(draw, state.clip_from_mesh);
  if (sources[index].faces != DrawSources::kNoFaces) {
    settle_faces(draw, face_sources[sources[index].faces], state);
  }
  if (draw.points) {
    state.translucent_points =
        to_rgba8(draw.points->color).a != 255 ||
        (draw.points->uses_vertex_colors && draw.mesh->has_translucent_colors());
  }
}

void Frame::settle_faces(const Draw& draw, const FaceSource& faces, DrawState& state) const {
  const Shader& shader = shaders[faces.shader];
  state.only_hides = only_hides(draw);
  const Rgba8 flat = state.only_hides ? background : to_rgba8(draw.surface.color);
  state.color = faces.shader == kFlatShader ? std::array{std::bit_cast<std::uint32_t>(flat), 0U}
                                            : wide_color(draw.surface.color, shader.lit);
  state.translucent_faces = !state.only_hides && (faces.has_alpha || flat.a != 255);

  if (draw.surface.cull != Cull::none) {
    const bool mirrored =
        list->view.mirror_swaps_facing && glm::determinant(glm::dmat3(draw.world_from_mesh)) < 0;
    state.culled_winding = (draw.surface.cull == Cull::back) != mirrored ? 1 : -1;
  }
  if (shader.lit) {
    const glm::dmat4& light_from_world = list->lighting.light_from_world;
    state.normal_rows =
        normal_rows(glm::dmat3(light_from_world) * glm::dmat3(draw.world_from_mesh));
    if (shader.has_positions) {
      const glm::mat4 m(light_from_world * draw.world_from_mesh);
      for (int row = 0; row < 3; ++row) {
        state.position_rows[row] = {m[0][row], m[1][row], m[2][row], m[3][row]};
      }
    }
  }

  const Box& bounds = draw.mesh->bounds();
  if ((!draw.stroke && !draw.points) || is_level(state.clip_from_mesh, bounds)) return;
  if (draw.stroke && draw.stroke->hidden != Hidden::show) {
    constexpr double kSnapPixels = 1.0 / 32;
    state.sink_steps =
        static_cast<float>((draw.stroke->width / 2 + kSnapPixels) * (1 << kStepBits));
    state.sink_share = 0x1p-20F;
  }
  if (draw.points) {
    const double lift =
        draw.points->size * depth_per_pixel(state.clip_from_mesh, bounds, list->size);
    state.point_lift = static_cast<float>(std::min(lift, 1e18));
  }
}

}  // namespace pinhole
