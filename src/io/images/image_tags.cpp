#include "io/images/image_tags.hpp"

#include <fmt/ranges.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "io/images/byte_reader.hpp"
#include "io/images/inflater.hpp"
#include "io/images/jpeg.hpp"
#include "io/images/webp.hpp"

namespace pinhole {
namespace {

using Data = std::span<const std::uint8_t>;

constexpr std::string_view kExifLead{"Exif\0\0", 6};

/// Exif is laid out as a TIFF file: the byte order, the offset of a directory, and there a count
/// and entries of 12 bytes.
int exif_orientation(Data exif) {
  if (as_text(exif).starts_with(kExifLead)) exif = exif.subspan(kExifLead.size());
  const bool is_big_endian = as_text(exif).starts_with("MM");
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && at + bytes <= exif.size(); ++i) {
      value = value << 8 | exif[at + (is_big_endian ? i : bytes - 1 - i)];
    }
    return value;
  };
  constexpr std::size_t kOrientationTag = 0x112;
  const std::size_t directory = number(4, 4);
  for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
    const std::size_t at = directory + 2 + 12 * entry;
    const std::size_t value = number(at + 8, 2);
    if (number(at, 2) == kOrientationTag && value >= 1 && value <= 8) {
      return static_cast<int>(value);
    }
  }
  return 1;
}

Data data_of(std::span<const PngChunk> chunks, std::string_view type) {
  const auto found = std::ranges::find(chunks, type, &PngChunk::type);
  return found == chunks.end() ? Data() : found->data;
}

/// The chunk has a name, a zero, a byte for the method and then a zlib stream.
ColorProfile embedded_profile(Data chunk) {
  constexpr std::size_t kMostBytes = 64 << 20;
  const std::size_t name_bytes = std::min(as_text(chunk).find('\0'), chunk.size());
  const Data stream = chunk.subspan(std::min(name_bytes + 2, chunk.size()));
  const Inflater inflater = make_inflater();
  for (std::size_t room = 1 << 14; room <= kMostBytes; room *= 8) {
    Bytes icc(room);
    std::size_t size = 0;
    const libdeflate_result result = libdeflate_zlib_decompress(
        inflater.get(), stream.data(), stream.size(), icc.data(), room, &size);
    if (result == LIBDEFLATE_SUCCESS) return read_icc_profile(Data(icc).first(size));
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) break;
  }
  return {"a damaged ICC profile", "iCCP " + std::string(as_text(stream))};
}

/// Both chunks count in 100,000ths. Writers that mean sRGB give these values in them.
ColorProfile gamma_and_primaries(Data gamma, Data primaries) {
  constexpr std::array<std::int64_t, 1> kGamma{45455};
  constexpr std::array<std::int64_t, 8> kPrimaries{31270, 32900, 64000, 33000,
                                                   30000, 60000, 15000, 6000};
  const auto is_usual = [](Data data, std::span<const std::int64_t> usual) {
    if (data.size() != 4 * usual.size()) return true;  // Absent, or one that viewers pass over.
    for (std::size_t i = 0; i < usual.size(); ++i) {
      if (std::abs(read_big_endian(&data[4 * i]) - usual[i]) > 10) return false;
    }
    return true;
  };
  ColorProfile profile;
  if (!is_usual(gamma, kGamma)) {
    profile = {fmt::format("gamma {:.4g}", 1e5 / read_big_endian(gamma.data())),
               fmt::format("gAMA {}", as_text(gamma))};
  }
  if (!is_usual(primaries, kPrimaries)) {
    profile.name += " with other primaries";
    profile.definition += fmt::format("cHRM {}", as_text(primaries));
  }
  return profile;
}

/// The chunks in the order in which one overrides another.
ColorProfile png_profile(std::span<const PngChunk> chunks) {
  if (const Data codes = data_of(chunks, "cICP"); codes.size() == 4) {
    constexpr std::array<std::uint8_t, 4> kSrgb{1, 13, 0, 1};
    if (std::ranges::equal(codes, kSrgb)) return {};
    const std::string name = fmt::format("cICP {}", fmt::join(codes, "/"));
    return {name, name};
  }
  if (const Data icc = data_of(chunks, "iCCP"); !icc.empty()) return embedded_profile(icc);
  if (!data_of(chunks, "sRGB").empty()) return {};
  return gamma_and_primaries(data_of(chunks, "gAMA"), data_of(chunks, "cHRM"));
}

ColorProfile profile_if_any(Data icc) {
  return icc.empty() ? ColorProfile() : read_icc_profile(icc);
}

}  // namespace

ImageTags png_tags(std::span<const PngChunk> chunks) {
  return {png_profile(chunks), exif_orientation(data_of(chunks, "eXIf"))};
}

ImageTags jpeg_tags(Data file) {
  constexpr std::string_view kIccLead{"ICC_PROFILE\0", 12};  // Then a piece's number and the count.
  Data exif;
  std::map<int, Data> pieces;
  for (const auto& [marker, data] : jpeg_segments(file)) {
    if (marker == jpeg_marker::kExif && exif.empty() && as_text(data).starts_with(kExifLead)) {
      exif = data;
    }
    if (marker == jpeg_marker::kIccProfile && as_text(data).starts_with(kIccLead) &&
        data.size() > kIccLead.size() + 2) {
      pieces[data[kIccLead.size()]] = data.subspan(kIccLead.size() + 2);
    }
  }
  Bytes icc;
  for (const auto& [number, piece] : pieces) append(icc, piece);
  return {profile_if_any(icc), exif_orientation(exif)};
}

ImageTags webp_tags(Data file) {
  return {profile_if_any(webp_chunk(file, "ICCP")), exif_orientation(webp_chunk(file, "EXIF"))};
}

/// A version 5 header, of 124 bytes, may give a profile's offset from itself and its length.
ImageTags bmp_tags(Data file) {
  constexpr std::size_t kHeaderAt = 14;
  constexpr std::size_t kHeaderBytes = 124;
  if (file.size() < kHeaderAt + kHeaderBytes) return {};
  const Data header = file.subspan(kHeaderAt);
  const auto number = [&](std::size_t at) -> std::size_t {
    return little_endian(header.subspan(at, 4));
  };
  if (number(0) != kHeaderBytes || as_text(header.subspan(56, 4)) != "DEBM") return {};
  const Data rest = header.subspan(std::min(number(112), header.size()));
  return {profile_if_any(rest.first(std::min(number(116), rest.size())))};
}

}  // namespace pinhole
