#include "io/models/package/values.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/scalar.hpp"

namespace pinhole {
namespace {

[[noreturn]] void fail_on(std::string_view text, std::string_view what, std::string_view expected) {
  if (text.empty()) fail("{} is missing", what);
  const bool has_comma = text.find(',') != std::string_view::npos;
  fail("{} is {}: expected {}{}", what, in_quotes(text), expected,
       has_comma ? ", and a decimal comma is not allowed" : "");
}

}  // namespace

std::string_view without_blanks(std::string_view text) {
  const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

std::vector<std::string_view> words_of(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::vector<std::string_view> words;
  for (std::size_t end = 0;;) {
    const std::size_t begin = text.find_first_not_of(kBlanks, end);
    if (begin == std::string_view::npos) return words;
    end = text.find_first_of(kBlanks, begin);
    words.push_back(text.substr(begin, end - begin));
  }
}

std::optional<double> try_number(std::string_view text) {
  text = without_blanks(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return {};
  double value = 0;
  const char* const end = text.data() + text.size();
  if (fast_float::from_chars(text.data(), end, value).ptr != end || !fits_float(value)) return {};
  return value;
}

double to_number(std::string_view text, std::string_view what) {
  const std::optional<double> value = try_number(text);
  if (!value) fail_on(text, what, "a finite number below 3e38");
  return *value;
}

double to_number(std::string_view text, std::string_view what, double otherwise) {
  return without_blanks(text).empty() ? otherwise : to_number(text, what);
}

std::uint32_t to_index(std::string_view text, std::string_view what) {
  // Most of a large file is plain indices.
  std::int32_t plain = -1;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, plain).ptr == end && plain >= 0) return plain;
  const double value = try_number(text).value_or(-1);
  if (value < 0 || value > INT32_MAX || value != static_cast<std::int32_t>(value)) {
    fail_on(text, what, "a whole number from 0");
  }
  return static_cast<std::uint32_t>(value);
}

std::optional<Rgba8> try_color(std::string_view text) {
  text = without_blanks(text);
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return {};
  std::uint32_t bits = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, bits, 16).ptr != end) return {};
  if (text.size() == 7) bits = bits << 8 | 255;
  const auto byte = [&](int shift) { return static_cast<std::uint8_t>(bits >> shift); };
  return Rgba8{byte(24), byte(16), byte(8), byte(0)};
}

Rgba8 to_hex_color(std::string_view text) {
  const std::optional<Rgba8> color = try_color(text);
  if (!color) fail_on(text, "a colour", "#RRGGBB or #RRGGBBAA");
  return *color;
}

double millimetres_per(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 8> kUnits{{{"micro", 0.001},
                                                                       {"millimet", 1},
                                                                       {"mm", 1},
                                                                       {"centimet", 10},
                                                                       {"inch", 25.4},
                                                                       {"foot", 304.8},
                                                                       {"feet", 304.8},
                                                                       {"met", 1000}}};
  const std::string name = lower_case(without_blanks(unit));
  if (name.empty()) return 1;
  for (const auto& [start, millimetres] : kUnits) {
    if (name.starts_with(start)) return millimetres;
  }
  fail_on(unit, "the unit", "micron, millimeter, centimeter, inch, foot or meter");
}

}  // namespace pinhole
