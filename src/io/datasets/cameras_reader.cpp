#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/fail.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "io/scene/json.hpp"
#include "io/scene/scene_file.hpp"
#include "os/file.hpp"
#include "pinhole/cameras.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {
namespace {

using Type = Json::Type;

/// The members that a frame may have itself or take from the top level. Others are no concern of
/// ours: every tool adds its own.
class Lens {
 public:
  static constexpr auto kKeys = std::to_array<std::string_view>({"w",
                                                                 "h",
                                                                 "fl_x",
                                                                 "fl_y",
                                                                 "cx",
                                                                 "cy",
                                                                 "camera_angle_x",
                                                                 "camera_angle_y",
                                                                 "camera_model",
                                                                 "is_fisheye",
                                                                 "latlong",
                                                                 "equirectangular",
                                                                 "distortion_params",
                                                                 "k1",
                                                                 "k2",
                                                                 "k3",
                                                                 "k4",
                                                                 "k5",
                                                                 "k6",
                                                                 "p1",
                                                                 "p2",
                                                                 "s1",
                                                                 "s2",
                                                                 "s3",
                                                                 "s4"});
  /// Places in kKeys: from the first on come flags for other lenses, from the second distortions.
  static constexpr std::size_t kFirstOtherLens = 9;
  static constexpr std::size_t kFirstDistortion = 12;

  /// A frame's focal length, in either form, replaces the top level's in either.
  Lens with(Json object) const {
    Lens lens = *this;
    if (object.find("fl_x") || object.find("camera_angle_x")) {
      for (const char* key : {"fl_x", "fl_y", "camera_angle_x", "camera_angle_y"}) {
        lens.members_[place_of(key)].reset();
      }
    }
    for (const Json member : object) {
      const std::size_t place = place_of(member.key());
      if (place < kKeys.size() && !member.is(Type::null)) lens.members_[place] = member;
    }
    return lens;
  }

  std::optional<Json> find(std::string_view key) const { return members_[place_of(key)]; }

 private:
  static std::size_t place_of(std::string_view key) {
    return std::ranges::find(kKeys, key) - kKeys.begin();
  }

  std::array<std::optional<Json>, kKeys.size()> members_;
};

void refuse_distortion(Json value) {
  if (value.number() == 0) return;
  value.fail("distortion of {:g} cannot be drawn; undistort the images, and set it to 0",
             value.number());
}

void refuse_other_lenses(const Lens& lens) {
  static constexpr auto kDrawable =
      std::to_array<std::string_view>({"opencv", "full_opencv", "pinhole", "simple_pinhole",
                                       "radial", "simple_radial", "perspective", "orthophoto"});
  if (const auto model = lens.find("camera_model");
      model && std::ranges::count(kDrawable, lower_case(model->string())) == 0) {
    model->fail("{} cannot be drawn; only a pinhole or ORTHOPHOTO camera can",
                in_quotes(model->string()));
  }
  for (std::size_t place = Lens::kFirstOtherLens; place < Lens::kKeys.size(); ++place) {
    const std::optional<Json> member = lens.find(Lens::kKeys[place]);
    if (!member) continue;
    if (place < Lens::kFirstDistortion) {
      if (member->boolean()) {
        member->fail("this lens cannot be drawn; only a pinhole or ORTHOPHOTO camera can");
      }
    } else if (member->is(Type::array)) {
      for (const Json value : *member) refuse_distortion(value);
    } else {
      refuse_distortion(*member);
    }
  }
}

double number_within(Json json, double low, double high) {
  const double value = json.number();
  if (!(value >= low && value <= high)) {
    json.fail("must be from {:g} to {:g}, not {:g}", low, high, value);
  }
  return value;
}

constexpr double kMostPixels = 1e12;

std::optional<double> read_focal(const Lens& lens, std::string_view length_key,
                                 std::string_view angle_key, int pixels) {
  if (const auto length = lens.find(length_key)) {
    return number_within(*length, 1 / kMostPixels, kMostPixels);
  }
  const std::optional<Json> angle = lens.find(angle_key);
  if (!angle) return std::nullopt;
  const double radians = angle->number();
  if (!(radians >= 1e-7 && radians <= 3.1415)) {
    angle->fail("must be radians, between 0 and π, not {:g}", radians);
  }
  return pixels / (2 * portable::tan(radians / 2));
}

glm::dmat4 read_pose(Json rows) {
  constexpr double kLargest = 1e30;
  glm::dmat4 pose(1);
  int row = 0;
  for (const Json numbers : rows.array(3, 4)) {
    int column = 0;
    for (const Json number : numbers.array(4, 4)) {
      pose[column++][row] = number_within(number, -kLargest, kLargest);
    }
    ++row;
  }
  constexpr double kRounding = 1e-6;
  if (glm::length(glm::transpose(pose)[3] - glm::dvec4(0, 0, 0, 1)) > kRounding) {
    rows.fail("the last row must be 0, 0, 0, 1; is the matrix written by columns?");
  }
  for (int column = 0; column < 4; ++column) pose[column].w = column == 3 ? 1 : 0;
  // A camera that was scaled with its parent sees the same, and depths stay in the world's units.
  const double scale = glm::length(glm::dvec3(pose[2]));
  const double widest = std::max(glm::length(pose[0]), glm::length(pose[1]));
  if (!(std::abs(glm::determinant(glm::dmat3(pose) / scale)) > kRounding) ||
      scale < kRounding * widest) {
    rows.fail("has no inverse");
  }
  if (std::abs(scale - 1) > kRounding) {
    for (int column = 0; column < 3; ++column) pose[column] /= scale;
  }
  return pose;
}

PosedCamera read_frame(Json frame, const Lens& shared, Size size) {
  const Lens lens = shared.with(frame.expect(Type::object));
  refuse_other_lenses(lens);
  const std::optional<Json> width = lens.find("w");
  const std::optional<Json> height = lens.find("h");
  if (width.has_value() != height.has_value()) fail("give both 'w' and 'h', or neither");
  if (width && height) {
    size = {static_cast<int>(width->integer(1, kMaxImageSide)),
            static_cast<int>(height->integer(1, kMaxImageSide))};
  }

  const std::optional<double> focal_x = read_focal(lens, "fl_x", "camera_angle_x", size.width);
  const std::optional<double> focal_y = read_focal(lens, "fl_y", "camera_angle_y", size.height);
  if (!focal_x && !focal_y) fail("there is no 'fl_x' or 'camera_angle_x', here or at the top");
  PosedCamera camera{size,
                     {focal_x.value_or(focal_y.value_or(1)), focal_y.value_or(focal_x.value_or(1))},
                     glm::dvec2(size.width, size.height) / 2.0};
  const std::optional<Json> model = lens.find("camera_model");
  camera.orthographic = model && lower_case(model->string()) == "orthophoto";
  if (camera.orthographic && (!lens.find("fl_x") || !lens.find("fl_y"))) {
    fail("an ORTHOPHOTO camera needs 'fl_x' and 'fl_y', in pixels a unit");
  }
  if (const auto x = lens.find("cx")) {
    camera.center.x = number_within(*x, -kMostPixels, kMostPixels);
  }
  if (const auto y = lens.find("cy")) {
    camera.center.y = number_within(*y, -kMostPixels, kMostPixels);
  }

  const std::optional<Json> pose = frame.find("transform_matrix");
  if (!pose) fail("there is no 'transform_matrix'");
  camera.world_from_camera = read_pose(*pose);
  if (const auto time = frame.find("time")) {
    camera.seconds = number_within(*time, -kMaxSeconds, kMaxSeconds);
  }
  if (const auto file = frame.find("file_path")) camera.image_file = file->string();
  if (const auto file = frame.find("depth_file_path")) camera.depth_file = file->string();
  return camera;
}

}  // namespace

std::vector<PosedCamera> parse_cameras(std::string_view json, Size size) {
  const JsonDocument document(json);
  const Json root = document.root().expect(Type::object);
  root.check_keys_are_unique();
  const std::optional<Json> frames = root.find("frames");
  if (!frames) fail("there are no 'frames'; expected the transforms.json of NeRF or nerfstudio");
  const Lens shared = Lens().with(root);
  std::vector<PosedCamera> cameras;
  for (const Json frame : frames->array(1, kMaxFrames)) {
    cameras.push_back(naming(fmt::format("frame {}", cameras.size()),
                             [&] { return read_frame(frame, shared, size); }));
  }
  return cameras;
}

std::vector<PosedCamera> load_cameras(const std::filesystem::path& path, Size size) {
  const Bytes bytes = read_file(path, kMaxSceneBytes);
  return naming(path.string(), [&] { return parse_cameras(as_text(bytes), size); });
}

}  // namespace pinhole
