#include <doctest/doctest.h>

#include "pinhole/simd.hpp"
#include "support/program.hpp"

namespace pinhole::test {

TEST_CASE("info lists the usable instruction sets") {
  const Outcome outcome = run(TemporaryFolder(), "pinhole info --json");
  CHECK(outcome.status == 0);
  for (const Simd simd : usable_simd()) CHECK(contains(outcome.out, simd_name(simd)));
}

TEST_CASE("bad usage exits 2, help and version exit 0") {
  const TemporaryFolder folder;
  CHECK(run(folder, "pinhole").status == 2);
  CHECK(run(folder, "pinhole rendre").status == 2);
  CHECK(contains(run(folder, "pinhole info --jsn").err, "--jsn"));
  CHECK(run(folder, "pinhole --help").status == 0);
  CHECK(run(folder, "pinhole --version").out == "pinhole " PINHOLE_VERSION "\n");
}

}  // namespace pinhole::test
