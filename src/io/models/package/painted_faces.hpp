#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/models/references.hpp"
#include "pinhole/mesh.hpp"

namespace pinhole {

/// Triangles as PrusaSlicer, Bambu Studio and Orca paint them: each is halved at its sides, again
/// and again, until every piece has one filament.
class PaintedFaces {
 public:
  /// Filaments count from 1, and 0 is the volume's own.
  using Paint = std::function<void(const Triangle& piece, std::uint32_t filament)>;

  /// The midpoints are appended to `positions`.
  PaintedFaces(Buffer<glm::vec3>& positions, References& references)
      : positions_(positions), references_(references) {}

  /// Visits the pieces that a `paint_color` or `mmu_segmentation` attribute describes.
  void split(const Triangle& triangle, std::string_view code, const Paint& paint);

  /// Once all are split: cuts a triangle wherever a neighbour has a corner on its side, since a
  /// corner that is not shared leaves a crack.
  void stitch(const Triangle& triangle, const std::function<void(const Triangle&)>& visit);

 private:
  VertexIndex midpoint(VertexIndex a, VertexIndex b);
  void push_pieces(const Triangle& triangle, std::uint32_t digit);

  Buffer<glm::vec3>& positions_;
  References& references_;
  std::unordered_map<std::uint64_t, VertexIndex> midpoints_;  ///< By the two ends of a side.
  std::vector<Triangle> waiting_;
};

}  // namespace pinhole
