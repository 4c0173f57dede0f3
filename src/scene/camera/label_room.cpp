#include "scene/camera/label_room.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "pinhole/text.hpp"

namespace pinhole {
namespace {

/// How far labels may reach from the image's centre toward its border.
constexpr double kLabelFill = 0.97;
/// Labels shrink the rest of the picture to no less than one part in this many.
constexpr double kMostShrinking = 16;

/// The least that the target must move toward each side.
std::array<double, kSides> moves_needed(const LabelRoom::Demands& demands, double room) {
  std::array<double, kSides> moves{};
  for (int side = 0; side < kSides; ++side) {
    moves[side] = std::numeric_limits<double>::lowest();
    for (const LabelRoom::Demand& demand : demands[side]) {
      moves[side] = std::max(moves[side], demand.beyond - demand.spread * room);
    }
  }
  return moves;
}

}  // namespace

LabelRoom::LabelRoom(std::span<const Label> labels, const Sight& sight,
                     const FramingRequest& request) {
  const glm::dvec2 pixels(request.size.width, request.size.height);
  const glm::dvec3 lean = sight.slope ? sight.axes[2] : glm::dvec3(0);
  for (const Label& label : labels) {
    const TextBox box = label.text.empty() ? TextBox() : measure_text(label.text, label.style);
    const glm::dvec2 low = box.min + label.offset;
    const glm::dvec2 high = box.max + label.offset;
    const std::array<double, kSides> sticks_out{high.x, -low.x, -low.y, high.y};
    for (int side = 0; side < kSides; ++side) {
      // In whole pixels before scaling, so that there are few spreads and any scale has the same.
      const double taken =
          std::ceil(sticks_out[side] / request.pixel_scale - 1e-6) * request.pixel_scale;
      const double spread =
          (kLabelFill * pixels[side / 2] - 2 * taken) / pixels.y * sight.slope.value_or(1);
      const double beyond = glm::dot(toward_side(sight, side) + lean * spread, label.at);
      double& farthest = farthest_[side].try_emplace(spread, beyond).first->second;
      farthest = std::max(farthest, beyond);
    }
  }
}

void LabelRoom::add_demands(const Sight& sight, const glm::dvec3& target, Demands& demands) const {
  const glm::dvec3 lean = sight.slope ? sight.axes[2] : glm::dvec3(0);
  for (int side = 0; side < kSides; ++side) {
    for (const auto& [spread, beyond] : farthest_[side]) {
      demands[side].push_back(
          {beyond - glm::dot(toward_side(sight, side) + lean * spread, target), spread});
    }
  }
}

RoomAndShift meet_demands(const LabelRoom::Demands& demands, double usual, double least,
                          bool may_shift) {
  const auto fits_with_shift = [&](double room) {
    const std::array<double, kSides> moves = moves_needed(demands, room);
    return moves[0] + moves[1] <= 0 && moves[2] + moves[3] <= 0;
  };
  double enough = usual * kMostShrinking;
  if (may_shift && fits_with_shift(enough)) {
    constexpr int kHalvings = 40;
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double middle = (least + enough) / 2;
      (fits_with_shift(middle) ? enough : least) = middle;
    }
    const std::array<double, kSides> moves = moves_needed(demands, enough);
    return {enough, glm::dvec2(moves[0] - moves[1], moves[2] - moves[3]) / 2.0};
  }
  double room = usual;
  for (const auto& side : demands) {
    for (const LabelRoom::Demand& demand : side) {
      if (demand.spread > 0 && demand.beyond <= demand.spread * enough) {
        room = std::max(room, demand.beyond / demand.spread);
      }
    }
  }
  return {room};
}

}  // namespace pinhole
