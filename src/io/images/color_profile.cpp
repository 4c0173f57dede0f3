#include "io/images/color_profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "base/text.hpp"
#include "os/file.hpp"
#include "pinhole/color.hpp"

// An ICC profile is a header of 128 bytes and then a table of tags, each with its name, offset and
// length. Numbers are big-endian. Each browser and camera has its own spelling of sRGB, so it is
// known by what it does: its primaries and its tone curves.
namespace pinhole {
namespace {

constexpr std::size_t kProfileHeaderBytes = 128;

/// What lies past the end is empty, or zero.
std::string_view part(std::string_view bytes, std::size_t at, std::size_t length) {
  return bytes.substr(std::min(at, bytes.size()), length);
}

std::size_t number(std::string_view bytes, std::size_t at, std::size_t length = 4) {
  std::size_t value = 0;
  for (const unsigned char byte : part(bytes, at, length)) value = value << 8 | byte;
  return value;
}

/// Signed, with 16 bits after the point.
double fixed(std::string_view bytes, std::size_t at) {
  return static_cast<std::int32_t>(number(bytes, at)) / 65536.0;
}

std::string_view tag(std::string_view icc, std::string_view name) {
  constexpr std::size_t kEntryBytes = 12;
  std::string_view table =
      part(icc, kProfileHeaderBytes + 4, number(icc, kProfileHeaderBytes) * kEntryBytes);
  for (; table.size() >= kEntryBytes; table.remove_prefix(kEntryBytes)) {
    if (table.starts_with(name)) return part(icc, number(table, 4), number(table, 8));
  }
  return {};
}

/// The light that a tone curve gives for a sample from 0 to below 1; -1 for a curve that is too
/// simple to be sRGB's, such as a bare gamma.
double light_of(std::string_view curve, double sample) {
  const std::size_t points = number(curve, 8);
  if (curve.starts_with("curv") && points > 1) {
    const double place = sample * static_cast<double>(points - 1);
    const auto below = static_cast<std::size_t>(place);
    const auto point = [&](std::size_t i) {
      return static_cast<double>(number(curve, 12 + 2 * i, 2)) / 65535;
    };
    return std::lerp(point(below), point(below + 1), place - static_cast<double>(below));
  }
  const std::size_t function = number(curve, 8, 2);
  if (!curve.starts_with("para") || (function != 3 && function != 4)) return -1;
  // The parameters are g, a, b, c and d, and for function 4 also e and f.
  const auto parameter = [&](std::size_t i) {
    return i < 5 || function == 4 ? fixed(curve, 12 + 4 * i) : 0;
  };
  if (sample < parameter(4)) return parameter(3) * sample + parameter(6);
  return std::pow(parameter(1) * sample + parameter(2), parameter(0)) + parameter(5);
}

/// Wide enough for the rounding in real sRGB profiles. A gamma of 2.2 is off by four times this.
constexpr double kSlack = 0.002;

bool is_srgb_curve(std::string_view curve) {
  for (int level = 0; level < 255; ++level) {
    const double sample = level / 255.0;
    if (!(std::abs(light_of(curve, sample) - linear_from_srgb(sample)) <= kSlack)) return false;
  }
  return true;
}

bool is_srgb(std::string_view icc) {
  if (!tag(icc, "A2B0").empty()) return false;  // A look-up table takes the others' place.
  if (part(icc, 16, 4) == "GRAY") return is_srgb_curve(tag(icc, "kTRC"));
  struct Primary {
    std::string_view color_tag, curve_tag;
    std::array<double, 3> xyz;  ///< Under D50.
  };
  constexpr std::array<Primary, 3> kPrimaries{{{"rXYZ", "rTRC", {0.4361, 0.2225, 0.0139}},
                                               {"gXYZ", "gTRC", {0.3851, 0.7169, 0.0971}},
                                               {"bXYZ", "bTRC", {0.1431, 0.0606, 0.7141}}}};
  return std::ranges::all_of(kPrimaries, [&](const Primary& primary) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (std::abs(fixed(tag(icc, primary.color_tag), 8 + 4 * i) - primary.xyz[i]) > kSlack) {
        return false;
      }
    }
    return is_srgb_curve(tag(icc, primary.curve_tag));
  });
}

/// Version 2 has it in ASCII, and version 4 in UTF-16, whose zero bytes drop out here.
std::string description(std::string_view icc) {
  const std::string_view data = tag(icc, "desc");
  std::string text(data.starts_with("mluc") ? part(data, number(data, 24), number(data, 20))
                                            : part(data, 12, number(data, 8)));
  std::erase_if(text, [](unsigned char byte) { return byte < ' ' || byte > '~'; });
  return text.empty() ? "an unnamed ICC profile" : in_quotes(text);
}

}  // namespace

ColorProfile read_icc_profile(std::span<const std::uint8_t> icc) {
  const std::string_view bytes = as_text(icc);
  if (is_srgb(bytes)) return {};
  // The header holds the date and the maker, which change no colour.
  const std::size_t start = bytes.size() > kProfileHeaderBytes ? kProfileHeaderBytes : 0;
  return {description(bytes), "ICC " + std::string(bytes.substr(start))};
}

}  // namespace pinhole
