#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "io/models/package/assembly.hpp"

namespace pinhole {

using CornerColors = std::array<Rgba8, 3>;
using CornerUvs = std::array<glm::vec2, 3>;

/// How one triangle looks. It may have several coats, drawn one over the other.
struct Coat {
  const Material* material = nullptr;  ///< All but the colour. It must outlive the builder.
  std::optional<CornerColors> colors;
  std::optional<CornerUvs> uvs;

  static Coat of(std::optional<Rgba8> color) {
    return color ? Coat{.colors = CornerColors{*color, *color, *color}} : Coat{};
  }
};

/// Sorts the triangles of one list of vertices into parts.
class PartBuilder {
 public:
  /// `layer` counts the coats beneath this one.
  void add(const Triangle& triangle, const Coat& coat, std::size_t layer = 0);

  /// Lower layers come first, and each part has just the vertices that it uses. One colour
  /// throughout is the material's. Throws Error on an index that `vertices` lacks.
  Parts finish(const MeshData& vertices);

 private:
  struct Batch {
    const Material* material = nullptr;
    Buffer<Triangle> triangles;
    Buffer<CornerColors> colors;
    Buffer<CornerUvs> uvs;
  };
  /// The layer, the material, and whether there are UVs, colours and translucent colours.
  using Key = std::tuple<std::size_t, const Material*, bool, bool, bool>;

  ModelPart part_of(Batch& batch, const MeshData& vertices);

  std::map<std::size_t, std::vector<Batch*>> layers_;  ///< Each in the order of first use.
  std::map<Key, Batch> batches_;
  Key last_key_;
  Batch* last_batch_ = nullptr;
  Buffer<VertexIndex> new_indices_;
};

}  // namespace pinhole
