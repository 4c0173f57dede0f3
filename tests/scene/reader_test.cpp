#include <doctest/doctest.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "io/scene/scene_file.hpp"
#include "scene/evaluated.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) all += text;
  return all;
}

std::string step(const std::string& json) {
  return cube_with("\"transform\": [" + json + "]");
}

std::string mesh(const std::string& members) {
  return R"({"objects": [{"mesh": {"positions": [[0, 0], [1, 0], [0, 1]], )" + members + "}}]}";
}

/// The names that the reader lists when it refuses `json`.
std::set<std::string> listed_by_reader(const std::string& json) {
  const std::string message = refusal(json);
  constexpr std::string_view kLead = "expected one of ";
  REQUIRE_MESSAGE(contains(message, kLead), message);
  std::set<std::string> names;
  for (std::size_t at = message.find(kLead) + kLead.size(); at < message.size();) {
    const std::size_t end = std::min(message.find(", ", at), message.size());
    names.insert(message.substr(at, end - at));
    at = end + 2;
  }
  return names;
}

/// The strings of a property's `enum`, or of the first one among its alternatives.
std::set<std::string> choices_in(const nlohmann::json& property) {
  if (property.contains("anyOf")) return choices_in(property["anyOf"][0]);
  std::set<std::string> choices;
  for (const auto& choice : property.value("enum", nlohmann::json::array())) {
    if (choice.is_string()) choices.insert(choice.get<std::string>());
  }
  return choices;
}

}  // namespace

TEST_CASE("round points are refused if they are to be shaded") {
  CHECK(refusal(R"({"objects": [{"mesh": "cube", "points": {"shape": "round", "shaded": true}}]})")
            .find("round points cannot be shaded") != std::string::npos);
}

TEST_CASE("a bad scene is refused with the place and the cause") {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"", "the file is empty"},
      {"[1]", "a scene is an object"},
      {"{\r\n \"size\": [1, 2],\r\n}", "line 3, column 1: bad JSON: a trailing comma"},
      {"{\"size\": [1, 2, /* é */]}", "line 1, column 24: bad JSON: a trailing comma"},
      {"{\"samples\": 1\n \"size\": [1, 2]}", "or a comma"},
      {"{} {}", "line 1, column 4"},
      {"\xFF\xFE{\0}\0"s, "UTF-16"},
      {cube_with("\"name\": \"caf\xE9\""), "not UTF-8"},
      {cube_with(R"("opacity": 0,25)"), "a decimal comma"},
      {step(R"({"translate": [0,5, 1,5]})"), "a decimal comma"},
      {step(R"({"rotate": 1e999})"), "too large"},
      {step(R"({"rotate": NaN})"), "must be finite"},
      {"{'size': 1}", "double quotes"},
      {R"({"version": 2, "future": 1})", "version: the scene was made for a newer pinhole"},
      {R"({"size": [10, 0]})", "size[1]: expected a whole number from 1 to 16384, not 0"},
      {R"({"samples": 8})", "samples: must be 1, 4 or 16"},
      {R"({"params": {"t": 1}})", "params: 't' is a built-in name"},
      {R"({"params": {"a": 1, "a": 1}})", "params.a: repeated key 'a'"},
      {R"({"animation": {"duration": 1e9}})", "limit of 10000000 frames"},
      {R"({"camera": {"fov": 180}})", "camera.fov: must be from"},
      {R"({"camera": {"near": 2, "far": 1}})", "near (2) must be less than far (1)"},
      {R"({"camera": {"type": "pixels", "eye": [0, 0, 1]}})", "camera.eye: only a perspective"},
      {R"({"camera": {"eye": [1, 1, 1], "target": [1, 1, 1]}})", "eye and target are one point"},
      {R"({"lights": [{"direction": [0, 0, 0]}]})", "lights[0].direction: has no length"},
      {R"({"objects": [{}, {"mesh": "cub"}]})",
       "objects[1].mesh: unknown mesh 'cub'; did you mean 'cube'?"},
      {R"({"objects": [{"model": "absent.obj"}]})", "objects[0].model: absent.obj: cannot read"},
      {cube_with(R"("colour": "red")"),
       "objects[0].colour: unknown key 'colour'; did you mean 'color'?"},
      {cube_with(R"("color": [255, 0, 0])"),
       "objects[0].color[0]: colour channels run from 0 to 1"},
      {cube_with(R"("opacity": 50)"), "objects[0].opacity: must be from 0 to 1"},
      {cube_with(R"("fill": "no")"), "objects[0].fill: expected true or false"},
      {cube_with(R"("clip": "Run")"), "objects[0].clip: only a model has clips"},
      {cube_with(R"("stroke": {"width": 16385})"), "stroke.width: must be from 0 to 16384"},
      {cube_with(R"("stroke": {"dash": [0.001]})"), "stroke.dash: the pattern repeats every 0.002"},
      {cube_with(R"("repeat": 3, "points": {"size": "1 - i"})"), "not -1 at t = 0, i = 2"},
      {step(R"({"rotate": true})"), "objects[0].transform[0].rotate: expected a number"},
      {step(R"({"rotate": 1, "scale": 2})"), "two steps"},
      {step(R"({"rotate": 1, "axis": [0, 0, 0]})"), "transform[0].axis: has no length"},
      {step(R"({"inverse": [{"scale": [1, 0]}]})"), "transform[0].inverse: the steps are singular"},
      {step(R"({"inverse": [{"rows": [[0.1, 0.2], [0.3, 0.6]]}]})"), "singular"},
      {step(R"({"rows": [[1, 0, 0], [0, 0, 1], [0, 1, 0]]})"), "for 3D write a 4x4"},
      {step(R"({"scale": 1e200}, {"scale": 1e200})"), "not finite once transformed"},
      {mesh(R"("faces": [[0, 1, 3]])"), "objects[0].mesh.faces[0][2]: index 3 is out of range"},
      {mesh(R"("lines": [[0, 0.5]])"), "mesh.lines[0][1]: expected a whole number"},
      {mesh(R"("colors": ["red"])"), "mesh.colors: has 1 entries, but there are 3 positions"},
      {cube_with(R"("repeat": 2000, "children": [{"repeat": 2000}])"),
       "children[0].repeat: the scene expands to more than 2000000"},
      {"{\"objects\": " + repeated("[{\"children\": ", 65) + "[]" + repeated("}]", 65) + "}",
       "nested more than 64 deep"},
      {repeated("[", 100'000), "nested more than 512 deep"}};
  for (const auto& entry : cases) {
    const std::string message = refusal(entry.first);
    CAPTURE(entry.second);
    CHECK_MESSAGE(contains(message, entry.second), message);
  }
}

TEST_CASE("a bad figure, light or camera is refused with the place and the cause") {
  const auto plot = [](const std::string& over, const std::string& x = "0") {
    return R"({"objects": [{"mesh": {"over": {)" + over + R"(}, "position": [)" + x + ", 0]}}]}";
  };
  std::string doubling = R"({"params": {"p0": "t")";
  for (int level = 1; level < 40; ++level) {
    doubling += fmt::format(R"(, "p{0}": "p{1} + p{1}")", level, level - 1);
  }
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {cube_with(R"("text": "{t")"), "objects[0].text: the { in '{t' has no partner"},
      {cube_with(R"("text": "{t:.99f}")"), "'.99f' is no format"},
      {cube_with(R"("text": "{q}")"), "objects[0].text: unknown name 'q'"},
      {cube_with(R"("text": "中")"), "U+4E2D"},
      {cube_with(R"("text": "{t}{t}", "repeat": 2000000)"), "labels hold more than"},
      {cube_with(R"("text": "a", "size": -1)"), "objects[0].size: must be from 0"},
      {cube_with(R"("at": [0, 0])"), "objects[0].at: only an object with 'text'"},
      {cube_with(R"("space": "screen", "children": [{"space": "world"}])"),
       "its parent is in screen space"},
      {cube_with(R"("repeat": "5 / 2")"),
       "repeat: expected a whole number from 0 to 2000000, not 2.5"},
      {cube_with(R"("repeat": "t")"), "repeat: may use params, but cannot change"},
      {cube_with(R"("index": "j")"), "index: names the index of a 'repeat'"},
      {cube_with(R"("repeat": 2, "index": "t")"), "index: 't' is a built-in name"},
      {cube_with(R"("trail": {})"), "trail: needs 'seconds'"},
      {cube_with(R"("trail": {"seconds": 1}, "repeat": 100000)"), "more than 8000000 vertices"},
      {cube_with(R"("variant": "a")"), "variant: only a model has variants"},
      {cube_with(R"("shape": "round")"), "unknown key 'shape'; expected one of name, mesh"},
      {step(R"({"transpose": 1})"), "unknown key 'transpose'; expected one of translate"},
      {step(R"({"perspective": {"near": 1}})"), "perspective: needs 'far'"},
      {step(R"({"perspective": {"near": 0, "far": 1}})"), "perspective.near: must be above 0"},
      {step(R"({"look_at": {"eye": [0, 0, 0]}})"), "look_at: eye and target are one point"},
      {plot(R"("a": [0, 1, 5000], "b": [0, 1, 5000])"), "mesh.over: too many steps"},
      {plot(R"("a": [0, 1, 0])"), "mesh.over.a[2]: expected a whole number from 1"},
      {plot(""), "needs one range for a curve or two"},
      {plot(R"("a": [-1, 1, 2])", R"("1 / a")"),
       "position[0]: the value is not finite (as from a division by zero) at t = 0, a = 0"},
      {R"({"objects": [{"repeat": 0,
                        "mesh": {"over": {"a": [0, 1, 4]}, "position": ["1 / a", 0, 0]}}]})",
       "the value is not finite (as from a division by zero) at t = 0, a = 0"},
      {R"({"meshes": {"m": {"positions": [["1 / t", 0, 0]]}},
           "objects": [{"repeat": 5, "visible": 0, "children": [{"repeat": 1, "mesh": "m"}]},
                       {"mesh": "m"}]})",
       "the value is not finite (as from a division by zero) at t = 0"},
      {mesh(R"("color": "red")"), "mesh.color: only a mesh with 'over'"},
      {R"({"params": {"a": "b", "b": "a"}})", "params.a: is worked out from itself, by way of 'b'"},
      {doubling + "}}", "too many params that change with the time"},
      {R"({"variants": {"../up": {}}})", "the name goes into a file's"},
      {R"({"variants": {"a": {}, "A": {}}})", "only in letter case"},
      {R"({"variants": {"wide": {"q": 1}}})", "variants.wide: unknown param 'q'"},
      {R"({"panels": [{"rect": [0, 0, 0.5, 1]}]})", "panels[0]: rect: [0, 0, 0.5, 1] is no"},
      {R"({"panels": [{"rect": [700, 0, 200, 9]}]})", "within the picture of 800x600"},
      {R"({"objects": [{"repeat": 1500000}], "camera": {"type": "pixels"}, "panels": [{}, {}]})",
       "panels[1]: objects[0].repeat: the scene expands"},
      {R"({"lights": [{"environment": "studio"}, {"environment": "studio"}]})",
       "at most one environment"},
      {R"({"lights": [{"ambient": 1, "shadow": true}]})", "lights[0].shadow: only a light with"},
      {R"({"lights": [], "background": "environment"})", "no light is an environment"},
      {R"({"camera": {"type": "opencv"}})", "needs 'K'"},
      {R"({"camera": {"type": "opencv", "K": [[9, 0, 0], [0, 9, 0], [4, 4, 1]]}})",
       "camera.K: must be"},
      {R"({"camera": {"depth_range": "0..1"}})", "only a matrix camera"}};
  for (const auto& entry : cases) {
    const std::string message = refusal(entry.first);
    CAPTURE(entry.second);
    CHECK_MESSAGE(contains(message, entry.second), message);
  }
}

TEST_CASE("a list that is too long is blamed on a decimal comma only if it is written like one") {
  const auto message = [](const std::string& position) {
    return refusal(R"({"$schema": "[\"[", /* [ */ "meshes": {"m": {"positions": [)" + position +
                   "]}}}");
  };
  CHECK(contains(message("[0,5, 1,5]"), "a decimal comma"));
  for (const char* position : {"[0, 5, 1, 5]", "[0,5,1,5]"}) {
    CHECK(message(position) == "meshes.m.positions[0]: expected 2 to 3 entries, not 4");
  }
}

TEST_CASE("a scene reads the same however it was saved") {
  for (const char* text :
       {"\xEF\xBB\xBF{\"size\": [30, 20]}", "// é\r\n{\r\n\t\"size\": /* 1 */ [30, 20]\r\n}// end",
        "// old\r{\"size\": [3e1, 20.0]}\r",
        R"({"$schema": "x", "version": 1, "size": [30, 20]})"}) {
    CHECK(parse_scene(text).size == Size{30, 20});
  }
  CHECK(parse_scene(R"({"renderer": "Canvas"})").renderer == RendererKind::canvas);
  CHECK(refusal("{}") == "accepted");
}

TEST_CASE("an inline mesh far from the origin keeps its shape, and hides a built-in one") {
  const Evaluated far(
      R"({"meshes": {"cube": {"positions": [[50000000.125, 0], [50000000.25, 1]]}}, "objects": [{"mesh": "cube"}]})");
  CHECK(far.placed(0, far.list.draws[0].mesh->data().positions[0]).x == 50000000.125);
}

TEST_CASE("the schema has exactly the reader's keys, choices and defaults") {
  const nlohmann::json schema = nlohmann::json::parse(scene_schema());
  const std::map<std::string, std::string> places{
      {"", "{@}"},
      {"animation", R"({"animation": {@}})"},
      {"camera", R"({"camera": {@}})"},
      {"light", R"({"lights": [{"direction": [0, 0, 1], @}]})"},
      {"mesh", R"({"meshes": {"m": {@}}})"},
      {"object", R"({"objects": [{@}]})"},
      {"step", step("{@}")},
      {"keyframes", cube_with(R"("opacity": {"keys": [[0, 1]], @})")},
      {"perspective", step(R"({"perspective": {"near": 1, "far": 2, @}})")},
      {"orthographic", step(R"({"orthographic": {"height": 1, "near": 1, "far": 2, @}})")},
      {"look_at", step(R"({"look_at": {"eye": [1, 2, 3], @}})")},
      {"backdrop", R"({"background": {@}})"},
      {"panel", R"({"panels": [{@}]})"},
      {"trail", cube_with(R"("trail": {"seconds": 1, @})")},
      {"stroke", cube_with(R"("stroke": {@})")},
      {"points", cube_with(R"("points": {@})")}};
  for (const auto& definition : schema["definitions"].items()) {
    CHECK(places.contains(definition.key()) == definition.value().contains("properties"));
  }
  for (const auto& place : places) {
    const auto scene_with = [&](const std::string& key, const nlohmann::json& value) {
      return std::string(place.second)
          .replace(place.second.find('@'), 1, fmt::format("\"{}\": {}", key, value.dump()));
    };
    const nlohmann::json& properties =
        (place.first.empty() ? schema : schema["definitions"][place.first])["properties"];
    std::set<std::string> keys;
    for (const auto& property : properties.items()) {
      CAPTURE(property.key());
      keys.insert(property.key());
      const std::set<std::string> choices = choices_in(property.value());
      // An environment that is not the studio is a file.
      if (!choices.empty() && property.key() != "environment") {
        CHECK(choices == listed_by_reader(scene_with(property.key(), "????????")));
      }
      if (property.value().contains("default")) {
        CHECK(refusal(scene_with(property.key(), property.value()["default"])) == "accepted");
      }
    }
    CHECK(keys == listed_by_reader(scene_with("????????", 0)));
  }
}

}  // namespace pinhole::test
