#include "view/option_values.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole::option_values {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

template <class T>
T parse(std::string_view text, T low, T high, std::string_view kind) {
  std::string_view digits = trimmed(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end() || !(value >= low && value <= high)) {
    fail("expected {} from {} to {}, not '{}'", kind, low, high, text);
  }
  return value;
}

}  // namespace

std::int64_t parse_integer(std::string_view text, std::int64_t low, std::int64_t high) {
  return parse(text, low, high, "a whole number");
}

double parse_number(std::string_view text, double low, double high) {
  return parse(text, low, high, "a number");
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(trimmed(text)));
  if (found != choices.end()) return found - choices.begin();
  fail("expected one of {}, not '{}'", fmt::join(choices, ", "), text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(trimmed(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

}  // namespace pinhole::option_values
