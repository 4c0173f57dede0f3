#pragma once

#include <string>
#include <string_view>

#include "support/paths.hpp"

namespace pinhole::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a bash command line in `folder`, with the built `pinhole` first on PATH and the project's
/// root in $SOURCE.
Outcome run(const TemporaryFolder& folder, std::string_view command_line);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace pinhole::test
