#include "io/datasets/json_string.hpp"

#include "diff/escaping.hpp"

namespace pinhole {

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

}  // namespace pinhole
