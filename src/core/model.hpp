#pragma once

#include <filesystem>
#include <functional>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pinhole/mesh.hpp"
#include "pinhole/style.hpp"
#include "pinhole/texture.hpp"

namespace pinhole {

/// What a model file says about a surface.
struct Material {
  std::optional<Color> color;         ///< sRGB. Unset where the file gives none.
  std::optional<float> alpha_cutoff;  ///< As in Surface; 0 ignores alpha.
  std::optional<TextureMap> texture;
  glm::vec3 emissive{0};  ///< Linear.
  std::optional<TextureMap> emissive_texture;
  float specular = 0;
  float shininess = 32;
  bool unlit = false;
  bool single_sided = false;
};

struct ModelPart {
  MeshPtr mesh;
  /// Acts on origin + position.
  glm::dmat4 model_from_mesh{1};
  std::shared_ptr<const Material> material;  ///< Null where the file gives none.
};

/// One of a model's own animations.
struct ModelClip {
  std::string name;
  double duration = 0;
  /// The parts at a time in seconds, held at the ends. Safe to call from several threads.
  std::function<std::vector<ModelPart>(double seconds)> pose;
};

struct Model {
  std::vector<ModelPart> parts;  ///< At rest.
  std::vector<ModelClip> clips;
  Axis up = Axis::y;
  std::vector<std::filesystem::path> files;  ///< Every file read, the model's own first.
  std::vector<std::string> warnings;
};

}  // namespace pinhole
