// Times the way from a scene's text to its draw list, without drawing anything.
#include <fmt/core.h>

#include "base/parallel.hpp"
#include "scene/prepared_scene.hpp"
#include "stopwatch.hpp"

namespace {

using namespace pinhole;

std::string moving_objects(int count, std::string_view camera) {
  return fmt::format(R"json({{"animation": {{"duration": 4}}, "camera": {}, "objects": [
    {{"mesh": "cube", "repeat": {}, "color": ["random(i)", "mod(i, 100) / 100", 0.5], "transform": [
      {{"translate": ["mod(i, 100) - 50", "sin(t + 0.1 * i)", "floor(i / 100) - 50"]}},
      {{"rotate_y": "90 * t + i"}}, {{"scale": 0.5}}]}}]}})json",
                     camera, count);
}

std::string listed_objects(int count) {
  std::string text = R"({"objects": [)";
  for (int index = 0; index < count; ++index) {
    text += fmt::format(
        R"({}{{"mesh": "cube", "color": "red", "transform": [{{"translate": [{}, "t"]}}]}})",
        index == 0 ? "" : ",", index);
  }
  return text + R"(], "camera": {"eye": [0, 0, 9], "target": [0, 0, 0]}})";
}

std::string inline_mesh(int triangles) {
  std::string positions = "[0, 0, 0], [1, 0, 0]";
  std::string faces;
  for (int index = 0; index < triangles; ++index) {
    positions +=
        fmt::format(", [{:.6f}, {:.6f}, {:.6f}]", index % 2 * 1.1, index * 1e-3, index * 7e-5);
    faces += fmt::format("{}[{}, {}, {}]", index == 0 ? "" : ", ", index, index + 1, index + 2);
  }
  return fmt::format(R"({{"objects": [{{"mesh": {{"positions": [{}], "faces": [{}]}}}}]}})",
                     positions, faces);
}

void report(std::string_view name, const std::string& text) {
  Scene scene;
  const double parse = bench::best_milliseconds(2, [&] { scene = parse_scene(text); });
  const PreparedScene prepared(scene);
  const double prepare = bench::best_milliseconds(2, [&] { const PreparedScene again(scene); });
  DrawList list;
  int frame = 0;
  const auto evaluate = [&] { prepared.evaluate(prepared.at_frame(frame++), list); };
  double alone = 0;
  with_threads(1, [&] { alone = bench::best_milliseconds(50, evaluate); });
  const double together = bench::best_milliseconds(50, evaluate);
  fmt::print("{:38}{:10.2f}{:10.2f}{:12.3f}{:12.3f}\n", name, parse, prepare, alone, together);
}

}  // namespace

int main() try {
  constexpr std::string_view kPlaced = R"({"eye": [0, 60, 90], "target": [0, 0, 0]})";
  fmt::print("{:38}{:>10}{:>10}{:>12}{:>12}\n", "ms", "parse", "prepare", "frame, 1 th",
             "frame, all");
  report("10,000 repeated", moving_objects(10'000, kPlaced));
  report("100,000 repeated", moving_objects(100'000, kPlaced));
  report("10,000 repeated, framed automatically", moving_objects(10'000, "{}"));
  report("chain of 100,000, framed automatically",
         R"json({"animation": {"duration": 4}, "objects": [
    {"mesh": "cube", "repeat": 100000, "chain": true,
     "transform": [{"translate": [1, 0, 0]}, {"rotate": "0.01 * sin(t + i / 1000)"}]}]})json");
  report("10,000 labels, framed automatically", R"json({"animation": {"duration": 4}, "objects": [
    {"text": "{x:.2f}", "repeat": 10000, "at": ["random(i) + t", "random(-i)"]}]})json");
  report("moving surface, 250,000 vertices", R"json({"objects": [{"mesh": {
    "over": {"a": [-8, 8, 499], "b": [-8, 8, 499]}, "position": ["a", "cos(a * b - t)", "b"]}}]})json");
  report("10,000 listed", listed_objects(10'000));
  report("100,000 listed", listed_objects(100'000));
  report("inline mesh, 100,000 triangles", inline_mesh(100'000));
  report("inline mesh, 1,000,000 triangles", inline_mesh(1'000'000));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
