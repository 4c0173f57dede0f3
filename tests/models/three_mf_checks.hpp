#pragma once

#include <fmt/core.h>

#include "models/model_checks.hpp"
#include "models/zip_writer.hpp"

namespace pinhole::test {

/// The unit triangle, once with each of these attributes.
inline std::string mesh_xml(std::initializer_list<std::string_view> triangles = {""}) {
  std::string xml = R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
<vertex x="0" y="1" z="0"/></vertices><triangles>)";
  for (const std::string_view more : triangles) {
    xml += fmt::format(R"(<triangle v1="0" v2="1" v3="2" {}/>)", more);
  }
  return xml + "</triangles></mesh>";
}

inline std::string object_xml(int id, std::string_view contents, std::string_view more = "") {
  return fmt::format(R"(<object id="{}" {}>{}</object>)", id, more, contents);
}

inline std::string model_xml(std::string_view resources,
                             std::string_view items = R"(<item objectid="1"/>)",
                             std::string_view more = "") {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<model {}><resources>{}</resources>\n"
      "<build>{}</build></model>",
      more, resources, items);
}

inline std::string package_of(const std::string& model, ZipEntries others = {}) {
  others.emplace_back("3D/3dmodel.model", model);
  return zip_of(others);
}

inline Model load_3mf(const std::string& model, ZipEntries others = {}) {
  return load("a.3mf", package_of(model, std::move(others)));
}

inline constexpr Rgba8 kGreen{0, 255, 0, 255};
inline constexpr Rgba8 kNoColor{};

/// Each triangle's, from its mesh or else its material.
inline std::vector<Rgba8> colors_of(const Model& model) {
  std::vector<Rgba8> colors;
  for (const ModelPart& part : model.parts) {
    const MeshData& mesh = part.mesh->data();
    const Color own =
        (part.material ? part.material->color : std::nullopt).value_or(Color{0, 0, 0, 0});
    for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
      colors.push_back(mesh.triangle_colors.empty() ? to_rgba8(own) : mesh.triangle_colors[k]);
    }
  }
  return colors;
}

}  // namespace pinhole::test
