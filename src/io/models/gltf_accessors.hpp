#pragma once

#include <glm/vec4.hpp>

#include "io/models/gltf_document.hpp"

namespace pinhole {

/// The entries wanted of an accessor.
struct Rows {
  std::size_t total = 0;          ///< How many the accessor must have.
  Buffer<VertexIndex> selection;  ///< Ascending; empty for all of them.

  std::size_t size() const { return selection.empty() ? total : selection.size(); }
};

/// Reads accessors of any layout: interleaved, sparse, quantized or all zero.
class GltfAccessors {
 public:
  explicit GltfAccessors(const tinygltf::Model& document);

  Rows all_rows(int accessor) const {
    return {item_at(document_.accessors, accessor, "accessor").count};
  }
  int components(int accessor) const;

  /// `Entry` is a float, or a GLM vector or matrix of floats with the accessor's components.
  template <class Entry>
  Buffer<Entry> read(int accessor, const Rows& rows) {
    constexpr int kComponents = sizeof(Entry) / sizeof(float);
    check(accessor, rows, kComponents);
    Buffer<Entry> entries(rows.size());
    fill(accessor, rows, reinterpret_cast<float*>(entries.data()));
    return entries;
  }
  template <class Entry>
  Buffer<Entry> read(int accessor) {
    return read<Entry>(accessor, all_rows(accessor));
  }
  /// Entries of any size, end to end.
  Buffer<float> read_numbers(int accessor, int components);
  Buffer<VertexIndex> read_indices(int accessor);

  /// Counts numbers that are about to be stored. A small file can name one large accessor over
  /// and over, so they are held to a multiple of its size.
  void spend(std::size_t numbers);

 private:
  void check(int accessor, const Rows& rows, int components);
  template <class Number>
  void copy(int accessor, const Rows& rows, Number* out) const;
  void fill(int accessor, const Rows& rows, float* out) const;

  const tinygltf::Model& document_;
  std::size_t most_numbers_;
  std::size_t spent_ = 0;
};

}  // namespace pinhole
