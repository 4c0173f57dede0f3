#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "pinhole/color.hpp"

// Why a pixel is what it is. The answers come from the tiles that the picture is made of.
namespace pinhole {

struct PrimitiveId {
  enum class Kind : std::uint8_t { triangle, stroke, point };

  std::size_t draw = 0;  ///< In DrawList::draws.
  Kind kind = Kind::triangle;
  std::uint32_t index = 0;  ///< The mesh's triangle or vertex, or the stroke's piece.

  bool operator==(const PrimitiveId&) const = default;
};

struct ProbedFragment {
  PrimitiveId primitive;
  /// A triangle's: the share of each corner at the sample, perspective-correct.
  glm::dvec3 barycentrics{0};
  double depth = 0;     ///< z / w, from 0 on the near plane to 1 on the far one.
  double distance = 0;  ///< Along the camera's axis.
  Rgba8 color{};        ///< As shaded at the pixel's centre, with straight alpha.
  bool shows = false;   ///< Otherwise it lost the depth test.
};

struct ProbedSample {
  glm::dvec2 position{0};  ///< In pixels.
  /// Those that show, from front to back, and then those that lost, likewise. Where none is opaque,
  /// the background shows too.
  std::vector<ProbedFragment> fragments;
};

struct ProbedPixel {
  Rgba8 color{};  ///< In the image.
  std::vector<ProbedSample> samples = {};
};

struct SampleOwner {
  glm::dvec2 position{0};
  std::optional<PrimitiveId> primitive;  ///< Unset for the background.
};

}  // namespace pinhole
