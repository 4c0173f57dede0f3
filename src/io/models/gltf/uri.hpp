#pragma once

#include <string>
#include <string_view>

#include "io/models/references.hpp"

namespace pinhole {

bool is_data_uri(std::string_view uri);

/// Throws Error on broken base64.
Bytes decode_data_uri(std::string_view uri);

/// The URI with its escapes decoded, unless only the name as it is written leads to a file.
std::string file_name_of_uri(std::string_view uri, References& references);

}  // namespace pinhole
