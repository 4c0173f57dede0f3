#include <doctest/doctest.h>
#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

#include "pinhole/text.hpp"
#include "scene/camera/extents.hpp"
#include "scene/evaluated.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

using doctest::Approx;

/// The box around every vertex in normalised device coordinates, the slow way.
Box picture_of(const DrawList& list) {
  Box box;
  for (const Draw& draw : list.draws) {
    const glm::dmat4 matrix =
        list.view.clip_from_view * list.view.view_from_world * draw.world_from_mesh;
    for (const glm::vec3& position : draw.mesh->data().positions) {
      const glm::dvec4 clip = matrix * glm::dvec4(position, 1);
      box.add(clip.w > 0 ? glm::dvec3(clip) / clip.w : glm::dvec3(99));
    }
  }
  return box;
}

double fill_of(const Box& picture) {
  return std::max({-picture.min.x, -picture.min.y, picture.max.x, picture.max.y});
}

bool is_between_planes(const Box& picture) {
  return picture.min.z > 0 && picture.max.z < 1;
}

MeshPtr random_cloud(Random& random, int count) {
  MeshData data;
  const double thickness = random.real(0.2, 1);
  for (int index = 0; index < count; ++index) {
    glm::vec3& point = data.positions.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = random.real(-1, 1) * (axis == 1 ? thickness : 1);
    }
  }
  return std::make_shared<Mesh>(std::move(data));
}

}  // namespace

TEST_CASE("the cameras agree with GLM's") {
  const std::string_view placed =
      R"("eye": [1, 2, 3], "target": [0, 1, -1], "up": [0.1, 1, 0], "near": 0.5, "far": 20)";
  const auto check = [&](std::string_view lens, const glm::dmat4& projection) {
    const View view =
        Evaluated(fmt::format(R"({{"size": [200, 100], "camera": {{{}, {}}}}})", lens, placed))
            .list.view;
    const glm::dmat4 look =
        glm::lookAtRH<double, glm::defaultp>({1, 2, 3}, {0, 1, -1}, {0.1, 1, 0});
    for (int column = 0; column < 4; ++column) {
      CHECK(glm::length(view.view_from_world[column] - look[column]) < 1e-12);
      CHECK(glm::length(view.clip_from_view[column] - projection[column]) < 1e-12);
    }
  };
  check(R"("fov": 60)", glm::perspectiveRH_ZO(glm::radians(60.0), 2.0, 0.5, 20.0));
  check(R"("type": "orthographic", "height": 3)", glm::orthoRH_ZO(-3.0, 3.0, -1.5, 1.5, 0.5, 20.0));
}

TEST_CASE("azimuth, elevation and up choose the side that is seen") {
  const auto axes_of = [](std::string_view camera) {
    const Evaluated seen(
        fmt::format(R"({{"camera": {{{}}}, "objects": [{{"mesh": "cube"}}]}})", camera));
    return glm::transpose(glm::dmat3(seen.list.view.view_from_world));
  };
  CHECK(axes_of(R"("azimuth": 0, "elevation": 0)") == glm::dmat3(1));
  CHECK(axes_of(R"("azimuth": 90, "elevation": 0)")[2] == glm::dvec3(1, 0, 0));
  CHECK(axes_of(R"("azimuth": 0, "elevation": 0, "up": [0, 0, 1])")[2] == glm::dvec3(0, -1, 0));
  CHECK(axes_of(R"("azimuth": 0, "elevation": 90, "up": [0, 0, 1])") == glm::dmat3(1));
  CHECK(axes_of(R"("eye": [0, 5, 0])") == glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0));
}

TEST_CASE("a still reaches nine tenths of the way to the border, at any scale and place") {
  Random random(11);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    const double size = std::array{1.0, 1e-6, 1e9, 1.0}[round % 4];
    Scene scene{.size = {random.integer(300, 900), random.integer(300, 900)}};
    scene.camera.type = round % 3 == 0 ? Camera::Type::orthographic : Camera::Type::perspective;
    scene.camera.azimuth = random.real(-180, 180);
    scene.camera.elevation = random.real(-90, 90);
    scene.objects.push_back(
        {.shape = random_cloud(random, random.integer(20, 3000)),
         .transform = {translate(round % 4 == 3 ? 5e7 : 0, 0), scale(size),
                       translate("i", "random(i)"), rotate("77 * i", {1, 2, 3})},
         .repeat = random.integer(1, 3),
         .points = PointStyle{0}});
    const Box picture = picture_of(Evaluated(scene).list);
    CHECK(fill_of(picture) == Approx(0.9).epsilon(1e-6));
    if (round % 3 == 0) CHECK(glm::length(glm::dvec2(picture.center())) < 1e-6);
    CHECK(is_between_planes(picture));
  }
}

TEST_CASE("the eye lies at the azimuth and elevation from the centre") {
  const Evaluated cube(cube_with(R"("transform": [{"translate": [7, 8, 9]}])"));
  const glm::dvec3 eye = glm::inverse(cube.list.view.view_from_world)[3];
  const glm::dvec3 way = glm::normalize(eye - glm::dvec3(7, 8, 9));
  CHECK(glm::degrees(std::atan2(way.x, way.z)) == Approx(30));
  CHECK(glm::degrees(std::asin(way.y)) == Approx(20));
}

TEST_CASE("thousands of instances are framed closely and never cut") {
  const Evaluated crowd(R"j({"objects": [{"mesh": "cone", "repeat": 2500, "transform": [
    {"translate": ["mod(i, 50)", 0, "floor(i / 50)"]}, {"rotate": 30, "axis": [1, 1, 1]}]}]})j");
  CHECK(fill_of(picture_of(crowd.list)) == Approx(0.9).epsilon(0.005));
  const Box bounds = world_bounds(crowd.list.draws);
  const Box one = world_bounds(std::span(crowd.list.draws).first(1));
  CHECK(bounds.max.y >= one.max.y);
  CHECK(bounds.max.x == Approx(one.max.x + 49));
}

TEST_CASE("framing leaves room for wide strokes, and zoom magnifies") {
  const Evaluated wide(cube_with(R"("stroke": {"width": 120})"));
  CHECK(fill_of(picture_of(wide.list)) == Approx(0.9 - 120.0 / 600));
  const Evaluated zoomed(R"({"camera": {"zoom": 3}, "objects": [{"mesh": "cube"}]})");
  CHECK(fill_of(picture_of(zoomed.list)) == Approx(2.7));
}

TEST_CASE("flat, thin and single-point contents get a usable camera") {
  for (const char* type : {"perspective", "orthographic"}) {
    for (const char* points : {"[1, 2, 3]", "[0, 0, 0], [0, 0, 5]", "[0, 0], [1, 0], [0, 1]"}) {
      CAPTURE(points);
      const Evaluated seen(
          fmt::format(R"({{"camera": {{"type": "{}", "azimuth": 0, "elevation": 0}},
                                           "objects": [{{"mesh": {{"positions": [{}]}}}}]}})",
                      type, points));
      CHECK(fill_of(picture_of(seen.list)) < 0.9);
      CHECK(is_between_planes(picture_of(seen.list)));
    }
  }
}

TEST_CASE("fitted planes cut nothing in front of a placed eye") {
  const Evaluated deep(R"({"camera": {"eye": [0, 0, 0], "target": [0, 0, -1]}, "objects": [
    {"mesh": "cube", "transform": [{"translate": [0, 0, -1e-3]}, {"scale": 1e-4}]},
    {"mesh": "cube", "transform": [{"translate": [0, 0, -1e8]}, {"scale": 1e7}]}]})");
  CHECK(is_between_planes(picture_of(deep.list)));
  CHECK(!deep.scene.is_framed_automatically());
  const Evaluated flat(
      R"({"camera": {"type": "orthographic", "eye": [0, 0, 0], "target": [0, 0, -1]}, "objects": [{"mesh": "f"}]})");
  CHECK(is_between_planes(picture_of(flat.list)));
  CHECK(fill_of(picture_of(flat.list)) == Approx(0.9));
}

TEST_CASE("an animation has one framing, whatever its frame rate, that holds every frame") {
  Scene scene =
      parse_scene(R"j({"animation": {"duration": 2}, "objects": [{"mesh": "cube", "transform": [
    {"translate": ["3 * sin(2 * pi * 32 * t)", {"keys": [[0.7, 0], [0.71, 4], [0.72, 0]]}]}, {"rotate_y": "100 * t"}]}]})j");
  Evaluated moving(scene);
  const glm::dmat4 first = moving.list.view.view_from_world;
  for (int step = 0; step <= 400; ++step) {
    moving.go_to(step / 200.0);
    REQUIRE(moving.list.view.view_from_world == first);
    REQUIRE(fill_of(picture_of(moving.list)) < 1);
  }
  scene.fps = 7;
  CHECK(Evaluated(scene).list.view.view_from_world == first);
}

TEST_CASE("an excursion of one frame widens the framing only if it would be cropped") {
  const auto jumping = [](double height) {
    return Evaluated(fmt::format(R"({{"animation": {{"duration": 10}}, "objects": [
      {{"mesh": "cube", "transform": [{{"translate": [0, "frame == 137 ? {} : 0"]}}]}}]}})",
                                 height));
  };
  CHECK(jumping(0.02).list.view.view_from_world == jumping(0).list.view.view_from_world);
  Evaluated far = jumping(5);
  const glm::dmat4 first = far.list.view.view_from_world;
  CHECK(fill_of(picture_of(far.list)) <= Approx(0.9));
  far.scene.evaluate(far.scene.at_frame(137), far.list);
  CHECK(far.placed(0).y == 5);
  CHECK(fill_of(picture_of(far.list)) <= Approx(0.9));
  CHECK(far.list.view.view_from_world == first);
}

TEST_CASE("labels stay inside an automatic framing, which stays tight") {
  Random random(16);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    Scene scene{.size = {400, 300}, .scale = 1.0 + round % 2};
    scene.camera.type = round % 3 == 0 ? Camera::Type::orthographic : Camera::Type::perspective;
    scene.camera.azimuth = random.real(-180, 180);
    if (round % 5 == 0) scene.camera.target = Vector{0, 0, 0};
    scene.objects.push_back({.shape = "cube"});
    for (int label = 0; label < 3; ++label) {
      scene.objects.push_back(
          {.text = ObjectText{std::string(random.integer(1, 9), 'm'),
                              {random.real(-2, 2), random.real(-2, 2), random.real(-2, 2)},
                              16,
                              static_cast<Anchor>(random.integer(0, 8)),
                              {random.real(-9, 9), random.real(-9, 9)}}});
    }
    const Evaluated seen(scene);
    Box picture = picture_of(seen.list);
    const glm::dvec2 pixels(seen.list.size.width, seen.list.size.height);
    for (const Label& label : seen.list.labels) {
      const glm::dvec3 at = pixel_of(seen.list, label.at);
      const TextBox box = measure_text(label.text, label.style);
      for (const glm::dvec2 corner : {box.min, box.max}) {
        picture.add(
            glm::dvec3((glm::dvec2(at) + label.offset + corner) * 2.0 / pixels - 1.0, at.z));
      }
    }
    CHECK(fill_of(picture) < 0.975);
    CHECK(fill_of(picture) > 0.8);
    CHECK(is_between_planes(picture));
  }
  CHECK(refusal(R"({"size": [20, 20], "objects": [{"text": "far too wide for it"}]})") ==
        "accepted");
}

TEST_CASE("a trail that circles quickly is framed, and so is the shadow on the ground") {
  const Evaluated circling(
      R"({"objects": [{"trail": {"seconds": 64}, "transform": [{"rotate": "360 * t"}, {"translate": [1, 0]}]}]})",
      64);
  CHECK(fill_of(picture_of(circling.list)) == Approx(0.9).epsilon(0.02));
  const Evaluated ball(R"({"ground": true, "objects": [{"mesh": "sphere"}]})");
  CHECK(pixel_of(ball.list, {0.3, -0.5, 0.52}).y < 600);
  CHECK(fill_of(picture_of(ball.list)) > 0.6);
}

TEST_CASE(
    "orthographic views of the same contents share the scale of the one that needs most room") {
  const auto pixels_a_unit = [](const DrawList& list) {
    return list.view.clip_from_view[1].y * list.size.height / 2;
  };
  Scene scene = parse_scene(
      R"({"size": [200, 100], "objects": [{"mesh": "cube", "transform": [{"scale": [1, 1, 9]}]}],
    "camera": {"type": "orthographic", "azimuth": 0, "elevation": 0}})");
  CHECK(pixels_a_unit(Evaluated(scene).list) == Approx(90));
  scene.camera.shares_scale_with = {{90, 0}, {0, 90}};
  CHECK(pixels_a_unit(Evaluated(scene).list) == Approx(10));
  scene.camera.shares_scale_with = {};
  scene.panels = {
      {.rect = {0, 0, 100, 50}},
      {.rect = {100, 0, 100, 100},
       .camera = Camera{.type = Camera::Type::orthographic, .azimuth = 90, .elevation = 0}}};
  const Evaluated sheet(scene);
  for (const Panel& panel : sheet.list.panels) CHECK(pixels_a_unit(panel.list) == Approx(10));
}

TEST_CASE("two scenes that are framed together are seen alike, and both whole") {
  const Scene small = parse_scene(cube_with(R"("name": "small")"));
  const Scene moving =
      parse_scene(cube_with(R"("transform": [{"translate": ["t", 0]}, {"scale": 2}])"));
  const std::array both{&small, &moving};
  std::array<DrawList, 2> lists;
  const std::array prepared{PreparedScene(small, both), PreparedScene(moving, both)};
  for (std::size_t k = 0; k < 2; ++k) {
    prepared[k].evaluate({4, 120}, lists[k]);
    CHECK(fill_of(picture_of(lists[k])) <= Approx(0.9));
  }
  CHECK(lists[0].view.view_from_world == lists[1].view.view_from_world);
  CHECK(prepared[0].content_bounds().max == glm::dvec3(0.5));
  CHECK((!prepared[0].moves() && prepared[1].moves() && !prepared[1].is_animated()));
}

TEST_CASE("a turntable circles once at one distance, tightly, with or without an eye") {
  for (const char* camera : {"{}", R"({"type": "orthographic"})",
                             R"({"eye": [0, 0, 0], "target": [0, 0, -1], "far": 300})"}) {
    CAPTURE(camera);
    Scene scene = parse_scene(fmt::format(R"({{"camera": {}, "objects": [{{"mesh": "f-solid",
      "transform": [{{"translate": [0, 0, -200]}}, {{"rotate_x": 70}}]}}]}})",
                                          camera));
    scene.camera.turntable = true;
    Evaluated turning(scene);
    REQUIRE(turning.scene.frame_count() == 120);
    const glm::dvec4 center(turning.scene.content_bounds().center(), 1);
    const View first = turning.list.view;
    double fill = 0;
    for (int frame = 0; frame <= 120; ++frame) {
      turning.go_to(frame / 30.0);
      const View& view = turning.list.view;
      fill = std::max(fill, fill_of(picture_of(turning.list)));
      REQUIRE(is_between_planes(picture_of(turning.list)));
      REQUIRE(glm::length(view.view_from_world * center - first.view_from_world * center) < 1e-9);
      REQUIRE(view.clip_from_view[1] == first.clip_from_view[1]);
      REQUIRE((view.view_from_world == first.view_from_world) == (frame % 120 == 0));
    }
    CHECK(fill == Approx(0.9).epsilon(0.005));
  }
}

}  // namespace pinhole::test
