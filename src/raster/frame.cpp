#include "raster/frame.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <map>
#include <numbers>

#include "base/fail.hpp"
#include "base/portable_math.hpp"
#include "base/prefetch.hpp"
#include "light/albedo_table.hpp"
#include "raster/textures.hpp"
#include "strokes/stroke_marks.hpp"

namespace pinhole {
namespace {

constexpr std::int64_t kMaxPrimitives = 2'000'000'000;

bool paint_alike(const Draw& a, const Draw& b) {
  return a.mesh == b.mesh && a.surface.material == b.surface.material &&
         a.surface.shading == b.surface.shading && a.fill == b.fill;
}

glm::vec3 attenuation_of(const Material& material) {
  glm::vec3 per_length(0);
  for (int c = 0; c < 3; ++c) {
    per_length[c] =
        static_cast<float>(portable::log(std::max(material.attenuation_color[c], 1e-9F)) /
                           std::numbers::ln2 / std::max(material.attenuation_distance, 1e-20F));
  }
  return per_length;
}

}  // namespace

void Frame::begin(const DrawList& draw_list, Purpose drawn_for, const ShadowViews* shadows) {
  list = &draw_list;
  purpose = drawn_for;
  grid = SampleGrid(shows_color() ? list->samples : 1);
  background = to_rgba8(list->background);
  if (background.a == 0) background = {};
  lights.settle(list->lighting, shadows);
  settle_view();
  settle_sources();
  bind_maps();
  settle_linear_light();
  states.resize(list->draws.size());
}

void Frame::settle_view() {
  volume = ClipVolume(list->size, list->view.clips_depth);
  clip_from_world_ = reversed_clip_from_world(list->view);
  const glm::dmat4& projection = list->view.clip_from_view;
  has_eye = projection[0].w != 0 || projection[1].w != 0 || projection[2].w != 0;
  // From light space, the usual projection has a negative determinant. Otherwise it mirrors.
  const double handedness = glm::determinant(projection) *
                            glm::determinant(list->view.view_from_world) *
                            glm::determinant(list->lighting.light_from_world);
  clockwise_normal_sign = handedness > 0 ? 1 : -1;
}

void Frame::settle_sources() {
  const bool lamps_need_positions = std::ranges::any_of(
      lights.lamps, [](const Lamp& lamp) { return lamp.is_positional || !lamp.shadows.empty(); });
  shaders.assign(1, {});
  std::map<Shader, ShaderIndex> shader_indices{{Shader{}, kFlatShader}};
  face_sources.clear();
  sources.clear();
  any_overwrites = false;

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
    if (&list->draws.back() - &draw >= 8) prefetch_whole((&draw)[8]);
    const MeshData& data = draw.mesh->data();
    const bool faces = has_faces(draw);
    if (faces && (last_with_faces == nullptr || !paint_alike(*last_with_faces, draw))) {
      const Shader shader = shader_for(draw, purpose, lamps_need_positions);
      const auto [entry, is_new] = shader_indices.try_emplace(shader, shaders.size());
      if (is_new) shaders.push_back(shader);
      face_sources.push_back(face_source(draw, shader, entry->second));
      last_with_faces = &draw;
    }
    any_overwrites |= draw.depth_test == DepthTest::always;
    const bool has_squares = draw.points && draw.points->shape == PointShape::square;
    sources.push_back(
        {has_squares ? &point_clusters(*draw.mesh, draw.points->all_vertices) : nullptr,
         faces ? static_cast<std::uint32_t>(face_sources.size() - 1) : DrawSources::kNoFaces,
         take_orders(faces ? data.triangles.size() : 0),
         take_orders(draw.stroke ? stroke_sequence_count(draw, *draw.stroke) : 0),
         take_orders(draw.points ? data.positions.size() : 0)});
  }
}

void Frame::bind_maps() {
  bound_maps_.assign(1, {});
  for (Shader& shader : shaders) {
    shader.maps = &bound_maps_.front();
    if (shader.material == nullptr || (!shader.has_uvs && shader.material->thickness == 0)) {
      continue;
    }
    BoundMaps& bound = bound_maps_.emplace_back();
    shader.maps = &bound;
    if (shader.material->thickness > 0) bound.attenuation = attenuation_of(*shader.material);
    for (const auto& [slot, map] : shader.material->maps) {
      if (const Mipmaps* const mipmaps = mipmaps_read(shader, slot, map)) {
        bound.slots[static_cast<int>(slot)] = {&map, mipmaps};
      }
    }
  }
}

void Frame::settle_linear_light() {
  const Lighting& lighting = list->lighting;
  const auto is_physical = [](const Shader& shader) { return shader.is_linear && shader.lit; };
  behind_glass = nullptr;
  any_bends_light = std::ranges::any_of(shaders, [&](const Shader& shader) {
    return is_physical(shader) && shader.material->bends_light();
  });
  is_linear =
      shows_color() && (std::ranges::any_of(shaders, &Shader::is_linear) ||
                        lighting.shows_environment || lighting.backdrop || lighting.ground_up);
  if (std::ranges::any_of(shaders, is_physical)) albedo = &albedo_table();
  if (!any_bends_light) return;
  const glm::mat4 m(clip_from_world_ * glm::inverse(lighting.light_from_world));
  clip_from_light = {matrix_row(m, 0), matrix_row(m, 1), matrix_row(m, 2), matrix_row(m, 3)};
}

std::size_t Frame::draw_of(Order order) const {
  const auto after =
      std::ranges::upper_bound(sources, order < 0 ? ~order : order, {}, &DrawSources::first_face);
  return after - sources.begin() - 1;
}

glm::dmat4 Frame::light_from_screen() const {
  glm::dmat4 ndc_from_screen(1);
  ndc_from_screen[0].x = 2.0 / list->size.width;
  ndc_from_screen[1].y = -2.0 / list->size.height;
  ndc_from_screen[3] = {-1, 1, 0, 1};
  return list->lighting.light_from_world * glm::inverse(clip_from_world_) * ndc_from_screen;
}

}  // namespace pinhole
