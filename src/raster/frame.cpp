#include "raster/frame.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <map>

#include "base/fail.hpp"
#include "strokes/stroke_marks.hpp"

namespace pinhole {
namespace {

constexpr std::int64_t kMaxPrimitives = 2'000'000'000;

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

}  // namespace pinhole
