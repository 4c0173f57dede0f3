#ifdef PINHOLE_ASSIMP
#include "models/three_mf_checks.hpp"

namespace pinhole::test {
namespace {

/// The unit triangle, as model 2 with geometry 1 and material 3. Its UV sets are at u = 0 and 1.
std::string fbx_of(std::string_view objects, std::string_view links, std::string_view material = "",
                   std::string_view creator = "test") {
  std::string uvs;
  for (const int set : {0, 1}) {
    uvs += fmt::format(R"(LayerElementUV: {0} {{
Name: "uv{0}"
MappingInformationType: "ByPolygonVertex"
ReferenceInformationType: "Direct"
UV: *6 {{
a: {0},0,{0},0,{0},0
}}
}}
Layer: {0} {{
LayerElement: {{
Type: "LayerElementUV"
TypedIndex: {0}
}}
LayerElement: {{
Type: "LayerElementMaterial"
TypedIndex: {0}
}}
}}
)",
                       set);
  }
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
Creator: "{}"
}}
GlobalSettings: {{
Properties70: {{
P: "UpAxis", "int", "Integer", "",1
}}
}}
Objects: {{
Geometry: 1, "Geometry::", "Mesh" {{
Vertices: *9 {{
a: 0,0,0,1,0,0,0,1,0
}}
PolygonVertexIndex: *3 {{
a: 0,1,-3
}}
LayerElementMaterial: 0 {{
MappingInformationType: "AllSame"
ReferenceInformationType: "IndexToDirect"
Materials: *1 {{
a: 0
}}
}}
{}}}
Model: 2, "Model::part", "Mesh" {{
}}
Material: 3, "Material::paint", "" {{
Properties70: {{
P: "DiffuseColor", "Color", "", "A",0,1,0
{}
}}
}}
{}}}
Connections: {{
C: "OO",2,0
C: "OO",1,2
C: "OO",3,2
{}}}
)",
                     creator, uvs, material, objects, links);
}

std::string texture(int id, std::string_view file, std::string_view uv_set = "uv0") {
  return fmt::format(R"(Texture: {}, "Texture::", "" {{
Properties70: {{
P: "UVSet", "KString", "", "", "{}"
}}
RelativeFilename: "{}"
}}
)",
                     id, uv_set, file);
}

/// The property of object `to` that object `from` sets.
std::string link(int from, int to, std::string_view property = "") {
  return property.empty() ? fmt::format("C: \"OO\",{},{}\n", from, to)
                          : fmt::format("C: \"OP\",{},{}, \"{}\"\n", from, to, property);
}

std::string number(std::string_view key, double value) {
  return fmt::format("P: \"{}\", \"Number\", \"\", \"A\",{}\n", key, value);
}

Model load_beside_images(const std::string& text) {
  const TemporaryFolder folder;
  folder.write("red.png", png_of(kRed));
  folder.write("blue.png", png_of(kBlue));
  return load_model(folder.write("a.fbx", text));
}

Rgba8 texel(const Model& model, MapSlot slot) {
  const TextureMap* const map = model.parts.at(0).material->map(slot);
  REQUIRE(map != nullptr);
  return map->texture->image().at(0, 0);
}

/// A take of one second, in which one number of `target` goes from 0 to `end`.
std::pair<std::string, std::string> take(int target, std::string_view property,
                                         std::string_view channel, double end) {
  return {fmt::format(R"(AnimationStack: 60, "AnimStack::hop", "" {{
}}
AnimationLayer: 61, "AnimLayer::", "" {{
}}
AnimationCurveNode: 62, "AnimCurveNode::", "" {{
}}
AnimationCurve: 63, "AnimCurve::", "" {{
KeyTime: *2 {{
a: 0,46186158000
}}
KeyValueFloat: *2 {{
a: 0,{}
}}
}}
)",
                      end),
          link(61, 60) + link(62, 61) + link(62, target, property) + link(63, 62, channel)};
}

TEST_CASE("FBX: a physical material's colour, numbers and maps") {
  const Model plain = load(
      "a.fbx", fbx_of("", "",
                      "P: \"Maya|baseColor\", \"Vector3D\", \"\", \"\",1,0.5,0\n" +
                          number("Maya|metalness", 1) + number("Maya|specularRoughness", 0.25)));
  const Material& material = *plain.parts.at(0).material;
  CHECK(colors_of(plain) == std::vector<Rgba8>{{255, 188, 0, 255}});
  CHECK((material.metallic == 1 && material.roughness == 0.25F && !material.is_physical));
  CHECK(plain.warnings.empty());

  const Model mapped =
      load_beside_images(fbx_of(texture(4, "red.png") + texture(5, "blue.png"),
                                link(4, 3, "Maya|baseColor") + link(5, 3, "Maya|metalness") +
                                    link(4, 3, "ShininessExponent")));
  CHECK(texel(mapped, MapSlot::color) == kRed);
  CHECK(texel(mapped, MapSlot::metallic) == kBlue);
  CHECK(texel(mapped, MapSlot::roughness).r == 0);
  CHECK(mapped.warnings.empty());
}

TEST_CASE("FBX: reflection means metal only in Blender's files") {
  const std::string phong = number("ReflectionFactor", 0.5) + number("ShininessExponent", 25);
  CHECK(load("a.fbx", fbx_of("", "", phong)).parts.at(0).material->metallic == 0);
  const Material blender = *load("a.fbx", fbx_of("", "", phong, "Blender 4")).parts.at(0).material;
  CHECK((blender.metallic == 0.5F && blender.roughness == 0.5F));
}

TEST_CASE("FBX: each map reads its own UV set") {
  const Model model =
      load_beside_images(fbx_of(texture(4, "red.png", "uv1") + texture(5, "blue.png"),
                                link(4, 3, "DiffuseColor") + link(5, 3, "EmissiveColor")));
  const auto u_of = [&](MapSlot slot) {
    return only_mesh(model).uvs.at(model.parts[0].material->map(slot)->uv_set).at(0).x;
  };
  CHECK((u_of(MapSlot::color) == 1 && u_of(MapSlot::emissive) == 0));
}

TEST_CASE("FBX: embedded textures whose long names start or end alike stay apart") {
  const auto embedded = [](int id, const std::string& name, std::string_view base64) {
    return texture(id, name) +
           fmt::format(
               "Video: {0}, \"Video::\", \"Clip\" {{\nType: \"Clip\"\nFilename: \"{1}\"\n"
               "RelativeFilename: \"{1}\"\nContent: ,\n\"{2}\"\n}}\n",
               id + 10, name, base64);
  };
  for (const int length : {200, 2000}) {
    const std::string folder(length, 'a');
    const Model model =
        load("a.fbx", fbx_of(embedded(4, folder + "/red/t.png",
                                      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVQI12P4"
                                      "z8AAAAMBAQAY3Y2wAAAAAElFTkSuQmCC") +
                                 embedded(5, folder + "/blue/t.png",
                                          "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVQI"
                                          "12NgYPgPAAEDAQDZqt2zAAAAAElFTkSuQmCC"),
                             link(14, 4) + link(15, 5) + link(4, 3, "DiffuseColor") +
                                 link(5, 3, "EmissiveColor")));
    CHECK(texel(model, MapSlot::color) == kRed);
    CHECK(texel(model, MapSlot::emissive) == kBlue);
  }
}

TEST_CASE("FBX: what is not drawn is named, and a file without its end is refused") {
  CHECK(warns(load_beside_images(fbx_of(texture(4, "red.png"), link(4, 3, "DisplacementColor"))),
              "displacement map 'red.png' is not drawn"));
  CHECK(warns(
      load("a.fbx",
           fbx_of("Geometry: 4, \"Geometry::\", \"NurbsSurface\" {\nNurbsSurfaceVersion: 100\n}\n",
                  "")),
      "NURBS"));
  const std::string text = fbx_of("", "");
  check_refused("a.fbx", text.substr(0, text.rfind("C:")), "truncated");
}

TEST_CASE("FBX: a take is a clip, and a pre-rotation acts once") {
  const auto [objects, links] = take(2, "Lcl Translation", "d|X", 4);
  const Model model =
      load("a.fbx", replaced(fbx_of(objects, links), "\"Model::part\", \"Mesh\" {\n",
                             "\"Model::part\", \"Mesh\" {\nProperties70: {\n"
                             "P: \"PreRotation\", \"Vector3D\", \"\", \"\",0,0,90\n}\n"));
  REQUIRE(model.clips.size() == 1);
  CHECK((model.clips[0].name == "hop" && model.clips[0].duration == 1));
  CHECK(are_close(corners_of(model.parts), {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}}));
  CHECK(are_close(corners_of(model.clips[0].pose(0.5)), {{2, 0, 0}, {2, 1, 0}, {1, 0, 0}}));
}

TEST_CASE("FBX: a bone moves its vertices, and leaves the others") {
  const auto [objects, links] = take(4, "Lcl Translation", "d|Z", 4);
  const std::string identity = "*16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n";
  const Model model =
      load("a.fbx", fbx_of(objects + R"(Model: 4, "Model::bone", "LimbNode" {
}
Deformer: 5, "Deformer::", "Skin" {
}
Deformer: 6, "SubDeformer::", "Cluster" {
Indexes: *1 {
a: 1
}
Weights: *1 {
a: 1
}
Transform: )" + identity +
                               "TransformLink: " + identity + "}\n",
                           links + link(4, 0) + link(5, 1) + link(6, 5) + link(4, 6)));
  CHECK(corners_of(model.parts) == unit_triangle());
  CHECK(are_close(corners_of(model.clips.at(0).pose(0.25)), {{0, 0, 0}, {1, 0, 1}, {0, 1, 0}}));
}

TEST_CASE("FBX: a blend shape is off at rest, and plays") {
  const auto [objects, links] = take(6, "DeformPercent", "d|DeformPercent", 100);
  const Model model = load("a.fbx", fbx_of(objects + R"(Geometry: 4, "Geometry::smile", "Shape" {
Indexes: *1 {
a: 2
}
Vertices: *3 {
a: 0,0,2
}
Normals: *3 {
a: 0,0,0
}
}
Deformer: 5, "Deformer::", "BlendShape" {
}
Deformer: 6, "SubDeformer::smile", "BlendShapeChannel" {
DeformPercent: 0
}
)",
                                           links + link(5, 1) + link(6, 5) + link(4, 6)));
  CHECK(corners_of(model.parts) == unit_triangle());
  CHECK(are_close(corners_of(model.clips.at(0).pose(0.5)), {{0, 0, 0}, {1, 0, 0}, {0, 1, 1}}));
}

}  // namespace
}  // namespace pinhole::test
#endif
