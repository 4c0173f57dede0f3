#pragma once

#include <span>
#include <vector>

#include "pipeline/draw_list.hpp"
#include "raster/shadows/dots.hpp"

namespace pinhole {

/// The faces of a list as they stop light.
class Casters {
 public:
  /// Takes a list's casters. Returns whether they are the same as before, so that maps can be kept.
  bool take(const DrawList& list);

  bool empty() const { return objects_.empty(); }
  /// Points round all but the floors.
  const std::vector<glm::dvec3>& outline() const { return outline_; }
  const Box& bounds() const { return bounds_; }  ///< Of that outline.
  const Box& bounds_with_floors() const { return bounds_with_floors_; }

  /// The draws that can stand between the rest and a light at `light`, which has a w of 0 if it is
  /// a direction. `with_dots` leaves out those that the dots stand for.
  void list_for(const glm::dvec4& light, bool with_dots, std::vector<Draw>& draws) const;

  /// They are kept while the casters and the spacing stay the same.
  void make_dots(double spacing);
  const Dots& dots() const { return dots_; }

 private:
  /// A flat draw, wider than all else, with all else on one side. It only receives the shadows of
  /// the rest, so a map need not spend its texels on it.
  struct Floor {
    Draw draw;
    glm::dvec4 plane;  ///< Positive on the side of the rest.
  };
  struct Key {
    std::uint64_t mesh;
    glm::dmat4 world_from_mesh;
    float opacity;
    bool operator==(const Key&) const = default;
  };

  void set_floors_apart();

  std::vector<Draw> objects_;
  std::vector<Floor> floors_;
  Dots dots_;
  std::vector<glm::dvec3> outline_;
  Box bounds_;
  Box bounds_with_floors_;
  std::vector<Key> keys_;
  /// The materials that have alpha, each with its first place among the keys. They are copies, so
  /// that a texture stays alive and no other can take its address.
  std::vector<std::pair<std::size_t, Material>> cut_outs_;
};

/// A rough mean of the linear colours of the draws that cast shadows, the larger counting for more.
glm::vec3 mean_albedo(std::span<const Draw> draws);

}  // namespace pinhole
