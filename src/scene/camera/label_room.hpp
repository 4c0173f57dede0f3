#pragma once

#include <array>
#include <map>
#include <span>

#include "scene/camera/framing.hpp"

namespace pinhole {

/// The right, left, top and bottom of a picture.
inline constexpr int kSides = 4;
inline glm::dvec3 toward_side(const Sight& sight, int side) {
  return side % 2 == 0 ? sight.axes[side / 2] : -sight.axes[side / 2];
}

/// What it takes to keep labels, whose size is in pixels, inside a picture. Its `room` is the eye's
/// distance from the target or, for an orthographic camera, half the view's height.
class LabelRoom {
 public:
  LabelRoom() = default;
  /// Of labels as one sight sees them.
  LabelRoom(std::span<const Label> labels, const Sight& sight, const FramingRequest& request);

  /// Something is inside a side if `beyond` ≤ `spread` · room + how far the target moves that way.
  struct Demand {
    double beyond;
    double spread;
  };
  using Demands = std::array<std::vector<Demand>, kSides>;
  void add_demands(const Sight& sight, const glm::dvec3& target, Demands& demands) const;

 private:
  /// For each `spread`, the most that is `beyond` a target at the origin.
  std::array<std::map<double, double>, kSides> farthest_;
};

struct RoomAndShift {
  double room = 0;
  glm::dvec2 shift{0};  ///< Of the target, to the right and up.
};

/// The least room that meets the demands: from `least` up if the target may shift, else from
/// `usual`, which is the room without labels. Demands that no room meets, as of a label that is
/// wider than the picture, are left out.
RoomAndShift meet_demands(const LabelRoom::Demands& demands, double usual, double least,
                          bool may_shift);

}  // namespace pinhole
