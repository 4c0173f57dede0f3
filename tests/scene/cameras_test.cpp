#include <doctest/doctest.h>
#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>

#include "model/model.hpp"
#include "scene/draw_summary.hpp"
#include "scene/evaluated.hpp"
#include "scene/objects/builtin_meshes.hpp"
#include "support/program.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

using doctest::Approx;

std::string rows_of(const glm::dmat4& matrix, int count) {
  std::string text;
  for (int row = 0; row < count; ++row) {
    text += fmt::format("{}[{}, {}, {}, {}]", row == 0 ? "" : ", ", matrix[0][row], matrix[1][row],
                        matrix[2][row], matrix[3][row]);
  }
  return "[" + text + "]";
}

std::string cube_through(const glm::dmat4& projection, std::string_view more) {
  return fmt::format(R"({{"camera": {{"type": "matrix", "projection": [{{"rows": {}}}]{}}},
    "objects": [{{"name": "box", "mesh": "cube", "transform": [{{"translate": [0, 0, -2]}}]}}]}})",
                     rows_of(projection, 4), more);
}

}  // namespace

TEST_CASE("points land within 1/256 pixel of OpenCV's projectPoints formula") {
  Random random(17);
  for (int round = 0; round < 40; ++round) {
    const Size size{random.integer(100, 4000), random.integer(100, 4000)};
    const glm::dvec2 focal(random.real(100, 3000), random.real(100, 3000));
    const glm::dvec2 center(random.real(0, size.width), random.real(0, size.height));
    const auto any = [&](double most) {
      return glm::dvec3{random.real(-most, most), random.real(-most, most),
                        random.real(-most, most)};
    };
    const glm::dmat4 moved = glm::translate(glm::dmat4(1), any(2) + glm::dvec3(0, 0, 8));
    const glm::dmat4 pose = moved * glm::rotate(glm::dmat4(1), 0.3 * round, any(1));
    const Evaluated seen(fmt::format(
        R"({{"size": [{}, {}], "objects": [{{"mesh": "cube"}}], "camera": {{"type": "opencv",
      "K": [[{}, 0, {}], [0, {}, {}], [0, 0, 1]], "world_to_camera": {}}}}})",
        size.width, size.height, focal.x, center.x, focal.y, center.y,
        rows_of(pose, 3 + round % 2)));
    CHECK(seen.list.draws[0].surface.shading == Shading::smooth);
    for (const glm::vec3& corner : seen.list.draws[0].mesh->data().positions) {
      const glm::dvec4 in_camera = pose * glm::dvec4(corner, 1);
      const glm::dvec2 expected = focal * glm::dvec2(in_camera) / in_camera.z + center;
      const glm::dvec3 shown = pixel_of(seen.list, corner);
      // OpenCV counts from the centre of the first pixel.
      CHECK(glm::distance(glm::dvec2(shown) - 0.5, expected) < 1.0 / 256);
      CHECK((shown.z > 0 && shown.z < 1));
    }
  }
}

TEST_CASE("each depth range gives the depths of the same planes from 0 to 1") {
  const double fov = glm::radians(60.0);
  const glm::dvec3 point(0.2, 0.3, -1.7);
  const glm::dvec3 expected =
      pixel_of(Evaluated(cube_through(glm::perspectiveRH_ZO(fov, 1.0, 1.0, 9.0), "")).list, point);
  const Evaluated open_gl(
      cube_through(glm::perspectiveRH_NO(fov, 1.0, 1.0, 9.0), R"(, "depth_range": "-1..1")"));
  const Evaluated reversed(
      cube_through(glm::perspectiveRH_ZO(fov, 1.0, 9.0, 1.0), R"(, "depth_range": "1..0")"));
  CHECK(glm::distance(pixel_of(open_gl.list, point), expected) < 1e-9);
  CHECK(glm::distance(pixel_of(reversed.list, point), expected) < 1e-9);
}

TEST_CASE("a matrix camera whose near plane cuts something names depth_range, unless it has one") {
  const glm::dmat4 open_gl = glm::perspectiveRH_NO(1.0, 1.0, 1.0, 9.0);
  const Evaluated cut(cube_through(open_gl, ""));
  const std::string warning = cut.scene.warnings(cut.list).at(0);
  CHECK((contains(warning, "'box'") && contains(warning, "from 0 to 1") &&
         contains(warning, "depth_range")));
  CHECK(contains(why_nothing_is_visible(cut.list), "depth_range"));
  for (const std::string& quiet : {cube_through(open_gl, R"(, "depth_range": "0..1")"),
                                   cube_through(glm::perspectiveRH_ZO(1.0, 1.0, 1.0, 9.0), "")}) {
    const Evaluated scene(quiet);
    CHECK(scene.scene.warnings(scene.list).empty());
  }
}

TEST_CASE("the camera steps and the wider matrices agree with GLM's") {
  const auto check = [](std::string_view step, const glm::dmat4& expected) {
    const Evaluated placed(fmt::format(R"({{"size": [200, 100], "camera": {{"type": "matrix"}},
      "objects": [{{"mesh": "cube", "transform": [{}]}}]}})",
                                       step));
    for (int column = 0; column < 4; ++column) {
      CHECK_MESSAGE(
          glm::distance(placed.list.draws[0].world_from_mesh[column], expected[column]) < 1e-12,
          step);
    }
  };
  check(R"({"perspective": {"near": 1, "far": 5}})",
        glm::perspectiveRH_ZO(glm::radians(45.0), 2.0, 1.0, 5.0));
  check(R"({"inverse": [{"perspective": {"fov": 70, "aspect": 1, "near": 1, "far": 5}}]})",
        glm::inverse(glm::perspectiveRH_ZO(glm::radians(70.0), 1.0, 1.0, 5.0)));
  check(R"({"orthographic": {"height": 2, "near": -1, "far": 5}})",
        glm::orthoRH_ZO(-2.0, 2.0, -1.0, 1.0, -1.0, 5.0));
  check(R"({"look_at": {"eye": [1, 2, 3]}})",
        glm::lookAtRH<double, glm::defaultp>({1, 2, 3}, {0, 0, 0}, {0, 1, 0}));
  check(R"({"linear": [[1, 2, 3], [4, 5, 6], [7, 8, "9"]]})",
        glm::dmat4(glm::dmat3(1, 4, 7, 2, 5, 8, 3, 6, 9)));
  const glm::dmat4 affine(glm::dmat4x3(1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12));
  check(R"({"rows": [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]})", affine);
  check(R"({"columns": [[1, 5, 9], [2, 6, 10], [3, 7, 11], [4, 8, 12]]})", affine);
}

TEST_CASE("a model's own camera is found by name or number, and follows its clip") {
  const auto cameras_at = [](double seconds) {
    const glm::dmat4 place =
        glm::scale(glm::translate(glm::dmat4(1), {seconds, 0, 5}), glm::dvec3(3));
    return ModelFixtures{
        .cameras = {{.name = "Wide", .fov = 90, .near = 1, .model_from_camera = place},
                    {.height = 4, .near = 1, .far = 9, .model_from_camera = place}}};
  };
  const std::vector<ModelPart> parts{{make_builtin_mesh("cube", false)}};
  const Model model{.parts = parts,
                    .clips = {{"Pan", 2, [parts = parts](double) { return parts; }, cameras_at}},
                    .fixtures = cameras_at(0)};
  Scene scene{.size = {100, 100},
              .camera = {.type = Camera::Type::model, .name = "Wide"},
              .objects = {{.shape = std::make_shared<const Model>(model),
                           .clip = "Pan",
                           .transform = {translate(0, 7)}}}};
  CHECK(pixel_of(Evaluated(scene, 1).list, {1, 8, 0}).x == Approx(50));
  CHECK(pixel_of(Evaluated(scene, 1).list, {1, 8, 0}).y == Approx(40));
  scene.camera.name = "1";
  CHECK(glm::distance(pixel_of(Evaluated(scene).list, {1, 8, 0}), {75, 25, 0.5}) < 1e-12);
  scene.camera.name = "Close";
  CHECK_THROWS_WITH(Evaluated{scene},
                    "camera: the model has no camera 'Close'; expected one of Wide, 1");
}

TEST_CASE("objects are numbered in scene order unless they have an id") {
  const Evaluated scene(R"({"objects": [
    {"mesh": "cube", "name": "first"},
    {"repeat": 2, "children": [{"mesh": "cone", "name": "pair"}, {"mesh": "cone", "visible": false}]},
    {"id": 40, "name": "group", "children": [{"mesh": "cube"}, {"mesh": "cube"}]},
    {"mesh": "cube"}]})");
  std::vector<int> ids;
  for (const Draw& draw : scene.list.draws) ids.push_back(draw.id);
  CHECK(ids == std::vector{1, 2, 4, 40, 40, 8});
  const auto names = scene.scene.id_names();
  CHECK(names.at(1) == "first");
  CHECK(names.at(4) == "pair #1");
  CHECK(names.at(40) == "group");
  CHECK(names.at(8) == "objects[3]");

  const auto names_of = [](std::string_view json) {
    return PreparedScene(parse_scene(json)).id_names();
  };
  CHECK_THROWS_WITH(
      names_of(R"({"objects": [{"mesh": "cube", "id": 2}, {"mesh": "cube"}]})"),
      "'objects[1]' is object number 2, which is also the 'id' of 'objects[0]'; give both an 'id'");
  CHECK_THROWS_WITH(
      names_of(R"({"camera": {"type": "pixels"}, "objects": [{"mesh": "f", "repeat": 65536}]})"),
      doctest::Contains("ids end at 65535"));
}

}  // namespace pinhole::test
