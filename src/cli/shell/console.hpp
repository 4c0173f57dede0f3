#pragma once

#include <string_view>

// Messages go to standard error, a whole line at a time, in colour only on a terminal and never
// under NO_COLOR.
namespace pinhole::cli {

void print_note(std::string_view message);
void print_error(std::string_view message);
void print_warning(std::string_view message);

}  // namespace pinhole::cli
