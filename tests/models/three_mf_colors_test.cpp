#include <map>
#include <random>

#include "models/three_mf_checks.hpp"
#include "pinhole/render.hpp"

namespace pinhole::test {
namespace {

using Colors = std::vector<Rgba8>;

constexpr const char* kGroups = R"(<basematerials id="2"><base displaycolor="#FF0000"/>
<base displaycolor="#0000ff80"/><base displaycolor="#00FF0000"/></basematerials>
<m:colorgroup id="3"><m:color color="#FF0000"/><m:color color="#00FF0080"/><m:color color="#0000FF"/>
</m:colorgroup>)";

constexpr const char* kTexture = R"(<m:texture2d id="4" path="/3D/t.png" tilestylev="mirror"/>
<m:texture2dgroup id="5" texid="4"><m:tex2coord u="0.5" v="0.25"/><m:tex2coord u="3" v="0.5"/>
</m:texture2dgroup>)";

Model coloured(std::initializer_list<std::string_view> triangles, std::string_view object = "",
               std::string_view resources = "", Rgba8 texel = kBlue) {
  const Buffer<std::uint8_t> png = encode_png(Image({2, 2}, Channels::rgba, texel));
  return load_3mf(model_xml(fmt::format("{}{}{}", kGroups, resources,
                                        object_xml(1, mesh_xml(triangles), object))),
                  {{"3D/t.png", {png.begin(), png.end()}}});
}

/// Unlit, at a point within the unit triangle.
Rgba8 drawn_color(const Model& model) {
  Scene scene = parse_scene(R"({"version": 1, "size": [8, 8], "camera": {"type": "pixels"},
    "objects": [{"mesh": "cube", "shading": "unlit", "transform": [{"scale": [8, 8, 1]}]}]})");
  scene.objects[0].shape = std::make_shared<Model>(model);
  return render(scene).at(2, 2);
}

TEST_CASE("3MF: colours of objects, triangles and corners") {
  CHECK(coloured({""}, "pid='2' pindex='0'").parts[0].material->color == Color{1, 0, 0});
  CHECK(colors_of(coloured({"", "p1='2'", "pid='3' p1='2'", "pid='3' p1='1'", "p1='1'"},
                           "pid='2' pindex='0'")) ==
        Colors{kRed, kGreen, kBlue, kGreen, {0, 0, 255, 128}});
  CHECK(colors_of(coloured({"", "pid='3' p1='0'"})) == Colors{kNoColor, kRed});
  const Model gradient = coloured({"pid='3' p1='0' p2='1' p3='2'"});
  CHECK(only_mesh(gradient).colors == Buffer<Rgba8>{kRed, kGreen, kBlue});
  CHECK(colors_of(coloured({"pid='2' p1='0' p2='1' p3='2'"})) == Colors{kRed});
  CHECK_THROWS_WITH(coloured({"pid='3' p1='3'"}), doctest::Contains("property 3 is out of range"));
  CHECK(warns(coloured({"pid='9' p1='0'"}), "no group of properties 9"));
}

TEST_CASE("3MF: composites mix in linear light") {
  const Model model = coloured({"pid='6' p1='0'", "pid='6' p1='1'"}, "",
                               R"(<m:compositematerials id="6" matid="2" matindices="0 2">
<m:composite values="0.2 0.2"/><m:composite values="1"/></m:compositematerials>)");
  CHECK(colors_of(model) == Colors{{188, 188, 0, 255}, kRed});
}

TEST_CASE("3MF: a texture, its coordinates and its tiling") {
  const Model model = coloured({"pid='5' p1='0' p2='1' p3='0'"}, "", kTexture);
  CHECK(only_mesh(model).uvs[0] == Buffer<glm::vec2>{{0.5, 0.75}, {3, 0.5}, {0.5, 0.75}});
  CHECK(model.parts[0].material->map(MapSlot::color)->wrap_v == Wrap::mirror);
  CHECK(drawn_color(coloured({"pid='5' p1='0'"}, "", kTexture, {0, 0, 255, 9})) == kBlue);

  const std::string once = replaced(kTexture, "tilestylev=\"mirror\"", "tilestyleu='none'");
  CHECK(drawn_color(coloured({"pid='5' p1='0'"}, "pid='2' pindex='0'", once)) == kBlue);
  CHECK(drawn_color(coloured({"pid='5' p1='1'"}, "pid='2' pindex='0'", once)) == kRed);
  CHECK(warns(coloured({"pid='5' p1='0'"}, "", replaced(kTexture, "t.png", "u.png")), "u.png"));
}

TEST_CASE("3MF: layers mix and multiply") {
  const auto layered = [](std::string_view layers, std::string_view indices, Rgba8 texel) {
    return drawn_color(coloured(
        {"pid='6' p1='0'"}, "",
        fmt::format("{}<m:multiproperties id='6' {}><m:multi pindices='{}'/></m:multiproperties>",
                    kTexture, layers, indices),
        texel));
  };
  CHECK(layered("pids='2 3'", "0 1", kBlue) == Rgba8{187, 188, 0, 255});
  CHECK(layered("pids='3 5'", "0", kBlue) == kBlue);
  CHECK(layered("pids='3 5'", "0", {0, 0, 255, 0}) == kRed);
  CHECK(layered("pids='3 5' blendmethods='multiply'", "0", {99, 255, 255, 255}) ==
        Rgba8{99, 0, 0, 255});
  CHECK(layered("pids='5 3' blendmethods='multiply'", "0 2", {255, 255, 99, 255}) ==
        Rgba8{0, 0, 99, 255});
  CHECK(layered("pids='2 5' blendmethods='multiply'", "0", kBlue) == kBlue);
}

TEST_CASE("3MF: display properties are a material's physical values") {
  const auto material = [](std::string_view display, std::string_view group) {
    return *coloured({"pid='7' p1='0'"}, "", fmt::format("{}{}{}", kTexture, display, group))
                .parts.at(0)
                .material;
  };
  const char* const bases =
      "<basematerials id='7' m:displaypropertiesid='6'><base "
      "displaycolor='#FF0000'/></basematerials>";
  CHECK(material("<m:pbmetallicdisplayproperties id='6'><m:pbmetallic metallicness='1' "
                 "roughness='0.25'/></m:pbmetallicdisplayproperties>",
                 bases) == Material{.color = Color{1, 0, 0}, .metallic = 1, .roughness = 0.25});
  CHECK(
      material("<m:translucentdisplayproperties id='6'><m:translucent refractiveindex='1 1.25 2'/>"
               "</m:translucentdisplayproperties>",
               bases) ==
      Material{.color = Color{1, 0, 0}, .roughness = 0, .ior = 1.25, .transmission = 1});
  const Material glossy = material(
      "<m:pbspeculartexturedisplayproperties id='6' speculartextureid='4' "
      "glossinesstextureid='4'/>",
      "<m:texture2dgroup id='7' texid='4' displaypropertiesid='6'><m:tex2coord u='0' v='0'/>"
      "</m:texture2dgroup>");
  CHECK((glossy.is_specular_glossiness && !glossy.is_physical && glossy.roughness == 1));
  CHECK(glossy.map(MapSlot::roughness)->texture->image().at(0, 0).r == 255);
}

TEST_CASE("3MF: PrusaSlicer's volumes and extruders") {
  const Model model = load_3mf(
      model_xml(object_xml(1, mesh_xml({"", "", "", "", "slic3rpe:mmu_segmentation='0C'"}))),
      {{"Metadata/Slic3r_PE.config",
        "; default_filament_colour = #111111\r\n"
        "; extruder_colour = \"\";#00FF00;\"\"\r\n"
        "; filament_colour = #FF0000;#123456;#0000FF\r\n"},
       {"Metadata/Slic3r_PE_model.config", R"(<config><object id="1">
<metadata type="object" key="extruder" value="2"/><volume firstid="0" lastid="0"/>
<volume firstid="1" lastid="1"><metadata key="name" value="hole"/><metadata key="modifier" value="1"/>
<metadata key="volume_type" value="NegativeVolume"/></volume>
<volume firstid="2" lastid="2"><metadata key="modifier" value="1"/></volume>
<volume firstid="3" lastid="4"><metadata key="extruder" value="1"/></volume></object></config>)"}});
  CHECK(colors_of(model) == Colors{kGreen, kRed, kBlue});
  CHECK((warns(model, "negative volume 'hole' is left out") && notes(model, "modifier")));
}

TEST_CASE("3MF: Bambu Studio's and Orca's parts and filaments") {
  const std::string part = "<component p:path='/3D/Objects/a.model' objectid='1'/>";
  const Model model =
      load_3mf(model_xml(object_xml(2, fmt::format("<components>{0}{0}{0}{0}</components>", part)),
                         "<item objectid='2'/>"),
               {{"3D/Objects/a.model", model_xml(object_xml(1, mesh_xml()), "")},
                {"Metadata/project_settings.config",
                 R"({"filament_colour": ["#FF0000", "#00FF00FF", "#0000FF"]})"},
                {"Metadata/model_settings.config",
                 R"(<config><object id="2"><metadata key="extruder" value="2"/>
<part id="1" subtype="normal_part"><metadata key="extruder" value="0"/></part>
<part id="1" subtype="support_blocker"/>
<part id="1" subtype="normal_part"><metadata key="extruder" value="3"/></part>
<part id="1" subtype="negative_part"/></object><plate/></config>)"}});
  CHECK(colors_of(model) == Colors{kGreen, kBlue});
  CHECK((warns(model, "negative volume") && notes(model, "support blocker")));
}

TEST_CASE("3MF: Cura's special meshes and materials") {
  const auto object = [](int id, std::string_view key, std::string_view value) {
    return object_xml(id, fmt::format("<metadatagroup><metadata name='cura:{}'>{}</metadata>"
                                      "</metadatagroup>{}",
                                      key, value, mesh_xml()));
  };
  const auto material = [](std::string_view color) {
    return fmt::format(
        "<fdmmaterial><metadata><color_code>{}</color_code></metadata></fdmmaterial>", color);
  };
  const Model model =
      load_3mf(model_xml(object(1, "infill_mesh", "False") + object(2, "extruder_nr", "1") +
                             object(3, "cutting_mesh", "True"),
                         "<item objectid='1'/><item objectid='2'/><item objectid='3'/>"),
               {{"Cura/pla.xml.fdm_material", material("#ff0000")},
                {"Cura/pla_blue.xml.fdm_material", material("#0000ff")},
                {"Cura/a #2.extruder.cfg",
                 "[metadata]\nposition = 1\n[containers]\n4 = pla_blue_s5_AA_0.4\n"},
                {"Cura/b.extruder.cfg", "[metadata]\nposition = 0\n[containers]\n3 = pla\n"}});
  CHECK(colors_of(model) == Colors{kRed, kBlue});
  CHECK(notes(model, "modifier"));
}

TEST_CASE("3MF: a change of colour by height warns, and a pause does not") {
  const auto changes = [](const char* name, const char* xml) {
    return warns(load_3mf(model_xml(object_xml(1, mesh_xml())), {{name, xml}}), "by height");
  };
  const char* const bambu = "Metadata/custom_gcode_per_layer.xml";
  CHECK(changes(bambu, "<a><plate><layer top_z='4' type='2' extruder='2'/></plate></a>"));
  CHECK(!changes(bambu, "<a><plate><layer top_z='4' type='1' extruder='2'/></plate></a>"));
  CHECK(changes("Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml",
                "<a><code print_z='4' type='0' color='#FF0000'/></a>"));
  const char* const ranges = "Metadata/Prusa_Slicer_layer_config_ranges.xml";
  CHECK(changes(ranges, "<a><range><option opt_key='extruder'>2</option></range></a>"));
  CHECK(!changes(ranges, "<a><range><option opt_key='extruder'>0</option></range></a>"));
}

Model painted(std::string_view code) {
  return load_3mf(model_xml(object_xml(1, mesh_xml({fmt::format("paint_color='{}'", code)}))),
                  {{"Metadata/Slic3r_PE.config", "; filament_colour = #FF0000;#00FF00;#0000FF\n"}});
}

TEST_CASE("3MF: painted triangles are split as slicers split them") {
  // Halved at the side that faces corner 0, with filament 2 on the piece at corner 2.
  const Model halves = painted("081");
  CHECK(corners_of(halves.parts) ==
        Corners{{0.5, 0.5, 0}, {0, 1, 0}, {0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {0.5, 0.5, 0}});
  CHECK(colors_of(halves) == Colors{kGreen, kRed});
  // Quartered: the middle, then the pieces at corners 2, 1 and 0.
  const Model quarters = painted("8440C3");
  CHECK(colors_of(quarters) == Colors{kBlue, kRed, kRed, kGreen});
  CHECK(corners_of(quarters.parts)[9] == glm::dvec3(0));
  CHECK_THROWS_WITH(painted("83"), doctest::Contains("damaged"));
  CHECK(warns(load_3mf(model_xml(object_xml(1, mesh_xml({"paint_color='8'"})))), "painted"));
}

TEST_CASE("3MF: any painting covers its triangle once, without cracks") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::string code;
    for (unsigned open = 1; open > 0; --open) {
      const unsigned sides = code.size() < 40 ? random() % 4 : 0;
      code.insert(0, 1, "0123456789ABCDEF"[random() % 3 * 4 + sides]);
      if (sides > 0) open += sides + 1;
    }
    const Model model = painted(code);
    const MeshData& mesh = only_mesh(model);
    std::map<std::pair<VertexIndex, VertexIndex>, int> sides;
    double area = 0;
    for (const Triangle& t : mesh.triangles) {
      const glm::dvec3 a = mesh.positions[t[0]];
      area +=
          glm::cross(glm::dvec3(mesh.positions[t[1]]) - a, glm::dvec3(mesh.positions[t[2]]) - a).z /
          2;
      for (int k = 0; k < 3; ++k) ++sides[std::minmax(t[k], t[(k + 1) % 3])];
    }
    CHECK(area == doctest::Approx(0.5));
    for (const auto& [ends, count] : sides) {
      const glm::dvec3 sum = mesh.positions[ends.first] + mesh.positions[ends.second];
      CHECK(count == (sum.x == 0 || sum.y == 0 || sum.x + sum.y == 2 ? 1 : 2));
    }
  }
}

}  // namespace
}  // namespace pinhole::test
