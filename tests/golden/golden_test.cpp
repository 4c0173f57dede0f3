#include <doctest/doctest.h>

#include "support/program.hpp"

namespace pinhole::test {

TEST_CASE("the goldens hold on every instruction set and number of threads") {
  const TemporaryFolder folder;
  const Outcome outcome = run(folder, R"("$SOURCE/scripts/check-goldens" . pinhole)");
  INFO(outcome.out, outcome.err);
  CHECK(outcome.status == 0);
  CHECK_FALSE(contains(outcome.out + outcome.err, "orphan"));
}

TEST_CASE("--threads 7 starts seven threads, however few the cores") {
  const TemporaryFolder folder;
  const Outcome outcome = run(folder, R"(
    pinhole animate "$SOURCE/scenes/cube.json" --duration 1e5 --threads 7 -o - --format rgba >/dev/null &
    for _ in {1..600}; do
      threads=(/proc/$!/task/*)
      ((${#threads[@]} < 7)) || break
      sleep 0.1
    done
    kill $!
    ((${#threads[@]} >= 7)))");
  CHECK(outcome.status == 0);
}

}  // namespace pinhole::test
