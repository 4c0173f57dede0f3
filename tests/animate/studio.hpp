#pragma once

#include <doctest/doctest.h>

#include <string>

#include "support/program.hpp"

namespace pinhole::test {

/// A folder with spin.json: 12 frames of 33x21 pixels, no two alike.
struct Studio : TemporaryFolder {
  Studio() {
    write("spin.json", R"json({"size": [33, 21], "animation": {"fps": 12, "duration": 1},
      "params": {"speed": 80},
      "objects": [{"mesh": "f-solid", "transform": [{"rotate_y": "speed * t"}]}]})json");
  }

  /// Returns the standard output of a script in which every command must succeed.
  std::string sh(const std::string& script) const {
    const Outcome outcome = run(*this, "set -eo pipefail\n" + script);
    INFO(script, "\n", outcome.out, outcome.err);
    CHECK(outcome.status == 0);
    return outcome.out;
  }

  /// The script must end with status 2 and an error that holds `words`.
  void refuses(const std::string& script, std::string_view words) const {
    const Outcome outcome = run(*this, script);
    INFO(script, "\n", outcome.err);
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, words));
  }

  /// Hidden files included, between spaces.
  std::string files(const std::string& folder) const {
    return sh("LC_ALL=C ls -A " + folder + " | xargs | tr -d '\\n'");
  }
};

}  // namespace pinhole::test
