#include "write_model.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>
#include <string>

#include "../../tests/models/zip_writer.hpp"
#include "os/file.hpp"
#include "pinhole/mesh.hpp"

namespace pinhole::bench {
namespace {

MeshData bumpy_torus(std::size_t triangles, unsigned seed) {
  const auto side =
      static_cast<VertexIndex>(std::ceil(std::sqrt(static_cast<double>(triangles) / 2)));
  std::mt19937 random(seed);
  const auto waves_around = static_cast<double>(5 + random() % 8);
  const auto waves_across = static_cast<double>(3 + random() % 5);
  MeshData mesh;
  for (VertexIndex i = 0; i < side; ++i) {
    for (VertexIndex j = 0; j < side; ++j) {
      const double around = 2 * std::numbers::pi * i / side;
      const double across = 2 * std::numbers::pi * j / side;
      const double tube =
          0.4 + 0.05 * std::sin(waves_around * around) * std::sin(waves_across * across);
      const double reach = 1 + tube * std::cos(across);
      mesh.positions.emplace_back(reach * std::cos(around), reach * std::sin(around),
                                  tube * std::sin(across));
      const auto at = [&](VertexIndex di, VertexIndex dj) {
        return (i + di) % side * side + (j + dj) % side;
      };
      mesh.triangles.push_back({at(0, 0), at(1, 0), at(1, 1)});
      mesh.triangles.push_back({at(0, 0), at(1, 1), at(0, 1)});
    }
  }
  return mesh;
}

template <class T>
void append_raw(std::string& file, const T& value) {
  file.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string as_obj(const MeshData& mesh) {
  std::string file;
  for (const glm::vec3& p : mesh.positions) {
    file += fmt::format("v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
  }
  for (const Triangle& t : mesh.triangles) {
    file += fmt::format("f {} {} {}\n", t[0] + 1, t[1] + 1, t[2] + 1);
  }
  return file;
}

std::string as_stl(const MeshData& mesh) {
  std::string file(80, ' ');
  append_raw(file, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const Triangle& triangle : mesh.triangles) {
    append_raw(file, glm::vec3(0));
    for (const VertexIndex index : triangle) append_raw(file, mesh.positions[index]);
    append_raw(file, std::uint16_t{0});
  }
  return file;
}

std::string as_ply(const MeshData& mesh) {
  std::string file = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\n"
      "property float y\nproperty float z\nelement face {}\n"
      "property list uchar int vertex_indices\nend_header\n",
      mesh.positions.size(), mesh.triangles.size());
  for (const glm::vec3& position : mesh.positions) append_raw(file, position);
  for (const Triangle& triangle : mesh.triangles) append_raw(file += '\3', triangle);
  return file;
}

std::string as_3mf(const MeshData& mesh) {
  std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1" type="model"><mesh><vertices>
)";
  for (const glm::vec3& p : mesh.positions) {
    xml += fmt::format("<vertex x=\"{:.6f}\" y=\"{:.6f}\" z=\"{:.6f}\"/>\n", p.x, p.y, p.z);
  }
  xml += "</vertices><triangles>\n";
  for (const Triangle& t : mesh.triangles) {
    xml += fmt::format("<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\"/>\n", t[0], t[1], t[2]);
  }
  xml += R"(</triangles></mesh></object></resources><build><item objectid="1"/></build></model>)";
  return test::zip_of({{"_rels/.rels", R"(<Relationships>
<Relationship Target="/3D/3dmodel.model" Id="model"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
                       {"3D/3dmodel.model", xml}});
}

}  // namespace

void write_model(const std::filesystem::path& path, std::size_t triangles, unsigned seed) {
  const auto encode = path.extension() == ".obj"   ? as_obj
                      : path.extension() == ".stl" ? as_stl
                      : path.extension() == ".3mf" ? as_3mf
                                                   : as_ply;
  write_file(path, as_bytes(encode(bumpy_torus(triangles, seed))));
}

}  // namespace pinhole::bench
