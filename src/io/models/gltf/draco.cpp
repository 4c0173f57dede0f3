#include "io/models/gltf/draco.hpp"

#include <draco/compression/decode.h>

#include <cstring>
#include <stdexcept>

namespace pinhole {
namespace {

Scalar scalar_of(draco::DataType type) {
  constexpr std::pair<draco::DataType, Scalar> kTypes[] = {
      {draco::DT_INT8, Scalar::i8},     {draco::DT_UINT8, Scalar::u8},
      {draco::DT_INT16, Scalar::i16},   {draco::DT_UINT16, Scalar::u16},
      {draco::DT_INT32, Scalar::i32},   {draco::DT_UINT32, Scalar::u32},
      {draco::DT_FLOAT32, Scalar::f32}, {draco::DT_FLOAT64, Scalar::f64}};
  for (const auto& [theirs, ours] : kTypes) {
    if (theirs == type) return ours;
  }
  fail("a Draco attribute has a type of number that glTF lacks");
}

}  // namespace

DracoGeometry::DracoGeometry(std::span<const std::uint8_t> packed, References& references)
    : references_(references) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
  const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
  is_mesh_ = type.ok() && type.value() == draco::TRIANGULAR_MESH;
  try {
    // This gives a draco::Mesh if the data is one.
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) fail("the Draco data is damaged: {}", decoded.status().error_msg());
    geometry_ = std::move(decoded).value();
  } catch (const std::logic_error&) {
    fail("the Draco data is damaged: it holds an impossible count");
  }
}

DracoGeometry::~DracoGeometry() = default;

Buffer<VertexIndex> DracoGeometry::indices() const {
  if (!is_mesh_) return {};
  const auto& mesh = static_cast<const draco::Mesh&>(*geometry_);
  references_.count_unpacked(mesh.num_faces() * sizeof(Triangle));
  Buffer<VertexIndex> corners;
  corners.reserve(std::size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) corners.push_back(corner.value());
  }
  return corners;
}

NumberTable DracoGeometry::attribute(std::size_t id) {
  const draco::PointAttribute* const source =
      geometry_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
  if (source == nullptr) fail("the Draco data has no attribute {}", id);
  NumberTable table{.count = geometry_->num_points(),
                    .type = scalar_of(source->data_type()),
                    .components = source->num_components()};
  table.stride = size_of(table.type) * table.components;
  references_.count_unpacked(table.count * table.stride);
  // Draco stores a value once for all the vertices that share it.
  Bytes& bytes = tables_.emplace_back(table.count * table.stride);
  const bool is_mapped = source->is_mapping_identity() || source->indices_map_size() >= table.count;
  for (std::uint32_t vertex = 0; vertex < table.count; ++vertex) {
    if (!is_mapped || source->mapped_index(draco::PointIndex(vertex)).value() >= source->size()) {
      fail("the Draco data is damaged: attribute {} lacks vertex {}", id, vertex);
    }
    std::memcpy(&bytes[vertex * table.stride],
                source->GetAddressOfMappedIndex(draco::PointIndex(vertex)), table.stride);
  }
  table.first = bytes.data();
  return table;
}

}  // namespace pinhole
