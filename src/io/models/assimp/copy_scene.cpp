#ifdef PINHOLE_ASSIMP
#include "io/models/assimp/copy_scene.hpp"

#include <assimp/scene.h>

#include <algorithm>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <utility>

#include "io/models/scalar.hpp"

namespace pinhole {
namespace {

template <class T>
std::span<const T> items(const T* first, unsigned count) {
  return {first, first == nullptr ? 0 : count};
}

glm::mat4 matrix_of(const aiMatrix4x4& rows) {
  glm::mat4 columns;
  std::memcpy(glm::value_ptr(columns), &rows, sizeof columns);
  return glm::transpose(columns);
}

Buffer<glm::vec3> vectors_of(const aiVector3D* first, unsigned count) {
  Buffer<glm::vec3> vectors;
  for (const aiVector3D& v : items(first, count)) vectors.emplace_back(v.x, v.y, v.z);
  return vectors;
}

/// Depth first.
std::vector<ImportedNode> copy_nodes(const aiNode* root) {
  std::vector<ImportedNode> nodes;
  for (std::vector<std::pair<const aiNode*, std::uint32_t>> waiting{{root, 0}}; !waiting.empty();) {
    const auto [node, parent] = waiting.back();
    waiting.pop_back();
    if (node == nullptr) continue;
    for (unsigned k = node->mNumChildren; k-- > 0;) {
      waiting.emplace_back(node->mChildren[k], nodes.size());
    }
    const std::span meshes = items(node->mMeshes, node->mNumMeshes);
    nodes.push_back({node->mName.C_Str(),
                     parent,
                     matrix_of(node->mTransformation),
                     {meshes.begin(), meshes.end()}});
  }
  return nodes;
}

ImportedMesh copy_mesh(const aiMesh& source) {
  const unsigned count = source.mNumVertices;
  ImportedMesh mesh{.positions = vectors_of(source.mVertices, count),
                    .normals = vectors_of(source.mNormals, count),
                    .material = source.mMaterialIndex};
  for (const aiColor4D& c : items(source.mColors[0], count)) {
    mesh.colors.emplace_back(c.r, c.g, c.b, c.a);
  }
  for (const aiVector3D* const set : source.mTextureCoords) {
    if (set == nullptr) break;
    Buffer<glm::vec2>& uvs = mesh.uvs.emplace_back();
    for (const aiVector3D& uv : items(set, count)) uvs.emplace_back(uv.x, 1 - uv.y);
  }
  for (const aiFace& face : items(source.mFaces, source.mNumFaces)) {
    mesh.face_sizes.push_back(face.mNumIndices);
    for (const unsigned index : items(face.mIndices, face.mNumIndices)) {
      mesh.indices.push_back(index);
    }
  }
  for (const aiBone* const bone : items(source.mBones, source.mNumBones)) {
    mesh.bones.push_back({bone->mName.C_Str(), matrix_of(bone->mOffsetMatrix)});
    for (const aiVertexWeight& entry : items(bone->mWeights, bone->mNumWeights)) {
      mesh.bones.back().weights.push_back({entry.mVertexId, entry.mWeight});
    }
  }
  for (const aiAnimMesh* const shape : items(source.mAnimMeshes, source.mNumAnimMeshes)) {
    mesh.shapes.push_back({vectors_of(shape->mVertices, shape->mNumVertices),
                           vectors_of(shape->mNormals, shape->mNumVertices), shape->mWeight});
  }
  return mesh;
}

template <class Number>
std::vector<float> numbers_in(const aiMaterialProperty& source) {
  std::vector<float> numbers;
  for (std::size_t at = 0; at + sizeof(Number) <= source.mDataLength; at += sizeof(Number)) {
    numbers.push_back(static_cast<float>(load_scalar<Number>(source.mData + at)));
  }
  return numbers;
}

ImportedProperty copy_property(const aiMaterialProperty& source) {
  ImportedProperty property{source.mKey.C_Str(), source.mSemantic, source.mIndex};
  if (source.mType == aiPTI_String) {
    property.text = source.mData + sizeof(std::uint32_t);  // After its length.
  } else if (source.mType == aiPTI_Float) {
    property.numbers = numbers_in<float>(source);
  } else if (source.mType == aiPTI_Double) {
    property.numbers = numbers_in<double>(source);
  } else {
    property.numbers = numbers_in<std::int32_t>(source);  // Enumerations come as raw bytes.
  }
  return property;
}

ImportedAnimation copy_animation(const aiAnimation& source) {
  using Property = Channel::Property;
  constexpr double kUsualTicksPerSecond = 25;
  const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : kUsualTicksPerSecond;
  // Assimp makes an FBX take of shapes alone start this far off, unless the file gives its range.
  const double start = source.mDuration < 0 ? -1e10 : 0;
  ImportedAnimation animation{source.mName.C_Str()};
  for (const aiNodeAnim* const keys : items(source.mChannels, source.mNumChannels)) {
    const auto copy = [&](Property property, auto list) {
      ImportedTrack track{keys->mNodeName.C_Str(), property};
      for (const auto& key : list) {
        track.seconds.push_back(static_cast<float>(key.mTime / rate));
        track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
        if constexpr (requires { key.mValue.w; }) track.values.push_back(key.mValue.w);
      }
      if (!list.empty()) animation.tracks.push_back(std::move(track));
    };
    copy(Property::translation, items(keys->mPositionKeys, keys->mNumPositionKeys));
    copy(Property::rotation, items(keys->mRotationKeys, keys->mNumRotationKeys));
    copy(Property::scale, items(keys->mScalingKeys, keys->mNumScalingKeys));
  }
  for (const auto* const keys : items(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
    // FBX's are named NODE*MESH.
    const std::string name = keys->mName.C_Str();
    std::map<unsigned, ImportedTrack> tracks;
    for (const aiMeshMorphKey& key : items(keys->mKeys, keys->mNumKeys)) {
      for (unsigned k = 0; k < key.mNumValuesAndWeights; ++k) {
        const ImportedTrack fresh{name.substr(0, name.rfind('*')), Property::morph_weights,
                                  key.mValues[k]};
        ImportedTrack& track = tracks.try_emplace(key.mValues[k], fresh).first->second;
        track.seconds.push_back(static_cast<float>((key.mTime - start) / rate));
        track.values.push_back(static_cast<float>(key.mWeights[k]));
      }
    }
    for (auto& [shape, track] : tracks) animation.tracks.push_back(std::move(track));
  }
  return animation;
}

}  // namespace

ImportedScene copy_scene(const aiScene& scene) {
  ImportedScene copy{.nodes = copy_nodes(scene.mRootNode),
                     .lights = scene.mNumLights,
                     .cameras = scene.mNumCameras};
  // Assimp draws the skeleton of a file without meshes, and flags that.
  if ((scene.mFlags & AI_SCENE_FLAGS_INCOMPLETE) != 0) return {};
  for (const aiMesh* const mesh : items(scene.mMeshes, scene.mNumMeshes)) {
    copy.meshes.push_back(copy_mesh(*mesh));
  }
  for (const aiMaterial* const material : items(scene.mMaterials, scene.mNumMaterials)) {
    ImportedMaterial& properties = copy.materials.emplace_back();
    for (const auto* const property : items(material->mProperties, material->mNumProperties)) {
      properties.push_back(copy_property(*property));
    }
  }
  for (const aiTexture* const image : items(scene.mTextures, scene.mNumTextures)) {
    // One with no height is a whole file, as long as its width says.
    copy.images.push_back({image->mFilename.C_Str()});
    append(copy.images.back().file, items(reinterpret_cast<const std::uint8_t*>(image->pcData),
                                          image->mHeight == 0 ? image->mWidth : 0));
  }
  for (const aiAnimation* const animation : items(scene.mAnimations, scene.mNumAnimations)) {
    copy.animations.push_back(copy_animation(*animation));
  }
  if (scene.mMetaData != nullptr) {
    aiString generator;
    scene.mMetaData->Get("UpAxis", copy.up_axis);
    scene.mMetaData->Get("SourceAsset_Generator", generator);
    copy.generator = generator.C_Str();
  }
  return copy;
}

}  // namespace pinhole
#endif
