#include "io/models/gltf_accessors.hpp"

#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "io/models/scalar.hpp"

namespace pinhole {
namespace {

Scalar scalar_of(int component_type, int accessor) {
  // The codes run in the order of Scalar.
  if (component_type < TINYGLTF_COMPONENT_TYPE_BYTE ||
      component_type > TINYGLTF_COMPONENT_TYPE_FLOAT) {
    fail("accessor {}: {} is not a component type", accessor, component_type);
  }
  return static_cast<Scalar>(component_type - TINYGLTF_COMPONENT_TYPE_BYTE);
}

/// Entries in a buffer view, known to fit it.
class Table {
 public:
  Table(const tinygltf::Model& document, int accessor, int view, std::size_t offset,
        std::size_t count, Scalar type, int components)
      : type_(type), components_(components) {
    const std::span<const std::uint8_t> bytes = view_bytes(document, view);
    const std::size_t size = size_of(type) * components;
    stride_ = std::max(document.bufferViews[view].byteStride, size);
    if (offset > bytes.size() ||
        (count > 0 &&
         (size > bytes.size() - offset || count - 1 > (bytes.size() - offset - size) / stride_))) {
      fail("accessor {}: {} entries run past the end of buffer view {}", accessor, count, view);
    }
    first_ = bytes.data() + offset;
  }

  /// Copies entry `row_of(k)` to place k, for each k below `count`.
  template <class Number, class RowOf>
  void copy(std::size_t count, const RowOf& row_of, Number* out) const {
    visit_scalar(type_, [&](auto zero) {
      using Stored = decltype(zero);
      // Indices are checked to be unsigned before they come here.
      if constexpr (std::is_floating_point_v<Number> || std::is_unsigned_v<Stored>) {
        for (std::size_t k = 0; k < count; ++k) {
          const std::uint8_t* const entry = first_ + row_of(k) * stride_;
          for (int c = 0; c < components_; ++c) {
            *out++ = static_cast<Number>(load_scalar<Stored>(entry + c * sizeof(Stored)));
          }
        }
      }
    });
  }

 private:
  const std::uint8_t* first_ = nullptr;
  std::size_t stride_ = 0;
  Scalar type_;
  int components_;
};

Scalar index_type(int component_type, int accessor) {
  const Scalar type = scalar_of(component_type, accessor);
  if (type != Scalar::u8 && type != Scalar::u16 && type != Scalar::u32) {
    fail("accessor {}: indices must be unsigned integers", accessor);
  }
  return type;
}

}  // namespace

GltfAccessors::GltfAccessors(const tinygltf::Model& document)
    : document_(document), most_numbers_(std::size_t{64} << 20) {
  for (const tinygltf::Buffer& buffer : document.buffers) most_numbers_ += 32 * buffer.data.size();
}

void GltfAccessors::spend(std::size_t numbers) {
  if (numbers > most_numbers_ - spent_) {
    fail("the meshes and animations would hold over {} numbers, far more than the buffers do",
         most_numbers_);
  }
  spent_ += numbers;
}

int GltfAccessors::components(int accessor) const {
  return tinygltf::GetNumComponentsInType(item_at(document_.accessors, accessor, "accessor").type);
}

void GltfAccessors::check(int accessor, const Rows& rows, int wanted_components) {
  if (components(accessor) != wanted_components) {
    fail("accessor {}: expected {} components an entry, not {}", accessor, wanted_components,
         components(accessor));
  }
  const tinygltf::Accessor& source = document_.accessors[accessor];
  if (source.count != rows.total) {
    fail("accessor {}: expected {} entries, not {}", accessor, rows.total, source.count);
  }
  if (source.bufferView != -1) {
    Table(document_, accessor, source.bufferView, source.byteOffset, source.count,
          scalar_of(source.componentType, accessor), wanted_components);
  }
  if (source.count > 3 * kMaxMeshElements) fail("accessor {} has too many entries", accessor);
  spend(rows.size() * wanted_components +
        (source.sparse.isSparse ? std::max(source.sparse.count, 0) : 0));
}

template <class Number>
void GltfAccessors::copy(int accessor, const Rows& rows, Number* out) const {
  const tinygltf::Accessor& source = document_.accessors[accessor];
  const Scalar type = scalar_of(source.componentType, accessor);
  const int width = components(accessor);
  const Buffer<VertexIndex>& selection = rows.selection;
  if (source.bufferView == -1) {
    std::fill_n(out, rows.size() * width, 0);
  } else {
    Table(document_, accessor, source.bufferView, source.byteOffset, source.count, type, width)
        .copy(
            rows.size(), [&](std::size_t k) { return selection.empty() ? k : selection[k]; }, out);
  }
  if (!source.sparse.isSparse) return;

  const auto& sparse = source.sparse;
  const Table places(document_, accessor, sparse.indices.bufferView, sparse.indices.byteOffset,
                     sparse.count, index_type(sparse.indices.componentType, accessor), 1);
  const Table values(document_, accessor, sparse.values.bufferView, sparse.values.byteOffset,
                     sparse.count, type, width);
  for (int entry = 0; entry < sparse.count; ++entry) {
    const auto this_entry = [&](std::size_t /*k*/) { return entry; };
    VertexIndex row = 0;
    places.copy(1, this_entry, &row);
    if (row >= source.count) fail("accessor {}: sparse index {} is out of range", accessor, row);
    const auto selected = std::ranges::lower_bound(selection, row);
    if (!selection.empty() && (selected == selection.end() || *selected != row)) continue;
    const std::size_t place = selection.empty() ? row : selected - selection.begin();
    values.copy(1, this_entry, out + place * width);
  }
}

void GltfAccessors::fill(int accessor, const Rows& rows, float* out) const {
  copy(accessor, rows, out);
  const tinygltf::Accessor& source = document_.accessors[accessor];
  const Scalar type = scalar_of(source.componentType, accessor);
  if (!source.normalized || type == Scalar::f32) return;
  const float full = visit_scalar(type, [](auto zero) {
    return static_cast<float>(std::min<double>(std::numeric_limits<decltype(zero)>::max(), 0x1p32));
  });
  for (float& number : std::span(out, rows.size() * components(accessor))) {
    number = std::max(number / full, -1.0F);
  }
}

Buffer<float> GltfAccessors::read_numbers(int accessor, int wanted_components) {
  const Rows rows = all_rows(accessor);
  check(accessor, rows, wanted_components);
  Buffer<float> numbers(rows.size() * wanted_components);
  fill(accessor, rows, numbers.data());
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    fail("accessor {} holds a number that is not finite", accessor);
  }
  return numbers;
}

Buffer<VertexIndex> GltfAccessors::read_indices(int accessor) {
  const Rows rows = all_rows(accessor);
  check(accessor, rows, 1);
  index_type(document_.accessors[accessor].componentType, accessor);
  Buffer<VertexIndex> indices(rows.size());
  copy(accessor, rows, indices.data());
  return indices;
}

}  // namespace pinhole
