#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/models/references.hpp"

struct zip;

namespace pinhole {

bool starts_as_zip(std::span<const std::uint8_t> bytes);

/// A zip file in memory, which must outlive it. Names match in any letter case, with or without
/// a leading slash or %20 escapes, as the parts of a 3MF file must.
class ZipArchive {
 public:
  ZipArchive(std::span<const std::uint8_t> bytes, References& references);

  /// In lower case and in order, without folders.
  std::vector<std::string> names() const;
  /// Nothing if there is no such entry. Its size counts as unpacked.
  std::optional<Bytes> unpack(std::string_view name) const;

  /// The one spelling of all the names that match this one.
  static std::string plain_name(std::string_view name);

 private:
  Bytes unpack_entry(std::uint64_t index) const;

  std::size_t size_;
  References& references_;
  std::shared_ptr<zip> archive_;
  std::map<std::string, std::uint64_t> entries_;
};

}  // namespace pinhole
