#include "check/assets.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "pinhole/image_io.hpp"

namespace pinhole::test {
namespace {

constexpr int kSquares = 4;
constexpr int kFrames = 13;

using Joints = std::array<std::uint8_t, 4>;

/// A glTF file's binary data, and the JSON that describes it.
class Accessors {
 public:
  /// Returns the accessor's number.
  template <class T>
  int add(const std::vector<T>& items, std::string_view type) {
    constexpr bool kIsIndices = std::is_same_v<T, Triangle>;
    views_.push_back(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})",
                                 bytes_.size(), items.size() * sizeof(T)));
    accessors_.push_back(
        fmt::format(R"({{"bufferView": {}, "componentType": {}, "count": {}, "type": "{}"}})",
                    accessors_.size(),
                    kIsIndices                  ? 5125
                    : std::is_same_v<T, Joints> ? 5121
                                                : 5126,
                    items.size() * (kIsIndices ? 3 : 1), type));
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
    return static_cast<int>(accessors_.size()) - 1;
  }

  std::string primitive(const Shape& shape, std::string_view more_attributes = "") {
    const int first = add(shape.positions, "VEC3");
    add(shape.normals, "VEC3");
    add(shape.uvs, "VEC2");
    add(shape.triangles, "SCALAR");
    return fmt::format(
        R"("attributes": {{"POSITION": {}, "NORMAL": {}, "TEXCOORD_0": {}{}}}, "indices": {})",
        first, first + 1, first + 2, more_attributes, first + 3);
  }

  const std::string& bytes() const { return bytes_; }
  std::string json() const {
    return fmt::format(
        R"("buffers": [{{"uri": "data.bin", "byteLength": {}}}], "bufferViews": [{}], "accessors": [{}])",
        bytes_.size(), fmt::join(views_, ", "), fmt::join(accessors_, ", "));
  }

 private:
  std::string bytes_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
};

constexpr std::string_view kRobot = R"({
"asset": {"version": "2.0", "generator": "a test"},
"extensionsUsed": ["KHR_materials_variants", "KHR_lights_punctual"],
"extensions": {"KHR_materials_variants": {"variants": [{"name": "plain"}, {"name": "gold"}]},
  "KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 2}]}},
"cameras": [{"name": "hero", "type": "perspective", "perspective": {"yfov": 0.9, "znear": 0.1}}],
"scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"name": "root", "children": [1, 2, 3, 4, 5]}, {"mesh": 0}, {"mesh": 1}, {"mesh": 2},
  {"camera": 0, "translation": [0, 0, 5]},
  {"extensions": {"KHR_lights_punctual": {"light": 0}}, "translation": [2, 3, 2]}],
"images": [{"uri": "color.png"}, {"uri": "normal.png"}, {"uri": "roughness.png"}, {"uri": "occlusion.png"}, {"uri": "emissive.png"}],
"textures": [{"source": 0}, {"source": 1}, {"source": 2}, {"source": 3}, {"source": 4}],
"materials": [
  {"name": "body", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 2}, "metallicFactor": 0.5},
   "normalTexture": {"index": 1}, "occlusionTexture": {"index": 3}, "emissiveTexture": {"index": 4}, "emissiveFactor": [0.3, 0.3, 0.3]},
  {"name": "core", "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.1, 0.1, 1], "metallicFactor": 0}},
  {"name": "arm", "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.3, 0.8, 1], "metallicFactor": 0, "roughnessFactor": 0.4}},
  {"name": "gold", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.7, 0.2, 1], "roughnessFactor": 0.3}}],
)";

std::string robot(const Assets& assets, Accessors& data) {
  const std::string body = data.primitive(assets.body);
  const std::string core = data.primitive(assets.core);
  const std::string arm = data.primitive(assets.arm);
  const int target = data.add(assets.arm.normals, "VEC3");
  std::vector<float> times(assets.swell.size());
  for (std::size_t frame = 0; frame < times.size(); ++frame) {
    times[frame] = static_cast<float>(frame) / 30;
  }
  const int input = data.add(times, "SCALAR");
  const int swell = data.add(assets.swell, "SCALAR");
  std::vector<std::string> clips;
  for (const char* name : {"Idle", "Walk", "Run"}) {
    clips.push_back(fmt::format(
        R"({{"name": "{0}", "samplers": [{{"input": {1}, "output": {2}, "interpolation": "STEP"}}, {{"input": {1}, "output": {3}, "interpolation": "STEP"}}], )"
        R"("channels": [{{"sampler": 0, "target": {{"node": 3, "path": "translation"}}}}{4}]}})",
        name, input, data.add(assets.clips.at(clips.size()), "VEC3"), swell,
        clips.size() == 2 ? R"(, {"sampler": 1, "target": {"node": 3, "path": "weights"}})" : ""));
  }
  return fmt::format(
      R"({}"meshes": [{{"primitives": [{{{}, "material": 0, "extensions": {{"KHR_materials_variants": {{"mappings": [{{"material": 3, "variants": [1]}}]}}}}}}]}},
{{"primitives": [{{{}, "material": 1}}]}}, {{"primitives": [{{{}, "material": 2, "targets": [{{"POSITION": {}}}]}}]}}],
"animations": [{}],
{}}})",
      kRobot, body, core, arm, target, fmt::join(clips, ",\n"), data.json());
}

std::string rig(const Assets& assets, Accessors& data) {
  const int joints = data.add(std::vector(assets.weights.size(), Joints{0, 1, 0, 0}), "VEC4");
  const int weights = data.add(assets.weights, "VEC4");
  const int bulge = data.add(assets.bulge, "VEC3");
  const std::string primitive = data.primitive(
      assets.smooth, fmt::format(R"(, "JOINTS_0": {}, "WEIGHTS_0": {})", joints, weights));
  return fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0, 1]}}],
"nodes": [{{"mesh": 0, "skin": 0}}, {{"children": [2]}}, {{}}], "skins": [{{"joints": [1, 2]}}],
"meshes": [{{"primitives": [{{{}, "targets": [{{"POSITION": {}}}]}}]}}], {}}})",
                     primitive, bulge, data.json());
}

std::string numbers(const glm::vec3& vector) {
  return fmt::format("{} {} {}", vector.x, vector.y, vector.z);
}

std::string stl(std::initializer_list<const Shape*> shapes) {
  std::string text = "solid part\n";
  for (const Shape* shape : shapes) {
    for (const Triangle& triangle : shape->triangles) {
      text += "facet normal 0 0 0\nouter loop\n";
      for (const VertexIndex vertex : triangle) {
        text += "vertex " + numbers(shape->positions[vertex]) + '\n';
      }
      text += "endloop\nendfacet\n";
    }
  }
  return text + "endsolid part\n";
}

std::string obj(const Shape& shape) {
  std::string text;
  for (const glm::vec3& position : shape.positions) text += "v " + numbers(position) + '\n';
  for (const glm::vec3& normal : shape.normals) text += "vn " + numbers(normal) + '\n';
  for (const auto& [a, b, c] : shape.triangles) {
    text += fmt::format("f {0}//{0} {1}//{1} {2}//{2}\n", a + 1, b + 1, c + 1);
  }
  return text;
}

std::string scene(const std::string& file) {
  if (file == "still.json") {
    return R"({"size": [48, 36], "params": {"angle": 10}, "variants": {"wide": {"angle": 60}},
      "camera": {"azimuth": 30}, "lights": [{"ambient": 0.2}, {"direction": [-1, -2, -3]}],
      "objects": [{"mesh": "cube", "color": "red", "transform": [{"rotate_y": "angle"}]}]})";
  }
  if (file == "spin.json") {
    return R"({"size": [48, 36], "animation": {"fps": 10, "duration": 4},
      "objects": [{"mesh": "cube", "transform": [{"rotate_y": "90 * t"}]}]})";
  }
  return R"({"size": [48, 36], "objects": [{"mesh": "cube", "transform": [{"rotate_x": "20 * t"}]}]})";
}

Image checks(Rgba8 one, Rgba8 other) {
  Image image({16, 16}, Channels::rgb);
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 16; ++x) image.at(x, y) = (x / 4 + y / 8) % 2 == 0 ? one : other;
  }
  return image;
}

}  // namespace

void Shape::push(const glm::vec3& place, const glm::vec3& way) {
  REQUIRE(std::ranges::count(positions, place) > 0);
  std::ranges::replace(positions, place, place + way);
}

void Shape::transform(float scale, const glm::vec3& shift) {
  for (glm::vec3& position : positions) position = position * scale + shift;
}

void Shape::turn_inside_out() {
  for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
}

void Shape::shuffle() {
  std::ranges::reverse(positions);
  std::ranges::reverse(normals);
  std::ranges::reverse(uvs);
  const std::vector<Triangle> before = triangles;
  const auto last = static_cast<VertexIndex>(positions.size() - 1);
  for (std::size_t index = 0; index < before.size(); ++index) {
    for (std::size_t k = 0; k < 3; ++k) {
      triangles[index][k] = last - before[index * 37 % before.size()][(k + index) % 3];
    }
  }
}

void Shape::quantise(float step) {
  for (glm::vec3& position : positions) position = glm::round(position / step) * step;
}

Shape box() {
  Shape shape;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    glm::vec3 normal(0);
    glm::vec3 across(0);
    normal[axis] = face % 2 == 0 ? 1 : -1;
    across[(axis + 1) % 3] = 1;
    for (int row = 0; row <= kSquares; ++row) {
      for (int column = 0; column <= kSquares; ++column) {
        const auto at = static_cast<VertexIndex>(shape.positions.size());
        const glm::vec2 uv = glm::vec2(column, row) / float{kSquares};
        shape.positions.push_back(normal + across * (2 * uv.x - 1) +
                                  glm::cross(normal, across) * (2 * uv.y - 1));
        shape.normals.push_back(normal);
        shape.uvs.push_back(uv);
        if (row == kSquares || column == kSquares) continue;
        shape.triangles.push_back({at, at + 1, at + kSquares + 2});
        shape.triangles.push_back({at, at + kSquares + 2, at + kSquares + 1});
      }
    }
  }
  return shape;
}

Shape ball() {
  Shape shape = box();
  for (glm::vec3& position : shape.positions) position = glm::normalize(position);
  shape.normals = shape.positions;
  return shape;
}

Assets::Assets()
    : maps{{"color", checks({220, 220, 210, 255}, {60, 150, 90, 255})},
           {"normal", checks({168, 128, 245, 255}, {88, 128, 245, 255})},
           {"roughness", checks({0, 60, 255, 255}, {0, 200, 255, 255})},
           {"occlusion", checks({255, 255, 255, 255}, {120, 120, 120, 255})},
           {"emissive", checks({0, 0, 0, 255}, {200, 90, 0, 255})}} {
  core.transform(0.375F, {0.125F, 0, 0});
  arm.transform(0.25F, {0, 1.5F, 0});
  for (const glm::vec3& position : smooth.positions) {
    bulge.push_back(position * std::max(position.z, 0.0F) * 0.5F);
    weights.emplace_back((1 - position.y) / 2, (1 + position.y) / 2, 0, 0);
  }
  for (int frame = 0; frame < kFrames; ++frame) {
    const float phase = static_cast<float>(frame) / kFrames;
    clips[0].emplace_back(0, phase / 4, 0);
    clips[1].emplace_back(phase, 0, 0);
    clips[2].emplace_back(0, 0, -phase);
    swell.push_back(phase / 8);
  }
}

void Assets::write(const TemporaryFolder& folder, const std::string& file) const {
  std::string text;
  if (file.ends_with(".gltf")) {
    Accessors data;
    text = file == "rig.gltf" ? rig(*this, data) : robot(*this, data);
    folder.write("s/data.bin", data.bytes());
    for (const auto& [name, image] : maps) save_image(image, folder / ("s/" + name + ".png"));
  } else {
    text = file == "part.stl"   ? stl({&body, &core})
           : file == "ball.obj" ? obj(smooth)
                                : scene(file);
  }
  for (const auto& [from, to] : edits) {
    REQUIRE(text.find(from) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
      text.replace(at, from.size(), to);
    }
  }
  folder.write("s/" + file, text);
}

}  // namespace pinhole::test
