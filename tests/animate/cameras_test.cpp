#include <fmt/core.h>

#include "pinhole/cameras.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "animate/studio.hpp"
#include "io/datasets/posed_camera.hpp"
#include "pinhole/image_io.hpp"
#include "scene/prepared_scene.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

/// From 4 along +z, looking back at the origin.
const std::string kPose =
    R"("transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]])";

}  // namespace

TEST_CASE("cameras that were written give the same frames when read") {
  const Studio studio;
  studio.sh(R"(
    round_trip() {
      rm -rf a b; pinhole animate "$1" "${@:2}" -o a --write-cameras c/t.json --strict
      pinhole animate "$1" --cameras c/t.json -o b --strict
      pinhole diff a b
    }
    round_trip spin.json --fps 5
    sed 's/"params"/"camera": {"type": "orthographic", "azimuth": "50 * t"}, &/' spin.json > flat.json
    round_trip flat.json --fps 3
    grep -q '"camera_model": "ORTHOPHOTO"' c/t.json
    round_trip "$SOURCE/scenes/bracket.obj" --turntable --fps 1 --size 40x30
    grep -q '"file_path": "../a/0003.png"' c/t.json)");
}

TEST_CASE("a seeded camera comes back from the matrices that it gives, and from its text") {
  Random random(5);
  for (int trial = 0; trial < 50; ++trial) {
    const auto any = [&](double low, double high) -> double { return random.real(low, high); };
    const glm::dmat4 moved = glm::translate(glm::dmat4(1), {any(-9, 9), any(-9, 9), any(-9, 9)});
    PosedCamera posed{{64, 48},
                      {any(20, 200), any(20, 200)},
                      {any(0, 64), any(0, 48)},
                      glm::rotate(moved, any(0, 6), glm::dvec3(any(-1, 1), any(-1, 1), 0.1))};
    posed.orthographic = trial % 2 == 1;
    DrawList list;
    PreparedScene({.size = posed.size, .camera = posed.camera(), .objects = {{.shape = "cube"}}})
        .evaluate({}, list);
    const std::array found{posed_camera_of(list.view, list.size)};
    const PosedCamera back = parse_cameras(cameras_json(found), {1, 1}).front();
    CHECK(back.size == posed.size);
    CHECK(back.orthographic == posed.orthographic);
    CHECK(glm::distance(back.focal, posed.focal) + glm::distance(back.center, posed.center) < 1e-8);
    for (int column = 0; column < 4; ++column) {
      CHECK(glm::distance(back.world_from_camera[column], posed.world_from_camera[column]) < 1e-9);
    }
  }
}

TEST_CASE("each frame has its own size and intrinsics, in nerfstudio's pixel coordinates") {
  const Studio studio;
  // The square from (0, 0) to (1, 1) is 4 away, so a quarter of the focal length wide.
  studio.write("s.json",
               R"({"size": [16, 16], "meshes": {"m": {"positions": [[0, 0], [1, 0], [1, 1], [0, 1]],
    "faces": [[0, 1, 2, 3]]}}, "objects": [{"mesh": "m", "color": "black", "shading": "unlit"}]})");
  studio.write(
      "t.json",
      R"({"camera_angle_x": 0.9272952180016122, "k1": 0.0, "aabb_scale": 4, "frames": [{)" + kPose +
          R"(}, {"w": 30.0, "h": 20, "fl_x": 40, "fl_y": 20, "cx": 3, "cy": 12, )" + kPose + "}]}");
  studio.sh("pinhole animate s.json --cameras t.json --strict -o f");
  const auto holds_square = [&](const std::string& file, Size size, glm::ivec2 from,
                                glm::ivec2 to) {
    Image expected(size, Channels::rgb, {255, 255, 255, 255});
    for (int y = from.y; y < to.y; ++y) {
      for (int x = from.x; x < to.x; ++x) expected.at(x, y) = {0, 0, 0, 255};
    }
    return load_image(studio / file) == expected;
  };
  CHECK(holds_square("f/0000.png", {16, 16}, {8, 4}, {12, 8}));
  CHECK(holds_square("f/0001.png", {30, 20}, {3, 7}, {13, 12}));
  studio.sh("pinhole animate s.json --cameras t.json --scale 2 -o twice");
  CHECK(holds_square("twice/0001.png", {60, 40}, {6, 14}, {26, 24}));

  // Under parallel rays the focal lengths are the pixels that a unit takes.
  studio.write(
      "flat.json", R"({"camera_model": "ORTHOPHOTO", "fl_x": 5, "fl_y": 3, "cx": 2, "cy": 12,
    "frames": [{)" + kPose +
                       "}]}");
  studio.sh("pinhole animate s.json --cameras flat.json --strict -o flat");
  CHECK(holds_square("flat/0000.png", {16, 16}, {2, 9}, {7, 12}));

  CHECK(studio.sh("echo >> t.json; pinhole animate s.json --cameras t.json -o f --resume") ==
        "f/####.png: 2 frames written, 0 up to date\n");
  studio.refuses("pinhole animate s.json --cameras t.json -o a.apng", "frame 1 has another size");
  studio.refuses("pinhole animate s.json --cameras t.json --size 8x8", "frame 1");
  studio.refuses("pinhole animate s.json --cameras t.json --write-cameras t.json",
                 "will not replace");
}

TEST_CASE("a camera that cannot be drawn or written is refused with its frame") {
  const Studio studio;
  for (const auto& [members, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"("k1": 0.1, )" + kPose, "frame 1: frames[1].k1: distortion"},
           {R"("distortion_params": [0, 0, 1e-3], )" + kPose, "distortion_params[2]"},
           {R"("camera_model": "OPENCV_FISHEYE", )" + kPose, "OPENCV_FISHEYE"},
           {R"("camera_model": "ORTHOPHOTO", "camera_angle_x": 1, )" + kPose, "pixels a unit"},
           {R"("camera_angle_x": 40, )" + kPose, "radians"},
           {R"("w": 9, )" + kPose, "frame 1: give both"},
           {R"("transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 4, 1]])",
            "by columns"},
           {R"("transform_matrix": [[1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]])", "no inverse"},
           {"", "frame 1: there is no 'transform_matrix'"}}) {
    studio.write("t.json",
                 fmt::format(R"({{"fl_x": 30, "frames": [{{{}}}, {{{}}}]}})", kPose, members));
    studio.refuses("pinhole animate spin.json --cameras t.json", words);
  }
  studio.write("t.json", R"({"camera": {"type": "matrix", "projection": [{"shear": [1, 0]}]},
    "objects": [{"mesh": "cube"}]})");
  studio.refuses("pinhole animate t.json --duration 1 --write-cameras w.json",
                 "frame 0: the camera's projection is skewed");
  CHECK(studio.files(".") == "spin.json t.json");
}

}  // namespace pinhole::test
