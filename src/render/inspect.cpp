#include "render/inspect.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <span>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "pipeline/projection-inl.h"
#include "render/comparison.hpp"
#include "render/frame_renderer.hpp"
#include "scene/camera/extents.hpp"
#include "scene/draw_summary.hpp"
#include "scene/values/compiled_transform.hpp"

namespace pinhole {
namespace {

/// The centre of projection; for a parallel one, the origin of view space.
std::optional<glm::dvec3> eye_of(const View& view) {
  if (!view.clips_depth) return std::nullopt;
  const glm::dvec4 center = glm::inverse(view.clip_from_view)[2];
  // Only a `matrix` camera, which is known by its facing, can have it away from that origin.
  const bool is_own_center = !view.mirror_swaps_facing && std::isnormal(center.w);
  const glm::dvec4 eye =
      glm::inverse(view.view_from_world) * (is_own_center ? center : glm::dvec4(0, 0, 0, 1));
  return glm::dvec3(eye) / eye.w;
}

/// From clip space on, these are the rasterizer's own single-precision steps.
InspectedVertex walk_vertex(const DrawList& list, const Draw& draw, std::size_t index) {
  const MeshData& mesh = draw.mesh->data();
  if (index >= mesh.positions.size()) {
    fail("--vertex {}: '{}' has {} vertices, counted from 0", index, draw.name,
         mesh.positions.size());
  }
  const glm::vec3 stored = mesh.positions[index];
  const glm::dvec4 world = draw.world_from_mesh * glm::dvec4(stored, 1);
  const ClipRows<float> rows = clip_rows(reversed_clip_from_world(list.view), draw);
  const ClipPoint<float> clip = HWY_NAMESPACE::transform(rows, stored.x, stored.y, stored.z);
  const auto ndc = HWY_NAMESPACE::divide_by_w(clip);
  const auto screen = HWY_NAMESPACE::map_to_screen(ndc, list.size);

  const glm::dvec4 view = list.view.view_from_world * world;
  const double clip_z = (list.view.clip_from_view * view).z;
  InspectedVertex vertex{.index = index,
                         .model = mesh.origin + glm::dvec3(stored),
                         .world = glm::dvec3(world) / world.w,
                         .view = glm::dvec3(view) / view.w,
                         .clip = {clip.x, clip.y, clip_z, clip.w}};
  if (!(clip.w > 0)) return vertex;
  vertex.ndc.emplace(ndc.x, ndc.y, clip_z / clip.w);
  vertex.screen.emplace(screen.x, screen.y);
  vertex.inside = (!list.view.clips_depth || HWY_NAMESPACE::is_in_depth(clip)) &&
                  std::max(std::abs(clip.x), std::abs(clip.y)) <= clip.w;
  return vertex;
}

std::optional<std::size_t> chosen_panel(const DrawList& frame, const InspectChoice& choice) {
  if (choice.panel && *choice.panel >= frame.panels.size()) {
    fail("--panel {}: there are {}, counted from 0", *choice.panel, frame.panels.size());
  }
  const auto has_object = [&](const DrawList& list) {
    return choice.object ? std::ranges::count(list.draws, *choice.object, &Draw::name) > 0
                         : !list.draws.empty();
  };
  if (choice.panel || frame.panels.empty() || has_object(frame)) return choice.panel;
  const auto found = std::ranges::find_if(frame.panels, has_object, &Panel::list);
  return found == frame.panels.end() ? 0 : found - frame.panels.begin();
}

/// Those named as asked, or like the first: the copies of an object, or the parts of a model.
std::vector<const Draw*> chosen_draws(const DrawList& list,
                                      const std::optional<std::string>& name) {
  std::vector<const Draw*> chosen;
  std::vector<std::string_view> others;
  for (const Draw& draw : list.draws) {
    if (draw.name == (name ? *name : list.draws.front().name)) {
      chosen.push_back(&draw);
    } else if (others.empty() || others.back() != draw.name) {
      others.push_back(draw.name);
    }
  }
  if (name && chosen.empty()) {
    fail("--object: no object with a mesh is named {}; {}", in_quotes(*name),
         suggestion(*name, others));
  }
  return chosen;
}

std::optional<InspectedObject> chosen_object(const DrawList& list, const InspectChoice& choice) {
  const std::vector<const Draw*> chosen = chosen_draws(list, choice.object);
  if (chosen.empty() && !choice.copy && !choice.vertex) return std::nullopt;
  const std::size_t copy = choice.copy.value_or(0);
  if (chosen.empty()) fail("the scene has no objects with a mesh or a model");
  if (copy >= chosen.size()) fail("--copy {}: there are {}, counted from 0", copy, chosen.size());

  const Draw& draw = *chosen[copy];
  const MeshData& mesh = draw.mesh->data();
  InspectedObject object{.name = std::string(draw.name),
                         .copy = copy,
                         .copies = chosen.size(),
                         .vertices = mesh.positions.size(),
                         .triangles = mesh.triangles.size(),
                         .world_from_model = draw.world_from_mesh};
  append_translation(object.world_from_model, -mesh.origin);
  if (choice.vertex || !mesh.positions.empty()) {
    object.vertex = walk_vertex(list, draw, choice.vertex.value_or(0));
  }
  return object;
}

/// Its `copy` counts as that of an InspectChoice does, so that the two can be followed further.
InspectedFragment describe(const ProbedFragment& probed, const DrawList& list) {
  const PrimitiveId& primitive = probed.primitive;
  const Draw& draw = list.draws[primitive.draw];
  const std::span earlier = std::span(list.draws).first(primitive.draw);
  InspectedFragment fragment{
      .object = std::string(draw.name),
      .copy = static_cast<std::size_t>(std::ranges::count(earlier, draw.name, &Draw::name)),
      .id = draw.id,
      .kind = static_cast<InspectedFragment::Kind>(primitive.kind),
      .index = primitive.index,
      .barycentrics = probed.barycentrics,
      .depth = probed.depth,
      .distance = probed.distance,
      .color = probed.color};
  if (primitive.kind == PrimitiveId::Kind::triangle) {
    fragment.vertices = draw.mesh->data().triangles[primitive.index];
  }
  return fragment;
}

}  // namespace

InspectedScene inspect_scene(const PreparedScene& scene, Moment moment,
                             const InspectChoice& choice) {
  DrawList frame;
  scene.evaluate(moment, frame);
  const std::optional<std::size_t> panel = chosen_panel(frame, choice);
  const DrawList& list = panel ? frame.panels[*panel].list : frame;
  const DrawCounts counts = count_elements(list.draws);
  return {.seconds = moment.seconds,
          .frames = scene.frame_count(),
          .panel = panel,
          .size = list.size,
          .meshes = list.draws.size(),
          .vertices = counts.vertices,
          .triangles = counts.triangles,
          .lines = counts.lines,
          .bounds = world_bounds(list.draws),
          .eye = eye_of(list.view),
          .view_from_world = list.view.view_from_world,
          .clip_from_view = list.view.clip_from_view,
          .object = chosen_object(list, choice)};
}

InspectedPixel inspect_pixel(const PreparedScene& scene, glm::ivec2 pixel, Moment moment,
                             Simd simd) {
  DrawList list;
  scene.evaluate(moment, list);
  const FrameProbe probe =
      naming("--pixel", [&] { return FrameRenderer(simd).probe(list, pixel); });
  InspectedPixel result{probe.color, probe.under_screen_layer, probe.under_label};
  for (std::size_t panel = 0; panel < list.panels.size(); ++panel) {
    if (probe.list == &list.panels[panel].list) result.panel = panel;
  }
  for (const ProbedSample& probed : probe.pixel.samples) {
    InspectedSample& sample = result.samples.emplace_back();
    sample.position = probed.position + glm::dvec2(probe.corner);
    for (const ProbedFragment& fragment : probed.fragments) {
      (fragment.shows ? sample.won : sample.lost).push_back(describe(fragment, *probe.list));
    }
  }
  return result;
}

InspectedScene inspect_scene(const Scene& scene, double seconds, const InspectChoice& choice) {
  const PreparedScene prepared(scene);
  return inspect_scene(prepared, prepared.at_time(seconds), choice);
}

InspectedPixel inspect_pixel(const Scene& scene, glm::ivec2 pixel, double seconds,
                             const RenderOptions& options) {
  InspectedPixel result;
  with_threads(options.threads, [&] {
    const PreparedScene prepared(scene);
    result = inspect_pixel(prepared, pixel, prepared.at_time(seconds), options.simd);
  });
  return result;
}

RendererComparison compare_renderers(Scene scene, double seconds, const RenderOptions& options) {
  // Under the canvas renderer every mesh has a stroke, in a colour that shows without its faces.
  scene.renderer = RendererKind::canvas;
  RendererComparison result;
  with_threads(options.threads, [&] {
    const PreparedScene prepared(scene);
    DrawList list;
    prepared.evaluate(prepared.at_time(seconds), list);
    result = compare_renderers(std::move(list), options.simd);
  });
  return result;
}

}  // namespace pinhole
