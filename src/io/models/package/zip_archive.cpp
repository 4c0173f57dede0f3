#include "io/models/package/zip_archive.hpp"

#include <libdeflate.h>
#include <zip.h>

#include <algorithm>
#include <filesystem>
#include <new>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/images/inflater.hpp"
#include "io/models/percent_escapes.hpp"
#include "os/shared_library.hpp"

namespace pinhole {
namespace {

struct ZipLibrary {
  decltype(&zip_source_buffer_create) make_source = nullptr;
  decltype(&zip_source_free) free_source = nullptr;
  decltype(&zip_open_from_source) open = nullptr;
  decltype(&zip_discard) discard = nullptr;
  decltype(&zip_get_num_entries) count = nullptr;
  decltype(&zip_get_name) name = nullptr;
  decltype(&zip_stat_index) stat = nullptr;
  decltype(&zip_fopen_index) open_entry = nullptr;
  decltype(&zip_fread) read_entry = nullptr;
  decltype(&zip_fclose) close_entry = nullptr;

  ZipLibrary() {
    const SharedLibrary library(PINHOLE_ZIP_SONAME);
    make_source = library.symbol<decltype(zip_source_buffer_create)>("zip_source_buffer_create");
    free_source = library.symbol<decltype(zip_source_free)>("zip_source_free");
    open = library.symbol<decltype(zip_open_from_source)>("zip_open_from_source");
    discard = library.symbol<decltype(zip_discard)>("zip_discard");
    count = library.symbol<decltype(zip_get_num_entries)>("zip_get_num_entries");
    name = library.symbol<decltype(zip_get_name)>("zip_get_name");
    stat = library.symbol<decltype(zip_stat_index)>("zip_stat_index");
    open_entry = library.symbol<decltype(zip_fopen_index)>("zip_fopen_index");
    read_entry = library.symbol<decltype(zip_fread)>("zip_fread");
    close_entry = library.symbol<decltype(zip_fclose)>("zip_fclose");
  }
};

const ZipLibrary& libzip() {
  static const ZipLibrary library;
  return library;
}

/// libdeflate is three times as fast as the zlib that libzip would use.
Bytes inflated(const Bytes& packed, std::size_t size) {
  const Inflater inflater = make_inflater();
  Bytes bytes(size);
  if (libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(),
                                    size, nullptr) != LIBDEFLATE_SUCCESS) {
    fail("its compressed data is damaged");
  }
  return bytes;
}

}  // namespace

bool starts_as_zip(std::span<const std::uint8_t> bytes) {
  return as_text(bytes).starts_with("PK");
}

ZipArchive::ZipArchive(std::span<const std::uint8_t> bytes, References& references)
    : size_(bytes.size()), references_(references) {
  zip_source_t* const source = libzip().make_source(bytes.data(), bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  zip_t* const archive = libzip().open(source, ZIP_RDONLY, nullptr);
  if (archive == nullptr) {
    libzip().free_source(source);
    if (!starts_as_zip(bytes)) fail("the file is not a zip archive, as this format must be");
    fail("the zip archive is truncated or damaged: its directory cannot be read");
  }
  archive_.reset(archive, libzip().discard);
  for (zip_int64_t index = libzip().count(archive, 0); index-- > 0;) {
    const char* const name = libzip().name(archive, index, ZIP_FL_ENC_RAW);
    if (name != nullptr) entries_.try_emplace(plain_name(name), index);
  }
}

std::string ZipArchive::plain_name(std::string_view name) {
  std::string path = "/" + decode_percents(name);
  std::ranges::replace(path, '\\', '/');
  return lower_case(std::filesystem::path(path).lexically_normal().relative_path().string());
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> names;
  for (const auto& [name, index] : entries_) {
    if (!name.ends_with('/')) names.push_back(name);
  }
  return names;
}

std::optional<Bytes> ZipArchive::unpack(std::string_view name) const {
  const auto entry = entries_.find(plain_name(name));
  if (entry == entries_.end()) return {};
  return naming(in_quotes(name), [&] { return unpack_entry(entry->second); });
}

Bytes ZipArchive::unpack_entry(std::uint64_t index) const {
  zip_stat_t entry{};
  if (libzip().stat(archive_.get(), index, 0, &entry) != 0 || entry.comp_size > size_) {
    fail("its entry in the zip directory is damaged");
  }
  if (entry.encryption_method != ZIP_EM_NONE) fail("it is encrypted");
  if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE) {
    fail("it is compressed by zip method {}; only Deflate is read", entry.comp_method);
  }
  references_.count_unpacked(std::max(entry.size, entry.comp_size));
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      libzip().open_entry(archive_.get(), index, ZIP_FL_COMPRESSED), libzip().close_entry);
  Bytes bytes(entry.comp_size);
  if (file == nullptr ||
      libzip().read_entry(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) {
    fail("its data is damaged");
  }
  if (entry.comp_method == ZIP_CM_DEFLATE) bytes = inflated(bytes, entry.size);
  if (libdeflate_crc32(0, bytes.data(), bytes.size()) != entry.crc) {
    fail("its data is damaged: the checksum differs");
  }
  return bytes;
}

}  // namespace pinhole
