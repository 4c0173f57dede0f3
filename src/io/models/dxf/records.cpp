#include "io/models/dxf/records.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/package/values.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

constexpr int kComment = 999;

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return upper;
}

/// Up to and with the record EOF, if there is one.
std::vector<DxfRecord> read_records(std::string_view text) {
  std::vector<DxfRecord> records;
  TextCursor cursor(text);
  std::size_t line = 0;
  while (!cursor.at_end() && (records.empty() || records.back().type != "EOF")) {
    const std::string_view word = without_blanks(cursor.next_line());
    ++line;
    if (word.empty()) continue;
    const double code = try_number(word).value_or(0.5);
    if (code != std::floor(code) || std::abs(code) > 9999) {
      fail("line {}: expected a DXF group code, found {}", line, in_quotes(word));
    }
    const DxfGroup group{static_cast<int>(code), without_blanks(cursor.next_line())};
    if (group.code == 0) records.push_back({upper_case(group.value), line});
    if (group.code != 0 && group.code != kComment && !records.empty()) {
      records.back().groups.push_back(group);
    }
    ++line;
  }
  return records;
}

}  // namespace

double DxfGroup::number() const {
  if (const std::optional<double> found = try_number(value)) return *found;
  return to_number(value, fmt::format("group {}", code));
}

std::string_view DxfRecord::text(int code) const {
  const auto found = std::ranges::find(groups, code, &DxfGroup::code);
  return found == groups.end() ? std::string_view() : found->value;
}

double DxfRecord::number(int code, double otherwise) const {
  const DxfGroup group{code, text(code)};
  return group.value.empty() ? otherwise : group.number();
}

int DxfRecord::integer(int code, int otherwise) const {
  return static_cast<int>(std::clamp<double>(number(code, otherwise), -INT32_MAX, INT32_MAX));
}

glm::dvec3 DxfRecord::point(int code, const glm::dvec3& otherwise) const {
  return {number(code, otherwise.x), number(code + 10, otherwise.y),
          number(code + 20, otherwise.z)};
}

std::vector<double> DxfRecord::numbers(int code) const {
  std::vector<double> values;
  for (const DxfGroup& group : groups) {
    if (group.code == code) values.push_back(group.number());
  }
  return values;
}

std::vector<glm::dvec3> DxfRecord::points(int code) const {
  std::vector<glm::dvec3> values;
  for (const DxfGroup& group : groups) {
    if (group.code == code) values.emplace_back(group.number(), 0, 0);
    if (group.code == code + 10 && !values.empty()) values.back().y = group.number();
    if (group.code == code + 20 && !values.empty()) values.back().z = group.number();
  }
  return values;
}

DxfSections read_dxf_sections(std::span<const std::uint8_t> bytes) {
  const std::string_view text = model_text(bytes);
  if (text.starts_with("AutoCAD Binary DXF")) fail("binary DXF is not read: save it as ASCII DXF");
  DxfSections sections;
  std::string section;
  for (DxfRecord& record : read_records(text)) {
    if (record.type == "EOF") return sections;
    if (record.type == "SECTION" || record.type == "ENDSEC") {
      section = record.type == "SECTION" ? upper_case(record.text(2)) : "";
    } else if (section == "TABLES") {
      sections.tables.push_back(std::move(record));
    } else if (section == "BLOCKS") {
      sections.blocks.push_back(std::move(record));
    } else if (section == "ENTITIES") {
      sections.entities.push_back(std::move(record));
    }
  }
  fail("the file is truncated: it does not end with EOF");
}

}  // namespace pinhole
