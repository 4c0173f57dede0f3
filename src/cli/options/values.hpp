#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "cli/options/command.hpp"
#include "view/option_values.hpp"

// The plainest kinds of option.
namespace pinhole::cli {

using option_values::parse_choice;
using option_values::parse_integer;
using option_values::parse_number;
using option_values::split;

Option flag(std::string names, std::string help, bool& is_set);

/// An option whose value is a path that is not empty.
Option path_option(std::string names, std::string value_name, std::string help,
                   std::filesystem::path& path);

}  // namespace pinhole::cli
