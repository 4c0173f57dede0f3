#pragma once

#include <map>
#include <string>

#include "io/models/deformable.hpp"
#include "io/models/gltf/materials.hpp"

namespace pinhole {

/// Where the arrays of one primitive are, and its materials.
class GltfPrimitive {
 public:
  GltfPrimitive(const GltfDocument& document, const GltfObject& source, GltfMaterials& materials);

  const PrimitiveLook& look() const { return look_; }

  /// Its mesh, with only the vertices that it uses; null if it draws nothing. Sets how many points
  /// were left out for not being finite. Several primitives may be read at once.
  std::shared_ptr<const Deformable> read(std::size_t& lost_points) const;

 private:
  enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, strip, fan };
  using Attributes = std::map<std::string, std::size_t>;  ///< Accessors by name.
  class Reader;

  Attributes attributes_of(const GltfObject& names) const;

  const GltfDocument& document_;
  GltfObject source_;
  Mode mode_;
  std::optional<std::size_t> indices_;
  Attributes attributes_;
  std::vector<Attributes> targets_;
  GltfObject draco_;
  PrimitiveLook look_;
};

}  // namespace pinhole
