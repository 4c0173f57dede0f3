// bench_models write FILE TRIANGLES SEED
// bench_models pinhole|tinyobjloader|assimp FILE   loads it once; prints milliseconds and triangles
#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include "base/fail.hpp"
#include "io/models/model_file.hpp"
#include "stopwatch.hpp"
#include "write_model.hpp"

namespace pinhole::bench {
namespace {

/// The clock stops before any loader frees its model.
void time_load(const std::string& loader, const std::string& path) {
  const Stopwatch watch;
  const auto report = [&](std::size_t triangles) {
    fmt::print("{:.1f} {}\n", watch.milliseconds(), triangles);
  };
  if (loader == "pinhole") {
    const Model model = load_model(path);
    report(model.parts.at(0).mesh->data().triangles.size());
  } else if (loader == "tinyobjloader") {
    tinyobj::ObjReaderConfig config;
    config.vertex_color = false;
    tinyobj::ObjReader reader;
    if (!reader.ParseFromFile(path, config)) fail("{}", reader.Error());
    report(reader.GetShapes().at(0).mesh.indices.size() / 3);
  } else {
    Assimp::Importer importer;
    const aiScene* const scene = importer.ReadFile(path, 0);
    if (scene == nullptr) fail("{}", importer.GetErrorString());
    report(scene->mMeshes[0]->mNumFaces);
  }
}

}  // namespace
}  // namespace pinhole::bench

int main(int count, char** words) {
  try {
    const std::vector<std::string> arguments(words + 1, words + count);
    if (arguments.at(0) == "write") {
      pinhole::bench::write_model(arguments.at(1), std::stoul(arguments.at(2)),
                                  std::stoul(arguments.at(3)));
    } else {
      pinhole::bench::time_load(arguments.at(0), arguments.at(1));
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
