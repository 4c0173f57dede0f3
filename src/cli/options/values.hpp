#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "cli/options/command.hpp"

// Option values as people type them. Each throws Error with what was expected.
namespace pinhole::cli {

std::int64_t parse_integer(std::string_view text, std::int64_t low, std::int64_t high);
double parse_number(std::string_view text, double low, double high);
/// The place of `text` among `choices`, in any letter case.
std::size_t parse_choice(std::string_view text, const std::vector<std::string>& choices);
/// The parts between separators, less the spaces around them.
std::vector<std::string_view> split(std::string_view text, char separator);

Option flag(std::string names, std::string help, bool& is_set);

/// An option whose value is a path that is not empty.
Option path_option(std::string names, std::string value_name, std::string help,
                   std::filesystem::path& path);

}  // namespace pinhole::cli
