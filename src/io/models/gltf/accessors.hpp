#pragma once

#include <optional>

#include "io/models/gltf/document.hpp"
#include "io/models/scalar.hpp"

namespace pinhole {

/// The entries wanted of an accessor.
struct Rows {
  std::size_t total = 0;               ///< How many the accessor must have.
  Buffer<VertexIndex> selection = {};  ///< Ascending; empty for all of them.

  std::size_t size() const { return selection.empty() ? total : selection.size(); }
};

/// Entries of a few numbers each, at even steps in memory that is known to hold them.
struct NumberTable {
  const std::uint8_t* first = nullptr;  ///< Null where all are zero.
  std::size_t count = 0;
  std::size_t stride = 0;
  Scalar type = Scalar::f32;
  int components = 1;
};

/// Reads an accessor of any layout: interleaved, sparse, quantized or all zero. A small file can
/// name a large one over and over, so all that is read counts as unpacked.
class Accessor {
 public:
  /// Throws Error if it does not fit its buffer view. `decoded` takes the place of that view.
  Accessor(const GltfDocument& document, std::size_t index,
           const std::optional<NumberTable>& decoded = {});

  Rows all_rows() const { return {table_.count}; }
  int components() const { return table_.components; }

  /// `Entry` is a float, or a GLM vector or matrix of floats with the accessor's components.
  template <class Entry>
  Buffer<Entry> read(const Rows& rows) const {
    check(rows, sizeof(Entry) / sizeof(float));
    Buffer<Entry> entries(rows.size());
    fill(rows, reinterpret_cast<float*>(entries.data()));
    return entries;
  }
  /// Finite entries of any size, end to end.
  Buffer<float> read_numbers(int components) const;
  Buffer<VertexIndex> read_indices() const;

 private:
  void check(const Rows& rows, int components) const;
  template <class Number>
  void copy(const Rows& rows, Number* out) const;
  void fill(const Rows& rows, float* out) const;

  References& references_;
  std::size_t index_;
  bool is_normalized_;
  NumberTable table_;
  NumberTable sparse_rows_;
  NumberTable sparse_values_;
};

}  // namespace pinhole
