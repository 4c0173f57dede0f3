#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pinhole {

/// Two lines of a DXF file: a number that says what the value means, and the value.
struct DxfGroup {
  int code;
  std::string_view value;

  double number() const;
};

/// An entity, a table's entry or a section's mark: a group of code 0, and those up to the next.
struct DxfRecord {
  std::string type;  ///< In upper case.
  std::size_t line;
  std::vector<DxfGroup> groups;

  /// Each is that of the first group with the code. The text is empty where there is none.
  std::string_view text(int code) const;
  double number(int code, double otherwise = 0) const;
  int integer(int code, int otherwise = 0) const;
  /// From the codes `code`, `code + 10` and `code + 20`.
  glm::dvec3 point(int code, const glm::dvec3& otherwise = glm::dvec3(0)) const;

  /// The values of every group with the code.
  std::vector<double> numbers(int code) const;
  std::vector<glm::dvec3> points(int code) const;
};

/// The sections of a file that say what it shows.
struct DxfSections {
  std::vector<DxfRecord> tables;
  std::vector<DxfRecord> blocks;
  std::vector<DxfRecord> entities;
};

/// The result points into `bytes`. Throws Error on a truncated or binary file.
DxfSections read_dxf_sections(std::span<const std::uint8_t> bytes);

}  // namespace pinhole
