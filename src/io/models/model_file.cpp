#include "io/models/model_file.hpp"

#include <strings.h>

#include <sstream>

#include "core/fail.hpp"
#include "core/polygon.hpp"
#include "io/file.hpp"

namespace pinhole {

bool is_model_file(const std::filesystem::path& path) {
  return strcasecmp(path.extension().c_str(), ".obj") == 0;
}

Model load_model(const std::filesystem::path& path) {
  if (!is_model_file(path)) fail("{}: not a model format that pinhole reads", path.string());
  std::istringstream text{std::string(as_text(read_file(path, std::uint64_t{1} << 32)))};
  MeshData mesh;
  for (std::string line, word; std::getline(text, line);) {
    std::istringstream words(line);
    if (!(words >> word)) continue;
    if (word == "v") {
      glm::vec3& position = mesh.positions.emplace_back();
      words >> position.x >> position.y >> position.z;
    } else if (word == "f") {
      std::vector<VertexIndex> face;
      while (words >> word) face.push_back(std::stoi(word) - 1);
      append_polygon(mesh, face);
    }
  }
  return {.parts = {{std::make_shared<Mesh>(std::move(mesh))}}, .files = {path}};
}

}  // namespace pinhole
