#pragma once

#include <memory>
#include <span>
#include <vector>

#include "io/models/gltf/accessors.hpp"

namespace draco {
class PointCloud;
}

namespace pinhole {

/// What a primitive holds under KHR_draco_mesh_compression: triangles or a point cloud.
class DracoGeometry {
 public:
  /// Throws Error if the data is damaged.
  DracoGeometry(std::span<const std::uint8_t> packed, References& references);
  ~DracoGeometry();

  /// Three for each triangle; none for a point cloud.
  Buffer<VertexIndex> indices() const;
  /// One entry for each vertex, valid for as long as this is. Throws Error on an unknown id.
  NumberTable attribute(std::size_t id);

 private:
  References& references_;
  std::unique_ptr<draco::PointCloud> geometry_;
  bool is_mesh_ = false;
  std::vector<Bytes> tables_;
};

}  // namespace pinhole
