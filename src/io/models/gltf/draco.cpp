#include "io/models/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <stdexcept>

namespace pinhole {
namespace {

Scalar scalar_of_draco(draco::DataType type) {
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

/// The vertices plus the faces that the data says it holds. The library makes room for them before
/// it finds out whether they are there.
std::uint64_t stated_elements(draco::DecoderBuffer& buffer, const draco::DracoHeader& header) {
  if ((header.flags & METADATA_FLAG_MASK) != 0) {
    draco::GeometryMetadata skipped;
    draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &skipped);
  }
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  if (header.encoder_type == draco::POINT_CLOUD) {
    buffer.Decode(&first);
    return first;
  }
  std::uint8_t traversal = 0;
  if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) buffer.Decode(&traversal);
  draco::DecodeVarint(&first, &buffer);
  draco::DecodeVarint(&second, &buffer);
  return std::uint64_t{first} + second;
}

draco::DecoderBuffer buffer_of(std::span<const std::uint8_t> bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return buffer;
}

}  // namespace

DracoGeometry::DracoGeometry(std::span<const std::uint8_t> packed, References& references)
    : references_(references) {
  constexpr std::uint64_t kBytesPerElement = 32;
  draco::DecoderBuffer buffer = buffer_of(packed);
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) {
    fail("the Draco data is damaged: it has no header");
  }
  if (header.version_major != 2 || header.version_minor < 2) {
    fail("the data is of Draco {}.{}; glTF has 2.2", header.version_major, header.version_minor);
  }
  is_mesh_ = header.encoder_type == draco::TRIANGULAR_MESH;
  try {
    references.count_unpacked(stated_elements(buffer, header) * kBytesPerElement);
    buffer = buffer_of(packed);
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
                    .type = scalar_of_draco(source->data_type()),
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
