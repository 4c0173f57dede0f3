#include <doctest/doctest.h>

#include <algorithm>
#include <functional>

#include "check/assets.hpp"
#include "pinhole/check.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

using Change = std::function<void(Assets&)>;

/// One of the assets, with the goldens that default options give it.
class Guarded {
 public:
  explicit Guarded(
      std::string file, const Change& first = [](Assets&) {})
      : file_(std::move(file)) {
    Assets assets;
    first(assets);
    assets.write(folder_, file_);
    const Report report = check({}, true);
    REQUIRE_MESSAGE(!report.failed(), text_report(report), report.findings.front().message);
  }

  Report after(const Change& change, const Tolerances& tolerances = {}) const {
    Assets assets;
    change(assets);
    assets.write(folder_, file_);
    return check(tolerances, false);
  }

  /// The report must have all the `words`. Those that name a panel prove that a reviewer sees it.
  void catches(const std::string& kind, const Change& change,
               std::initializer_list<std::string_view> words,
               const Tolerances& tolerances = {}) const {
    const Report report = after(change, tolerances);
    const std::string text = text_report(report);
    INFO(kind, ":\n", text);
    CHECK(report.failed());
    CHECK_FALSE(report.has_errors());
    for (const std::string_view word : words) {
      CHECK_MESSAGE(contains(text, word), std::string(word));
    }
  }

  void passes(const std::string& kind, const Change& change,
              const Tolerances& tolerances = {}) const {
    const Report report = after(change, tolerances);
    CHECK_MESSAGE(!report.failed(), kind, ":\n", text_report(report));
  }

 private:
  Report check(const Tolerances& tolerances, bool update) const {
    return check_files({{folder_ / "s"}}, {.golden = folder_ / "g",
                                           .failures = folder_ / "out",
                                           .rules = {tolerances},
                                           .update = update});
  }

  TemporaryFolder folder_;
  std::string file_;
};

Change edit(const std::string& from, const std::string& to) {
  return [=](Assets& assets) { assets.edit(from, to); };
}

Change fill_map(const std::string& name, Rgba8 color) {
  return [=](Assets& assets) { std::ranges::fill(assets.maps.at(name).pixels(), color); };
}

Change dent(const glm::vec3& place) {
  return [=](Assets& assets) { assets.body.push(place, place * -0.2F); };
}

void shuffle_all(Assets& assets) {
  for (Shape* shape : {&assets.body, &assets.core, &assets.arm, &assets.smooth}) shape->shuffle();
}

void quantise_all(Assets& assets) {
  for (Shape* shape : {&assets.body, &assets.core, &assets.arm, &assets.smooth}) {
    shape->quantise(0.00061F);
  }
}

/// What docs/golden-testing.md gives for a quantised re-export.
Tolerances for_quantising() {
  return {{.tolerance = 4, .edges = true, .max_ratio = 0.0002}, 0.001};
}

}  // namespace

TEST_CASE("regressions: a model's maps") {
  const Guarded robot("robot.gltf");
  robot.catches("a flat normal map", fill_map("normal", {128, 128, 255, 255}),
                {"the normal map changed", "panel"});
  robot.catches("a lost roughness map", fill_map("roughness", {0, 255, 255, 255}),
                {"roughness map changed", "in the panels"});
  robot.catches("a black occlusion map", fill_map("occlusion", {0, 0, 0, 255}),
                {"occlusion map changed", "in the panels"});
  robot.catches("a black emissive map", fill_map("emissive", {0, 0, 0, 255}),
                {"emissive map changed", "in the panels"});
  robot.catches("one texel, by one level", [](Assets& a) { ++a.maps.at("color").at(3, 3).r; },
                {"colour map changed"});
  robot.catches("an unhooked normal map", edit(R"("normalTexture": {"index": 1},)", ""),
                {"the normal map is gone", "in the panels"});
  robot.catches("flipped texture coordinates",
                [](Assets& a) {
                  for (glm::vec2& uv : a.body.uvs) uv.y = 1 - uv.y;
                },
                {"the texture coordinates changed", "in the panels"});
}

TEST_CASE("regressions: a model's materials and variants") {
  const Guarded robot("robot.gltf");
  robot.catches("roughness", edit(R"("roughnessFactor": 0.4)", R"("roughnessFactor": 0.5)"),
                {"roughness changed", "in the panels"});
  robot.catches("double-sidedness",
                edit(R"("name": "core",)", R"("name": "core", "doubleSided": true,)"),
                {"double-sided"});
  robot.catches("the colour of a hidden part", edit("[0.8, 0.1, 0.1, 1]", "[0.1, 0.8, 0.1, 1]"),
                {"colour changed", "cut away'"});
  robot.catches("swapped materials",
                [](Assets& a) {
                  a.edit(R"("material": 1})", R"("material":2})");
                  a.edit(R"("material": 2,)", R"("material": 1,)");
                },
                {"placing of the materials"});
  robot.catches("a variant's colour", edit("[1, 0.7, 0.2, 1]", "[0.9, 0.9, 0.9, 1]"),
                {"in the panel 'variant gold'"});
  robot.catches("a renamed variant", edit(R"({"name": "plain"})", R"({"name": "matte"})"),
                {"variant plain is gone", "variant matte is new"});
}

TEST_CASE("regressions: a clip that is named like the number of a nameless one") {
  const Change rename = [](Assets& a) {
    a.edit(R"("Walk")", R"("2")");
    a.edit(R"("Run")", R"("")");
  };
  const Change one_frame = [&](Assets& a) {
    rename(a);
    a.clips[1][5].y += 0.5F;
  };
  Guarded("robot.gltf", rename)
      .catches("one frame that no panel has", one_frame, {"clip 2, frame 5"});
}

TEST_CASE("regressions: a model's clips") {
  const Guarded robot("robot.gltf");
  robot.catches("a destroyed third clip",
                [](Assets& a) { std::ranges::fill(a.clips[2], glm::vec3(0)); },
                {"clip Run, frames 1–12", "'clip Run, frame"});
  robot.catches("some frames",
                [](Assets& a) {
                  for (int k = 4; k <= 9; ++k) a.clips[2][k].x += 0.5F;
                },
                {"clip Run, frames 4–9"});
  const Change one_frame = [](Assets& a) { a.clips[1][5].y += 0.5F; };
  robot.catches("one frame that no panel has", one_frame,
                {"clip Walk, frame 5", "no panel shows it"});
  robot.catches("the same, under tolerances", one_frame, {"clip Walk, frame 5"}, for_quantising());
  robot.catches("the last frame, by a hair", [](Assets& a) { a.clips[0].back().x += 1e-4F; },
                {"clip Idle, frame 12"});
  robot.catches("a morph weight", [](Assets& a) { a.swell[5] = 0.2F; }, {"clip Run, frame 5"});
  robot.catches("a renamed clip", edit("Walk", "Stroll"),
                {"clip Walk is gone", "clip Stroll is new"});
  robot.catches("shortened clips",
                [](Assets& a) {
                  a.swell.pop_back();
                  for (auto& clip : a.clips) clip.pop_back();
                },
                {"clip Idle has 12 frames, not 13"});
}

TEST_CASE("regressions: a model's lights, cameras and nodes") {
  const Guarded robot("robot.gltf");
  robot.catches("a moved light", edit("[2, 3, 2]", "[2, 3, -2]"), {"light 0 moved"});
  robot.catches("a dimmed light", edit(R"("intensity": 2)", R"("intensity": 1)"),
                {"light 0 changed"}, for_quantising());
  robot.catches("a moved camera", edit("[0, 0, 5]", "[0, 1, 5]"),
                {"camera hero moved", "'camera hero'"});
  robot.catches("a lost hidden part", edit("[1, 2, 3, 4, 5]", "[1, 3, 4, 5]"),
                {"192 fewer triangles", "'inside"});
  robot.catches("a mirrored model",
                edit(R"("name": "root",)", R"("name": "root", "scale": [-1, 1, 1],)"),
                {"the shape changed"});
}

TEST_CASE("regressions: a rig that no clip moves") {
  const Guarded rig("rig.gltf");
  const Change flatten = [](Assets& a) { std::ranges::fill(a.bulge, glm::vec3(0)); };
  rig.catches("a destroyed morph target", flatten, {"the morph targets changed"}, for_quantising());
  rig.catches("one vertex's weights",
              [](Assets& a) {
                a.weights[7] = {1, 0, 0, 0};
              },
              {"the skin changed"});
  rig.catches("a lost skin", edit(R"(, "skin": 0)", ""), {"the skin changed"}, for_quantising());
  rig.passes("quantised", quantise_all, for_quantising());
}

TEST_CASE("regressions: each side of a part") {
  const Guarded part("part.stl");
  part.catches("a dent in the back", dent({0, 1, 0}), {"the shape changed", "'back'"});
  part.catches("a dent in the underside", dent({0, 0, -1}), {"'bottom'"});
  part.catches("a dent in the left", dent({-1, 0, 0}), {"'left'"}, for_quantising());
  part.catches("a hole", [](Assets& a) { a.body.triangles.pop_back(); },
               {"1 fewer triangle;", "normals, below"});
  part.catches("one flipped face",
               [](Assets& a) { std::swap(a.body.triangles[9][0], a.body.triangles[9][1]); },
               {"normals, above"});
  part.catches(
      "inside out",
      [](Assets& a) {
        a.body.turn_inside_out();
        a.core.turn_inside_out();
      },
      {"turned inside out", "normals, above"}, for_quantising());
}

TEST_CASE("regressions: the inside of a closed part, its scale and its place") {
  const Guarded part("part.stl");
  part.catches(
      "a moved core",
      [](Assets& a) {
        a.core.transform(1, {0, 0.1F, 0});
      },
      {"'inside'"}, for_quantising());
  part.catches("a core moved by less than a pixel",
               [](Assets& a) {
                 a.core.transform(1, {0, 0.002F, 0});
               },
               {"the shape changed"});
  part.catches("an inside-out core", [](Assets& a) { a.core.turn_inside_out(); },
               {"the shape changed", "cut away'"});
  part.catches("doubled faces",
               [](Assets& a) { a.core.triangles.push_back(a.core.triangles.front()); },
               {"1 more triangle"});
  const auto transform = [](float scale, glm::vec3 shift) {
    return [=](Assets& a) {
      a.body.transform(scale, shift);
      a.core.transform(scale, shift);
    };
  };
  part.catches("inches for millimetres", transform(1 / 25.4F, {}), {"25.4 times smaller"},
               for_quantising());
  part.catches("a move", transform(1, {0, 8, 0}), {"moved by (0, 8, 0)"});
}

TEST_CASE("regressions: normals") {
  const Guarded ball("ball.obj");
  const Change negate = [](Assets& a) {
    for (glm::vec3& normal : a.smooth.normals) normal = -normal;
  };
  ball.catches("negated normals", negate, {"the normals point the other way", "normals, above"},
               for_quantising());
  ball.catches("the winding alone", [](Assets& a) { a.smooth.turn_inside_out(); },
               {"turned inside out", "normals, above"});
  ball.catches("one bent normal", [](Assets& a) { a.smooth.normals[137].x += 0.5F; },
               {"the normals changed", "'back'"});
}

TEST_CASE("regressions: scenes") {
  const Guarded still("still.json");
  still.catches("a moved light", edit("[-1, -2, -3]", "[-1, -2, -2]"), {"different still:"});
  still.catches("a moved camera", edit(R"("azimuth": 30)", R"("azimuth": 31)"),
                {"different still:"});
  still.catches("a variant", edit("60", "61"), {"different still@wide:", "1 same"});
  still.catches("a lost variant", edit(R"("variants": {"wide": {"angle": 60}},)", ""),
                {"orphan    still@wide"});
  still.catches("a scale that framing hides", edit(R"("angle"}])", R"("angle"}, {"scale": 2}])"),
                {"2 times larger"});

  const Guarded spin("spin.json");
  spin.catches("a reversed spin", edit("90 * t", "-90 * t"),
               {"different spin.0016", "different spin: frames 1–4, 6–9"});
  const Change one_frame = edit("90 * t", "90 * t + 5 * max(0, 1 - abs(frame - 7) * 100)");
  spin.catches("one frame", one_frame, {"different spin: frame 7 changed"});
  spin.catches("the same, under tolerances", one_frame, {"frame 7 changed"}, for_quantising());
  spin.catches("a shorter animation", edit(R"("duration": 4)", R"("duration": 3)"),
               {"it has 30 frames, not 40", "ends at frame 29"});
  spin.catches("a motion that has stopped", edit("90 * t", "0"),
               {"missing   spin:", "orphan    spin.0000"});

  const Guarded drift("drift.json");
  drift.catches("a motion without a duration", edit("20 * t", "21 * t"),
                {"different drift: frames"});
}

TEST_CASE("a model passes if it is unchanged or only saved another way") {
  for (const std::string file : {"robot.gltf", "part.stl", "ball.obj"}) {
    INFO(file);
    const Guarded asset(file);
    asset.passes("unchanged", [](Assets&) {});
    asset.passes("line ends and spacing", [](Assets& a) {
      a.edit("\n", " \r\n");
      a.edit(" 1", " \t 1");
    });
    asset.passes("another order", shuffle_all);
  }
  Guarded("robot.gltf").passes("other names and spellings", [](Assets& a) {
    a.edit("a test", "another exporter");
    a.edit(R"("name": "core")", R"("name": "Material.001")");
    a.edit("0.8,", "0.800000011920929,");
    a.edit("[1, 2, 3, 4, 5]", "[5, 4, 3, 2, 1]");
  });
}

TEST_CASE("a quantised re-export fails, unless options let it through") {
  for (const std::string file : {"robot.gltf", "part.stl", "ball.obj"}) {
    INFO(file);
    const Guarded asset(file);
    asset.catches("by default", quantise_all, {"the bounds changed"});
    asset.catches("without --bounds-tolerance", quantise_all, {"the bounds changed"},
                  {for_quantising().compare});
    asset.passes("with the options", quantise_all, for_quantising());
  }
}

TEST_CASE("a small change in every frame passes a tolerance that the stored frames keep") {
  const Guarded spin("spin.json");
  const Change tint = edit(R"("mesh": "cube",)", R"("mesh": "cube", "color": "#c9c8c8",)");
  spin.catches("by default", tint, {"frames 0–39 changed"});
  spin.passes("by a level", tint, {{.tolerance = 2}});
}

}  // namespace pinhole::test
