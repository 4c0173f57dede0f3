#pragma once

#include <span>
#include <vector>

#include "svg/box_tree.hpp"
#include "svg/polygons.hpp"
#include "svg/stretch.hpp"

namespace pinhole::svg {

/// Works out, from the geometry itself, what a figure's faces hide.
class Occluders {
 public:
  /// The faces are in the scene's order, and outlive this.
  Occluders(const Frame& frame, std::span<const Face> faces);

  struct Occlusion {
    Stretches hidden;  ///< Behind an opaque face.
    Stretches veiled;  ///< Behind a translucent one.
  };
  /// Of a segment of a draw's stroke, or of one of its points if both ends are the same.
  Occlusion occlusion(glm::dvec3 from, glm::dvec3 to, std::uint32_t draw) const;

  /// What lies behind translucent faces of the embedded picture is painted over it, but fainter.
  Rgba8 dimmed(Rgba8 color, glm::dvec3 point) const;

  /// Where other faces lie in front of a face: those for which `matters(index)`, and no more than
  /// `most`.
  std::vector<Cutter> in_front_of(std::uint32_t face, std::size_t most,
                                  const std::function<bool(std::uint32_t)>& matters) const;

 private:
  bool ignores_depth(const Face& face) const;
  bool wins_tie(std::uint32_t draw, std::uint32_t other_draw, bool is_later) const;

  const Frame* frame_;
  std::span<const Face> faces_;
  BoxTree tree_;
};

/// A face that ignores depth replaces the opaque faces before it. This cuts the replaced parts
/// away, so that they hide nothing.
void remove_replaced_parts(const Frame& frame, std::vector<Face>& faces);

}  // namespace pinhole::svg
