#pragma once

#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <span>
#include <vector>

namespace pinhole::svg {

/// Holds points of the screen, with their reversed depth as z.
struct ScreenBox {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};

  static ScreenBox around(std::span<const glm::dvec3> points, double margin = 0) {
    ScreenBox box;
    for (const glm::dvec3& point : points) box.add({point, point});
    return {box.min - glm::dvec3(margin, margin, 0), box.max + glm::dvec3(margin, margin, 0)};
  }
  void add(const ScreenBox& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  /// On the screen, whatever their depths.
  bool meets(const ScreenBox& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
           other.min.y <= max.y;
  }
  /// Whether the endless line through two points comes within `margin` of it, either way.
  bool meets_line(glm::dvec3 from, glm::dvec3 to, double margin) const {
    const glm::dvec3 way = to - from;
    const glm::dvec3 centre = (min + max) / 2.0 - from;
    const glm::dvec3 half = (max - min) / 2.0 + margin;
    return std::abs(way.x * centre.y - way.y * centre.x) <=
           std::abs(way.x) * half.y + std::abs(way.y) * half.x;
  }
};

/// Finds the boxes in a part of the screen without looking at the others.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const ScreenBox> boxes);

  /// Calls `visit(index)`, until it returns false, for each box that `is_wanted` and for some
  /// others, mostly from near to far. A box that holds a wanted one must be wanted too.
  template <class IsWanted, class Visit>
  void search(const IsWanted& is_wanted, const Visit& visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!is_wanted(node.box)) {
        at = node.next;
        continue;
      }
      for (const std::uint32_t index : std::span(indices_).subspan(node.first, node.count)) {
        if (!visit(index)) return;
      }
      ++at;
    }
  }

 private:
  /// Its children follow it.
  struct Node {
    ScreenBox box;
    std::uint32_t next;   ///< The first node that is no part of it.
    std::uint32_t first;  ///< In `indices_`.
    std::uint32_t count;  ///< 0 unless it is a leaf.
  };

  void add_nodes(std::span<const ScreenBox> boxes, std::span<std::uint32_t> indices, int level);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace pinhole::svg
