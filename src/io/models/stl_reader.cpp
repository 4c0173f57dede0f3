// Stored normals are often zero or wrong, so they are skipped: the renderer makes its own.
#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/models/conventions.hpp"
#include "io/models/origin.hpp"
#include "io/models/readers.hpp"
#include "io/models/scalar.hpp"
#include "io/models/stl_colors.hpp"
#include "io/models/text_cursor.hpp"
#include "io/models/two_sided.hpp"

namespace pinhole {
namespace {

// A binary file is an 80-byte title, a count, and for each facet a normal, three corners and two
// spare bytes.
constexpr std::size_t kTitleBytes = 80;
constexpr std::size_t kHeaderBytes = kTitleBytes + 4;
constexpr std::size_t kFacetBytes = 50;
constexpr std::size_t kFacetsPerTask = 1 << 16;

std::uint64_t stated_facets(std::span<const std::uint8_t> bytes) {
  return load_scalar<std::uint32_t>(&bytes[kTitleBytes]);
}

/// Binary files may begin with "solid" too, but their counts and numbers hold control bytes.
bool is_binary(std::span<const std::uint8_t> bytes) {
  if (bytes.size() < kHeaderBytes) return false;
  if (bytes.size() == kHeaderBytes + stated_facets(bytes) * kFacetBytes) return true;
  const auto start = bytes.first(std::min(bytes.size(), kHeaderBytes + 4 * kFacetBytes));
  return std::ranges::any_of(start.subspan(kTitleBytes), [](std::uint8_t b) { return b < '\t'; });
}

void make_room(MeshData& mesh, std::size_t facets) {
  if (facets == 0) fail("the file has no facets");
  check_vertex_count(facets * 3);
  mesh.positions.resize(facets * 3);
}

StlColors read_binary(std::span<const std::uint8_t> bytes, MeshData& mesh) {
  const std::size_t body_bytes = bytes.size() - kHeaderBytes;
  const std::size_t room = body_bytes / kFacetBytes;
  // A program that streams its output leaves the count at 0.
  const bool is_uncounted = stated_facets(bytes) == 0 && body_bytes % kFacetBytes == 0;
  const std::size_t facets = is_uncounted ? room : stated_facets(bytes);
  if (facets > room) {
    model_text(bytes);  // Names UTF-16, which looks binary.
    fail("the header counts {} facets, but the file holds only {}: it may be truncated", facets,
         room);
  }
  const auto surplus = bytes.subspan(kHeaderBytes + facets * kFacetBytes);
  if (facets < room && std::ranges::count(surplus, surplus.front()) != std::ssize(surplus)) {
    fail("the header counts {} facets, but the file holds {}", facets, room);
  }
  make_room(mesh, facets);
  Buffer<std::uint16_t> spare(facets);
  parallel_ranges(facets, kFacetsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t facet = begin; facet < end; ++facet) {
      const std::uint8_t* const corners =
          &bytes[kHeaderBytes + facet * kFacetBytes] + sizeof(glm::vec3);
      std::memcpy(&mesh.positions[facet * 3], corners, 3 * sizeof(glm::vec3));
      spare[facet] = load_scalar<std::uint16_t>(corners + 3 * sizeof(glm::vec3));
    }
  });
  move_near_origin(mesh);
  return read_stl_colors(bytes.first(kTitleBytes), spare);
}

struct TextStretch {
  Buffer<glm::vec3> corners;
  glm::dvec3 first_corner{0};
  std::optional<bool> ends_solid;  ///< Whether its last word, if it has any, is `endsolid`.
  bool has_color = false;
};

/// Whether `word` is "end" and `what`, as one word or with the cursor's next.
bool is_end_of(std::string_view what, std::string_view word, const TextCursor& cursor) {
  if (!is_keyword(word.substr(0, 3), "end")) return false;
  return is_keyword(word.size() > 3 ? word.substr(3) : TextCursor(cursor).word(), what);
}

TextStretch read_stretch(TextCursor cursor, const glm::dvec3& origin) {
  TextStretch stretch;
  std::size_t finished_corners = 0;
  while (!cursor.at_end()) {
    const std::string_view word = cursor.word();
    if (word.empty()) {
      cursor.next_line();
      continue;
    }
    stretch.ends_solid = false;
    if (is_keyword(word, "vertex")) {
      const glm::dvec3 corner = cursor.finite_vector();
      if (stretch.corners.empty()) stretch.first_corner = corner;
      stretch.corners.push_back(corner - origin);
    } else if (is_keyword(word, "normal")) {
      for (int k = 0; k < 3; ++k) cursor.word();
    } else if (is_end_of("facet", word, cursor)) {
      const std::size_t corners = stretch.corners.size() - finished_corners;
      if (corners != 3) cursor.fail_here(fmt::format("a facet needs 3 vertices, not {}", corners));
      finished_corners += 3;
    } else if (is_end_of("solid", word, cursor) || is_keyword(word, "solid")) {
      if (stretch.corners.size() != finished_corners) cursor.fail_here("expected \"endfacet\"");
      stretch.ends_solid = !is_keyword(word, "solid");
      cursor.next_line();
    } else if (is_keyword(word, "color")) {
      stretch.has_color = true;
      cursor.next_line();
    } else if (!is_keyword(word, "facet") && !is_keyword(word, "outer") &&
               !is_keyword(word, "loop") && !is_end_of("loop", word, cursor)) {
      if (cursor.at_end()) break;
      cursor.fail_here(fmt::format("{} is not a word of ASCII STL", in_quotes(word)));
    }
  }
  return stretch;
}

void read_text(std::string_view text, MeshData& mesh, References& references) {
  const std::vector<std::string_view> pieces = split_text(text, [](std::string_view line) {
    TextCursor cursor(line);
    const std::string_view word = cursor.word();
    return is_end_of("facet", word, cursor);
  });
  read_near_origin(mesh, [&] {
    std::vector<TextStretch> stretches(pieces.size());
    parallel_tasks(pieces.size(), [&](std::size_t k) {
      stretches[k] = read_stretch(TextCursor(text, pieces[k]), mesh.origin);
    });
    std::size_t corners = 0;
    bool is_whole = true;
    for (const TextStretch& stretch : stretches) {
      corners += stretch.corners.size();
      if (stretch.has_color) references.warn("the \"color\" lines of ASCII STL are not drawn");
      is_whole = stretch.ends_solid.value_or(is_whole);
    }
    if (!is_whole) fail("the file ends without \"endsolid\": it may be truncated");
    make_room(mesh, corners / 3);
    auto next = mesh.positions.begin();
    for (const TextStretch& stretch : stretches) {
      next = std::ranges::copy(stretch.corners, next).out;
    }
    return std::ranges::find_if(stretches, [](const auto& s) { return !s.corners.empty(); })
        ->first_corner;
  });
}

}  // namespace

Model read_stl(std::span<const std::uint8_t> bytes, References& references) {
  MeshData mesh;
  StlColors colors;
  if (is_binary(bytes)) {
    colors = read_binary(bytes, mesh);
  } else {
    if (bytes.size() < kHeaderBytes && std::ranges::count(bytes, 0) > 0) {
      fail("the file ends within its header: it may be truncated");
    }
    read_text(model_text(bytes), mesh, references);
  }
  mesh.triangles.resize(mesh.positions.size() / 3);
  parallel_ranges(mesh.triangles.size(), kFacetsPerTask, [&](std::size_t begin, std::size_t end) {
    for (auto facet = static_cast<VertexIndex>(begin); facet < end; ++facet) {
      mesh.triangles[facet] = {3 * facet, 3 * facet + 1, 3 * facet + 2};
    }
  });
  mesh.triangle_colors = std::move(colors.facets);
  Model model{.parts = {{std::make_shared<Mesh>(std::move(mesh))}}, .up = Axis::z};
  if (colors.whole) {
    model.parts[0].material = std::make_shared<Material>(Material{.color = colors.whole});
  }
  split_two_sided_faces(model.parts);
  return model;
}

}  // namespace pinhole
