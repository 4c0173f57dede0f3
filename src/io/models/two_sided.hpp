#pragma once

#include <vector>

#include "model/model.hpp"

namespace pinhole {

/// Some exporters store a face twice, wound each way, to give each side its own look. Drawn from
/// both sides, the two would fight. This moves such faces to parts of their own that show only
/// their fronts. Faces pair up only between parts that have the same origin and matrix. Call it
/// once the textures are loaded.
void split_two_sided_faces(std::vector<ModelPart>& parts);

}  // namespace pinhole
