#pragma once

#include <string_view>

// Shell commands that run within 5 seconds of CPU time and 768 MiB. They may use `times N TEXT`,
// `render ARGUMENT...`, `scene MEMBERS`, `object MEMBERS` and $cube.
namespace pinhole::test {

void check_refused(std::string_view commands, std::string_view message);
void check_accepted(std::string_view commands);

/// `commands` must succeed where $n is `most`, and be refused where it is one more.
void check_limit(int most, std::string_view commands, std::string_view message);

}  // namespace pinhole::test
