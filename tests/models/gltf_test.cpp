#include <fmt/core.h>

#include <numbers>

#include "models/gltf_builder.hpp"
#include "pinhole/scene.hpp"

namespace pinhole::test {
namespace {

TEST_CASE("glTF: a note tells of scenes that are not drawn") {
  CHECK(Gltf().load().notes.empty());
  CHECK(notes(Gltf().set("/scenes/1", "{}").load(), "of its 2 scenes"));
}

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
          "extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 2}}},
          "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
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

TEST_CASE("glTF: what exporters write beside the specification reads as if it were clean") {
  // The three corners as floats, and four bytes more.
  const std::string uri = R"("data:application/gltf-buffer;base64,)"
                          R"(AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\nAAAAAA%3D%3D")";
  const std::vector<std::array<std::string, 2>> quirks{
      {"/nodes/0/mesh", "0.0"},
      {"/accessors/0/count", "3e0"},
      {"@/material", "-1"},
      {"@/indices", "null"},
      {"@/extensions", "[]"},
      {"/nodes/0/children", "[]"},
      {"/nodes/0/name", "7"},
      {"/asset/version", "2"},
      {"/bufferViews/0/byteStride", "0"},
      {"/buffers/0/uri", uri},
      {"/buffers/1", R"({"uri": "unused.bin", "byteLength": 4})"},
      {"/skins", "[{}]"},
      {"/scenes", "[]"}};
  for (const auto& quirk : quirks) {
    INFO(quirk[0]);
    const Model model = Gltf().set(quirk[0], quirk[1]).load();
    CHECK(corners_of(model.parts) == unit_triangle());
    CHECK(model.warnings.empty());
  }
}

TEST_CASE("glTF: a primitive without normals is flat, and tangents are morphed and skinned") {
  Gltf gltf;
  gltf.add<float>("VEC4", 3, {1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1})
      .add<float>("VEC3", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1})
      .set("@/attributes/TANGENT", "1");
  const Model flat = gltf.load();
  CHECK((only_mesh(flat).is_faceted && only_mesh(flat).tangents.empty()));
  CHECK(!only_mesh(gltf.set("@/attributes/NORMAL", "2").load()).is_faceted);
  gltf.set("@/targets", R"([{"TANGENT": 2}])").set("/meshes/0/weights", "[0.75]");
  CHECK(only_mesh(gltf.load()).tangents.at(0) == glm::vec4(1, 0, 0.75, -1));
  gltf.add<std::uint8_t>("VEC4", 3, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0})
      .add<float>("VEC4", 3, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})
      .set("@/attributes/JOINTS_0", "3")
      .set("@/attributes/WEIGHTS_0", "4")
      .set("/nodes", R"([{"mesh": 0, "skin": 0}, {"scale": [-1, 1, 1]}])")
      .set("/skins/0", R"({"joints": [1]})");
  CHECK(only_mesh(gltf.load()).tangents.at(0) == glm::vec4(-0.8F, 0, 0.6F, 1));
}

TEST_CASE("glTF: lights and cameras follow their nodes, unless those are hidden") {
  Gltf gltf;
  gltf.set("/extensions/KHR_lights_punctual/lights", R"([{"type": "spot", "color": [1, 0.5, 0],
          "intensity": 20, "range": 9, "spot": {"innerConeAngle": 0.25}}])")
      .set("/cameras", R"([{"type": "orthographic", "orthographic": {"ymag": 2, "zfar": 8}},
          {"name": "wide", "type": "perspective", "perspective": {"yfov": 1.5707963268, "znear": 1}}])")
      .set("/nodes", R"([{"mesh": 0, "children": [1, 2], "camera": 1}, {"name": "plan", "camera": 0,
          "translation": [0, 5, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
          {"mesh": 0, "camera": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}])");
  const Model model = gltf.load();
  CHECK(model.parts.size() == 1);
  REQUIRE(model.fixtures.lights.size() == 1);
  const ModelLight& light = model.fixtures.lights[0];
  CHECK((light.kind == ModelLight::Kind::spot && light.color == glm::vec3(1, 0.5, 0)));
  CHECK((light.intensity == 20 && light.range == 9.0 && light.inner_cone == 0.25));
  CHECK(light.outer_cone == std::numbers::pi / 4);
  const std::vector<ModelCamera>& cameras = model.fixtures.cameras;
  REQUIRE(cameras.size() == 2);
  CHECK((cameras[0].name == "plan" && !cameras[0].fov && cameras[0].height == 4));
  CHECK((cameras[1].name == "wide" && cameras[1].near == 1 && !cameras[1].far));
  CHECK(cameras[1].fov.value_or(0) == doctest::Approx(90));

  const ModelClip clip =
      gltf.add<float>("VEC3", 2, {0, 0, 0, 4, 0, 0}).clip(0, "translation", "LINEAR");
  CHECK(clip.fixtures(2).lights.at(0).model_from_light[3] == glm::dvec4(2, 5, 0, 1));
  CHECK(clip.fixtures(2).cameras.at(0).model_from_camera[3] == glm::dvec4(2, 5, 0, 1));
  CHECK(warns(gltf.set("/cameras/1/perspective/yfov", "0").load(), "the camera is left out"));
}

TEST_CASE("glTF: KHR_animation_pointer moves nodes, and names what else it would drive") {
  Gltf gltf;
  gltf.add<float>("VEC3", 2, {0, 0, 0, 4, 0, 0}).clip(0, "translation", "LINEAR");
  const auto pointing_at = [&](std::string_view pointer) {
    return gltf.set("/animations/0/channels/0/target", R"({"path": "pointer"})")
        .set("/animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer", pointer)
        .load();
  };
  const Model moved = pointing_at(R"("/nodes/0/translation")");
  CHECK(moved.warnings.empty());
  CHECK(corners_of(moved.clips.at(0).pose(2))[0].x == 2);
  CHECK(warns(pointing_at(R"("/materials/0/emissiveFactor")"), "'emissiveFactor' stays"));
}

TEST_CASE("glTF: bad files are refused with the place and the cause") {
  const std::vector<std::array<const char*, 3>> faults{
      {"/extensionsRequired", R"(["ACME_voxels"])", "ACME_voxels"},
      {"/asset/version", R"("1.0")", "only glTF 2"},
      {"/accessors/0/count", "6",
       "meshes[0].primitives[0]: accessors[0]: 6 entries run past the end"},
      {"/accessors/0/count", "153722867280912", "run past the end"},
      {"/accessors/0/byteOffset", "4", "run past the end"},
      {"/accessors/0/count", "2", "groups of 3"},
      {"/accessors/0/type", R"("VEC2")", "expected 3 components"},
      {"/accessors/0", R"({"type": "VEC3", "componentType": 5126, "count": 90000000})",
       "unpacks to"},
      {"/bufferViews/0/byteLength", "400", "past the end of its buffer"},
      {"/buffers/0/byteLength", "400", "truncated"},
      {"/buffers/0/uri", R"("data:;base64,AA*A")", "not base64"},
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
