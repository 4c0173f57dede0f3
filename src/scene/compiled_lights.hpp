#pragma once

#include <span>

#include "model/model.hpp"
#include "pinhole/scene.hpp"
#include "pipeline/lighting.hpp"
#include "scene/values/formula.hpp"

namespace pinhole {

/// A scene's lights and what it says of physical surfaces, compiled.
class CompiledLights {
 public:
  /// Without `lights` there are the default lamps and, where something would show it, the studio.
  /// An environment's file is upright in the world that `upright_from_world` leads to.
  CompiledLights(const Scene& scene, bool has_physical_faces, const glm::dmat3& upright_from_world,
                 Compiler& compiler);

  /// Sets all but `light_from_world`, which must be set already. There is no ground or backdrop.
  void evaluate(Moment moment, Lighting& lighting) const;

 private:
  struct CompiledLight {
    Light::Kind kind;
    Light::Space space;
    bool casts_shadow;
    VectorFormula vector;
    Formula intensity;
    PaintFormula color;
    Formula softness;
    Formula rotate;
  };

  Lighting::Surroundings surroundings(const CompiledLight& light, Moment moment,
                                      const glm::dmat4& light_from_world) const;

  std::vector<CompiledLight> lights_;
  bool are_default_;
  EnvironmentPtr environment_;
  bool is_studio_ = true;
  glm::dmat3 upright_from_world_;
  bool occlusion_;
  ToneMap tone_map_;
  Formula exposure_;
};

/// Adds lamps for the lights of models, which are placed in the world.
void add_model_lamps(std::span<const ModelLight> lights, Lighting& lighting);

}  // namespace pinhole
