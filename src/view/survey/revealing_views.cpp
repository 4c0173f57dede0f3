#include "view/survey/revealing_views.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <map>

#include "base/matrices.hpp"
#include "base/parallel.hpp"

namespace pinhole {
namespace {

constexpr Color kGlassColor{0.4F, 0.6F, 0.9F, 0.32F};
constexpr Color kCutColor{0.96F, 0.73F, 0.36F, 1};

// The bits of a draw's id in the picture of normals.
constexpr std::uint16_t kDrawn = 1;
constexpr std::uint16_t kBackFace = 2;
constexpr std::uint16_t kAgainstWinding = 4;

/// Plain faces on white, whatever the style was.
void make_plain(DrawList& list) {
  list.renderer = RendererKind::pipeline;
  list.background = kWhite;
  for (Draw& draw : list.draws) {
    draw.fill = true;
    if (draw.mesh->data().lines.empty()) draw.stroke.reset();
    if (!draw.stroke) continue;
    draw.stroke->edges = Edges::none;
    draw.stroke->color = kBlack;
  }
}

/// Adds a copy of the draw for its back faces, which `mark` changes, and one for all the rest.
template <class Mark>
void add_both_sides(Draw draw, std::vector<Draw>& draws, const Mark& mark) {
  if (!draw.mesh->data().triangles.empty()) {
    Draw& back = draws.emplace_back(draw);
    back.surface.cull = Cull::front;
    back.stroke.reset();
    back.points.reset();
    mark(back);
  }
  draw.surface.cull = Cull::back;
  draws.push_back(std::move(draw));
}

/// The triangles whose normals point away from the side that their winding makes the front. Null if
/// there are none.
MeshPtr triangles_against_winding(const MeshData& data) {
  if (data.normals.empty()) return nullptr;
  const Buffer<Triangle> found = collect_in_parallel<Triangle>(
      data.triangles.size(), [&](std::size_t begin, std::size_t end, Buffer<Triangle>& part) {
        for (std::size_t index = begin; index < end; ++index) {
          const auto [a, b, c] = data.triangles[index];
          const glm::dvec3 front = glm::cross(glm::dvec3(data.positions[b] - data.positions[a]),
                                              glm::dvec3(data.positions[c] - data.positions[a]));
          const glm::dvec3 normal = data.normals[a] + data.normals[b] + data.normals[c];
          if (glm::dot(front, normal) < 0) part.push_back({a, b, c});
        }
      });
  if (found.empty()) return nullptr;
  MeshData against{.origin = data.origin};
  for (const Triangle& triangle : found) {
    const auto first = static_cast<VertexIndex>(against.positions.size());
    against.triangles.push_back({first, first + 1, first + 2});
    for (const VertexIndex vertex : triangle) {
      against.positions.push_back(data.positions[vertex]);
      against.normals.push_back(data.normals[vertex]);
    }
  }
  return std::make_shared<const Mesh>(std::move(against));
}

/// Gives each draw the id that tells how its normals were turned.
void sort_by_side(DrawList& list) {
  std::map<const Mesh*, MeshPtr> against_winding;
  std::vector<Draw> draws;
  const auto mark_back = [](Draw& back) { back.id |= kBackFace; };
  for (Draw& draw : list.draws) {
    draw.surface = {.shading = Shading::smooth, .front_face = draw.surface.front_face};
    draw.id = kDrawn;
    add_both_sides(draw, draws, mark_back);

    const auto [entry, is_new] = against_winding.try_emplace(draw.mesh);
    if (is_new) entry->second = triangles_against_winding(draw.mesh->data());
    if (!entry->second) continue;
    list.owned.push_back(entry->second);
    // At equal depth, the later wins.
    add_both_sides({.mesh = entry->second.get(),
                    .world_from_mesh = draw.world_from_mesh,
                    .surface = draw.surface,
                    .id = kDrawn | kAgainstWinding},
                   draws, mark_back);
  }
  list.draws = std::move(draws);
}

/// `normal` is in view space, on the viewer's side.
glm::vec3 color_of(std::uint16_t id, glm::vec3 normal, bool is_on_stripe) {
  if (id == 0) return glm::vec3(1);
  const bool is_back = (id & kBackFace) != 0;
  if (is_back && is_on_stripe) return {0.9F, 0, 0};
  if (is_back != ((id & kAgainstWinding) != 0)) normal = -normal;
  return normal * 0.5F + 0.5F;
}

}  // namespace

Image draw_normals(DrawList list, Rasterizer& rasterizer) {
  make_plain(list);
  sort_by_side(list);
  // A pass has one sample a pixel, so it is drawn at twice the size and halved.
  Image image(list.size, Channels::rgb);
  list.size = {2 * image.width(), 2 * image.height()};
  Passes passes;
  rasterizer.render_passes(list, {.normal = true, .id = true}, passes);

  const glm::mat3 view_from_world(list.view.view_from_world);
  const int stripe = std::max(2, image.height() / 40);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const bool is_on_stripe = (x + y) / stripe % 3 != 0;
      glm::vec3 sum(0);
      for (int sample = 0; sample < 4; ++sample) {
        const int at = (2 * y + sample / 2) * list.size.width + 2 * x + sample % 2;
        sum += color_of(passes.id[at], view_from_world * passes.normal[at], is_on_stripe);
      }
      image.at(x, y) = to_rgba8({sum.r / 4, sum.g / 4, sum.b / 4, 1});
    }
  }
  return image;
}

void see_through(DrawList& list) {
  make_plain(list);
  // Lit from the eye, a surface darkens toward its outline, which then shows through the others.
  list.lighting = {.light_from_world = list.lighting.light_from_world,
                   .lamps = {{.vector = glm::normalize(glm::dvec3(-0.2, 0.35, 1))}}};
  for (Draw& draw : list.draws) draw.surface = {.color = kGlassColor, .shading = Shading::smooth};
}

void cut_open(DrawList& list, const Box& bounds, const glm::dvec3& toward) {
  make_plain(list);
  const double size = bounds.empty() ? 0 : largest(bounds.extent());
  // Where two solids touch, a back face lies in a front one. It gives way, whatever the rounding.
  const glm::dvec3 toward_viewer = glm::transpose(list.view.view_from_world)[2];
  const glm::dvec4 step_back(toward_viewer * (-0.002 * size), 0);
  std::vector<Draw> draws;
  for (const Draw& draw : list.draws) {
    add_both_sides(draw, draws, [&](Draw& back) {
      back.world_from_mesh[3] += step_back;
      back.surface = {
          .color = kCutColor, .cull = Cull::front, .front_face = back.surface.front_face};
    });
  }
  list.draws = std::move(draws);
  if (!(size > 0)) return;

  // The near plane does the cutting. It misses the very middle, where walls often lie.
  const double level = glm::dot(toward, bounds.center()) +
                       0.013 * glm::dot(glm::abs(toward), bounds.extent()) + 0.001 * size;
  const glm::dvec4 depth =
      glm::dvec4(-toward, level) / size * glm::inverse(list.view.view_from_world);
  for (int column = 0; column < 4; ++column) list.view.clip_from_view[column].z = depth[column];
}

}  // namespace pinhole
