#include "raster/shadows/casters.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "base/matrices.hpp"
#include "image/linear_light.hpp"
#include "image/mipmaps.hpp"
#include "mesh/mesh_cache.hpp"
#include "raster/face_source.hpp"

namespace pinhole {
namespace {

bool casts(const Draw& draw) {
  return draw.fill && has_faces(draw);
}

/// Even clear glass turns some light aside.
float opacity_of(const Draw& draw) {
  const Material& material = *draw.surface.material;
  const bool is_glass =
      draw.surface.shading == Shading::physical && !material.maps.contains(MapSlot::transmission);
  return draw.surface.color.a *
         (is_glass ? 1 - 0.75F * material.transmission * (1 - material.metallic) : 1);
}

glm::dvec3 corner_of(const Draw& draw, int corner) {
  const glm::dvec4 point = draw.world_from_mesh * glm::dvec4(draw.mesh->bounds().corner(corner), 1);
  return glm::dvec3(point) / point.w;
}

Box box_of(const Draw& draw) {
  Box box;
  for (int corner = 0; corner < 8; ++corner) box.add(corner_of(draw, corner));
  return box;
}

/// The plane of a draw whose box is a sheet or a slab, with a unit normal, and half its thickness.
std::optional<std::pair<glm::dvec4, double>> slab_of(const Draw& draw) {
  constexpr double kThin = 0.05;
  const glm::dvec3 origin = corner_of(draw, 0);
  std::array sides{corner_of(draw, 1) - origin, corner_of(draw, 2) - origin,
                   corner_of(draw, 4) - origin};
  std::ranges::sort(sides, {}, [](const glm::dvec3& side) { return glm::length(side); });
  if (!(glm::length(sides[0]) < kThin * glm::length(sides[1]))) return std::nullopt;
  const glm::dvec3 normal = glm::normalize(glm::cross(sides[1], sides[2]));
  return {
      {glm::dvec4(normal, -glm::dot(normal, origin + sides[0] / 2.0)), glm::length(sides[0]) / 2}};
}

/// The mean linear colour of a few evenly spaced picks; white if there are none.
glm::dvec3 mean_light(std::span<const Rgba8> colors) {
  constexpr std::size_t kPicks = 61;
  if (colors.empty()) return glm::dvec3(1);
  glm::dvec3 sum(0);
  for (std::size_t pick = 0; pick < kPicks; ++pick) {
    sum += linear_channels(to_color(colors[colors.size() * (2 * pick + 1) / (2 * kPicks)]));
  }
  return sum / double{kPicks};
}

glm::dvec3 own_albedo(const Draw& draw) {
  const TextureMap* texture = draw.surface.material->map(MapSlot::color);
  const MeshData& mesh = draw.mesh->data();
  return mean_light(mesh.colors) * mean_light(mesh.triangle_colors) *
         (texture != nullptr ? mean_light(spread_texels(*texture->texture)) : glm::dvec3(1));
}

}  // namespace

glm::vec3 mean_albedo(std::span<const Draw> draws) {
  constexpr std::size_t kMostDraws = 64;
  glm::dvec4 sum(0);
  for (std::size_t k = 0; k < draws.size(); k += draws.size() / kMostDraws + 1) {
    if (!casts(draws[k])) continue;
    sum += glm::dvec4(linear_channels(draws[k].surface.color) * own_albedo(draws[k]), 1) *
           glm::length(box_of(draws[k]).extent());
  }
  return sum.w > 0 ? glm::dvec3(sum) / sum.w : glm::dvec3(0.5);
}

bool Casters::take(const DrawList& list) {
  std::vector<Key> keys;
  std::vector<std::pair<std::size_t, Material>> cut_outs;
  objects_.clear();
  const Material* last_material = nullptr;
  for (const Draw& draw : list.draws) {
    if (!casts(draw)) continue;
    const Material* material = has_alpha(draw) ? draw.surface.material : &plain_material();
    if (material != std::exchange(last_material, material)) {
      cut_outs.emplace_back(keys.size(), *material);
    }
    const float opacity = opacity_of(draw);
    keys.push_back({draw.mesh->cache().serial(), draw.world_from_mesh, opacity});
    objects_.push_back(
        {.mesh = draw.mesh,
         .world_from_mesh = draw.world_from_mesh,
         .surface = {.color = {1, 1, 1, opacity}, .material = draw.surface.material}});
  }
  set_floors_apart();

  constexpr std::size_t kMostOutlined = 64;
  bounds_ = {};
  outline_.clear();
  for (const Draw& draw : objects_) {
    bounds_.add(box_of(draw));
    for (int corner = 0; corner < 8 && objects_.size() <= kMostOutlined; ++corner) {
      outline_.push_back(corner_of(draw, corner));
    }
  }
  for (int corner = 0; corner < 8 && objects_.size() > kMostOutlined; ++corner) {
    outline_.push_back(bounds_.corner(corner));
  }
  bounds_with_floors_ = bounds_;
  for (const Floor& floor : floors_) bounds_with_floors_.add(box_of(floor.draw));
  if (!std::isnormal(glm::length(bounds_.extent()))) objects_.clear();

  const bool are_same = keys == keys_ && cut_outs == cut_outs_;
  if (!are_same) dots_ = {};
  keys_ = std::move(keys);
  cut_outs_ = std::move(cut_outs);
  return are_same;
}

void Casters::set_floors_apart() {
  constexpr std::size_t kMostFloors = 3;
  constexpr std::size_t kMostTriangles = 12;
  const auto width = [](const Draw& draw) { return glm::length(box_of(draw).extent()); };
  floors_.clear();
  while (objects_.size() > 1 && floors_.size() < kMostFloors) {
    const auto widest = std::ranges::max_element(objects_, {}, width);
    const auto slab = slab_of(*widest);
    // With any relief of its own, it has to shade itself.
    if (!slab || (slab->second > 0 && widest->mesh->data().triangles.size() > kMostTriangles)) {
      return;
    }
    double low = 0;
    double high = 0;
    for (const Draw& draw : objects_) {
      for (int corner = 0; corner < 8; ++corner) {
        const double height = glm::dot(slab->first, glm::dvec4(corner_of(draw, corner), 1));
        low = std::min(low, height);
        high = std::max(high, height);
      }
    }
    // The boxes of objects that stand on it may reach a little below.
    if (std::min(high, -low) > slab->second + 0.3 * std::max(high, -low)) return;
    floors_.push_back({*widest, high > -low ? slab->first : -slab->first});
    objects_.erase(widest);
  }
}

void Casters::make_dots(double spacing) {
  if (dots_.spacing() != spacing) dots_.take(objects_, bounds_.center(), spacing);
}

void Casters::list_for(const glm::dvec4& light, bool with_dots, std::vector<Draw>& draws) const {
  draws.clear();
  for (std::size_t k = 0; k < objects_.size(); ++k) {
    if (!with_dots || !dots_.holds(k)) draws.push_back(objects_[k]);
  }
  for (const Floor& floor : floors_) {
    if (glm::dot(floor.plane, light) < 0) draws.push_back(floor.draw);
  }
}

}  // namespace pinhole
