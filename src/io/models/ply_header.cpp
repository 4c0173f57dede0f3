#include "io/models/ply_header.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

template <class T>
struct Spellings {
  T meaning;
  std::array<std::string_view, 4> names;
};

template <class T, std::size_t N>
std::optional<T> meaning_of(std::string_view word, const Spellings<T> (&table)[N]) {
  for (const Spellings<T>& entry : table) {
    for (const std::string_view name : entry.names) {
      if (!name.empty() && is_keyword(word, name)) return entry.meaning;
    }
  }
  return {};
}

constexpr Spellings<PlyFormat> kEncodings[] = {{PlyFormat::ascii, {"ascii"}},
                                               {PlyFormat::little_endian, {"binary_little_endian"}},
                                               {PlyFormat::big_endian, {"binary_big_endian"}}};

constexpr Spellings<Scalar> kTypes[] = {
    {Scalar::i8, {"char", "int8"}},      {Scalar::u8, {"uchar", "uint8"}},
    {Scalar::i16, {"short", "int16"}},   {Scalar::u16, {"ushort", "uint16"}},
    {Scalar::i32, {"int", "int32"}},     {Scalar::u32, {"uint", "uint32"}},
    {Scalar::f32, {"float", "float32"}}, {Scalar::f64, {"double", "float64"}}};

constexpr Spellings<PlyRole> kValueRoles[] = {{PlyRole::x, {"x"}},
                                              {PlyRole::y, {"y"}},
                                              {PlyRole::z, {"z"}},
                                              {PlyRole::nx, {"nx", "normal_x"}},
                                              {PlyRole::ny, {"ny", "normal_y"}},
                                              {PlyRole::nz, {"nz", "normal_z"}},
                                              {PlyRole::u, {"u", "s", "texture_u", "texture_s"}},
                                              {PlyRole::v, {"v", "t", "texture_v", "texture_t"}},
                                              {PlyRole::red, {"red", "r", "diffuse_red"}},
                                              {PlyRole::green, {"green", "g", "diffuse_green"}},
                                              {PlyRole::blue, {"blue", "b", "diffuse_blue"}},
                                              {PlyRole::alpha, {"alpha", "a", "diffuse_alpha"}},
                                              {PlyRole::splat_red, {"f_dc_0"}},
                                              {PlyRole::splat_green, {"f_dc_1"}},
                                              {PlyRole::splat_blue, {"f_dc_2"}},
                                              {PlyRole::splat_opacity, {"opacity"}},
                                              {PlyRole::packed_position, {"packed_position"}},
                                              {PlyRole::line_start, {"vertex1"}},
                                              {PlyRole::line_end, {"vertex2"}},
                                              {PlyRole::texture_number, {"texnumber"}}};

constexpr Spellings<PlyRole> kListRoles[] = {{PlyRole::indices, {"vertex_indices", "vertex_index"}},
                                             {PlyRole::corner_uvs, {"texcoord"}}};

template <class T, std::size_t N>
T read_choice(TextCursor& cursor, std::string_view what, const Spellings<T> (&table)[N]) {
  const std::string_view word = cursor.word();
  if (const std::optional<T> meaning = meaning_of(word, table)) return *meaning;
  cursor.fail_here(fmt::format("{} is not a PLY {}", in_quotes(word), what));
}

PlyProperty read_property(TextCursor& cursor) {
  std::optional<Scalar> length_type;
  if (is_keyword(TextCursor(cursor).word(), "list")) {
    cursor.word();
    length_type = read_choice(cursor, "type", kTypes);
  }
  const Scalar type = read_choice(cursor, "type", kTypes);
  const std::string_view name = cursor.word();
  const auto role = length_type ? meaning_of(name, kListRoles) : meaning_of(name, kValueRoles);
  return {role.value_or(PlyRole::unused), type, length_type};
}

PlyElement read_element(TextCursor& cursor) {
  std::string name = lower_case(cursor.word());
  const std::int64_t count = cursor.whole_number();
  if (count < 0) cursor.fail_here("a count cannot be negative");
  return {std::move(name), static_cast<std::size_t>(count)};
}

}  // namespace

const PlyProperty* PlyElement::find(PlyRole role) const {
  const auto found = std::ranges::find(properties, role, &PlyProperty::role);
  return found == properties.end() ? nullptr : &*found;
}

PlyHeader read_ply_header(std::string_view file) {
  TextCursor cursor(file);
  cursor.skip_empty_lines();
  if (!is_keyword(cursor.word(), "ply")) fail("not a PLY file: it does not begin with \"ply\"");
  cursor.next_line();
  const bool ends_lines_with_cr = cursor.place()[-1] == '\r';

  PlyHeader header;
  bool has_format = false;
  for (;; cursor.next_line()) {
    if (cursor.at_end()) fail("the file ends before \"end_header\": it may be truncated");
    const std::string key = lower_case(cursor.word());
    if (key == "end_header") break;
    if (key == "format") {
      header.format = read_choice(cursor, "format", kEncodings);
      has_format = true;
    } else if (key == "element") {
      header.elements.push_back(read_element(cursor));
    } else if (key == "property") {
      if (header.elements.empty()) cursor.fail_here("a property comes before any element");
      header.elements.back().properties.push_back(read_property(cursor));
    } else if (key == "comment" && is_keyword(TextCursor(cursor).word(), "texturefile")) {
      cursor.word();
      header.texture_names.emplace_back(cursor.name());
    } else if (!key.empty() && key != "comment" && key != "obj_info" && !header.elements.empty()) {
      // Before the first element, some exporters write comments without the keyword.
      cursor.fail_here(fmt::format("{} is not a word of a PLY header", in_quotes(key)));
    }
  }
  if (!has_format) fail("the header names no format");
  // Binary data may itself begin with the byte of a line feed.
  if (!ends_lines_with_cr || !cursor.take('\r')) cursor.next_line();
  header.body = file.substr(cursor.place() - file.data());
  return header;
}

}  // namespace pinhole
