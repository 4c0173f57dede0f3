#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "pinhole/box.hpp"

// Integrals over a model's surface, in a space where its bounds are centred and at most 1 long.
// They change with any part of it, however well hidden, but hardly with rounding, and not with the
// order of the faces or with how a flat one is cut up. Lines and points count as a surface of
// area 1.
namespace pinhole {

/// The area, the signed volume, and then moments of position and of direction.
inline constexpr std::string_view kShapeMeasure = "shape";
/// First, how far the normals lean from their faces': twice the area if all point the other way.
inline constexpr std::string_view kNormalsMeasure = "normals";

/// For no variant and then for each: the parts' weights, each times a digest of its material.
inline constexpr std::string_view kPlacingMeasure = "placing of the materials";

struct SurfaceMeasures {
  std::map<std::string, std::vector<double>> by_name;
  /// For each part, a number that depends on its area and on where that lies.
  std::vector<double> part_weights;
};

SurfaceMeasures measure_surface(const std::vector<ModelPart>& parts, const Box& bounds);

/// The longest side, or 1 if there is none.
double unit_of(const Box& bounds);

}  // namespace pinhole
