#pragma once

#include <filesystem>
#include <functional>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/material.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/style.hpp"

namespace pinhole {

struct ModelPart {
  MeshPtr mesh;
  /// Acts on origin + position.
  glm::dmat4 model_from_mesh{1};
  std::shared_ptr<const Material> material;  ///< Null where the file gives none.
  /// Empty, or one for each of the model's variants: null where `material` stays.
  std::vector<std::shared_ptr<const Material>> variant_materials = {};
};

/// A light of KHR_lights_punctual. It shines along its own −z.
struct ModelLight {
  enum class Kind : std::uint8_t { directional, point, spot };

  Kind kind = Kind::directional;
  glm::vec3 color{1};    ///< Linear.
  double intensity = 1;  ///< Lux if directional, else candela.
  std::optional<double> range;
  double inner_cone = 0;  ///< Radians from the axis.
  double outer_cone = 0;
  glm::dmat4 model_from_light{1};
};

/// One of a file's own cameras. It looks along its own −z, with +y up.
struct ModelCamera {
  std::string name;
  std::optional<double> fov;  ///< Vertical, in degrees. Unset for an orthographic camera.
  double height = 1;          ///< Of an orthographic view.
  double near = 0;
  std::optional<double> far;
  glm::dmat4 model_from_camera{1};
};

/// What a file places beside its meshes.
struct ModelFixtures {
  std::vector<ModelLight> lights;
  std::vector<ModelCamera> cameras;
};

/// One of a model's own animations. Its functions are safe to call from several threads.
struct ModelClip {
  std::string name;
  double duration = 0;
  /// The parts at a time in seconds, held at the ends.
  std::function<std::vector<ModelPart>(double seconds)> pose;
  /// Likewise for the lights and cameras. Unset where there are none.
  std::function<ModelFixtures(double seconds)> fixtures = {};
};

/// A pose made to bring out what a file holds for others to animate, such as its morph targets.
struct ModelTrial {
  std::string subject;  ///< "the skin"
  std::function<std::vector<ModelPart>()> pose;
};

struct Model {
  std::vector<ModelPart> parts;  ///< At rest.
  std::vector<ModelClip> clips;
  Axis up = Axis::y;
  std::vector<std::filesystem::path> files;  ///< Every file read, the model's own first.
  std::vector<std::string> warnings;
  std::vector<std::string> variants = {};  ///< The names of KHR_materials_variants.
  ModelFixtures fixtures = {};             ///< At rest.
  std::vector<ModelTrial> trials = {};
  std::vector<std::string> notes = {};  ///< See `Scene::notes`.
};

}  // namespace pinhole
