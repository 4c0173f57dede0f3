#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "io/models/model_file.hpp"
#include "pinhole/error.hpp"
#include "pinhole/image_io.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace pinhole::test {

inline Model load(std::string_view name, std::string_view contents) {
  const TemporaryFolder folder;
  return load_model(folder.write(name, contents));
}

/// The message with which the file is refused, or "accepted".
inline std::string refusal(std::string_view name, std::string_view contents) {
  try {
    load(name, contents);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

inline void check_refused(std::string_view name, std::string_view contents,
                          std::string_view cause) {
  const std::string message = refusal(name, contents);
  INFO(message, " should say: ", std::string(cause));
  CHECK((contains(message, cause) && contains(message, name)));
}

inline void check_every_cut_refused(std::string_view name, std::string_view whole,
                                    std::size_t spare = 0) {
  for (std::size_t size = 0; size + spare < whole.size(); ++size) {
    INFO(size);
    CHECK(refusal(name, whole.substr(0, size)) != "accepted");
  }
}

inline bool warns(const Model& model, std::string_view part) {
  return std::ranges::any_of(model.warnings,
                             [&](const auto& text) { return contains(text, part); });
}

inline bool notes(const Model& model, std::string_view part) {
  return std::ranges::any_of(model.notes, [&](const auto& text) { return contains(text, part); });
}

inline const MeshData& only_mesh(const Model& model) {
  REQUIRE(model.parts.size() == 1);
  return model.parts.front().mesh->data();
}

using Corners = std::vector<glm::dvec3>;

/// Three for each triangle, in the model's space.
inline Corners corners_of(const std::vector<ModelPart>& parts) {
  Corners corners;
  for (const ModelPart& part : parts) {
    const MeshData& mesh = part.mesh->data();
    for (const Triangle& triangle : mesh.triangles) {
      for (const VertexIndex index : triangle) {
        corners.emplace_back(part.model_from_mesh *
                             glm::dvec4(mesh.origin + glm::dvec3(mesh.positions[index]), 1));
      }
    }
  }
  return corners;
}

inline bool are_close(const Corners& a, const Corners& b) {
  return std::ranges::equal(
      a, b, [](const auto& p, const auto& q) { return glm::distance(p, q) < 1e-6; });
}

template <class T>
std::string bytes_of(std::initializer_list<T> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(T)};
}

inline std::string png_of(Rgba8 color) {
  const Buffer<std::uint8_t> png = encode_png(Image({2, 2}, Channels::rgb, color));
  return {png.begin(), png.end()};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(contains(text, from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline constexpr Rgba8 kRed{255, 0, 0, 255};
inline constexpr Rgba8 kBlue{0, 0, 255, 255};

inline Corners unit_triangle() {
  return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
}

}  // namespace pinhole::test
