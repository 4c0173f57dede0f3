#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pinhole {

/// The frames that "0..59", "1,5,10..20" or "0..100:5" names, rising, each once. Ranges include
/// both ends. Throws Error with what was expected.
std::vector<std::int64_t> parse_frame_list(std::string_view text);

}  // namespace pinhole
