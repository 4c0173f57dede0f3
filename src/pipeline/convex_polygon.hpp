#pragma once

#include <algorithm>
#include <array>
#include <span>

namespace pinhole {

/// A triangle or quadrilateral, as planes cut it down (Sutherland and Hodgman's method).
template <class Vertex>
class ConvexPolygon {
 public:
  std::span<const Vertex> vertices() const { return {vertices_.data(), size_}; }

  void add(const Vertex& vertex) {
    if (size_ < vertices_.size()) vertices_[size_++] = vertex;
  }

  /// Keeps the part for which `plane.keeps(vertex)`. `plane.crossing` always starts from the kept
  /// end of an edge, so that two polygons that share the edge get the very same point.
  template <class Plane>
  void cut(const Plane& plane) {
    ConvexPolygon kept;
    for (std::size_t k = 0; k < size_; ++k) {
      const Vertex& from = vertices_[k];
      const Vertex& to = vertices_[k + 1 == size_ ? 0 : k + 1];
      const bool keeps_from = plane.keeps(from);
      if (keeps_from) kept.add(from);
      if (keeps_from != plane.keeps(to)) {
        kept.add(keeps_from ? plane.crossing(from, to) : plane.crossing(to, from));
      }
    }
    size_ = kept.size_;
    std::copy_n(kept.vertices_.begin(), size_, vertices_.begin());
  }

 private:
  /// Each plane adds one vertex; rounding can make that a few more.
  std::array<Vertex, 24> vertices_;
  std::size_t size_ = 0;
};

}  // namespace pinhole
