#include "svg/occluders.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace pinhole::svg {
namespace {

/// A face reaches this many pixels past its sides, so that no line slips between two.
constexpr double kOverhang = 1.0 / 512;
/// A line is on a face, not behind it, if it would be so this many pixels to one side.
constexpr double kLineSlack = 1.0 / 32;

constexpr double kNearest = 1e300;

/// Depths as close as this are equal but for their rounding to floats.
double rounding_of(double depth) {
  return 0x1p-20 * std::abs(depth) + 1e-30;
}

double steepness(const Face& face) {
  return std::abs(face.depth_per_pixel.x) + std::abs(face.depth_per_pixel.y);
}

/// The rasterizer sets a face back, so that its own stroke lies on it across its width.
double sinking(const Frame& frame, const Face& face) {
  return steepness(face) * frame.states[face.draw].sink_steps / (1 << kStepBits);
}

}  // namespace

Occluders::Occluders(const Frame& frame, std::span<const Face> faces)
    : frame_(&frame), faces_(faces) {
  std::vector<ScreenBox> boxes;
  boxes.reserve(faces.size());
  for (const Face& face : faces) {
    boxes.push_back(ScreenBox::around(face.corners, kOverhang));
    boxes.back().max.z += rounding_of(boxes.back().max.z);
    if (ignores_depth(face)) boxes.back().max.z = kNearest;
  }
  tree_ = BoxTree(boxes);
}

bool Occluders::ignores_depth(const Face& face) const {
  return frame_->list->draws[face.draw].depth_test == DepthTest::always;
}

bool Occluders::wins_tie(std::uint32_t draw, std::uint32_t other_draw, bool is_later) const {
  return (frame_->list->draws[is_later ? draw : other_draw].depth_test == DepthTest::less) !=
         is_later;
}

Occluders::Occlusion Occluders::occlusion(glm::dvec3 from, glm::dvec3 to,
                                          std::uint32_t draw) const {
  Occlusion occlusion;
  const ScreenBox box = ScreenBox::around(std::array{from, to});
  const auto may_cover = [&](const ScreenBox& other) {
    return other.max.z >= box.min.z && other.meets(box) && other.meets_line(from, to, 0);
  };
  tree_.search(may_cover, [&](std::uint32_t index) {
    const Face& face = faces_[index];
    Stretch behind;
    for (std::size_t k = 0; k < 3 && !behind.empty(); ++k) {
      const glm::dvec2 side = face.corners[(k + 1) % 3] - face.corners[k];
      const double overhang = kOverhang * (std::abs(side.x) + std::abs(side.y));
      behind.keep_positive(wedge(side, from - face.corners[k]) + overhang,
                           wedge(side, to - face.corners[k]) + overhang);
    }
    if (behind.empty()) return true;

    double margin = kLineSlack * steepness(face) + 2 * rounding_of(face.corners[0].z);
    // The middle of an edge needs no such help, and its hidden end would show as a stub.
    if (face.draw != draw || !frame_->list->draws[draw].mesh->data().lines.empty()) {
      margin += sinking(*frame_, face);
    }
    if (steepness(face) == 0 && frame_->states[face.draw].sink_share == 0 && face.draw != draw &&
        wins_tie(face.draw, draw, face.draw > draw)) {
      margin = -rounding_of(face.corners[0].z);
    }
    if (ignores_depth(face) && (face.draw > draw || !face.is_opaque())) margin = -kNearest;
    behind.keep_positive(face.depth_at(from) - margin - from.z, face.depth_at(to) - margin - to.z);
    (face.is_opaque() ? occlusion.hidden : occlusion.veiled).add(behind);
    return !occlusion.hidden.is_whole();
  });
  return occlusion;
}

Rgba8 Occluders::dimmed(Rgba8 color, glm::dvec3 point) const {
  double share = 1;
  const auto may_cover = [&](const ScreenBox& box) {
    return box.max.z > point.z && box.meets({point, point});
  };
  tree_.search(may_cover, [&](std::uint32_t index) {
    const Face& face = faces_[index];
    const double lead = face.depth_at(point) - sinking(*frame_, face) - point.z;
    const Cutter cutter(face, {glm::dvec2(0), glm::dvec2(0), lead});
    const auto holds_point = [&](const HalfPlane& side) { return side.at(point) > 0; };
    if (!face.is_vector && !face.is_opaque() && std::ranges::all_of(cutter.sides, holds_point)) {
      share *= 1 - face.color.a / 255.0;
    }
    return true;
  });
  return {color.r, color.g, color.b, static_cast<std::uint8_t>(std::lround(color.a * share))};
}

std::vector<Cutter> Occluders::in_front_of(
    std::uint32_t face, std::size_t most, const std::function<bool(std::uint32_t)>& matters) const {
  std::vector<Cutter> cutters;
  const Face& back = faces_[face];
  const ScreenBox box = ScreenBox::around(back.corners);
  const double sunk = sinking(*frame_, back);
  const Polygon polygon = polygon_of(back);
  const auto may_cover = [&](const ScreenBox& other) {
    return other.max.z >= box.min.z - sunk && other.meets(box);
  };
  tree_.search(may_cover, [&](std::uint32_t index) {
    const Face& front = faces_[index];
    if (index == face || !matters(index)) return true;
    const double noise =
        rounding_of(back.corners[0].z) + kOverhang * (steepness(front) + steepness(back));
    const double margin = wins_tie(front.draw, back.draw, index > face) ? noise : -noise;
    double lead = margin + sunk - sinking(*frame_, front);
    // A face that ignores depth covers the opaque ones before it, or if translucent, all others.
    const auto rank = [&](const Face& one, std::uint32_t at) {
      return std::pair(ignores_depth(one) && !one.is_opaque(), at);
    };
    const bool comes_after = rank(front, index) > rank(back, face);
    const Face& upper = comes_after ? front : back;
    const Face& lower = comes_after ? back : front;
    if (ignores_depth(upper) && (lower.is_opaque() || !upper.is_opaque())) {
      lead = comes_after ? kNearest : -kNearest;
    }
    const glm::dvec3 origin = back.corners[0];
    const Cutter cutter(front, {origin, front.depth_per_pixel - back.depth_per_pixel,
                                front.depth_at(origin) + lead - origin.z});
    if (cutter.overlaps(polygon)) cutters.push_back(cutter);
    return cutters.size() < most;
  });
  return cutters;
}

void remove_replaced_parts(const Frame& frame, std::vector<Face>& faces) {
  const auto replaces = [&](const Face& face) {
    return face.is_opaque() && frame.list->draws[face.draw].depth_test == DepthTest::always;
  };
  if (std::ranges::none_of(faces, replaces)) return;
  const Occluders occluders(frame, faces);
  std::vector<Face> kept;
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    const Face& face = faces[index];
    const std::vector<Cutter> cutters = occluders.in_front_of(
        index, std::numeric_limits<std::size_t>::max(), [&](std::uint32_t other) {
          return face.is_opaque() && other > index && replaces(faces[other]);
        });
    subtract(polygon_of(face), cutters, [&](const Polygon& part) {
      const auto corner = [&](std::size_t k) {
        return glm::dvec3(part[k], face.depth_at(part[k]));
      };
      for (std::size_t k = 2; k < part.size(); ++k) {
        if (wedge(part[k - 1] - part[0], part[k] - part[0]) <= 0) continue;
        kept.push_back(face);
        kept.back().corners = {corner(0), corner(k - 1), corner(k)};
      }
      return true;
    });
  }
  faces = std::move(kept);
}

}  // namespace pinhole::svg
