#include "io/models/gltf/accessors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"

namespace pinhole {
namespace {

Scalar scalar_of(const GltfObject& owner) {
  // The codes run in the order of Scalar.
  constexpr std::size_t kFirstCode = 5120;
  const std::size_t code = owner.whole("componentType");
  if (code < kFirstCode || code > kFirstCode + static_cast<std::size_t>(Scalar::f32)) {
    owner.fail("{} is not a component type", code);
  }
  return static_cast<Scalar>(code - kFirstCode);
}

int components_of(const GltfObject& accessor) {
  constexpr std::pair<std::string_view, int> kTypes[] = {
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}};
  const std::string& type = accessor.require("type").string();
  for (const auto& [name, components] : kTypes) {
    if (name == type) return components;
  }
  accessor.fail("{} is not an accessor type", in_quotes(type));
}

bool is_unsigned(Scalar type) {
  return type == Scalar::u8 || type == Scalar::u16 || type == Scalar::u32;
}

/// The table of this shape that an object's `bufferView` and `byteOffset` name.
NumberTable table_at(const GltfDocument& document, const GltfObject& owner, NumberTable table) {
  const std::optional<std::size_t> view = document.views.index(owner, "bufferView");
  if (!view) return table;
  const std::span<const std::uint8_t> bytes = document.view_bytes(*view);
  const std::size_t offset = owner.whole("byteOffset", 0);
  const std::size_t size = size_of(table.type) * table.components;
  table.stride = std::max(document.views[*view].whole("byteStride", 0), size);
  if (table.count == 0) return table;
  if (offset + size > bytes.size() ||
      table.count - 1 > (bytes.size() - offset - size) / table.stride) {
    owner.fail("{} entries run past the end of buffer view {}", table.count, *view);
  }
  table.first = bytes.data() + offset;
  return table;
}

/// Copies entry `row_of(k)` to place k, for each k below `count`.
template <class Number, class RowOf>
void copy_entries(const NumberTable table, std::size_t count, const RowOf& row_of, Number* out) {
  if (table.first == nullptr) {
    std::fill_n(out, count * table.components, 0);
    return;
  }
  visit_scalar(table.type, [&](auto zero) {
    using Stored = decltype(zero);
    // Indices are checked to be unsigned before they come here.
    if constexpr (std::is_floating_point_v<Number> || std::is_unsigned_v<Stored>) {
      for (std::size_t k = 0; k < count; ++k) {
        const std::uint8_t* const entry = table.first + row_of(k) * table.stride;
        for (int c = 0; c < table.components; ++c) {
          *out++ = static_cast<Number>(load_scalar<Stored>(entry + c * sizeof(Stored)));
        }
      }
    }
  });
}

}  // namespace

Accessor::Accessor(const GltfDocument& document, std::size_t index,
                   const std::optional<NumberTable>& decoded)
    : references_(document.references),
      index_(index),
      is_normalized_(document.accessors[index].flag("normalized")) {
  const GltfObject& source = document.accessors[index];
  table_ = decoded ? *decoded
                   : table_at(document, source,
                              {.count = source.whole("count"),
                               .type = scalar_of(source),
                               .components = components_of(source)});
  const GltfObject sparse = source.object("sparse");
  if (!sparse) return;
  const std::size_t count = sparse.whole("count");
  const GltfObject rows(sparse.require("indices"));
  sparse_rows_ = table_at(document, rows, {.count = count, .type = scalar_of(rows)});
  if (!is_unsigned(sparse_rows_.type)) rows.fail("indices must be unsigned integers");
  sparse_values_ = table_at(document, GltfObject(sparse.require("values")),
                            {.count = count, .type = table_.type, .components = table_.components});
}

void Accessor::check(const Rows& rows, int wanted_components) const {
  if (components() != wanted_components) {
    fail("accessor {}: expected {} components an entry, not {}", index_, wanted_components,
         components());
  }
  if (table_.count != rows.total) {
    fail("accessor {}: expected {} entries, not {}", index_, rows.total, table_.count);
  }
  if (table_.count > 3 * kMaxMeshElements) fail("accessor {} has too many entries", index_);
  references_.count_unpacked((rows.size() + sparse_rows_.count) * components() * sizeof(float));
}

template <class Number>
void Accessor::copy(const Rows& rows, Number* out) const {
  const std::span<const VertexIndex> selection = rows.selection;
  const auto selected_row = [selection](std::size_t k) {
    return selection.empty() ? k : selection[k];
  };
  copy_entries(table_, rows.size(), selected_row, out);
  for (std::size_t entry = 0; entry < sparse_rows_.count; ++entry) {
    const auto this_entry = [&](std::size_t /*k*/) { return entry; };
    VertexIndex row = 0;
    copy_entries(sparse_rows_, 1, this_entry, &row);
    if (row >= table_.count) fail("accessor {}: sparse index {} is out of range", index_, row);
    const auto selected = std::ranges::lower_bound(selection, row);
    if (!selection.empty() && (selected == selection.end() || *selected != row)) continue;
    const std::size_t place = selection.empty() ? row : selected - selection.begin();
    copy_entries(sparse_values_, 1, this_entry, out + place * components());
  }
}

void Accessor::fill(const Rows& rows, float* out) const {
  copy(rows, out);
  if (!is_normalized_ || table_.type >= Scalar::f32) return;
  const float full = visit_scalar(table_.type, [](auto zero) {
    return static_cast<float>(std::min<double>(std::numeric_limits<decltype(zero)>::max(), 0x1p32));
  });
  for (float& number : std::span(out, rows.size() * components())) {
    number = std::max(number / full, -1.0F);
  }
}

Buffer<float> Accessor::read_numbers(int wanted_components) const {
  check(all_rows(), wanted_components);
  Buffer<float> numbers(table_.count * wanted_components);
  fill(all_rows(), numbers.data());
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    fail("accessor {} holds a number that is not finite", index_);
  }
  return numbers;
}

Buffer<VertexIndex> Accessor::read_indices() const {
  check(all_rows(), 1);
  if (!is_unsigned(table_.type)) fail("accessor {}: indices must be unsigned integers", index_);
  Buffer<VertexIndex> indices(table_.count);
  copy(all_rows(), indices.data());
  return indices;
}

}  // namespace pinhole
