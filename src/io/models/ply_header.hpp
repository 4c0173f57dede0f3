#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/models/scalar.hpp"

namespace pinhole {

enum class PlyFormat { ascii, little_endian, big_endian };

/// What a property means to us.
enum class PlyRole : std::uint8_t {
  x,
  y,
  z,
  nx,
  ny,
  nz,
  u,
  v,
  red,
  green,
  blue,
  alpha,
  splat_red,
  splat_green,
  splat_blue,
  splat_opacity,
  packed_position,
  line_start,
  line_end,
  texture_number,
  indices,
  corner_uvs,
  unused
};

struct PlyProperty {
  PlyRole role;
  Scalar type;
  std::optional<Scalar> length_type;  ///< Set for a list.
};

/// A table of `count` records, each with a value or a list for every property.
struct PlyElement {
  std::string name;  ///< In lower case.
  std::size_t count = 0;
  std::vector<PlyProperty> properties;

  const PlyProperty* find(PlyRole role) const;
  bool has(PlyRole role) const { return find(role) != nullptr; }
};

struct PlyHeader {
  PlyFormat format = PlyFormat::ascii;
  std::vector<PlyElement> elements;
  std::vector<std::string> texture_names;
  std::string_view body;  ///< All that follows the header.
};

/// Throws Error with the line and the cause.
PlyHeader read_ply_header(std::string_view file);

}  // namespace pinhole
