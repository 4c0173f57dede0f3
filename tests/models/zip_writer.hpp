#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

// Zip files for the tests, the fuzzers and the benchmarks.
namespace pinhole::test {

using ZipEntries = std::vector<std::pair<std::string, std::string>>;

struct ZipOptions {
  bool deflates = true;
  bool is_zip64 = false;  ///< For every size and place, however small, as lib3mf writes it.
};

inline std::string deflated(const std::string& text) {
  libdeflate_compressor* const packer = libdeflate_alloc_compressor(6);
  std::string packed(libdeflate_deflate_compress_bound(packer, text.size()), 0);
  packed.resize(
      libdeflate_deflate_compress(packer, text.data(), text.size(), packed.data(), packed.size()));
  libdeflate_free_compressor(packer);
  return packed;
}

inline std::string zip_of(const ZipEntries& entries, ZipOptions options = {}) {
  const auto number = [](std::uint64_t value, int bytes) {
    std::string text;
    for (int k = 0; k < bytes; ++k, value >>= 8) text += static_cast<char>(value);
    return text;
  };
  const auto narrow = [&](std::uint64_t value) {
    return number(options.is_zip64 ? ~0U : value, 4);
  };
  std::string file;
  std::string directory;
  for (const auto& [name, text] : entries) {
    const std::string data = options.deflates ? deflated(text) : text;
    std::string extra;
    if (options.is_zip64) {
      extra = number(1, 2) + number(24, 2) + number(text.size(), 8) + number(data.size(), 8) +
              number(file.size(), 8);
    }
    const std::string header = number(45, 4) + number(options.deflates ? 8 : 0, 6) +
                               number(libdeflate_crc32(0, text.data(), text.size()), 4) +
                               narrow(data.size()) + narrow(text.size()) + number(name.size(), 2) +
                               number(extra.size(), 2);
    directory.append("PK\1\2").append(number(45, 2)).append(header).append(number(0, 10));
    directory.append(narrow(file.size())).append(name).append(extra);
    file.append("PK\3\4").append(header).append(name).append(extra).append(data);
  }
  return file + directory + "PK\5\6" + number(0, 4) + number(entries.size(), 2) +
         number(entries.size(), 2) + number(directory.size(), 4) + number(file.size(), 6);
}

}  // namespace pinhole::test
