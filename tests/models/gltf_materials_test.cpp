#include <fmt/core.h>

#include "models/gltf_builder.hpp"

namespace pinhole::test {
namespace {

/// A triangle with that material, three UV sets whose values are their numbers, and texture 0.
Gltf with_material(std::string_view material) {
  Gltf gltf;
  gltf.add<float>("VEC2", 3, {0, 0, 0, 0, 0, 0})
      .add<float>("VEC2", 3, {1, 1, 1, 1, 1, 1})
      .add<float>("VEC2", 3, {2, 2, 2, 2, 2, 2})
      .add_view(png_of(kRed))
      .set("@", R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2,
                                   "TEXCOORD_2": 3}, "material": 0})")
      .set("/images", R"([{"bufferView": 4}])")
      .set("/textures", R"([{"source": 0}])")
      .set("/materials/0", material);
  return gltf;
}

Material material_of(std::string_view json) {
  const Model model = with_material(json).load();
  CHECK(model.warnings.empty());
  return *model.parts.at(0).material;
}

TEST_CASE("glTF: a primitive with no material has the specification's default") {
  const ModelPart bare = Gltf().load().parts.at(0);
  const ModelPart plain = with_material("{}").load().parts.at(0);
  for (const ModelPart& part : {bare, plain}) {
    const Material& material = *part.material;
    CHECK((material.is_physical && material.single_sided));
    CHECK((material.metallic == 1 && material.roughness == 1 && material.ior == 1.5F));
  }
  CHECK(!has_own_material(bare));
  CHECK(has_own_material(plain));
}

TEST_CASE("glTF: each factor of each material extension arrives") {
  const Material m = material_of(R"({"emissiveFactor": [1, 0.5, 0],
      "pbrMetallicRoughness": {"metallicFactor": 0.25, "roughnessFactor": 0.75},
      "normalTexture": {"index": 0, "scale": -2}, "occlusionTexture": {"index": 0, "strength": 0.5},
      "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 2},
        "KHR_materials_specular": {"specularFactor": 0.125, "specularColorFactor": [3, 2, 1]},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25,
                                    "clearcoatNormalTexture": {"index": 0, "scale": 3}},
        "KHR_materials_sheen": {"sheenColorFactor": [0, 0.5, 1], "sheenRoughnessFactor": 0.375},
        "KHR_materials_transmission": {"transmissionFactor": 0.625},
        "KHR_materials_volume": {"thicknessFactor": 7, "attenuationDistance": 9,
                                 "attenuationColor": [1, 0, 0.5]},
        "KHR_materials_iridescence": {"iridescenceFactor": 0.875, "iridescenceIor": 1.75,
            "iridescenceThicknessMinimum": 50, "iridescenceThicknessMaximum": 900},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": -1}}})");
  CHECK(m.emissive == glm::vec3(4, 2, 0));
  CHECK((m.metallic == 0.25F && m.roughness == 0.75F && m.ior == 2));
  CHECK((m.normal_scale == -2 && m.occlusion_strength == 0.5F));
  CHECK((m.specular_weight == 0.125F && m.specular_color == glm::vec3(3, 2, 1)));
  CHECK((m.clearcoat == 0.5F && m.clearcoat_roughness == 0.25F && m.clearcoat_normal_scale == 3));
  CHECK((m.sheen_color == glm::vec3(0, 0.5, 1) && m.sheen_roughness == 0.375F));
  CHECK((m.transmission == 0.625F && m.thickness == 7 && m.attenuation_distance == 9));
  CHECK(m.attenuation_color == glm::vec3(1, 0, 0.5));
  CHECK((m.iridescence == 0.875F && m.iridescence_ior == 1.75F));
  CHECK((m.least_iridescence_thickness == 50 && m.most_iridescence_thickness == 900));
  CHECK((m.anisotropy == 0.5F && m.anisotropy_rotation == -1));

  const Material older = material_of(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
      {"diffuseFactor": [1, 0, 0, 1], "specularFactor": [0, 1, 0], "glossinessFactor": 0.75}}})");
  CHECK((older.is_specular_glossiness && older.metallic == 0 && older.roughness == 0.25F));
  CHECK((older.color == Color{1, 0, 0} && older.specular_color == glm::vec3(0, 1, 0)));
}

TEST_CASE("glTF: each texture goes to its own slot") {
  struct Case {
    const char* owner;
    const char* key;
    MapSlot slot;
  };
  const std::vector<Case> cases{
      {"/pbrMetallicRoughness", "baseColor", MapSlot::color},
      {"/pbrMetallicRoughness", "metallicRoughness", MapSlot::metallic_roughness},
      {"", "normal", MapSlot::normal},
      {"", "occlusion", MapSlot::occlusion},
      {"", "emissive", MapSlot::emissive},
      {"specular", "specular", MapSlot::specular_weight},
      {"specular", "specularColor", MapSlot::specular_color},
      {"pbrSpecularGlossiness", "diffuse", MapSlot::color},
      {"pbrSpecularGlossiness", "specularGlossiness", MapSlot::specular_glossiness},
      {"clearcoat", "clearcoat", MapSlot::clearcoat},
      {"clearcoat", "clearcoatRoughness", MapSlot::clearcoat_roughness},
      {"clearcoat", "clearcoatNormal", MapSlot::clearcoat_normal},
      {"sheen", "sheenColor", MapSlot::sheen_color},
      {"sheen", "sheenRoughness", MapSlot::sheen_roughness},
      {"transmission", "transmission", MapSlot::transmission},
      {"volume", "thickness", MapSlot::thickness},
      {"iridescence", "iridescence", MapSlot::iridescence},
      {"iridescence", "iridescenceThickness", MapSlot::iridescence_thickness},
      {"anisotropy", "anisotropy", MapSlot::anisotropy}};
  for (const Case& one : cases) {
    std::string owner = one.owner;
    if (!owner.empty() && owner[0] != '/') owner.insert(0, "/extensions/KHR_materials_");
    const Model model =
        with_material(R"({"emissiveFactor": [1, 1, 1], "extensions": {
            "KHR_materials_clearcoat": {"clearcoatFactor": 1},
            "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1]},
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_volume": {"thicknessFactor": 1},
            "KHR_materials_iridescence": {"iridescenceFactor": 1},
            "KHR_materials_anisotropy": {"anisotropyStrength": 1}}})")
            .set(fmt::format("/materials/0{}/{}Texture", owner, one.key), R"({"index": 0})")
            .load();
    INFO(one.key);
    const Material& material = *model.parts.at(0).material;
    REQUIRE(material.maps.size() == 1);
    CHECK(material.maps.at(one.slot).texture->image().at(0, 0) == kRed);
  }
}

TEST_CASE("glTF: any two UV sets serve, and a third is named") {
  Gltf gltf = with_material(R"({"pbrMetallicRoughness": {"baseColorTexture":
      {"index": 0, "texCoord": 2}}, "normalTexture": {"index": 0, "texCoord": 1}})");
  const Model model = gltf.load();
  const auto& maps = model.parts[0].material->maps;
  CHECK(only_mesh(model).uvs[maps.at(MapSlot::color).uv_set][0] == glm::vec2(2));
  CHECK(only_mesh(model).uvs[maps.at(MapSlot::normal).uv_set][0] == glm::vec2(1));
  CHECK(maps.at(MapSlot::color).texture == maps.at(MapSlot::normal).texture);
  const Model third = gltf.set("/materials/0/occlusionTexture", R"({"index": 0})").load();
  CHECK(warns(third, "TEXCOORD_0"));
  CHECK(third.parts[0].material->maps.size() == 2);
}

TEST_CASE("glTF: variants, with the UV sets that only they need") {
  const Model model =
      with_material("{}")
          .set("/materials/1", R"({"occlusionTexture": {"index": 0, "texCoord": 1}})")
          .set("/extensions/KHR_materials_variants/variants", R"([{"name": "a"}, {"name": "b"}])")
          .set("@/extensions/KHR_materials_variants/mappings",
               R"([{"material": 1, "variants": [1]}])")
          .load();
  CHECK(model.variants == std::vector<std::string>{"a", "b"});
  const auto& materials = model.parts.at(0).variant_materials;
  REQUIRE(materials.size() == 2);
  CHECK(materials[0] == nullptr);
  CHECK(only_mesh(model).uvs[materials[1]->maps.at(MapSlot::occlusion).uv_set][0] == glm::vec2(1));
}

TEST_CASE("glTF: KTX2 gives way to its fallback or is refused by name, and WebP is read") {
  Gltf gltf = with_material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  const auto texel = [&] {
    const Model model = gltf.load();
    CHECK(model.warnings.empty());
    return model.parts.at(0).material->maps.at(MapSlot::color).texture->image().at(0, 0);
  };
  gltf.set("/images/1", R"({"uri": "a.ktx2"})")
      .set("/textures/0/extensions", R"({"KHR_texture_basisu": {"source": 1}})");
  CHECK(texel() == kRed);
  gltf.set("/textures/0/source", "null").check_refused("KTX2 (KHR_texture_basisu)");

  const TemporaryFolder folder;
  save_image(Image({2, 2}, Channels::rgb, kBlue), folder / "a.webp");
  gltf.add_view(read_text(folder / "a.webp"))
      .set("/images/1", R"({"bufferView": 5})")
      .set("/extensionsRequired", R"(["EXT_texture_webp"])")
      .set("/textures/0/extensions", R"({"EXT_texture_webp": {"source": 1}})");
  CHECK(texel() == kBlue);
}

TEST_CASE("glTF: an extension is named only if it is really used and could show") {
  Gltf gltf = with_material(R"({"extras": {"extensions": {"ACME_note": {}}}})");
  gltf.set("/extensionsUsed", R"(["KHR_materials_dispersion"])")
      .set("/asset/extensions", R"({"KHR_xmp_json_ld": {"packet": 0}})");
  CHECK(gltf.load().warnings.empty());
  gltf.set("/materials/0/extensions/KHR_materials_dispersion", R"({"dispersion": 1})");
  CHECK(warns(gltf.load(), "'KHR_materials_dispersion' is ignored"));
}

TEST_CASE("glTF: lines show their colour plus their emission") {
  const Model model = with_material(R"({"emissiveFactor": [0.25, 0, 1],
                          "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0, 1, 1]}})")
                          .set("@/mode", "3")
                          .load();
  CHECK(to_rgba8(model.parts.at(0).material->color.value_or(kBlack)) == Rgba8{188, 0, 255, 255});
}

}  // namespace
}  // namespace pinhole::test
