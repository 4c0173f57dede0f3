#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Options' values as people type them. Each throws Error with what was expected.
namespace pinhole::option_values {

std::int64_t parse_integer(std::string_view text, std::int64_t low, std::int64_t high);
double parse_number(std::string_view text, double low, double high);
/// The place of `text` among `choices`, in any letter case.
std::size_t parse_choice(std::string_view text, const std::vector<std::string>& choices);
/// The parts between separators, less the spaces around them.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace pinhole::option_values
