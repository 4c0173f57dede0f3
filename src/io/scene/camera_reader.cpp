#include <algorithm>

#include "base/text.hpp"
#include "io/scene/key_table.hpp"

// The camera and the lights of a scene file.
namespace pinhole {

template <>
inline constexpr auto kNamesOf<Camera::Type> = named("perspective", "orthographic", "pixels",
                                                     "matrix", "opencv");
template <>
inline constexpr auto kNamesOf<Camera::DepthRange> = named("0..1", "-1..1", "1..0");
template <>
inline constexpr auto kNamesOf<Light::Space> = named("world", "camera");

namespace {

constexpr auto kStudio = named("studio");

void read_intrinsics(Json json, Camera& camera, SceneParts& /*parts*/) {
  const Numbers k = read_keyed(json, [](Json rows) {
    if (!rows.array(1)[0].is(Json::Type::array)) {
      rows.fail("expected three rows: [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]");
    }
    const auto entry = [&](int row, int column) {
      return rows.array(3, 3)[row].array(3, 3)[column];
    };
    const auto is = [&](int row, int column, double value) {
      return entry(row, column).is(Json::Type::number) && entry(row, column).number() == value;
    };
    if (!is(0, 1, 0) || !is(1, 0, 0) || !is(2, 0, 0) || !is(2, 1, 0) || !is(2, 2, 1)) {
      rows.fail("must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]: by rows, and without skew");
    }
    return Numbers{read_number(entry(0, 0)), read_number(entry(1, 1)), read_number(entry(0, 2)),
                   read_number(entry(1, 2))};
  });
  camera.intrinsics = {k[0], k[1], k[2], k[3]};
}

void read_extrinsics(Json json, Camera& camera, SceneParts& /*parts*/) {
  camera.view = {{Step::Kind::rows, read_keyed(json, [](Json rows) {
                    for (const Json row : rows.array(3, 4)) row.array(4, 4);
                    return read_matrix(rows, Step::Kind::rows);
                  })}};
}

// clang-format off
const KeyTable<Camera>& camera_table() {
  static const auto table = KeyTable<Camera>("camera", "")
      .member<&Camera::type>("type", "How the scene is projected.", R"("perspective")")
      .member<&Camera::fov>("fov", "Vertical, in degrees.", "45")
      .member<&Camera::height>("height", "Of an orthographic view, in world units.")
      .member<&Camera::eye>("eye", "Without it, the camera frames the contents.")
      .member<&Camera::target>("target", "The centre of the contents, if left out.")
      .member<&Camera::up>("up", "Which way is up in the world.", "[0, 1, 0]")
      .member<&Camera::near>("near", "Fitted to the contents, if left out.")
      .member<&Camera::far>("far", "Fitted to the contents, if left out.")
      .member<&Camera::azimuth>("azimuth", "Degrees: 0 looks from +z, 90 from +x.", "30")
      .member<&Camera::elevation>("elevation", "Degrees above the horizon.", "20")
      .member<&Camera::zoom>("zoom", "Magnifies without moving the eye.", "1")
      .member<&Camera::projection>("projection", "Of a matrix camera: from view space to clip space.")
      .member<&Camera::view>("view", "Of a matrix camera: from the world to view space.")
      .member<&Camera::depth_range>("depth_range", "Of a matrix camera: z / w from near to far.")
      .custom({"K", "Of an opencv camera: [[fx, 0, cx], [0, fy, cy], [0, 0, 1]].", kMatrixType}, read_intrinsics)
      .custom({"world_to_camera", "Of an opencv camera: a 3x4 or 4x4 matrix, by rows.", kMatrixType}, read_extrinsics);
  return table;
}

const KeyTable<Light>& light_table() {
  static const auto table = KeyTable<Light>("light",
      R"("oneOf": [{"required": ["ambient"]}, {"required": ["direction"]}, {"required": ["position"]}, {"required": ["environment"]}])")
      .member<&Light::intensity>("ambient", "The strength of light from no direction.")
      .member<&Light::vector>("direction", "The way the light travels.")
      .member<&Light::vector>("position", "Of a lamp, which has no fall-off.")
      .custom({"environment", "Light from all round: the studio, or a Radiance .hdr file.",
               {.schema = kFileType.schema, .choices = kStudio, .is_file = true}},
              [](Json json, Light& light, SceneParts& parts) {
                if (lower_case(json.string()) != kStudio[0]) light.environment = parts.environment(json);
              })
      .member<&Light::intensity>("intensity", "At 1, a lamp makes a white surface that faces it white.", "1")
      .member<&Light::space>("space", "That of a lamp's direction or position.", R"("world")")
      .member<&Light::color>("color", "Of a lamp or of ambient light.", R"("white")")
      .member<&Light::shadow>("shadow", "Whether a lamp casts shadows.", "false")
      .member<&Light::softness>("softness", "Of a shadow: degrees across the lamp.")
      .member<&Light::rotate>("rotate", "Of an environment: degrees about y.");
  return table;
}
// clang-format on

/// A key that would be ignored is an error, like one that is unknown.
void refuse(Json json, std::initializer_list<std::string_view> keys, std::string_view reason) {
  for (const std::string_view key : keys) {
    if (const auto member = json.find(key)) member->fail("{}", reason);
  }
}

}  // namespace

const KeyList& camera_keys() {
  return camera_table();
}

const KeyList& light_keys() {
  return light_table();
}

Camera read_camera(Json json, SceneParts& parts) {
  using Type = Camera::Type;
  Camera camera = camera_table().read(json, parts);
  const Type type = camera.type;
  if (type != Type::perspective) refuse(json, {"fov"}, "only a perspective camera has this key");
  if (type != Type::orthographic) {
    refuse(json, {"height"}, "only an orthographic camera has this key");
  }
  if (type != Type::matrix) {
    refuse(json, {"projection", "view", "depth_range"}, "only a matrix camera has this key");
  }
  if (type != Type::opencv) {
    refuse(json, {"K", "world_to_camera"}, "only an opencv camera has this key");
  }
  if (type != Type::perspective && type != Type::orthographic) {
    refuse(json, {"eye", "target", "azimuth", "elevation", "zoom"},
           "only a perspective or orthographic camera has this key");
  }
  if (type == Type::pixels || type == Type::matrix) {
    refuse(json, {"up", "near", "far"},
           "only a perspective, orthographic or opencv camera has this key");
  }
  if (type == Type::opencv && !json.find("K")) json.fail("an opencv camera needs 'K'");
  if (camera.eye) refuse(json, {"azimuth", "elevation"}, "has no effect with 'eye'; remove one");
  return camera;
}

Light read_light(Json json, SceneParts& parts) {
  using Kind = Light::Kind;
  constexpr auto kKinds = named("ambient", "direction", "position", "environment");
  Light light = light_table().read(json, parts);
  const auto has = [&](std::string_view key) { return json.find(key).has_value(); };
  if (std::ranges::count_if(kKinds, has) != 1) {
    json.fail("a light needs exactly one of 'ambient', 'direction', 'position' and 'environment'");
  }
  light.kind = static_cast<Kind>(std::ranges::find_if(kKinds, has) - kKinds.begin());
  if (light.kind == Kind::ambient) {
    refuse(json, {"intensity"}, "an ambient light takes no 'intensity' or 'space'");
  }
  if (light.kind == Kind::ambient || light.kind == Kind::environment) {
    refuse(json, {"space", "shadow", "softness"},
           "only a light with a 'direction' or a 'position' has this key");
  }
  if (light.kind == Kind::environment) {
    refuse(json, {"color"}, "an environment has its own colours");
  } else {
    refuse(json, {"rotate"}, "only an environment has this key");
  }
  if (!has("shadow")) refuse(json, {"softness"}, R"(has no effect without "shadow": true)");
  return light;
}

}  // namespace pinhole
