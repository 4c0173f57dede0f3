#include "models/model_checks.hpp"

#ifdef PINHOLE_ASSIMP
#include "io/models/assimp_library.hpp"
#endif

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

#ifdef PINHOLE_ASSIMP

TEST_CASE("Assimp: a file that it cannot read is refused") {
  check_refused("a.fbx", "not a model", "Assimp cannot read it");
  check_refused("a.3mf", "PK\3\4", "Assimp cannot read it");
}

TEST_CASE("Assimp: an AMF without colours is z up and not transparent") {
  const Model model = load("a.amf", R"(<?xml version="1.0"?><amf><object id="0"><mesh><vertices>
<vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>0</x><y>1</y><z>0</z></coordinates></vertex></vertices>
<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>)");
  CHECK(corners_of(model.parts) == unit_triangle());
  CHECK(only_mesh(model).colors.empty());
  CHECK(model.up == Axis::z);
}

TEST_CASE("Assimp: COLLADA with a transform, a colour and a texture") {
  const TemporaryFolder folder;
  folder.write("Wood.png", png_of(kRed));
  const Model model = load_model(folder.write("a.dae", R"(<?xml version="1.0"?>
<COLLADA version="1.4.1">
<library_images><image id="i"><init_from>wood.png</init_from></image></library_images>
<library_effects>
<effect id="e"><profile_COMMON><technique><lambert><diffuse><texture texture="i" texcoord="t"/></diffuse>
</lambert></technique></profile_COMMON></effect>
<effect id="f"><profile_COMMON><technique><lambert><diffuse><color>0 0 1 1</color></diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material>
<material id="n"><instance_effect url="#f"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w">
<node><translate>5 0 0</translate><instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry></node>
<node><instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="s" target="#n"/></technique_common></bind_material></instance_geometry></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>)"));
  CHECK(corners_of(model.parts) ==
        Corners{{5, 0, 0}, {6, 0, 0}, {5, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  CHECK(model.parts.at(0).material->map(MapSlot::color));
  CHECK(model.parts.at(1).material->color == Color{0, 0, 1});
  CHECK(model.files.size() == 2);
}

std::size_t triangles_by_assimp(const std::filesystem::path& path) {
  References references(path.parent_path());
  const auto scene =
      AssimpLibrary::get().import(references.read(path), path.filename().string(), references);
  std::size_t triangles = 0;
  for (std::vector<const aiNode*> nodes{scene->mRootNode}; !nodes.empty();) {
    const aiNode& node = *nodes.back();
    nodes.pop_back();
    nodes.insert(nodes.end(), node.mChildren, node.mChildren + node.mNumChildren);
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh& mesh = *scene->mMeshes[index];
      for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        triangles += std::max(face.mNumIndices, 2U) - 2;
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
    if (!is_model_file(path)) continue;
    INFO(path);
    ++models;
    if (contains(path, "Draco")) {
      CHECK_THROWS_WITH(load_model(path), doctest::Contains("KHR_draco_mesh_compression"));
      continue;
    }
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
