#pragma once

#include <string>
#include <string_view>

namespace pinhole {

/// `text` as a JSON string, in its quotes. Control characters and stray bytes become U+FFFD.
std::string json_string(std::string_view text);

}  // namespace pinhole
