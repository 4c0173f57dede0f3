#pragma once

#include "pinhole/inspect.hpp"
#include "scene/prepared_scene.hpp"

// The calls of pinhole/inspect.hpp, for a scene that is compiled already.
namespace pinhole {

InspectedScene inspect_scene(const PreparedScene& scene, Moment moment,
                             const InspectChoice& choice);
InspectedPixel inspect_pixel(const PreparedScene& scene, glm::ivec2 pixel, Moment moment,
                             Simd simd);

}  // namespace pinhole
