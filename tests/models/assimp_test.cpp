#include "io/models/assimp/faults.hpp"
#include "io/models/assimp/import.hpp"
#include "models/three_mf_checks.hpp"

namespace pinhole::test {
namespace {

TEST_CASE("model files are known by their extension, in any case") {
  for (const char* name : {"a.obj", "a.STL", "a.Ply", "a.gltf", "a.glb", "a.3MF", "a.fbx"}) {
    CHECK(is_model_file(name));
  }
  for (const char* name : {"a.mtl", "a.json", "a.bin", "obj", "a.obj.png"}) {
    CHECK(!is_model_file(name));
  }
  check_refused("a.txt", "v 0 0 0\n", "must end in one of .obj");
}

TEST_CASE("Assimp's log is passed on, but for what leaves the picture right") {
  References references;
  pass_on_log(
      std::vector<std::string>{"Info,  T0: Load a.dae\n",
                               "Warn,  T0: Collada: Orthographic cameras are not supported.\n",
                               "Warn,  T0: LWO2: Something\x1b new\n"},
      references);
  CHECK(references.warnings() == std::vector<std::string>{"Assimp: LWO2: Something  new"});
}

TEST_CASE("FBX: keys for materials and visibility are named, in text and in binary files") {
  using namespace std::string_view_literals;
  References references;
  warn_of_what_assimp_skips(as_bytes("\"AnimCurveNode::T\" \"AnimCurveNode::DiffuseColor\" "
                                     "S\31\0\0\0Visibility\0\1AnimCurveNode"sv),
                            ".fbx", references);
  CHECK(references.notes() == std::vector<std::string>{"its keys for 'DiffuseColor' are not played",
                                                       "its keys for 'Visibility' are not played"});
}

TEST_CASE("FBX: a blend shape that is on at rest warns, unless a clip drives it") {
  const auto is_named = [](const std::string& text) {
    References references;
    warn_of_what_assimp_skips(as_bytes(text), ".fbx", references);
    return !references.warnings().empty();
  };
  CHECK(is_named("DeformPercent: 40\r\n"));
  CHECK(!is_named("DeformPercent: 0\r\n"));
  CHECK(!is_named("DeformPercent: 40\n\"AnimCurveNode::DeformPercent\""));
  CHECK(is_named("\15DeformPercentD" + bytes_of<double>({100})));
  CHECK(!is_named("\15DeformPercentD" + bytes_of<double>({0})));
}

#ifdef PINHOLE_ASSIMP

TEST_CASE("Assimp: a file that it cannot read is refused") {
  check_refused("a.fbx", "not a model", "Assimp cannot read it");
}

/// The unit triangle as geometry `g`, with UV set 1 at u = 0 and set 2 at u = 1, and material `m`.
std::string collada_of(std::string_view shading, std::string_view nodes,
                       std::string_view more = "") {
  const auto source = [](std::string_view id, std::string_view numbers, std::string_view names) {
    std::string params;
    for (const char name : names) params += fmt::format("<param name='{}'/>", name);
    return fmt::format(
        "<source id='{0}'><float_array id='{0}a' count='{1}'>{2}</float_array>"
        "<technique_common><accessor source='#{0}a' count='3' stride='{3}'>{4}"
        "</accessor></technique_common></source>",
        id, 3 * names.size(), numbers, names.size(), params);
  };
  return fmt::format(R"(<?xml version="1.0"?><COLLADA version="1.4.1">
<library_images><image id="i"><init_from>wood.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique>{}</technique></profile_COMMON></effect>
</library_effects><library_materials><material id="m"><instance_effect url="#e"/></material>
</library_materials><library_geometries><geometry id="g"><mesh>{}{}{}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#t" offset="0" set="1"/>
<input semantic="TEXCOORD" source="#u" offset="0" set="2"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>{}
<library_visual_scenes><visual_scene id="w">{}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>)",
                     shading, source("p", "0 0 0 1 0 0 0 1 0", "XYZ"),
                     source("t", "0 0 0 0 0 0", "ST"), source("u", "1 0 1 0 1 0", "ST"), more,
                     nodes);
}

constexpr const char* kBlueLambert =
    "<lambert><diffuse><color> 0 0 1 1 </color></diffuse></lambert>";
constexpr const char* kWoodLambert =
    "<lambert><diffuse><texture texture='i' texcoord='c'/></diffuse></lambert>";
constexpr const char* kNode = R"(<node id="n"><translate sid="move">5 0 0</translate>
<instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="s" target="#m">
<bind_vertex_input semantic="c" input_semantic="TEXCOORD" input_set="1"/></instance_material>
</technique_common></bind_material></instance_geometry></node>)";

TEST_CASE("COLLADA: its lights get a note that --strict passes, and a material's animation warns") {
  const TemporaryFolder folder;
  folder.write(
      "lit.dae",
      collada_of(
          kBlueLambert, kNode + std::string("<node><instance_light url='#l'/></node>"),
          "<library_lights><light id='l'><technique_common><point><color>1 1 1</color></point>"
          "</technique_common></light></library_lights>"));
  const Outcome outcome = run(folder, "pinhole render lit.dae --size 8x8 --strict");
  CHECK(outcome.status == 0);
  CHECK(outcome.err == "lit.dae: drawn without its own 1 light\n");
  CHECK(warns(
      load("a.dae", collada_of(kBlueLambert, kNode,
                               "<library_animations><animation><channel source='#s' "
                               "target='e/common/diffuse'/></animation></library_animations>")),
      "the animation of materials is not played"));
}

TEST_CASE("COLLADA: a transform and a colour, in UTF-8 or UTF-16") {
  const std::string text = collada_of(kBlueLambert, kNode);
  std::string utf16 = "\xFF\xFE";
  for (const char letter : text) utf16 += {letter, 0};
  for (const std::string& saved : {text, utf16}) {
    const Model model = load("a.dae", saved);
    CHECK(corners_of(model.parts) == Corners{{5, 0, 0}, {6, 0, 0}, {5, 1, 0}});
    CHECK(colors_of(model) == std::vector{kBlue});
    CHECK((model.warnings.empty() && model.clips.empty()));
  }
  check_refused("a.dae", text.substr(0, text.size() - 20), "truncated");
}

TEST_CASE("COLLADA: a texture reads the UV set that it is bound to") {
  const TemporaryFolder folder;
  folder.write("Wood.png", png_of(kRed));
  const std::string text = collada_of(kWoodLambert, kNode);
  const Model model = load_model(folder.write("a.dae", text));
  CHECK(model.parts.at(0).material->map(MapSlot::color));
  CHECK(model.files.size() == 2);
  CHECK(only_mesh(model).uvs[0].at(0).x == 0);
  const Model second = load_model(folder.write("b.dae", replaced(text, "t_set=\"1", "t_set=\"2")));
  CHECK(only_mesh(second).uvs[0].at(0).x == 1);
}

TEST_CASE("COLLADA: constant shading is unlit, in its emitted colour") {
  const Model model =
      load("a.dae",
           collada_of("<constant><emission><color>1 0 0 1</color></emission></constant>", kNode));
  CHECK(model.parts.at(0).material->unlit);
  CHECK(colors_of(model) == std::vector{kRed});
}

TEST_CASE("COLLADA: an animation is a clip") {
  const Model model =
      load("a.dae", collada_of(kBlueLambert, kNode, R"(<library_animations><animation>
<source id="k"><float_array id="ka" count="2">0 2</float_array><technique_common>
<accessor source="#ka" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
<sampler id="q"><input semantic="INPUT" source="#k"/><input semantic="OUTPUT" source="#k"/></sampler>
<channel source="#q" target="n/move.Y"/></animation></library_animations>)"));
  CHECK(model.clips.at(0).duration == 2);
  CHECK(are_close(corners_of(model.clips[0].pose(1)), {{5, 1, 0}, {6, 1, 0}, {5, 2, 0}}));
}

TEST_CASE("Assimp: what it cannot find or draw is named") {
  CHECK(warns(
      load("a.dae", collada_of(kBlueLambert, std::string(kNode) +
                                                 "<node><instance_geometry url='#lost'/></node>")),
      "lost"));
  CHECK(warns(
      load("a.dae", replaced(collada_of(kBlueLambert, kNode), "</library_geometries>",
                             "<geometry id='wire'><spline/></geometry></library_geometries>")),
      "spline 'wire' is not drawn"));
}

TEST_CASE("Assimp: a crash fails that one input, and the batch goes on") {
  const TemporaryFolder folder;
  folder.write("in/a.dae", collada_of(kBlueLambert, kNode));
  // A node that holds itself, which Assimp follows until its stack ends.
  folder.write("in/b.dae",
               collada_of(kBlueLambert, "<node id='r'><instance_node url='#r'/></node>"));
  folder.write("in/c.dae", collada_of(kBlueLambert, kNode));
  const Outcome outcome =
      run(folder, "ulimit -s 8192; pinhole render in -o out/ --size 8x8 --threads 3");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "b.dae: Assimp crashed"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder / "out"), {}) == 2);
}

TEST_CASE("Assimp: the files that it asks for are confined, and listed") {
  const TemporaryFolder folder;
  const auto model = folder.write("in/a.md5mesh", R"(MD5Version 10
commandline ""
numJoints 1
numMeshes 1
joints {
"root" -1 ( 0 0 0 ) ( 0 0 0 )
}
mesh {
numverts 3
vert 0 ( 0 0 ) 0 1
vert 1 ( 0 0 ) 1 1
vert 2 ( 0 0 ) 2 1
numtris 1
tri 0 0 1 2
numweights 3
weight 0 0 1 ( 0 0 0 )
weight 1 0 1 ( 1 0 0 )
weight 2 0 1 ( 0 1 0 )
}
)");
  create_symlink(folder.write("private/a.md5anim", "MD5Version 10\n\n"), folder / "in/a.md5anim");
  CHECK_THROWS_WITH(load_model(model), doctest::Contains("--allow"));
  CHECK(load_model(model, {.folders = {folder / "private"}}).files.size() == 2);
}

TEST_CASE("Assimp: real files that lack their end are refused" *
          needs_file("/usr/share/assimp/models")) {
  for (const std::filesystem::path name :
       {"3DS/fels.3ds", "B3D/WusonBlitz.b3d", "Collada/duck.zae", "FBX/box.fbx",
        "FBX/cubes_with_names.fbx", "LWO/LWO2/boxuv.lwo", "MD2/sydney.md2",
        "MD5/SimpleCube.md5mesh", "MS3D/twospheres.ms3d"}) {
    const std::string whole = read_text("/usr/share/assimp/models" / name);
    for (const std::size_t tenths : {3, 6, 9}) {
      INFO(name, " at ", tenths);
      CHECK(refusal(name.filename().string(), whole.substr(0, whole.size() * tenths / 10)) !=
            "accepted");
    }
  }
}

std::size_t triangles_by_assimp(const std::filesystem::path& path) {
  References references(path, {});
  const ImportedScene scene =
      import_with_assimp(references.read(path), path.filename().string(), references);
  std::size_t triangles = 0;
  for (const ImportedNode& node : scene.nodes) {
    for (const std::uint32_t mesh : node.meshes) {
      for (const std::uint32_t size : scene.meshes[mesh].face_sizes) {
        triangles += std::max(size, 2U) - 2;
      }
    }
  }
  return triangles;
}

TEST_CASE("real models have as many triangles as Assimp finds" * needs_shared("data")) {
  const auto data = shared_path("data");
  int models = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data)) {
    const std::string path = entry.path().string();
    // Assimp crashes on some 3MF files.
    if (!is_model_file(path) || contains(path, "/3mf/") || contains(path, "/draco/")) continue;
    INFO(path);
    ++models;
    const Model model = load_model(path);
    CHECK(model.warnings.empty());
    // Assimp ignores instancing, and does not read these point clouds.
    const std::size_t copies = contains(path, "SimpleInstancing") ? 125 : 1;
    const bool is_cloud = contains(path, "pond.0") || contains(path, "points_emptyface");
    CHECK(corners_of(model.parts).size() / 3 ==
          (is_cloud ? 0 : copies * triangles_by_assimp(path)));
  }
  CHECK(models > 0);
}

#else

TEST_CASE("without Assimp, its formats are refused with the way to get them") {
  check_refused("a.fbx", "any", "-DPINHOLE_ASSIMP=ON");
}

#endif

}  // namespace
}  // namespace pinhole::test
