#include "models/model_checks.hpp"

namespace pinhole::test {
namespace {

std::string triangle_off() {
  return "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
}

TEST_CASE("OFF: headers as people have them, and colours") {
  for (const char* start : {"OFF\n", "OFF", "off ", "", "# note\r\nOFF\r\n\r\n"}) {
    CHECK(corners_of(load("a.off", replaced(triangle_off(), "OFF\n", start)).parts) ==
          unit_triangle());
  }
  const Model faces = load(
      "a.off", "OFF\n4 2 0\n0 0 0\n2 1 0\n4 0 0\n2 4 0\n4 0 1 2 3 255 0 0\n3 0 1 2 0 0 255 255\n");
  CHECK(only_mesh(faces).triangle_colors == Buffer<Rgba8>{kRed, kRed, kBlue});
  const Model cloud = load("a.off", "CNOFF\n2 0 0\n0 0 0 0 0 1 1 0 0 1\n1 0 0 0 0 1 0 0 1 1\n");
  CHECK(only_mesh(cloud).colors == Buffer<Rgba8>{kRed, kBlue});
}

TEST_CASE("OFF: bad files are refused with the cause") {
  const std::string whole = triangle_off();
  check_every_cut_refused("a.off", whole, 1);
  check_refused("a.off", replaced(whole, "1 2\n", "1 3\n"), "line 6: the index 3 is out of range");
  check_refused("a.off", replaced(whole, "3 1 0", "3000000000 1 0"), "vertex count 3000000000");
  check_refused("a.off", replaced(whole, "3 1 0", "3 2 0"), "truncated");
}

}  // namespace
}  // namespace pinhole::test
