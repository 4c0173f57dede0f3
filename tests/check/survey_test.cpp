#include "pinhole/survey.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "check/assets.hpp"
#include "check/project.hpp"
#include "golden/record.hpp"
#include "golden/record_changes.hpp"
#include "pinhole/error.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

Scene loaded(const Assets& assets, const std::string& file) {
  const TemporaryFolder folder;
  assets.write(folder, file);
  return load_scene(folder / ("s/" + file));
}

Image panel(const SurveySheet& sheet, std::string_view label) {
  const auto found = std::ranges::find(sheet.panels, label, &SurveyPanel::label);
  REQUIRE(found != sheet.panels.end());
  const ImageRegion& region = found->region;
  Image image({region.width, region.height}, sheet.image.channels());
  for (int y = 0; y < region.height; ++y) {
    std::ranges::copy(sheet.image.row(region.y + y).subspan(region.x, region.width),
                      image.row(y).begin());
  }
  return image;
}

}  // namespace

TEST_CASE("a survey's default view is the model's render, and its panels lie apart") {
  const ViewOptions options{.size = Size{120, 110}};
  Scene part = loaded({}, "part.stl");
  const SurveySheet sheet = draw_survey(part, options);
  show_model(part, options);
  CHECK(panel(sheet, "default view") == render(part));

  const SurveySheet robot = draw_survey(loaded({}, "robot.gltf"), options);
  CHECK(robot.panels.size() == 1 + 6 + 6 + 2 + 1 + 3 * 6);
  Image uses(robot.image.size(), Channels::rgb, Rgba8{0, 0, 0, 255});
  for (const auto& [label, region] : robot.panels) {
    REQUIRE(region.x + region.width <= uses.width());
    REQUIRE(region.y + region.height <= uses.height());
    for (int y = region.y; y < region.y + region.height; ++y) {
      for (Rgba8& pixel : uses.row(y).subspan(region.x, region.width)) ++pixel.r;
    }
  }
  CHECK(std::ranges::max(uses.pixels(), {}, &Rgba8::r).r == 1);
}

TEST_CASE("the normals' panel shows the file's own, and marks back faces") {
  const auto middle_of = [](const Assets& assets) {
    const Image image =
        panel(draw_survey(loaded(assets, "ball.obj"), {.size = Size{64, 160}}), "normals, above");
    return std::pair(image.at(32, 32), std::ranges::count(image.pixels(), Rgba8{230, 0, 0, 255}));
  };
  Assets assets;
  const auto [facing, no_stripes] = middle_of(assets);
  CHECK(facing.b > 250);
  CHECK(no_stripes == 0);

  for (glm::vec3& normal : assets.smooth.normals) normal = -normal;
  const auto [negated, still_none] = middle_of(assets);
  CHECK(negated.b < 5);
  CHECK(still_none == 0);

  assets.smooth.turn_inside_out();
  CHECK(middle_of(assets).second > 1000);
}

TEST_CASE("two models that are given each other are seen alike") {
  Assets larger;
  larger.smooth.transform(2, {});
  const Scene small = loaded({}, "ball.obj");
  const Scene large = loaded(larger, "ball.obj");
  const ViewOptions options{.size = Size{64, 160}};
  const auto covered = [&](const Scene& model, const Scene* other) {
    const Image image = panel(draw_survey(model, options, {}, other), "normals, above");
    return std::ssize(image.pixels()) -
           std::ranges::count(image.pixels(), Rgba8{255, 255, 255, 255});
  };
  CHECK(covered(small, nullptr) == covered(large, nullptr));
  CHECK(1.0 * covered(large, &small) / covered(small, &large) == doctest::Approx(4).epsilon(0.1));
}

TEST_CASE("a model's golden is what render --survey draws, on any number of threads") {
  const Project project;
  Assets().write(project, "robot.gltf");
  const Outcome outcome = run(project, R"(set -e
    pinhole check s --golden g --size 96x96 --update --threads 1
    pinhole check s --golden h --size 96x96 --update --threads 3
    cmp g/robot.gltf.png h/robot.gltf.png
    pinhole render s/robot.gltf --survey --size 96x96 -o survey.png
    pinhole diff survey.png g/robot.gltf.png)");
  CHECK_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
}

TEST_CASE("a record has a box's true area and volume") {
  Assets assets;
  assets.core.triangles.clear();
  const Record record = record_of_model(loaded(assets, "part.stl"), {});
  const std::vector<double> shape = record.model.value_or(ModelRecord()).measures.at("shape");
  CHECK(shape[0] == doctest::Approx(6));
  CHECK(shape[1] == doctest::Approx(1));
  CHECK(record.counts == ElementCounts{192, 0, 0});
}

TEST_CASE("a record survives as text, whatever its names, and damaged text does no harm") {
  Assets assets;
  assets.edit("Walk", R"(Gå + 100%\n\u0001 on)");
  Record record = record_of_model(loaded(assets, "robot.gltf"), {});
  record.frames = {0, 0xffffffff};
  const std::vector<PngText> text = record_text(record);
  const Record read = parse_record(text);
  CHECK(record_text(read) == text);
  CHECK(content_changes(read, record, {}).words.empty());
  CHECK(read.model.value_or(ModelRecord()).clips.contains("Gå + 100%\n\x01 on"));

  Random random(15);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::vector<PngText> damaged = text;
    std::string& chunk = damaged[random.integer(0, std::ssize(damaged) - 1)].text;
    chunk.replace(random.integer(0, std::ssize(chunk) - 1), random.integer(0, 40), 1,
                  " \n%,-e9"[random.integer(0, 6)]);
    try {
      content_changes(parse_record(damaged), record, {});
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("frames are put into runs") {
  CHECK(frames_in_words(std::vector<std::int64_t>{7}) == "frame 7");
  CHECK(frames_in_words(std::vector<std::int64_t>{0, 4, 5, 6, 9}) == "frames 0, 4–6, 9");
  CHECK(frames_in_words(std::vector<std::int64_t>{0, 2, 4, 6, 8, 10, 12, 13}) ==
        "frames 0, 2, 4, 6, 8, 10 and 2 more");
}

}  // namespace pinhole::test
