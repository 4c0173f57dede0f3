#pragma once

#include <doctest/doctest.h>

#include <string>

#include "support/program.hpp"

namespace pinhole::test {

inline std::string cube(const std::string& keys = R"("color": "red")") {
  return R"({"size": [32, 24], "objects": [{"mesh": "cube", )" + keys + "}]}";
}

inline constexpr std::string_view kSpin =
    R"({"size": [32, 24], "animation": {"fps": 10, "duration": 4},
  "objects": [{"mesh": "cube", "transform": [{"rotate_y": "20 * t"}]}]})";
inline constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// Has its inputs in s and its goldens in g.
struct Project : TemporaryFolder {
  Outcome check(const std::string& options = "") const {
    return run(*this, "pinhole check s --golden g " + options);
  }
  /// Runs the first command that a failed check printed after `lead`.
  Outcome accept(const Outcome& failed, const std::string& lead = "to accept: ") const {
    REQUIRE(contains(failed.out, lead));
    const std::size_t start = failed.out.find(lead) + lead.size();
    return run(*this, failed.out.substr(start, failed.out.find('\n', start) - start));
  }
  std::string files(const std::string& folder) const {
    return run(*this, "cd " + folder + " && find . -type f -printf '%P\\n' | LC_ALL=C sort | xargs")
        .out;
  }
};

}  // namespace pinhole::test
