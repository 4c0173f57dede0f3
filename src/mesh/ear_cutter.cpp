#include "mesh/ear_cutter.hpp"

#include <algorithm>
#include <deque>
#include <glm/geometric.hpp>

namespace pinhole {
namespace {

using Point = glm::dvec2;
using Corners = std::array<Point, 3>;

/// Positive where a, b, c turn counter-clockwise.
double turn(const Point& a, const Point& b, const Point& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The corners that can keep a triangle from being an ear, in a k-d tree: the middle of each range
/// of `nodes_` is the root of that range.
class Obstacles {
 public:
  Obstacles(std::span<const Point> points, std::span<const std::uint32_t> corners)
      : is_gone_(points.size()) {
    for (const std::uint32_t corner : corners) nodes_.push_back({points[corner], corner});
    build(nodes_);
  }

  void remove(std::uint32_t corner) { is_gone_[corner] = true; }
  /// Whether one lies in or on a counter-clockwise triangle, other than at its corners.
  bool any_in(const Corners& triangle) const { return any_in(triangle, nodes_); }

 private:
  struct Node {
    Point point;
    std::uint32_t corner;
    Point low{0};  ///< The box around the node's whole range.
    Point high{0};
  };

  static void build(std::span<Node> range) {
    if (range.empty()) return;
    Point low = range.front().point;
    Point high = low;
    for (const Node& node : range) {
      low = glm::min(low, node.point);
      high = glm::max(high, node.point);
    }
    const int axis = high.x - low.x >= high.y - low.y ? 0 : 1;
    const std::size_t middle = range.size() / 2;
    std::nth_element(range.begin(), range.begin() + middle, range.end(),
                     [&](const Node& a, const Node& b) { return a.point[axis] < b.point[axis]; });
    range[middle].low = low;
    range[middle].high = high;
    build(range.first(middle));
    build(range.subspan(middle + 1));
  }

  static bool touches(const Corners& triangle, const Point& low, const Point& high) {
    const Point least = glm::min(triangle[0], glm::min(triangle[1], triangle[2]));
    const Point most = glm::max(triangle[0], glm::max(triangle[1], triangle[2]));
    if (least.x > high.x || least.y > high.y || most.x < low.x || most.y < low.y) return false;
    for (int side = 0; side < 3; ++side) {
      const Point& from = triangle[side];
      const Point& to = triangle[(side + 1) % 3];
      const Point innermost{to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y};
      if (turn(from, to, innermost) < 0) return false;
    }
    return true;
  }

  bool any_in(const Corners& triangle, std::span<const Node> range) const {
    if (range.empty()) return false;
    const std::size_t middle = range.size() / 2;
    const Node& node = range[middle];
    const auto is_corner = [&](const Point& p) { return std::ranges::count(triangle, p) > 0; };
    if (!touches(triangle, node.low, node.high)) return false;
    if (node.low == node.high && is_corner(node.low)) return false;
    if (!is_gone_[node.corner] && !is_corner(node.point) &&
        touches(triangle, node.point, node.point)) {
      return true;
    }
    return any_in(triangle, range.first(middle)) || any_in(triangle, range.subspan(middle + 1));
  }

  std::vector<Node> nodes_;
  std::vector<bool> is_gone_;
};

/// Cuts ears off a counter-clockwise outline. A cut changes only whether its two neighbours are
/// ears, so they alone are tried again. They wait at the back, which keeps the triangles small.
class EarCutter {
 public:
  explicit EarCutter(std::span<const Point> points) : points_(points), links_(points.size()) {
    const auto count = static_cast<std::uint32_t>(points.size());
    for (std::uint32_t at = 0; at < count; ++at) {
      links_[at] = {(at + count - 1) % count, (at + 1) % count};
    }
  }

  void cut_all(std::vector<PolygonPiece>& pieces) {
    std::vector<std::uint32_t> not_convex;
    for (std::uint32_t at = 0; at < links_.size(); ++at) {
      if (turn_at(at) <= 0) not_convex.push_back(at);
      enqueue(at);
    }
    Obstacles obstacles(points_, not_convex);
    std::uint32_t survivor = 0;
    for (std::size_t left = links_.size(); left > 3; --left) {
      const std::uint32_t ear = next_ear(obstacles, survivor);
      const Link link = links_[ear];
      pieces.push_back(piece_at(ear, true));
      obstacles.remove(ear);
      ++links_[ear].version;
      links_[link.before].after = link.after;
      links_[link.before].leaves_by_diagonal = true;
      links_[link.after].before = link.before;
      for (const std::uint32_t neighbour : {link.before, link.after}) {
        if (turn_at(neighbour) > 0) obstacles.remove(neighbour);
        enqueue(neighbour);
      }
      survivor = link.after;
    }
    pieces.push_back(piece_at(survivor, links_[links_[survivor].after].leaves_by_diagonal));
  }

 private:
  struct Link {
    std::uint32_t before;
    std::uint32_t after;
    std::uint32_t version = 0;  ///< Tells the corner's latest entry in the queue from stale ones.
    bool leaves_by_diagonal = false;
  };
  struct Candidate {
    std::uint32_t corner;
    std::uint32_t version;
  };

  Corners triangle_at(std::uint32_t at) const {
    return {points_[links_[at].before], points_[at], points_[links_[at].after]};
  }
  double turn_at(std::uint32_t at) const {
    const Corners t = triangle_at(at);
    return turn(t[0], t[1], t[2]);
  }
  /// Where the outline doubles back on itself, as at the end of a slit to a hole.
  bool is_spike(std::uint32_t at) const {
    const Corners t = triangle_at(at);
    return turn_at(at) == 0 && glm::dot(t[1] - t[0], t[2] - t[1]) <= 0;
  }

  void enqueue(std::uint32_t at) {
    const Candidate candidate{at, ++links_[at].version};
    // A spike goes first: beside one, a corner can look like an ear and be none.
    if (is_spike(at)) return queue_.push_front(candidate);
    if (turn_at(at) > 0) queue_.push_back(candidate);
  }

  /// An outline that crosses itself can run out of ears, and then loses `otherwise`.
  std::uint32_t next_ear(const Obstacles& obstacles, std::uint32_t otherwise) {
    while (!queue_.empty()) {
      const Candidate candidate = queue_.front();
      queue_.pop_front();
      const std::uint32_t at = candidate.corner;
      if (candidate.version != links_[at].version) continue;
      if (is_spike(at) || !obstacles.any_in(triangle_at(at))) return at;
    }
    return otherwise;
  }

  PolygonPiece piece_at(std::uint32_t at, bool closes_by_diagonal) const {
    const Link& link = links_[at];
    const int diagonals = (links_[link.before].leaves_by_diagonal ? 1 : 0) |
                          (link.leaves_by_diagonal ? 2 : 0) | (closes_by_diagonal ? 4 : 0);
    return {{link.before, at, link.after}, static_cast<std::uint8_t>(diagonals)};
  }

  std::span<const Point> points_;
  std::vector<Link> links_;
  std::deque<Candidate> queue_;
};

}  // namespace

void cut_ears(std::span<const glm::dvec2> outline, std::vector<PolygonPiece>& pieces) {
  EarCutter(outline).cut_all(pieces);
}

}  // namespace pinhole
