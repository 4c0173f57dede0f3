#include "sample.hpp"

#include <fmt/core.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "../raster/shapes.hpp"
#include "os/file.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole::bench {
namespace {

template <class T>
void append_values(Bytes& bytes, std::span<const T> values) {
  append(bytes, {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()});
}

void append_words(Bytes& bytes, std::initializer_list<std::size_t> words) {
  const std::vector<std::uint32_t> narrow(words.begin(), words.end());
  append_values<std::uint32_t>(bytes, narrow);
}

/// Waves of three sizes and a grain, about a colour.
Image mottled(int side, const glm::vec3& mean, const glm::vec3& swing, Random& random) {
  Image image({side, side}, Channels::rgb);
  const double phase = random.real(0, 6);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto wave = [&](double shift) {
        const double u = x * 2048.0 / side + shift;
        const double v = y * 2048.0 / side - shift;
        return 0.6 * std::sin(u / 97 + 2 * std::sin(v / 131) + phase) +
               0.25 * std::sin(u / 13) * std::sin(v / 17) + 0.1 * std::sin((u + v) / 2.3);
      };
      const glm::vec3 color = mean + swing * glm::vec3(wave(0), wave(150), wave(400)) +
                              static_cast<float>(random.real(-0.015, 0.015));
      image.at(x, y) = to_rgba8({color.r, color.g, color.b});
    }
  }
  return image;
}

}  // namespace

MeshData sample_mesh(std::size_t triangles, int seed) {
  Random random(seed);
  MeshData mesh = lumpy_ball(triangles, random);
  for (const glm::vec3& position : mesh.positions) {
    const glm::vec3 way = glm::normalize(position);
    mesh.uvs[0].push_back(glm::vec2(way.x + 0.3F * way.z, way.y - 0.3F * way.z) * 0.45F + 0.5F);
  }
  return mesh;
}

void write_textured_glb(const MeshData& mesh, int side, const std::filesystem::path& path) {
  Bytes data;
  std::string views;
  const auto add_view = [&]<class T>(const Buffer<T>& values) {
    views += fmt::format(R"({}{{"buffer": 0, "byteOffset": {}, "byteLength": {}}})",
                         views.empty() ? "" : ",", data.size(), values.size() * sizeof(T));
    append_values<T>(data, values);
    data.resize((data.size() + 3) / 4 * 4, 0);
  };
  add_view(mesh.positions);
  add_view(mesh.normals);
  add_view(mesh.uvs[0]);
  add_view(mesh.triangles);
  Random random(1);
  for (const auto& [mean, swing] : {std::pair{glm::vec3(0.6, 0.45, 0.3), glm::vec3(0.3)},
                                    {{0.5, 0.45, 0.5}, {0.1, 0.3, 0.5}},
                                    {{0.5, 0.5, 0.95}, {0.15, 0.15, 0.02}},
                                    {glm::vec3(0.85), glm::vec3(0.12)},
                                    {glm::vec3(0.1), glm::vec3(0.1)}}) {
    const std::filesystem::path jpeg = path.string() + ".jpg";
    save_image(mottled(side, mean, swing, random), jpeg);
    add_view(read_file(jpeg, UINT32_MAX));
    std::filesystem::remove(jpeg);
  }

  const Box box = bounds_of(mesh.positions);
  std::string json = fmt::format(
      R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}}, "indices": 3, "material": 0}}]}}],
      "materials": [{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}, "metallicRoughnessTexture": {{"index": 1}}}},
        "normalTexture": {{"index": 2}}, "occlusionTexture": {{"index": 3}}, "emissiveTexture": {{"index": 4}}, "emissiveFactor": [1, 1, 1]}}],
      "textures": [{{"source": 0}}, {{"source": 1}}, {{"source": 2}}, {{"source": 3}}, {{"source": 4}}],
      "images": [{{"bufferView": 4, {0}}}, {{"bufferView": 5, {0}}}, {{"bufferView": 6, {0}}}, {{"bufferView": 7, {0}}}, {{"bufferView": 8, {0}}}],
      "accessors": [{{"bufferView": 0, {1}, "type": "VEC3", "min": [{2}, {3}, {4}], "max": [{5}, {6}, {7}]}},
        {{"bufferView": 1, {1}, "type": "VEC3"}}, {{"bufferView": 2, {1}, "type": "VEC2"}},
        {{"bufferView": 3, "componentType": 5125, "count": {8}, "type": "SCALAR"}}],
      "bufferViews": [{9}], "buffers": [{{"byteLength": {10}}}]}})",
      R"("mimeType": "image/jpeg")",
      fmt::format(R"("componentType": 5126, "count": {})", mesh.positions.size()), box.min.x,
      box.min.y, box.min.z, box.max.x, box.max.y, box.max.z, 3 * mesh.triangles.size(), views,
      data.size());
  json.resize((json.size() + 3) / 4 * 4, ' ');

  Bytes file;
  append_words(file, {0x46546C67, 2, 28 + json.size() + data.size(), json.size(), 0x4E4F534A});
  append(file, as_bytes(json));
  append_words(file, {data.size(), 0x004E4942});
  append(file, data);
  write_file(path, file);
}

void write_stl(const MeshData& mesh, const std::filesystem::path& path) {
  Bytes file(80, 0);
  append_words(file, {mesh.triangles.size()});
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::array corners{mesh.normals[a], mesh.positions[a], mesh.positions[b],
                             mesh.positions[c]};
    append_values<glm::vec3>(file, corners);
    file.resize(file.size() + 2, 0);
  }
  write_file(path, file);
}

}  // namespace pinhole::bench
