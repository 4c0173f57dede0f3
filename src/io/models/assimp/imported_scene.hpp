#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "io/models/channel.hpp"
#include "os/file.hpp"
#include "pinhole/mesh.hpp"

// What Assimp read, as plain data that can leave Assimp's process. Its indices are not checked.
namespace pinhole {

/// Each struct lists its members in `fields`, for packing.
struct ImportedNode {
  std::string name;
  std::uint32_t parent = 0;  ///< An earlier node. The root, which is first, has none.
  glm::mat4 parent_from_node{1};
  std::vector<std::uint32_t> meshes;

  auto fields() { return std::tie(name, parent, parent_from_node, meshes); }
};

struct ImportedBone {
  struct Weight {
    VertexIndex vertex;
    float weight;
  };

  std::string node;
  glm::mat4 bone_from_mesh{1};
  std::vector<Weight> weights;

  auto fields() { return std::tie(node, bone_from_mesh, weights); }
};

/// The whole of a shape to morph to, rather than offsets.
struct ImportedShape {
  Buffer<glm::vec3> positions;
  Buffer<glm::vec3> normals;
  float weight = 0;

  auto fields() { return std::tie(positions, normals, weight); }
};

struct ImportedMesh {
  Buffer<glm::vec3> positions;
  Buffer<glm::vec3> normals;
  Buffer<glm::vec4> colors;
  std::vector<Buffer<glm::vec2>> uvs;  ///< Origin top left.
  Buffer<std::uint32_t> face_sizes;
  Buffer<VertexIndex> indices;
  std::uint32_t material = 0;
  std::vector<ImportedBone> bones;
  std::vector<ImportedShape> shapes;

  auto fields() {
    return std::tie(positions, normals, colors, uvs, face_sizes, indices, material, bones, shapes);
  }
};

/// One value of a material, under Assimp's key.
struct ImportedProperty {
  std::string key;
  std::uint32_t texture_type = 0;
  std::uint32_t texture_index = 0;
  std::vector<float> numbers;
  std::string text;

  auto fields() { return std::tie(key, texture_type, texture_index, numbers, text); }
};
using ImportedMaterial = std::vector<ImportedProperty>;

struct ImportedImage {
  std::string name;
  Bytes file;

  auto fields() { return std::tie(name, file); }
};

/// Keys for one property of the nodes of one name, or for the weight of one of their shapes.
struct ImportedTrack {
  std::string node;
  Channel::Property property = Channel::Property::translation;
  std::uint32_t shape = 0;
  Buffer<float> seconds;
  Buffer<float> values;

  auto fields() { return std::tie(node, property, shape, seconds, values); }
};

struct ImportedAnimation {
  std::string name;
  std::vector<ImportedTrack> tracks;

  auto fields() { return std::tie(name, tracks); }
};

struct ImportedScene {
  std::vector<ImportedNode> nodes;
  std::vector<ImportedMesh> meshes;
  std::vector<ImportedMaterial> materials;
  std::vector<ImportedImage> images;
  std::vector<ImportedAnimation> animations;
  std::vector<std::string> log;  ///< Lines such as "Warn,  T0: cause".
  std::int32_t up_axis = 1;
  std::string generator;      ///< The program that wrote the file.
  std::uint32_t lights = 0;   ///< How many.
  std::uint32_t cameras = 0;  ///< Likewise.

  auto fields() {
    return std::tie(nodes, meshes, materials, images, animations, log, up_axis, generator, lights,
                    cameras);
  }
};

Bytes pack(ImportedScene scene);
/// Throws Error unless the bytes are a whole scene.
ImportedScene unpack_scene(std::span<const std::uint8_t> bytes);

}  // namespace pinhole
