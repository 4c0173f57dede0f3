#include "limits/capped.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/program.hpp"

namespace pinhole::test {
namespace {

// AddressSanitizer reserves terabytes, and is several times slower.
#ifdef PINHOLE_SANITIZE
constexpr std::string_view kCaps = "ulimit -t 60";
#else
constexpr std::string_view kCaps = "ulimit -t 5 -d $((768 << 10))";
#endif

constexpr std::string_view kShellHelpers = R"sh(
  times() { yes -- "$2" | head -n "$1" | tr -d '\n'; }
  render() { pinhole render --threads 2 -o made.png "$@"; }
  scene() { echo "{$1}" >scene.json; render scene.json "${@:2}"; }
  object() { scene "\"size\": [64, 64], \"objects\": [{\"mesh\": \"cube\", $1}]" "${@:2}"; }
  cube=$SOURCE/scenes/cube.json
)sh";

Outcome run_capped(const TemporaryFolder& folder, std::string_view commands) {
  return run(folder, fmt::format("{}\n{}\n{}", kCaps, kShellHelpers, commands));
}

}  // namespace

void check_refused(std::string_view commands, std::string_view message) {
  const TemporaryFolder folder;
  const Outcome outcome = run_capped(folder, commands);
  INFO(commands, "\n", outcome.err);
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, message));
  CHECK(outcome.err.size() < 1000);
  CHECK_FALSE(std::filesystem::exists(folder / "made.png"));
}

void check_accepted(std::string_view commands) {
  const TemporaryFolder folder;
  const Outcome outcome = run_capped(folder, commands);
  INFO(commands, "\n", outcome.err);
  CHECK(outcome.status == 0);
}

void check_limit(int most, std::string_view commands, std::string_view message) {
  check_accepted(fmt::format("n={}; {}", most, commands));
  check_refused(fmt::format("n={}; {}", most + 1, commands), message);
}

}  // namespace pinhole::test
