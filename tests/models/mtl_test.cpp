#include <fmt/core.h>

#include "models/model_checks.hpp"

namespace pinhole::test {
namespace {

struct MtlFolder {
  TemporaryFolder folder;

  /// An image of one row.
  void image(const char* name, std::initializer_list<Rgba8> row) const {
    Image pixels({static_cast<int>(row.size()), 1}, Channels::rgba);
    std::ranges::copy(row, pixels.pixels().begin());
    save_image(pixels, folder / name);
  }
  Model model(std::string_view statements, std::string_view first_line = "") const {
    folder.write("m.mtl", fmt::format("{}\nnewmtl m\n{}\n", first_line, statements));
    return load_model(folder.write(
        "a.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"));
  }
  Material material(std::string_view statements, std::string_view first_line = "") const {
    const Model loaded = model(statements, first_line);
    CHECK(loaded.warnings.empty());
    return *loaded.parts.at(0).material;
  }
  std::vector<Rgba8> texels(std::string_view statements, MapSlot slot = MapSlot::color) const {
    const Material loaded = material(statements);
    const std::span<const Rgba8> row = loaded.maps.at(slot).texture->image().row(0);
    return {row.begin(), row.end()};
  }
};

constexpr Rgba8 grey(std::uint8_t level) {
  return {level, level, level, 255};
}

using Texels = std::vector<Rgba8>;

TEST_CASE("MTL: map_d becomes the alpha of the colour map") {
  const MtlFolder mtl;
  mtl.image("red.tga", {kRed});
  mtl.image("mask.bmp", {grey(0), grey(100)});
  mtl.image("cut.png", {{0, 0, 255, 7}, {0, 0, 255, 255}});
  CHECK(mtl.texels("map_d mask.bmp") == Texels{{255, 255, 255, 0}, {255, 255, 255, 100}});
  CHECK(mtl.texels("map_d mask.bmp\nmap_Kd red.tga") == Texels{{255, 0, 0, 0}, {255, 0, 0, 100}});
  CHECK(mtl.texels("map_Kd red.tga\nmap_d cut.png") == Texels{{255, 0, 0, 7}, kRed});
  CHECK(mtl.texels("map_Kd red.tga\nmap_d red.tga") == Texels{kRed});
  CHECK(mtl.material("Kd 0 1 0\nd 0\nmap_d mask.bmp").color == Color{0, 1, 0, 1});

  const Model without = mtl.model("map_Kd -clamp on red.tga\nmap_d gone.png");
  CHECK(warns(without, "gone.png"));
  CHECK(without.parts[0].material->maps.at(MapSlot::color).wrap_u == Wrap::clamp);
  CHECK(mtl.model("map_d gone.png").parts[0].material->maps.empty());
}

TEST_CASE("MTL: map_d still cuts holes when map_Kd is missing") {
  const MtlFolder mtl;
  mtl.image("mask.bmp", {grey(0), grey(100)});
  const Model model = mtl.model("map_Kd gone.png\nmap_d mask.bmp");
  CHECK(warns(model, "gone.png"));
  const TextureMap* const map = model.parts[0].material->map(MapSlot::color);
  REQUIRE(map != nullptr);
  CHECK(map->texture->image().at(1, 0) == Rgba8{255, 255, 255, 100});
  CHECK(mtl.model("map_Kd gone.png\nmap_d gone.png").parts[0].material->maps.empty());
}

TEST_CASE("MTL: a bump map is a normal map, or heights that become one") {
  const MtlFolder mtl;
  const Rgba8 tilted{180, 128, 243, 255};
  mtl.image("normals.png", {tilted, grey(0), grey(0)});
  mtl.image("ramp.png", {grey(0), grey(51), grey(102)});
  for (const char* key : {"norm", "map_Bump -bm 0.5", "bump"}) {
    CHECK(mtl.texels(fmt::format("{} normals.png", key), MapSlot::normal)[0] == tilted);
  }
  CHECK(mtl.material("map_Bump -bm 0.5 normals.png").normal_scale == 0.5F);
  // A slope of 0.8 to the right has the normal (-0.625, 0, 0.781).
  CHECK(mtl.texels("bump ramp.png", MapSlot::normal)[1] == Rgba8{48, 128, 227, 255});
}

TEST_CASE("MTL: highlights and the PBR statements set the physical material") {
  const MtlFolder mtl;
  mtl.image("a.png", {grey(9)});
  const Material phong = mtl.material("Ks 0.25 0.25 0.25\nNs 30");
  CHECK((phong.roughness == 0.5F && phong.specular_weight == 0.5F && !phong.is_physical));
  CHECK(mtl.material("Ns 250", "# Blender 4.1 MTL File").roughness == 0.5F);
  const Material pbr = mtl.material("Ns 900\nPr 0.75\nPm 1\nPs 0.5\nPc 0.25\nPcr 0.125");
  CHECK((pbr.roughness == 0.75F && pbr.metallic == 1 && pbr.specular_weight == 1));
  CHECK((pbr.sheen_color == glm::vec3(0.5) && pbr.clearcoat == 0.25F));
  CHECK(pbr.clearcoat_roughness == 0.125F);
  for (const Material& mapped : {mtl.material("Pm 0\nmap_Pr a.png\nmap_Pm a.png"),
                                 mtl.material("map_Ns a.png\nrefl a.png", "# Blender MTL File")}) {
    CHECK((mapped.roughness == 1 && mapped.map(MapSlot::roughness) != nullptr));
    CHECK((mapped.metallic == 1 && mapped.map(MapSlot::metallic) != nullptr));
  }
  CHECK(mtl.model("map_Pm gone.png").parts[0].material->metallic == 0);
  CHECK(warns(mtl.model("disp a.png"), "'disp' is not drawn"));
  CHECK(warns(mtl.model("illum 7\nTf 0.9 0.9 0.9"), "refraction"));
  CHECK(mtl.model("illum 7\nd 0.3").warnings.empty());
}

TEST_CASE("MTL: a broken statement is named and skipped") {
  const Model model = MtlFolder().model("Ns nan\nKs 0,5 0 0\nKd 1 0 0");
  CHECK(warns(model, "m.mtl: line 3: expected a finite number"));
  CHECK(warns(model, "decimal point"));
  CHECK(model.parts.at(0).material->color == Color{1, 0, 0});
}

TEST_CASE("OBJ: a face that is stored once for each side shows only its fronts") {
  const TemporaryFolder folder;
  folder.write("m.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n");
  const auto with_back = [&](std::string_view back) {
    return load_model(folder.write(
        "a.obj", fmt::format("mtllib m.mtl\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1.5 0\nv 0 2 0\n"
                             "v 0 0 1\nv -0 0 0\nusemtl a\nf 1 2 3 4 5\nf 1 2 6\n{}\n",
                             back)));
  };
  // Cut along other diagonals, and with a vertex of its own.
  const Model model = with_back("usemtl b\nf 3 2 7 5 4");
  REQUIRE(model.parts.size() == 3);
  for (const ModelPart& part : model.parts) {
    const MeshData& mesh = part.mesh->data();
    CHECK(mesh.triangles.size() == (part.material->single_sided ? 3 : 1));
    CHECK(mesh.positions.size() == mesh.triangles.size() + 2);
  }
  for (const char* harmless : {"f 5 4 3 2 1", "usemtl b\nf 1 2 3 4 5"}) {
    for (const ModelPart& part : with_back(harmless).parts) CHECK(!part.material->single_sided);
  }
}

}  // namespace
}  // namespace pinhole::test
