#include <doctest/doctest.h>
#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "scene/evaluated.hpp"
#include "support/program.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

using doctest::Approx;

std::string scene_with_x(const std::string& number) {
  return R"({"size": [400, 200], "params": {"a": 3, "ширина": 7}, "animation": {"fps": 10, "duration": 8},
             "camera": {"type": "pixels"},
             "objects": [{"mesh": "f", "transform": [{"translate": [)" +
         number + ", 0]}]}]}";
}

double value_of(const std::string& number, double seconds) {
  return Evaluated(scene_with_x(number), seconds).placed(0).x;
}

std::string json_string(std::string_view text) {
  return fmt::format("\"{}\"", text);
}

glm::dmat4 matrix_of(const std::string& steps, double seconds = 0) {
  return Evaluated(cube_with("\"transform\": [" + steps + "]"), seconds)
      .list.draws[0]
      .world_from_mesh;
}

bool is_near(const glm::dmat4& a, const glm::dmat4& b) {
  double error = 0;
  for (int column = 0; column < 4; ++column) error += glm::length(a[column] - b[column]);
  return error < 1e-12;
}

}  // namespace

TEST_CASE("expressions give the values of ordinary mathematics") {
  const std::vector<std::pair<std::string_view, double>> cases{
      {"1 + 2 * 3 - 4 / 8", 6.5},
      {"-2^2", -4},
      {"2^3^2", 512},
      {"2^-1", 0.5},
      {"-t^2", -4},
      {"10 - t - 1", 7},
      {"(1 + t) * a", 9},
      {"+.5e1 + 1.", 6},
      {"frame", 20},
      {"u", 0.25},
      {"i", 0},
      {"width + height + aspect", 602},
      {"pi", std::numbers::pi},
      {"ширина", 7},
      {"t < 3 ? 1 : 0 / 0", 1},
      {"t >= 3 ? 1 : t == 2 ? 5 : 6", 5},
      {"t != 2 || t <= 2 && t > 1", 1},
      {"sin(t) + cos(t) + tan(t)", std::sin(2) + std::cos(2) + std::tan(2)},
      {"asin(u) - acos(u)", std::asin(0.25) - std::acos(0.25)},
      {"atan2(t, -1)", std::atan2(2, -1)},
      {"sind(15 * t) + cosd(180)", -0.5},
      {"deg(pi) + rad(90)", 180 + std::numbers::pi / 2},
      {"sqrt(8 * t) + abs(-t)", 6},
      {"floor(-u) + ceil(u) + round(2.5)", 3},
      {"mod(-1, a)", 2},
      {"mod(1, -a)", -2},
      {"min(5, t, 4) + max(t, a)", 5},
      {"clamp(t, 0, 1)", 1},
      {"mix(10, 20, u)", 12.5},
      {"log(exp(t))", 2},
      {"random(0) - random(-0)", 0}};
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    CHECK(value_of(json_string(entry.first), 2) == Approx(entry.second).epsilon(1e-13));
  }
}

TEST_CASE("random is SplitMix64, and spreads whole seeds evenly") {
  // The first output of SplitMix64 from a state of 0 is 0xe220a8397b1dcdaf.
  CHECK(value_of("\"random(0)\"", 0) == static_cast<double>(0xe220a8397b1dcdafU >> 11) * 0x1p-53);
  const Evaluated many(
      cube_with(R"j("repeat": 4000, "transform": [{"translate": ["random(i)", 0]}])j"));
  std::array<int, 4> quarters{};
  for (std::size_t copy = 0; copy < 4000; ++copy) {
    ++quarters.at(static_cast<int>(many.placed(copy).x * 4));
  }
  for (const int count : quarters) CHECK(std::abs(count - 1000) < 100);
}

TEST_CASE("a bad expression is refused with its place and cause") {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"0,5", "decimal point"},
      {"t = 2", "write =="},
      {"2 t", "expected an operator"},
      {"(t", "expected ')'"},
      {"", "unexpected end"},
      {"widht", "did you mean 'width'?"},
      {"sine(t)", "did you mean 'sin'?"},
      {"sin(1, 2)", "it takes 1"},
      {"1e999", "finite"},
      {"1 / 0", "not finite"},
      {"sqrt(1 - t)", "not a number"},
      {"min(1, log(-t))", "not a number"},
      {std::string(100'000, '('), "nesting"},
      {std::string(100'000, '-'), "nesting"}};
  for (const auto& entry : cases) {
    const std::string message = refusal(scene_with_x(json_string(entry.first)), 2);
    CAPTURE(message);
    CHECK(message.starts_with("objects[0].transform[0].translate[0]: "));
    CHECK(contains(message, entry.second));
  }
}

TEST_CASE("frame is exact for a whole frame") {
  Evaluated counter(R"({"animation": {"fps": 29.97}, "camera": {"type": "pixels"},
                        "objects": [{"mesh": "f", "transform": [{"translate": ["frame", "u"]}]}]})");
  for (int frame = 0; frame < 200; ++frame) {
    counter.scene.evaluate(counter.scene.at_frame(frame), counter.list);
    REQUIRE(counter.placed(0) == glm::dvec3(frame, 0, 0));
  }
}

TEST_CASE("keyframes ease between keys and hold outside them") {
  const auto keyed = [](std::string_view ease, double seconds) {
    return value_of(
        fmt::format(R"({{"keys": [[1, 10], [3, "30 * a"], [4, 0]], "ease": {}}})", ease), seconds);
  };
  CHECK(keyed("\"linear\"", 0) == 10);
  CHECK(keyed("\"linear\"", 1.5) == 30);
  CHECK(keyed("\"linear\"", 3) == 90);
  CHECK(keyed("\"linear\"", 9) == 0);
  CHECK(keyed("\"step\"", 2.99) == 10);
  CHECK(keyed("\"step\"", 3) == 90);
  CHECK(keyed("\"smooth\"", 1.5) == 10 + 80 * 0.15625);
  // CSS's `ease` is 0.8024033877 of the way at half the time.
  CHECK(keyed("[0.25, 0.1, 0.25, 1]", 2) == Approx(10 + 80 * 0.8024033877).epsilon(1e-9));
  CHECK(
      contains(refusal(scene_with_x(R"({"keys": [[2, 0], [1, 1]]})")), "keys[1]: times must rise"));
  CHECK(contains(refusal(scene_with_x(R"({"keys": [[0, 0]], "ease": [2, 0, 1, 1]})")), "ease"));
}

TEST_CASE("whole vectors, colours and quaternions can be keyed") {
  const Evaluated half(
      cube_with(R"("color": {"keys": [[0, "red"], [2, [0, 0, 1, 0]]]}, "transform": [
    {"translate": {"keys": [[0, [0, 0]], [2, [2, 4, 6]]]}}, {"scale": {"keys": [[0, 1], [2, [3, 5]]]}}])"),
      1);
  CHECK(half.placed(0, {1, 1, 1}) == glm::dvec3(3, 5, 4));
  CHECK(half.list.draws[0].surface.color == Color{0.5, 0, 0.5, 0.5});
  CHECK(is_near(
      matrix_of(
          R"({"quaternion": {"keys": [[0, [0, 0, 0, 1]], [2, [0, 0, -0.7071067811865476, -0.7071067811865476]]]}})",
          1),
      matrix_of(R"({"rotate": 45})")));
}

TEST_CASE("random transforms agree with GLM, constant or not") {
  Random random(7);
  for (int round = 0; round < 50; ++round) {
    glm::dvec3 v;
    for (int axis = 0; axis < 3; ++axis) v[axis] = random.real(0.5, 2);
    const double angle = random.real(-400, 400);
    const std::string vector = fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
    const std::string degrees = fmt::format("\"{} + {}\"", angle, round % 2 == 0 ? "0" : "t");
    const auto turn = [&](glm::dvec3 axis) {
      return glm::rotate(glm::dmat4(1), glm::radians(angle), axis);
    };
    const glm::dmat4 move = glm::translate(glm::dmat4(1), v);
    const glm::dmat4 stretch = glm::scale(glm::dmat4(1), v);
    CHECK(is_near(
        matrix_of(fmt::format(R"({{"translate": {0}}}, {{"rotate_x": {1}}}, {{"rotate_y": {1}}},
                                           {{"rotate_z": {1}}}, {{"scale": {0}}})",
                              vector, degrees)),
        move * turn({1, 0, 0}) * turn({0, 1, 0}) * turn({0, 0, 1}) * stretch));
    CHECK(is_near(
        matrix_of(fmt::format(R"({{"rotate": {1}, "axis": {0}}}, {{"rotate": {1}, "origin": {0}}})",
                              vector, degrees)),
        turn(v) * move * turn({0, 0, 1}) * glm::inverse(move)));
    CHECK(is_near(matrix_of(fmt::format(R"({{"inverse": [{{"rotate": {1}}}, {{"scale": {0}}}]}})",
                                        vector, degrees)),
                  glm::inverse(turn({0, 0, 1}) * stretch)));
  }
}

TEST_CASE("every way to write a matrix means the same") {
  const glm::dmat4 expected(1, 4, 0, 0, 2, 5, 0, 0, 0, 0, 1, 0, 3, 6, 0, 1);
  for (const char* step : {R"({"rows": [[1, 2, 3], [4, 5, 6], [0, 0, 1]]})",
                           R"({"rows": [[1, 2, 0, 3], [4, 5, 0, 6], [0, 0, 1, 0], [0, 0, 0, 1]]})",
                           R"({"columns": [[1, 4, 0], [2, 5, 0], [3, 6, 1]]})",
                           R"({"columns": [1, 4, 0, 2, 5, 0, 3, 6, 1]})",
                           R"({"columns": [1, 4, 0, 9, 2, 5, 0, 9, 3, 6, 1, 9]})",
                           R"({"columns": [1, 4, 0, 0, 2, 5, 0, 0, 0, 0, 1, 0, 3, 6, 0, 1]})",
                           R"({"translate": [3, 6]}, {"columns": [1, 4, 2, 5]})",
                           R"({"translate": [3, 6]}, {"rows": [[1, 2], [4, 5]]})"}) {
    CAPTURE(step);
    CHECK(matrix_of(step) == expected);
  }
  CHECK(matrix_of(R"({"shear": [2, 3]})") == matrix_of(R"({"rows": [[1, 2], [3, 1]]})"));
  CHECK(matrix_of(R"({"rotate": 90})") == matrix_of(R"({"rows": [[0, -1], [1, 0]]})"));
  CHECK(is_near(matrix_of(R"({"quaternion": [1, 0, 0, 1]})"), matrix_of(R"({"rotate_x": 90})")));
  CHECK(is_near(matrix_of(R"({"inverse": [{"translate": [5e7, 0]}, {"scale": 0.0009765625}]},
                             {"translate": [5e7, 0]}, {"scale": 0.0009765625})"),
                glm::dmat4(1)));
}

TEST_CASE("colours are read in every spelling") {
  CHECK(to_rgba8(parse_color("#C84678")) == Rgba8{0xc8, 0x46, 0x78, 255});
  CHECK(to_rgba8(parse_color("#f80")) == Rgba8{255, 0x88, 0, 255});
  CHECK(to_rgba8(parse_color("#01020380")) == Rgba8{1, 2, 3, 0x80});
  CHECK(to_rgba8(parse_color("RebeccaPurple")) == Rgba8{0x66, 0x33, 0x99, 255});
  CHECK(parse_color("transparent").a == 0);
  for (const char* bad : {"", "#", "#12345", "#ggg", "#-12345", "ff0000", "bluee"}) {
    CHECK_THROWS_AS(parse_color(bad), Error);
  }
  const Evaluated clamped(cube_with(R"("color": ["2", "-1", 0.5])"));
  CHECK(clamped.list.draws[0].surface.color == Color{1, 0, 0.5, 1});
}

}  // namespace pinhole::test
