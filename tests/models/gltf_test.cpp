#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "models/model_checks.hpp"
#include "pinhole/scene.hpp"

namespace pinhole::test {
namespace {

using Json = nlohmann::json;

/// A document that starts as one triangle, with accessor 0 as its positions.
class Gltf {
 public:
  Gltf() { add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  /// Adds an accessor with a buffer view of its own.
  template <class T>
  Gltf& add(const char* type, int count, std::initializer_list<T> numbers) {
    const int code =
        std::is_same_v<T, float> ? 5126 : (sizeof(T) == 1 ? 5120 : 5122) + std::is_unsigned_v<T>;
    return add_view(bytes_of(numbers))
        .append(
            "accessors",
            fmt::format(R"({{"bufferView": {}, "type": "{}", "count": {}, "componentType": {}}})",
                        json_["bufferViews"].size() - 1, type, count, code));
  }

  Gltf& add_view(const std::string& bytes) {
    append("bufferViews", fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})",
                                      buffer_.size(), bytes.size()));
    buffer_ += bytes + std::string(3 - (bytes.size() + 3) % 4, '\0');
    return *this;
  }

  /// `place` is a JSON pointer, in which "@" stands for the primitive.
  Gltf& set(std::string place, std::string_view value) {
    if (place.starts_with('@')) place.replace(0, 1, "/meshes/0/primitives/0");
    json_[Json::json_pointer(place)] = Json::parse(value);
    return *this;
  }

  std::string glb() {
    std::string text = set("/buffers/0/byteLength", std::to_string(buffer_.size())).json_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t n) { return bytes_of({static_cast<std::uint32_t>(n)}); };
    return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" +
           text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  }

  Model load() { return test::load("a.glb", glb()); }
  void check_refused(std::string_view cause) { test::check_refused("a.glb", glb(), cause); }

  /// A clip with keys at 1 s and 3 s, whose values are the latest accessor.
  ModelClip clip(int node, std::string_view path, std::string_view interpolation) {
    const std::size_t output = json_["accessors"].size() - 1;
    add<float>("SCALAR", 2, {1, 3})
        .set("/animations/0",
             fmt::format(
                 R"({{"samplers": [{{"input": {}, "output": {}, "interpolation": "{}"}}],
            "channels": [{{"sampler": 0, "target": {{"node": {}, "path": "{}"}}}}]}})",
                 output + 1, output, interpolation, node, path));
    return load().clips.at(0);
  }

 private:
  Gltf& append(const std::string& list, std::string_view value) {
    json_[list].push_back(Json::parse(value));
    return *this;
  }

  Json json_ = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  std::string buffer_;
};

TEST_CASE("glTF: nodes compose, instances share a mesh, and other scenes stay out") {
  const Model model =
      Gltf()
          .add<float>("VEC3", 2, {0, 0, 0, 0, 0, 5})
          .set("/scenes/0/nodes", "[1]")
          .set("/nodes",
               R"([{"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 0.70710678, 0.70710678],
              "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}},
              {"children": [0], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]}, {"mesh": 0}])")
          .load();
  CHECK(are_close(corners_of(model.parts),
                  {{10, 0, 0}, {10, 2, 0}, {9, 0, 0}, {10, 0, 5}, {10, 2, 5}, {9, 0, 5}}));
  CHECK(model.parts.at(0).mesh == model.parts.at(1).mesh);
}

TEST_CASE("glTF: every primitive mode") {
  const auto in_mode = [](const char* mode) {
    return only_mesh(Gltf()
                         .add<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0})
                         .set("@/attributes/POSITION", "1")
                         .set("@/mode", mode)
                         .load());
  };
  CHECK(in_mode("0").points == Buffer<VertexIndex>{0, 1, 2, 3});
  CHECK(in_mode("1").lines.ends == Buffer<std::uint32_t>{2, 4});
  CHECK(in_mode("2").lines.indices == Buffer<VertexIndex>{0, 1, 2, 3, 0});
  CHECK(in_mode("3").lines.ends == Buffer<std::uint32_t>{4});
  CHECK(in_mode("5").triangles == Buffer<Triangle>{{0, 1, 2}, {1, 3, 2}});
  CHECK(in_mode("6").triangles == Buffer<Triangle>{{1, 2, 0}, {2, 3, 0}});
}

TEST_CASE("glTF: an interleaved, quantized, sparse accessor, of which a primitive uses a part") {
  const Model model =
      Gltf()
          .add<std::int16_t>("VEC3", 4, {5, 5, 5, 7, 0, 0, 0, 7, -32768, 0, 0, 7, 9, 9, 9, 7})
          .add<std::uint8_t>("SCALAR", 3, {3, 1, 2})
          .add<std::uint8_t>("SCALAR", 2, {0, 3})
          .add<std::int16_t>("VEC3", 2, {1, 1, 1, 0, 32767, 0})
          .set("/bufferViews/1/byteStride", "8")
          .set("/accessors/1/normalized", "true")
          .set("/accessors/1/sparse",
               R"({"count": 2, "indices": {"bufferView": 3, "componentType": 5121},
                                          "values": {"bufferView": 4}})")
          .set("@", R"({"attributes": {"POSITION": 1}, "indices": 2})")
          .load();
  CHECK(corners_of(model.parts) == Corners{{0, 1, 0}, {0, 0, 0}, {-1, 0, 0}});
  CHECK(only_mesh(model).positions.size() == 3);
}

TEST_CASE("glTF: colours become sRGB, and alpha modes become cutoffs") {
  const auto with_mode = [](const char* mode) {
    return Gltf()
        .add<float>("VEC4", 3, {0.5, 0, 1, 0.2F, 0, 0, 0, 1, 0, 0, 0, 1})
        .set("@", R"({"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0})")
        .set(
            "/materials/0",
            R"({"alphaCutoff": 0.25, "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 1, 0.5]}})")
        .set("/materials/0/alphaMode", mode)
        .load()
        .parts.at(0);
  };
  const ModelPart opaque = with_mode(R"("OPAQUE")");
  CHECK(to_rgba8(opaque.material->color.value_or(kBlack)) == Rgba8{188, 0, 255, 255});
  CHECK(opaque.mesh->data().colors[0] == Rgba8{188, 0, 255, 255});
  CHECK(opaque.material->alpha_cutoff == 0.0F);
  CHECK(opaque.material->single_sided);
  const ModelPart masked = with_mode(R"("MASK")");
  CHECK(masked.material->alpha_cutoff == 0.5F);
  CHECK(masked.material->color.value_or(kBlack).a == 1);
  const ModelPart blended = with_mode(R"("BLEND")");
  CHECK(!blended.material->alpha_cutoff);
  CHECK(blended.material->color.value_or(kBlack).a == 0.5F);
  CHECK(blended.mesh->data().colors[0].a == 51);
}

TEST_CASE("glTF: textures with samplers, transforms and their own UV sets") {
  const TemporaryFolder folder;
  folder.write("a+b c.png", png_of(kBlue));
  Gltf gltf;
  gltf.add<float>("VEC2", 3, {1, 1, 1, 1, 1, 1})
      .add<float>("VEC2", 3, {2, 2, 2, 2, 2, 2})
      .add_view(png_of(kRed))
      .set("@",
           R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "material": 0})")
      .set("/images", R"([{"bufferView": 3}, {"uri": "a+b%20c.png"}, {"uri": "unused.png"}])")
      .set("/samplers/0",
           R"({"wrapS": 33648, "wrapT": 33071, "magFilter": 9728, "minFilter": 9729})")
      .set("/textures", R"([{"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}])")
      .set("/materials/0", R"({"emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1},
          "normalTexture": {"index": 2}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
          {"KHR_texture_transform": {"texCoord": 1, "offset": [5, 5], "scale": [2, 3], "rotation": 1.5707963268}}}}})");
  const Model model = load_model(folder.write("a.glb", gltf.glb()));
  CHECK(model.warnings.empty());
  const TextureMap base = model.parts[0].material->maps.at(MapSlot::color);
  const TextureMap glow = model.parts[0].material->maps.at(MapSlot::emissive);
  REQUIRE((base.texture != nullptr && glow.texture != nullptr));
  CHECK(base.texture->image().at(0, 0) == kRed);
  CHECK(glow.texture->image().at(0, 0) == kBlue);
  CHECK(only_mesh(model).uvs[base.uv_set][0] == glm::vec2(2));
  CHECK(only_mesh(model).uvs[glow.uv_set][0] == glm::vec2(1));
  CHECK((base.wrap_u == Wrap::mirror && base.wrap_v == Wrap::clamp));
  CHECK((base.magnify == Filter::nearest && base.mip == MipFilter::none));
  CHECK(base.texture_from_uv * glm::vec3(1, 1, 1) == glm::vec2(8, 3));

  const Model alone = gltf.load();
  CHECK(warns(alone, "a+b c.png"));
  CHECK(alone.parts[0].material->emissive == glm::vec3(0));
}

TEST_CASE("glTF: step, linear and cubic-spline channels") {
  const auto x_at = [](const ModelClip& clip, double t) { return corners_of(clip.pose(t))[0].x; };
  const ModelClip step =
      Gltf().add<float>("VEC3", 2, {2, 0, 0, 6, 0, 0}).clip(0, "translation", "STEP");
  CHECK(step.duration == 3);
  CHECK(std::array{x_at(step, -1), x_at(step, 2.9), x_at(step, 3), x_at(step, 9)} ==
        std::array<double, 4>{2, 2, 6, 6});
  CHECK(step.pose(0)[0].mesh == step.pose(3)[0].mesh);
  CHECK(x_at(Gltf().add<float>("VEC3", 2, {2, 0, 0, 6, 0, 0}).clip(0, "translation", "LINEAR"),
             1.5) == 3);

  // The values and slopes of t³ at 1 and 3 give that cubic back.
  const ModelClip cubic =
      Gltf()
          .add<float>("VEC3", 6, {9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 0, 0})
          .clip(0, "translation", "CUBICSPLINE");
  CHECK(x_at(cubic, 1.5) == 1.5 * 1.5 * 1.5);

  // A quarter turn, stored the long way round.
  const float half = -std::numbers::sqrt2_v<float> / 2;
  const ModelClip turn =
      Gltf().add<float>("VEC4", 2, {0, 0, 0, 1, 0, 0, half, half}).clip(0, "rotation", "LINEAR");
  CHECK(corners_of(turn.pose(1 + 2.0 / 3))[1].y == doctest::Approx(0.5));
}

TEST_CASE("glTF: the clip \"all\" plays animations that drive different things") {
  Gltf gltf;
  gltf.add<float>("VEC3", 2, {0, 0, 0, 2, 2, 2}).clip(0, "translation", "LINEAR");
  gltf.set("/animations/1", R"({"samplers": [{"input": 2, "output": 1}],
      "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]})");
  const ModelClip all = gltf.load().clips.at(2);
  CHECK(all.name == "all");
  CHECK(corners_of(all.pose(3))[1] == glm::dvec3(4, 2, 2));
  const auto clip_by_default = [&] {
    return load_scene(TemporaryFolder().write("a.glb", gltf.glb())).objects.at(0).clip;
  };
  CHECK(clip_by_default() == "all");
  gltf.set("/animations/1/channels/0/target/path", R"("translation")");
  CHECK(gltf.load().clips.size() == 2);
  CHECK(clip_by_default() == "0");
}

TEST_CASE("glTF: morph targets and skins act at rest and in a clip") {
  Gltf morphed;
  morphed.add<float>("VEC3", 3, {0, 0, 4, 0, 0, 0, 0, 0, 0})
      .set("@/targets", R"([{"POSITION": 1}])")
      .set("/meshes/0/weights", "[0.5]");
  CHECK(corners_of(morphed.load().parts)[0].z == 2);
  const ModelClip weights = morphed.add<float>("SCALAR", 2, {0.5, 1}).clip(0, "weights", "LINEAR");
  CHECK(corners_of(weights.pose(2))[0].z == 3);
  CHECK(weights.pose(0)[0].mesh == weights.pose(1)[0].mesh);

  Gltf skinned;
  skinned.add<std::uint8_t>("VEC4", 3, {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0})
      .add<float>("VEC4", 3, {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0})
      .add<float>("MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1})
      .set("@/attributes", R"({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2})")
      .set(
          "/nodes",
          R"([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {"translation": [1, 0, 2]}])")
      .set("/skins/0", R"({"joints": [1, 2], "inverseBindMatrices": 3})");
  CHECK(corners_of(skinned.load().parts) == Corners{{0, 0, 0}, {1, 0, 2}, {0, 1, 1}});
  const ModelClip lift =
      skinned.add<float>("VEC3", 2, {0, 0, 0, 0, 4, 0}).clip(1, "translation", "LINEAR");
  CHECK(corners_of(lift.pose(2)) == Corners{{0, 2, 0}, {1, 2, 2}, {0, 3, 1}});
  skinned.set("/skins/0/joints", "[1]").check_refused("joint 1 is out of range");
}

TEST_CASE("glTF: bad files are refused with the place and the cause") {
  const std::vector<std::array<const char*, 3>> faults{
      {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])", "KHR_draco_mesh_compression"},
      {"/asset/version", R"("1.0")", "only glTF 2"},
      {"/accessors/0/count", "6",
       "meshes[0].primitives[0]: accessor 0: 6 entries run past the end"},
      {"/accessors/0/count", "1537228672809129302", "run past the end"},
      {"/accessors/0/byteOffset", "4", "run past the end"},
      {"/accessors/0/count", "2", "groups of 3"},
      {"/accessors/0/type", R"("VEC2")", "expected 3 components"},
      {"/accessors/0", R"({"type": "VEC3", "componentType": 5126, "count": 90000000})", "far more"},
      {"/bufferViews/0/byteLength", "400", "past the end of its buffer"},
      {"/buffers/0/uri", R"("absent.bin")", "absent.bin"},
      {"@/attributes/NORMAL", "7", "accessor 7 is out of range"},
      {"@/indices", "0", "expected 1 components"},
      {"@/material", "0", "material 0 is out of range"},
      {"@/mode", "9", "not a primitive mode"},
      {"/meshes/0/primitives/1", "{}", "attributes"},
      {"/nodes/0/children", "[0]", "its own ancestor"},
      {"/nodes/0/children", "[4]", "node 4 is out of range"},
      {"/nodes/0/scale", "[1, 2]", "scale needs 3 numbers"},
      {"/scenes/0/nodes", "[]", "no geometry"}};
  for (const auto& fault : faults) Gltf().set(fault[0], fault[1]).check_refused(fault[2]);
  Gltf()
      .add<std::uint8_t>("SCALAR", 3, {0, 1, 3})
      .set("@/indices", "1")
      .check_refused("index 3 is out of range");
  Gltf()
      .add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, NAN, 1, 0})
      .set("@/attributes/POSITION", "1")
      .check_refused("not a finite");
  const std::string whole = Gltf().glb();
  for (std::size_t size = 4; size < whole.size(); size += 7) {
    check_refused("a.glb", whole.substr(0, size), "truncated");
  }
  check_refused("a.gltf", R"({"asset": {"version": "2.0"},)", "line 1");
  check_refused("a.gltf", R"({"extras": )" + std::string(100'000, '['), "nested");
}

}  // namespace
}  // namespace pinhole::test
