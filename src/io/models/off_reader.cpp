// Assimp reads OFF too, but makes up the faces that are cut short or out of range.
#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/assemble_parts.hpp"
#include "io/models/conventions.hpp"
#include "io/models/face_batch.hpp"
#include "io/models/origin.hpp"
#include "io/models/readers.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

using Colors = std::vector<std::optional<glm::dvec4>>;

/// Three or four numbers. One alone is an index into a colour map that the file does not hold.
std::optional<glm::dvec4> read_trailing_color(TextCursor& cursor) {
  glm::dvec4 color{0, 0, 0, -1};
  int channels = 0;
  while (channels < 4 && !cursor.at_line_end()) color[channels++] = cursor.finite_number();
  return channels >= 3 ? std::optional(color) : std::nullopt;
}

Buffer<Rgba8> stored(const Colors& colors) {
  std::optional<glm::dvec4> most;
  for (const auto& color : colors) {
    if (color) most = glm::max(most.value_or(*color), *color);
  }
  if (!most) return {};
  const double full = full_color_level(std::max({most->r, most->g, most->b}));
  const double full_alpha = full_color_level(most->a);
  Buffer<Rgba8> result;
  for (const auto& c : colors) {
    if (!c) {
      result.push_back(to_rgba8(kUnstatedColor));
      continue;
    }
    result.push_back(
        to_rgba8({unit_clamped(c->r / full), unit_clamped(c->g / full), unit_clamped(c->b / full),
                  c->a < 0 || most->a == 0 ? 1 : unit_clamped(c->a / full_alpha)}));
  }
  return result;
}

/// A whole number below `limit`, after any empty lines.
std::size_t read_count(TextCursor& cursor, std::size_t limit, std::string_view what) {
  cursor.skip_empty_lines();
  const std::int64_t count = cursor.whole_number();
  if (static_cast<std::uint64_t>(count) >= limit) {
    cursor.fail_here(fmt::format("the {} {} is out of range for this file", what, count));
  }
  return count;
}

}  // namespace

Model read_off(std::span<const std::uint8_t> bytes, References& references) {
  const std::string_view text = model_text(bytes);
  TextCursor cursor(text);
  cursor.skip_empty_lines();
  // The keyword is [ST][C][N]OFF. It is optional, and some files run it into the first count.
  const std::string first_word = lower_case(TextCursor(cursor).word());
  const std::string keyword = first_word.substr(0, first_word.find_first_not_of("stcnof"));
  cursor = TextCursor(text, text.substr(cursor.place() - text.data() + keyword.size()));
  const auto has = [&](char letter) { return keyword.find(letter) != std::string::npos; };
  const std::size_t vertices = read_count(cursor, text.size() / 4, "vertex count");
  const std::size_t faces = read_count(cursor, text.size() / 4, "face count");
  if (vertices == 0) fail("the file has no vertices");
  cursor.next_line();

  VertexPool pool;
  MeshData& mesh = pool.vertices;
  const TextCursor first_vertex = cursor;
  read_near_origin(mesh, [&] {
    cursor = first_vertex;
    mesh = {.origin = mesh.origin};
    glm::dvec3 first = kNoPoint;
    Colors colors;
    for (std::size_t v = 0; v < vertices; ++v, cursor.next_line()) {
      cursor.skip_empty_lines();
      const glm::dvec3 position = cursor.position(faces == 0);
      if (!fits_floats(first)) first = position;
      mesh.positions.push_back(position - mesh.origin);
      if (has('n')) mesh.normals.push_back(usable_normal(cursor.position(true)));
      if (has('c') && !has('s')) colors.push_back(read_trailing_color(cursor));
    }
    mesh.colors = stored(colors);
    return first;
  });

  std::vector<FaceBatches> batches(1);
  FaceBatch& batch = batches.front()[kNoMaterial];
  Colors colors;
  Face face;
  for (std::size_t f = 0; f < faces; ++f, cursor.next_line()) {
    face.positions.resize(read_count(cursor, text.size() / 2, "corner count"));
    for (VertexIndex& index : face.positions) index = read_count(cursor, vertices, "index");
    if (face.positions.size() == 1) batch.points.push_back(face.positions.front());
    if (face.positions.size() == 2) batch.lines.add(face.positions);
    if (face.positions.size() >= 3) batch.add(face, mesh.positions);
    colors.resize(batch.triangles.size(), read_trailing_color(cursor));
  }
  batch.colors = stored(colors);
  if (!batch.colors.empty()) mesh.colors = {};
  cursor.skip_empty_lines();
  if (!cursor.at_end()) references.warn("more lines follow the faces that the header counts");
  return {.parts = assemble_parts(std::move(pool), std::move(batches), {}, references).parts};
}

}  // namespace pinhole
