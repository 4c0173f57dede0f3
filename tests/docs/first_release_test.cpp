#include <doctest/doctest.h>

#include "docs/blocks.hpp"
#include "support/program.hpp"

// What the manual of 0.1.0 showed must keep working. It is taken from the repository's history, and
// scripts/test-install builds its library examples.
namespace pinhole::test {
namespace {

Outcome git_at_first_release(const TemporaryFolder& folder, const std::string& verb,
                             const std::string& rest = "") {
  return run(folder, R"(set -o pipefail; git -C "$SOURCE" )" + verb +
                         R"sh( "$(<"$SOURCE/tests/docs/first_release.txt")" )sh" + rest);
}

doctest::skip needs_history() {
  return {git_at_first_release(TemporaryFolder(), "cat-file -e").status != 0};
}

struct FirstRelease : TemporaryFolder {
  FirstRelease() {
    const std::string files = "README.md docs scenes tests/golden/examples";
    REQUIRE(git_at_first_release(*this, "archive", files + " | tar -x").status == 0);
  }
};

}  // namespace

TEST_CASE("the command lines and scenes in the manual of 0.1.0 run" * needs_history()) {
  const FirstRelease release;
  check_commands(release.path());
  check_scenes(release.path());
}

TEST_CASE("the example scenes of 0.1.0 give the pixels that it stored" * needs_history()) {
  const Outcome outcome = run(FirstRelease(), R"(set -e
      for golden in tests/golden/examples/*.png; do
        IFS=. read -r name frame _ <<<"${golden##*/}"
        [[ $frame != png ]] || frame=0
        pinhole render "scenes/$name.json" --frame $((10#$frame)) --strict -o "now/${golden##*/}"
      done
      pinhole diff tests/golden/examples now)");
  CHECK_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
}

}  // namespace pinhole::test
