#include "scene/draw_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace pinhole {
namespace {

constexpr std::size_t kMostReasons = 3;

/// Whether every corner of the draw's box, in clip space, passes `test`.
template <class Test>
bool lies_wholly(const Draw& draw, const View& view, const Test& test) {
  const glm::dmat4 clip_from_mesh =
      view.clip_from_view * view.view_from_world * draw.world_from_mesh;
  for (int corner = 0; corner < 8; ++corner) {
    if (!test(clip_from_mesh * glm::dvec4(draw.mesh->bounds().corner(corner), 1))) return false;
  }
  return true;
}

std::string_view reason_for(const Draw& draw, const DrawList& list) {
  using Point = const glm::dvec4&;
  if (draw.mesh->bounds().empty()) return "has no vertices";
  const bool has_faces =
      draw.fill && !draw.mesh->data().triangles.empty() && list.renderer == RendererKind::pipeline;
  const bool has_stroke = draw.stroke && draw.stroke->width > 0;
  const bool has_points = draw.points && draw.points->size > 0;
  if (!has_faces && !has_stroke && !has_points) return "has no fill, stroke or points to draw";
  if (!(has_faces && draw.surface.color.a > 0) && !(draw.stroke && draw.stroke->color.a > 0) &&
      !(draw.points && draw.points->color.a > 0)) {
    return "is fully transparent";
  }

  const auto all = [&](const auto& test) { return lies_wholly(draw, list.view, test); };
  if (all([](Point p) { return p.w <= 0; })) return "is behind the camera";
  if (list.view.clips_depth) {
    if (all([](Point p) { return p.z < 0; })) {
      return "is in front of the near plane, or behind the camera";
    }
    if (all([](Point p) { return p.z > p.w; })) return "is beyond the far plane";
  }
  if (all([](Point p) { return p.x <= -p.w; })) return "is outside the view, to the left";
  if (all([](Point p) { return p.x >= p.w; })) return "is outside the view, to the right";
  if (all([](Point p) { return p.y <= -p.w; })) return "is outside the view, below it";
  if (all([](Point p) { return p.y >= p.w; })) return "is outside the view, above it";
  if (has_faces && draw.surface.cull != Cull::none) {
    return "may have all its faces culled (see 'cull'), or is seen edge-on or too small";
  }
  return "covers no sample: it is seen edge-on, is too small, or just misses the view";
}

}  // namespace

DrawCounts count_elements(std::span<const Draw> draws) {
  DrawCounts counts;
  for (const Draw& draw : draws) {
    counts.vertices += draw.mesh->data().positions.size();
    counts.triangles += draw.mesh->data().triangles.size();
    counts.lines += draw.mesh->data().lines.size();
  }
  return counts;
}

Color ink_on(Color background) {
  const double brightness = 0.3 * background.r + 0.6 * background.g + 0.1 * background.b;
  return background.a > 0.5F && brightness < 0.4 ? kWhite : kBlack;
}

const Draw* cut_by_near_plane(const DrawList& list) {
  constexpr double kRounding = 1e-7;
  const auto is_too_near = [](const glm::dvec4& clip) {
    return clip.z < -kRounding * std::abs(clip.w);
  };
  for (const Draw& draw : list.draws) {
    if (draw.mesh->bounds().empty() || lies_wholly(draw, list.view, std::not_fn(is_too_near))) {
      continue;
    }
    const glm::dmat4 clip_from_mesh =
        list.view.clip_from_view * list.view.view_from_world * draw.world_from_mesh;
    for (const glm::vec3& position : draw.mesh->data().positions) {
      const glm::dvec4 clip = clip_from_mesh * glm::dvec4(position, 1);
      if (clip.w > 0 && is_too_near(clip)) return &draw;
    }
  }
  return nullptr;
}

std::string why_nothing_is_visible(const DrawList& list) {
  if (list.draws.empty()) {
    if (!list.panels.empty()) {
      return "in the first panel, " + why_nothing_is_visible(list.panels.front().list);
    }
    if (!list.screen.draws.empty() || !list.labels.empty()) {
      return "its labels and objects in screen space are outside the picture, transparent or of no "
             "size";
    }
    return "the scene has no objects with a mesh or a model that are visible";
  }
  std::vector<std::string_view> reasons;
  std::string text;
  for (const Draw& draw : list.draws) {
    const std::string_view reason = reason_for(draw, list);
    if (std::ranges::count(reasons, reason) > 0) continue;
    text += fmt::format("{}'{}' {}", text.empty() ? "" : "; ", draw.name, reason);
    reasons.push_back(reason);
    if (reasons.size() == kMostReasons) break;
  }
  const bool has_matrix_camera = !list.view.mirror_swaps_facing;
  if (has_matrix_camera && cut_by_near_plane(list) != nullptr) {
    text += fmt::format("; {}", kDepthRangeAdvice);
  }
  return text;
}

}  // namespace pinhole
