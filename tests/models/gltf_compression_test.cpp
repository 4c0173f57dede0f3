#include <fmt/core.h>

#include <cmath>

#include "models/gltf_builder.hpp"

namespace pinhole::test {
namespace {

/// The mean and the spread of a surface, weighted by area. Compression reorders and rounds, and
/// leaves these as they are.
struct Moments {
  double area = 0;
  glm::dvec3 mean{0};
  glm::dvec3 mean_square{0};

  explicit Moments(const std::vector<ModelPart>& parts) {
    const Corners c = corners_of(parts);
    for (std::size_t k = 0; k < c.size(); k += 3) {
      const double weight = glm::length(glm::cross(c[k + 1] - c[k], c[k + 2] - c[k])) / 2;
      const glm::dvec3 centre = (c[k] + c[k + 1] + c[k + 2]) / 3.0;
      area += weight;
      mean += weight * centre;
      mean_square += weight * centre * centre;
    }
    mean /= area;
    mean_square /= area;
  }
};

void check_same_shape(const std::vector<ModelPart>& plain, const std::vector<ModelPart>& packed) {
  const Moments a(plain);
  const Moments b(packed);
  CHECK(b.area == doctest::Approx(a.area).epsilon(0.005).scale(0));
  CHECK(glm::distance(a.mean, b.mean) < 0.002 * std::sqrt(a.area));
  CHECK(glm::distance(a.mean_square, b.mean_square) < 0.002 * a.area);
}

void check_same_model(const Model& plain, const Model& packed) {
  CHECK(packed.warnings.empty());
  check_same_shape(plain.parts, packed.parts);
  if (!plain.clips.empty()) {
    check_same_shape(plain.clips[0].pose(0.5), packed.clips.at(0).pose(0.5));
  }
}

TEST_CASE("glTF: Draco files have the shapes of their plain twins" * needs_shared("data/draco")) {
  for (const char* name : {"Box", "RiggedFigure", "MorphPrimitivesTest", "CesiumMilkTruck"}) {
    INFO(name);
    check_same_model(
        load_model(shared_path(fmt::format("data/gltf/{0}/glTF-Binary/{0}.glb", name))),
        load_model(shared_path(fmt::format("data/draco/{0}/{0}.gltf", name))));
  }
}

TEST_CASE("glTF: Draco data is read whole, and refused if it is cut short or a bomb") {
  const auto packed = [](const std::string& bytes) {
    Gltf gltf;
    gltf.add_view(bytes)
        .set("/accessors/0/bufferView", "null")
        .set("@/extensions/KHR_draco_mesh_compression",
             R"({"bufferView": 1, "attributes": {"POSITION": 7}})");
    return gltf;
  };
  // Version 2.2, a mesh in sequence; 1 face of 3 vertices; one attribute of 3 raw floats, id 7.
  const std::string header = "DRACO" + bytes_of<std::uint8_t>({2, 2, 1, 0, 0, 0});
  const std::string whole = header + bytes_of<std::uint8_t>({1, 3, 1, 2, 0, 1}) +
                            bytes_of<std::uint8_t>({1, 1, 0, 9, 3, 0, 7, 0}) +
                            bytes_of<float>({1, 0, 0, 0, 1, 0, 0, 0, 0});
  CHECK(corners_of(packed(whole).load().parts) == unit_triangle());
  for (std::size_t size = 1; size < whole.size(); size += 3) {
    packed(whole.substr(0, size)).check_refused("primitives[0]: the Draco data is damaged");
  }
  packed(header + "\x01\xff\xff\xff\x7f").check_refused("unpacks to more");
}

TEST_CASE("glTF: what gltfpack compresses keeps its shape and its motion" *
          needs_program("gltfpack")) {
  Gltf gltf;
  gltf.add<float>("VEC3", 3, {0, 0.6F, 0.8F, 0, 0.6F, 0.8F, 0, 0.6F, 0.8F})
      .set("@/attributes/NORMAL", "1")
      .set("/nodes", R"([{"children": [1]}, {"mesh": 0, "translation": [1, 2, 3]}])")
      .add<float>("VEC4", 2, {0, 0.6F, 0, 0.8F, 0.8F, 0, 0, 0.6F})
      .clip(0, "rotation", "LINEAR");
  const Model plain = gltf.load();
  const TemporaryFolder folder;
  folder.write("plain.glb", gltf.glb());
  for (const char* output : {"-c -o a.glb", "-cc -o a.glb", "-cc -o a.gltf", "-cf -o a.gltf"}) {
    INFO(output);
    REQUIRE(run(folder, fmt::format("gltfpack -i plain.glb -ar 16 {}", output)).status == 0);
    const Model packed = load_model(folder / (contains(output, "glb") ? "a.glb" : "a.gltf"));
    check_same_shape(plain.parts, packed.parts);
    check_same_shape(plain.clips.at(0).pose(2), packed.clips.at(0).pose(2));
    CHECK(glm::distance(glm::normalize(only_mesh(packed).normals.at(0)), {0, 0.6F, 0.8F}) < 0.02);
    CHECK(packed.warnings.empty());
  }
}

TEST_CASE("glTF: meshopt data that is damaged, impossible or a bomb is refused") {
  const auto packed = [](std::string_view keys) {
    Gltf gltf;
    gltf.set("/bufferViews/0/extensions/EXT_meshopt_compression",
             fmt::format(R"({{"buffer": 0, "byteLength": 36, {}}})", keys));
    return gltf;
  };
  packed(R"("mode": "ATTRIBUTES", "count": 3, "byteStride": 12)").check_refused("damaged");
  packed(R"("mode": "ATTRIBUTES", "count": 3, "byteStride": 13)").check_refused("cannot give");
  packed(R"("mode": "TRIANGLES", "count": 4, "byteStride": 2)").check_refused("cannot give");
  packed(R"("mode": "INDICES", "count": 1e9, "byteStride": 4)").check_refused("unpacks to more");
}

}  // namespace
}  // namespace pinhole::test
