#pragma once

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/models/ply_header.hpp"
#include "io/models/text_cursor.hpp"

// The records of a PLY file's body. Text and binary differ only in where a value comes from.
namespace pinhole {

/// One record's values by role. Those that its element lacks stay 0.
struct PlyRecord {
  std::array<double, static_cast<int>(PlyRole::unused) + 1> values{};
  std::vector<double> indices;
  std::vector<double> corner_uvs;

  double operator[](PlyRole role) const { return values[static_cast<int>(role)]; }
};

/// A record is a line; values past those that the header declares are ignored.
class PlyTextValues {
 public:
  PlyTextValues(std::string_view file, const char* at)
      : cursor_(file, file.substr(at - file.data())) {
    cursor_.skip_empty_lines();
  }

  const char* place() const { return cursor_.place(); }
  double value(Scalar /*type*/) { return cursor_.number(); }

  void list(const PlyProperty& property, std::vector<double>& values) {
    const double length = value(property.type);
    if (!(length >= 0) || length != std::floor(length)) {
      cursor_.fail_here("expected a list's length");
    }
    values.clear();
    while (static_cast<double>(values.size()) < length) values.push_back(cursor_.number());
  }

  void end_record() {
    cursor_.next_line();
    cursor_.skip_empty_lines();
  }

  /// Returns how many of the `count` records were there.
  std::size_t skip(const PlyElement& /*element*/, std::size_t count) {
    std::size_t done = 0;
    for (; done < count && !cursor_.at_end(); ++done) end_record();
    return done;
  }

 private:
  TextCursor cursor_;
};

/// Only `skip` checks for the end of the file: records are read after they have been skipped once.
template <std::endian kOrder>
class PlyBinaryValues {
 public:
  PlyBinaryValues(std::string_view file, const char* at)
      : at_(at), end_(file.data() + file.size()) {}

  const char* place() const { return at_; }

  double value(Scalar type) {
    return visit_scalar(type, [&](auto zero) { return take<decltype(zero)>(); });
  }

  void list(const PlyProperty& property, std::vector<double>& values) {
    values.resize(static_cast<std::size_t>(value(property.length_type.value_or(Scalar::u8))));
    visit_scalar(property.type, [&](auto zero) {
      for (double& entry : values) entry = take<decltype(zero)>();
    });
  }

  void end_record() {}

  /// Returns how many of the `count` records were there.
  std::size_t skip(const PlyElement& element, std::size_t count) {
    std::size_t done = 0;
    while (done < count) {
      const char* const first = at_;
      if (!skip_record(element)) break;
      // Records that repeat this one's list lengths have its size, so they need no decoding.
      const std::size_t size = at_ - first;
      const std::size_t most = std::min(count - ++done, (end_ - at_) / size);
      std::size_t alike = 0;
      while (alike < most && repeats_lengths(first, at_ + alike * size)) ++alike;
      at_ += alike * size;
      done += alike;
    }
    return done;
  }

 private:
  template <class T>
  double take() {
    at_ += sizeof(T);
    return load_scalar<T, kOrder>(at_ - sizeof(T));
  }

  bool skip_record(const PlyElement& element) {
    const char* const first = at_;
    length_bytes_.clear();
    for (const PlyProperty& property : element.properties) {
      double length = 1;
      if (property.length_type) {
        const std::size_t size = size_of(*property.length_type);
        if (size > static_cast<std::size_t>(end_ - at_)) return false;
        for (std::size_t k = 0; k < size; ++k) length_bytes_.push_back(at_ - first + k);
        length = value(*property.length_type);
      }
      const double bytes = std::floor(length) * static_cast<double>(size_of(property.type));
      if (!(bytes >= 0 && bytes <= static_cast<double>(end_ - at_))) return false;
      at_ += static_cast<std::size_t>(bytes);
    }
    return true;
  }

  bool repeats_lengths(const char* first, const char* other) const {
    for (const std::size_t offset : length_bytes_) {
      if (first[offset] != other[offset]) return false;
    }
    return true;
  }

  const char* at_;
  const char* end_;
  std::vector<std::size_t> length_bytes_;  ///< Where the latest record held its lists' lengths.
};

/// An element's records in blocks, which threads can read side by side.
template <class Values>
class PlyTable {
 public:
  /// Moves `values` past the element. Throws Error if the file is too short for it.
  PlyTable(std::string_view file, const PlyElement& element, Values& values)
      : file_(file), element_(element) {
    if (element.properties.empty()) return;
    for (std::size_t first = 0; first < element.count; first += kBlockRecords) {
      block_starts_.push_back(values.place());
      const std::size_t wanted = std::min(kBlockRecords, element.count - first);
      const std::size_t found = values.skip(element, wanted);
      if (found == wanted) continue;
      fail("the header counts {} {} records, but the file holds only {}: it may be truncated",
           element.count, in_quotes(element.name), first + found);
    }
  }

  static constexpr std::size_t kBlockRecords = 1 << 15;

  const PlyElement& element() const { return element_; }
  std::size_t blocks() const { return block_starts_.size(); }

  /// Calls `use(index, record)` on each record of a block.
  template <class Use>
  void read_block(std::size_t block, const Use& use) const {
    Values values(file_, block_starts_[block]);
    // A copy, since the original can share a cache line with what another thread is writing.
    const std::vector<PlyProperty> properties = element_.properties;
    PlyRecord record;
    std::vector<double> unused_list;
    const std::size_t end = std::min(element_.count, (block + 1) * kBlockRecords);
    for (std::size_t index = block * kBlockRecords; index < end; ++index) {
      for (const PlyProperty& property : properties) {
        if (!property.length_type) {
          record.values[static_cast<int>(property.role)] = values.value(property.type);
        } else if (property.role == PlyRole::indices) {
          values.list(property, record.indices);
        } else {
          values.list(property,
                      property.role == PlyRole::corner_uvs ? record.corner_uvs : unused_list);
        }
      }
      values.end_record();
      use(index, record);
    }
  }

 private:
  std::string_view file_;
  const PlyElement& element_;
  std::vector<const char*> block_starts_;
};

}  // namespace pinhole
