#pragma once

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "scene/objects/builtin_meshes.hpp"
#include "support/draw_lists.hpp"

namespace pinhole::test {

/// A draw list of physical objects, with no light, no tone mapping and a black background. It is
/// seen along −z without perspective, from −1 to 1 each way.
struct Stage : DrawList {
  explicit Stage(int side, int samples_per_pixel = 1) {
    size = {side, side};
    samples = samples_per_pixel;
    background = kBlack;
    lighting.tone_map = ToneMap::none;
    view.clip_from_view = glm::orthoRH_ZO(-1.0, 1.0, -1.0, 1.0, 0.0, 20.0);
    look_from({0, 0, 10});
  }

  void look_from(const glm::dvec3& eye, const glm::dvec3& up = {0, 1, 0}) {
    lighting.light_from_world = view.view_from_world = glm::lookAtRH(eye, glm::dvec3(0), up);
  }

  /// A built-in mesh.
  Material& add(std::string_view name, const glm::dvec3& place, const glm::dvec3& scale,
                Color color = kWhite) {
    Draw& draw = add_draw(*this, make_builtin_mesh(name, true)->data(), color);
    draw.world_from_mesh = glm::scale(glm::translate(glm::dmat4(1), place), scale);
    draw.surface.shading = Shading::physical;
    return add_material(*this, draw);
  }

  /// A square that faces +z.
  Material& add_card(const glm::dvec3& place, double side, Color color = kWhite) {
    Material& material = add("plane", place, glm::dvec3(side), color);
    draws.back().world_from_mesh *= glm::dmat4(glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0));
    return material;
  }

  void surround_with(const glm::vec3& light) {
    lighting.surroundings = {std::make_shared<Environment>(RadianceImage{{1, 1}, {light}})};
  }

  /// From a direction in the world.
  Lighting::Lamp& add_lamp(const glm::dvec3& toward) {
    return lighting.lamps.emplace_back(
        Lighting::Lamp{glm::dmat3(lighting.light_from_world) * glm::normalize(toward)});
  }
};

inline double light_of(std::uint8_t level) {
  return linear_from_srgb(level / 255.0);
}

inline TextureMap map_of(std::initializer_list<Rgba8> row) {
  const Image image({static_cast<int>(row.size()), 1}, Channels::rgba, Buffer<Rgba8>(row));
  return {std::make_shared<Texture>(image), Wrap::clamp, Wrap::clamp};
}

}  // namespace pinhole::test
