#include "base/fail.hpp"
#include "io/models/readers.hpp"

#ifdef PINHOLE_ASSIMP
#include <glm/gtc/type_ptr.hpp>

#include "base/matrices.hpp"
#include "base/text.hpp"
#include "io/models/assimp_library.hpp"
#include "io/models/conventions.hpp"
#include "io/models/origin.hpp"
#include "io/models/text_cursor.hpp"
#include "mesh/polygon.hpp"

namespace pinhole {
namespace {

glm::vec3 to_vec3(const aiVector3D& v) {
  return {v.x, v.y, v.z};
}

Color clamped(const aiColor4D& c) {
  return {unit_clamped(c.r), unit_clamped(c.g), unit_clamped(c.b), unit_clamped(c.a)};
}

MeshPtr read_mesh(const aiMesh& source) {
  MeshData mesh;
  for (unsigned v = 0; v < source.mNumVertices; ++v) {
    mesh.positions.push_back(to_vec3(source.mVertices[v]));
    if (source.HasNormals()) mesh.normals.push_back(usable_normal(to_vec3(source.mNormals[v])));
    if (source.HasVertexColors(0)) mesh.colors.push_back(to_rgba8(clamped(source.mColors[0][v])));
    if (source.HasTextureCoords(0)) {
      mesh.uvs[0].emplace_back(source.mTextureCoords[0][v].x, 1 - source.mTextureCoords[0][v].y);
    }
  }
  // Where a file leaves colours or their alpha out, some importers give zeros.
  if (std::ranges::count(mesh.colors, Rgba8{}) == std::ssize(mesh.colors)) mesh.colors = {};
  if (std::ranges::count(mesh.colors, 0, &Rgba8::a) == std::ssize(mesh.colors)) {
    for (Rgba8& color : mesh.colors) color.a = 255;
  }
  move_near_origin(mesh);
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    const std::span<const VertexIndex> indices(face.mIndices, face.mNumIndices);
    if (indices.size() == 1) mesh.points.push_back(indices[0]);
    if (indices.size() == 2) mesh.lines.add(indices);
    if (indices.size() >= 3) append_polygon(mesh, indices);
  }
  return std::make_shared<Mesh>(std::move(mesh));
}

class MaterialReader {
 public:
  MaterialReader(const aiScene& scene, const aiMaterial& source, References& references)
      : scene_(scene), source_(source), references_(references) {}

  /// Null for the material that Assimp makes up where the file has none.
  std::shared_ptr<Material> read() const {
    const std::optional<Color> diffuse = color(AI_MATKEY_COLOR_DIFFUSE);
    const std::string texture = text(AI_MATKEY_TEXTURE_DIFFUSE(0));
    const std::string name = text(AI_MATKEY_NAME);
    if (name == AI_DEFAULT_MATERIAL_NAME || name == "%%%DEFAULT" || (!diffuse && texture.empty())) {
      return nullptr;
    }
    auto material = std::make_shared<Material>();
    // In these formats a texture takes the colour's place.
    Color base = texture.empty() ? diffuse.value_or(kWhite) : kWhite;
    // Exporters disagree on whether 0 or 1 is opaque, and nobody means a part to be invisible.
    base.a *= unit_clamped(number(AI_MATKEY_OPACITY, 1));
    if (base.a == 0) base.a = 1;
    material->color = base;
    const Color specular = color(AI_MATKEY_COLOR_SPECULAR).value_or(kBlack);
    set_phong_highlight(*material, std::max({specular.r, specular.g, specular.b}),
                        number(AI_MATKEY_SHININESS, 0));
    if (!texture.empty()) want_texture(*material, texture);
    return material;
  }

 private:
  std::optional<Color> color(const char* key, unsigned type, unsigned index) const {
    aiColor4D value;
    if (assimp_.color(&source_, key, type, index, &value) != aiReturn_SUCCESS) return {};
    return clamped(value);
  }

  double number(const char* key, unsigned type, unsigned index, ai_real otherwise) const {
    unsigned count = 1;
    assimp_.floats(&source_, key, type, index, &otherwise, &count);
    return otherwise;
  }

  std::string text(const char* key, unsigned type, unsigned index) const {
    aiString value;
    assimp_.text(&source_, key, type, index, &value);
    return value.C_Str();
  }

  Wrap wrap(const char* key, unsigned type, unsigned index) const {
    int mode = aiTextureMapMode_Wrap;
    unsigned count = 1;
    assimp_.integers(&source_, key, type, index, &mode, &count);
    if (mode == aiTextureMapMode_Wrap) return Wrap::repeat;
    return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::clamp;
  }

  void want_texture(Material& material, const std::string& name) const {
    material.maps[MapSlot::color] = TextureMap{.wrap_u = wrap(AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0)),
                                               .wrap_v = wrap(AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0))};
    const TextureSlot slot{&material, MapSlot::color};
    // An embedded image with no height is a whole file, as long as its width says.
    const aiTexture* const embedded = scene_.GetEmbeddedTexture(name.c_str());
    if (embedded == nullptr) return references_.want_texture_file(slot, name);
    references_.want_texture_bytes(slot, in_quotes(name),
                                   {reinterpret_cast<const std::uint8_t*>(embedded->pcData),
                                    embedded->mHeight == 0 ? embedded->mWidth : 0});
  }

  const AssimpLibrary& assimp_ = AssimpLibrary::get();
  const aiScene& scene_;
  const aiMaterial& source_;
  References& references_;
};

/// Assimp turns most formats to y up. It leaves those for 3D printing alone, and FBX until 5.4.
Axis up_axis(const aiScene& scene, const std::string& file_name) {
  const std::string name = lower_case(file_name);
  if (name.ends_with(".3mf") || name.ends_with(".amf")) return Axis::z;
  std::int32_t stated = 1;
  if (scene.mMetaData != nullptr) scene.mMetaData->Get("UpAxis", stated);
  const bool is_turned = scene.mRootNode->mTransformation.c3 == 0;
  return stated == 2 && !is_turned ? Axis::z : Axis::y;
}

}  // namespace

Model read_with_assimp(std::span<const std::uint8_t> bytes, const std::string& file_name,
                       References& references) {
  const std::shared_ptr<const aiScene> scene =
      AssimpLibrary::get().import(bytes, file_name, references);
  // Assimp draws the skeleton of a file without meshes, and flags that.
  if ((scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE) != 0) fail("the file has no geometry");
  Model model{.up = up_axis(*scene, file_name)};
  std::map<unsigned, MeshPtr> meshes;
  std::map<unsigned, std::shared_ptr<Material>> materials;
  std::vector<std::pair<const aiNode*, glm::dmat4>> waiting{{scene->mRootNode, glm::dmat4(1)}};
  while (!waiting.empty()) {
    const auto [node, model_from_parent] = waiting.back();
    waiting.pop_back();
    const glm::dmat4 model_from_node =
        model_from_parent * glm::dmat4(glm::transpose(glm::make_mat4(&node->mTransformation.a1)));
    if (!is_finite(model_from_node)) {
      fail("the transform of {} is not finite", in_quotes(node->mName.C_Str()));
    }
    for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
      const aiMesh& mesh = *scene->mMeshes[index];
      const unsigned material = mesh.mMaterialIndex;
      if (!meshes.contains(index)) meshes[index] = read_mesh(mesh);
      if (!materials.contains(material) && material < scene->mNumMaterials) {
        materials[material] =
            MaterialReader(*scene, *scene->mMaterials[material], references).read();
      }
      model.parts.push_back({meshes[index], model_from_node, materials[material]});
    }
    for (unsigned k = node->mNumChildren; k-- > 0;) {
      waiting.emplace_back(node->mChildren[k], model_from_node);
    }
  }
  if (model.parts.empty()) fail("the file has no geometry");
  references.load_textures();
  return model;
}

}  // namespace pinhole

#else

pinhole::Model pinhole::read_with_assimp(std::span<const std::uint8_t> /*bytes*/,
                                         const std::string& /*file_name*/,
                                         References& /*references*/) {
  fail(
      "this format needs Assimp, and pinhole was built without it: build with "
      "-DPINHOLE_ASSIMP=ON, or convert the file to OBJ, STL, PLY or glTF");
}

#endif
