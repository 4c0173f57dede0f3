#pragma once

#include <algorithm>
#include <span>

#include "pinhole/computed_mesh.hpp"
#include "scene/objects/mesh_traits.hpp"
#include "scene/values/formula.hpp"

namespace pinhole {

/// The most vertices that plots, moving meshes and trails give one picture.
inline constexpr std::uint64_t kMaxComputedVertices = 8'000'000;

/// Notes that the scene computes `meshes` more, of that many vertices each. Throws Error past the
/// limit.
void count_computed(std::uint64_t meshes, std::uint64_t vertices, Compiler& compiler,
                    const KeyPath& place);

/// A mesh of those vertices and nothing else, which keeps its shape far from the origin too.
MeshData mesh_data_at(std::span<const glm::dvec3> positions);

/// A MovingMesh or a Plot, compiled.
class ComputedMesh {
 public:
  ComputedMesh(MovingMeshPtr source, Compiler& compiler, const KeyPath& place);
  ComputedMesh(const PlotPtr& source, Compiler& compiler, const KeyPath& place);

  const MeshTraits& traits() const { return traits_; }
  /// Its vertices, or what they would be in a mesh of as many quads, if that is more.
  std::size_t size() const {
    return moving_ ? std::max(vertex_count_,
                              (moving_->faces.indices.size() + moving_->lines.indices.size()) / 4)
                   : vertex_count_;
  }

  /// The mesh of the batch's first copy.
  MeshPtr build(const CopyBatch& batch) const;

 private:
  struct Variable {
    Formula from;
    Formula to;
    std::uint32_t steps;
  };

  MeshData moved(const CopyBatch& copy) const;
  MeshData plotted(const CopyBatch& copy) const;
  void connect(MeshData& plot) const;

  MeshTraits traits_;
  std::size_t vertex_count_ = 1;
  std::string place_;
  std::vector<VectorFormula> positions_;  ///< One for all the vertices of a plot.
  MovingMeshPtr moving_;
  std::vector<Variable> over_;
  std::optional<PaintFormula> color_;
};

}  // namespace pinhole
