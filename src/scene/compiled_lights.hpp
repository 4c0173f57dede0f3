#pragma once

#include "pinhole/scene.hpp"
#include "pipeline/draw_list.hpp"
#include "scene/values/formula.hpp"

namespace pinhole {

/// A scene's lights, compiled; the default ones if it names none.
class CompiledLights {
 public:
  CompiledLights(const std::optional<std::vector<Light>>& lights, Compiler& compiler);

  /// Sets the ambient light and the lamps. `light_from_world` must be set already.
  void evaluate(Moment moment, Lighting& lighting) const;

 private:
  struct CompiledLight {
    Light::Kind kind;
    Light::Space space;
    VectorFormula vector;
    Formula intensity;
    PaintFormula color;
  };

  std::vector<CompiledLight> lights_;
};

}  // namespace pinhole
