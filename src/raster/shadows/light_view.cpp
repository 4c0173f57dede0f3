#include "raster/shadows/light_view.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/matrix.hpp>

namespace pinhole {
namespace {

Box turned_box(const glm::dmat3& view_from_world, std::span<const glm::dvec3> points) {
  Box box;
  for (const glm::dvec3& point : points) box.add(view_from_world * point);
  return box;
}

std::array<glm::dvec3, 8> corners_of(const Box& box) {
  std::array<glm::dvec3, 8> corners;
  for (int corner = 0; corner < 8; ++corner) corners[corner] = box.corner(corner);
  return corners;
}

/// How a light looks at the casters.
struct Lens {
  glm::dvec3 eye;  ///< In the turned axes.
  Size size;
  double texel;
  double middle;  ///< The distance that becomes a depth of 0. Floats are finest there.
  glm::dmat4 clip_from_view;
  glm::dvec4 w_row;
};

Lens parallel_lens(const Casters& casters, const glm::dmat3& turn, const LightView& view) {
  const Box window = turned_box(turn, casters.outline());
  const Box all = turned_box(turn, corners_of(casters.bounds_with_floors()));
  const glm::dvec3 extent = window.extent();
  const double texel =
      std::max(std::max({extent.x, extent.y, 1e-3 * extent.z}) / view.side, view.least_texel);
  const auto texels = [&](double length) { return static_cast<int>(length / texel) + 1; };
  const Size size{texels(extent.x), texels(extent.y)};
  const glm::dvec2 half = glm::dvec2(size.width, size.height) * texel / 2.0;
  const double margin = 8 * texel;
  const glm::dvec3 eye(glm::dvec2(window.center()), all.max.z + margin);
  return {eye,
          size,
          texel,
          eye.z - window.center().z,
          glm::orthoRH_ZO(-half.x, half.x, -half.y, half.y, 0.0, all.extent().z + 2 * margin),
          {0, 0, 0, 1}};
}

Lens perspective_lens(const Casters& casters, const glm::dmat3& turn, const LightView& view) {
  const glm::dvec3 place(view.light);
  const auto reach = [&](const Box& box) {
    return glm::length(glm::max(glm::abs(box.min - place), glm::abs(box.max - place)));
  };
  const double far = reach(casters.bounds());
  const double near = far / 1024;
  const double half = view.slope * near;
  return {
      turn * place,
      {view.side, view.side},
      2 * view.slope * far / view.side,
      far * 0.75,
      glm::frustumRH_ZO(-half, half, -half, half, near, 2 * reach(casters.bounds_with_floors())),
      {0, 0, -1 / far, 0}};
}

}  // namespace

glm::dmat3 axes_round(const glm::dvec3& back) {
  // Any axes would do. These turn smoothly with the light, except at one unlikely direction.
  glm::dvec3 right = glm::cross(glm::dvec3(0.13, 0.97, 0.21), back);
  if (glm::length(right) < 1e-3) right = glm::cross(glm::dvec3(1, 0, 0), back);
  right = glm::normalize(right);
  return {right, glm::cross(back, right), back};
}

void ShadowPainter::paint(const Casters& casters, const LightView& view, ShadowMap& map) {
  const glm::dmat3 turn = glm::transpose(axes_round(view.back));
  const Lens lens = view.light.w == 0 ? parallel_lens(casters, turn, view)
                                      : perspective_lens(casters, turn, view);
  glm::dmat4 view_from_world(turn);
  view_from_world[3] = {-lens.eye, 1};

  list_.size = {2 * lens.size.width, 2 * lens.size.height};
  list_.view = {view_from_world, lens.clip_from_view};
  list_.lighting.light_from_world = view_from_world;
  const bool with_dots = view.least_texel > 0;
  casters.list_for(view.light, with_dots, list_.draws);
  if (list_.draws.empty()) {
    passes_.depth.assign(list_.size.area(), 0);
  } else {
    tiler_.draw_passes(list_, Purpose::depth, {.depth = true}, passes_);
  }

  const double per_texel = 1 / lens.texel;
  const glm::dmat4 rows(glm::dvec4(per_texel, 0, 0, 0) + lens.w_row * (lens.size.width / 2.0),
                        glm::dvec4(0, -per_texel, 0, 0) + lens.w_row * (lens.size.height / 2.0),
                        glm::dvec4(0, 0, -1, -lens.middle) * per_texel, lens.w_row);
  map.map_from_world = glm::transpose(rows) * view_from_world;
  map.texel_size = lens.texel;
  if (with_dots) {
    const glm::dmat4 samples(2.0 * rows[0], 2.0 * rows[1], {0, 0, -1, 0}, lens.w_row);
    casters.dots().draw(glm::transpose(samples) * view_from_world, list_.size, passes_.depth,
                        scratch_);
  }
  map.fill(passes_.depth, list_.size, static_cast<float>(per_texel),
           static_cast<float>(-lens.middle * per_texel), view.spread, view.ratio);
}

}  // namespace pinhole
