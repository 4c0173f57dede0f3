// Three passes over the stretches of the file, each in parallel: count, read vertices, read faces.
// The counts tell each stretch where its vertices go, and a polygon needs its vertices to be cut.
#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/models/assemble_parts.hpp"
#include "io/models/conventions.hpp"
#include "io/models/face_batch.hpp"
#include "io/models/material_library.hpp"
#include "io/models/origin.hpp"
#include "io/models/readers.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

enum class Statement { position, uv, normal, face, line, points, use_material, library, other };

Statement statement_of(std::string_view word) {
  if (is_keyword(word, "f")) return Statement::face;
  if (is_keyword(word, "v")) return Statement::position;
  if (is_keyword(word, "vt")) return Statement::uv;
  if (is_keyword(word, "vn")) return Statement::normal;
  if (is_keyword(word, "l")) return Statement::line;
  if (is_keyword(word, "p")) return Statement::points;
  if (is_keyword(word, "fo")) return Statement::face;
  if (is_keyword(word, "usemtl")) return Statement::use_material;
  if (is_keyword(word, "mtllib")) return Statement::library;
  return Statement::other;
}

/// Whether a statement that we do not read leaves the picture as it is.
bool is_harmless(std::string_view word) {
  constexpr std::array<std::string_view, 13> kWords{
      "",      "o",        "g",        "s",          "vp",        "mg",    "lod",
      "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "usemap"};
  return std::ranges::any_of(kWords, [&](std::string_view k) { return is_keyword(word, k); });
}

bool is_free_form(std::string_view word) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"cstype", "deg", "bmat", "step",  "curv",  "curv2", "surf", "parm", "trim", "hole", "scrv",
       "sp",     "end", "con",  "ctech", "stech", "bzp",   "bsp",  "cdc",  "cdp",  "res"});
  return std::ranges::any_of(kWords, [&](std::string_view k) { return is_keyword(word, k); });
}

struct Counts {
  std::size_t positions = 0;
  std::size_t uvs = 0;
  std::size_t normals = 0;

  bool operator==(const Counts&) const = default;
  void add(Statement statement) {
    positions += statement == Statement::position ? 1 : 0;
    uvs += statement == Statement::uv ? 1 : 0;
    normals += statement == Statement::normal ? 1 : 0;
  }
};

struct Stretch {
  std::string_view text;
  Counts before;
  Counts own;
  std::size_t elements = 0;  ///< Faces, lines and points.
  int first_material = kNoMaterial;
  std::vector<std::string_view> used_materials;
  std::vector<std::string_view> libraries;
  std::string_view unknown_word;
  bool has_free_form = false;
  std::optional<glm::dvec3> first_position;
  std::vector<std::pair<std::size_t, glm::vec3>> colors;  ///< With the index of each one's vertex.
};

class ObjReader {
 public:
  ObjReader(std::string_view text, References& references)
      : text_(text), references_(references), materials_(references) {
    const auto can_end = [](std::string_view line) { return !TextCursor::continues(line); };
    for (const std::string_view piece : split_text(text, can_end)) stretches_.push_back({piece});
  }

  Model read() {
    parallel_tasks(stretches_.size(), [&](std::size_t k) { count(stretches_[k]); });
    make_room();
    choose_materials();
    read_near_origin(pool_.vertices, [&] {
      parallel_tasks(stretches_.size(), [&](std::size_t k) { read_vertices(stretches_[k]); });
      for (const Stretch& stretch : stretches_) {
        if (stretch.first_position) return *stretch.first_position;
      }
      return kNoPoint;
    });
    store_colors();
    if (is_cloud_ && pool_.corner_normals.size() == pool_.vertices.positions.size()) {
      pool_.vertices.normals = std::move(pool_.corner_normals);
    }
    std::vector<FaceBatches> batches(stretches_.size());
    parallel_tasks(stretches_.size(),
                   [&](std::size_t k) { read_elements(stretches_[k], batches[k]); });

    AssembledParts assembled =
        assemble_parts(std::move(pool_), std::move(batches), materials_.load_used(), references_);
    if (assembled.unused_vertices > 0 && !text_.ends_with('\n') && !text_.ends_with('\r')) {
      references_.warn(
          fmt::format("the file may be truncated: its last line has no end, and no face uses {} of "
                      "its vertices",
                      assembled.unused_vertices));
    }
    return {.parts = std::move(assembled.parts)};
  }

 private:
  void count(Stretch& stretch) const {
    for (TextCursor cursor(text_, stretch.text); !cursor.at_end(); cursor.next_statement()) {
      const std::string_view word = cursor.word();
      const Statement statement = statement_of(word);
      if (statement <= Statement::normal) {
        stretch.own.add(statement);
      } else if (statement <= Statement::points) {
        ++stretch.elements;
      } else if (statement == Statement::use_material) {
        stretch.used_materials.push_back(cursor.name());
      } else if (statement == Statement::library) {
        stretch.libraries.push_back(cursor.name());
      } else if (!is_harmless(word)) {
        if (is_free_form(word)) {
          stretch.has_free_form = true;
          continue;
        }
        const auto fits_keyword = [](char c) { return c == '_' || (c >= 'a' && c <= 'z'); };
        if (!std::ranges::all_of(lower_case(word), fits_keyword)) {
          cursor.fail_here(fmt::format("{} is not an OBJ statement", in_quotes(word)));
        }
        if (stretch.unknown_word.empty()) stretch.unknown_word = word;
      }
    }
  }

  void make_room() {
    Counts total;
    std::size_t elements = 0;
    for (Stretch& stretch : stretches_) {
      stretch.before = total;
      total = {total.positions + stretch.own.positions, total.uvs + stretch.own.uvs,
               total.normals + stretch.own.normals};
      elements += stretch.elements;
      if (stretch.has_free_form) references_.warn("free-form curves and surfaces are not drawn");
      if (stretch.unknown_word.empty()) continue;
      references_.warn(fmt::format("{} statements are not drawn", in_quotes(stretch.unknown_word)));
    }
    if (total.positions == 0) fail("the file has no vertices");
    if (elements == 0 && total.uvs > 0) fail("the file has UVs but no faces: it may be truncated");
    is_cloud_ = elements == 0;
    check_vertex_count(std::max({total.positions, total.uvs, total.normals}));
    pool_.vertices.positions.resize(total.positions);
    pool_.corner_uvs.resize(total.uvs);
    pool_.corner_normals.resize(total.normals);
  }

  void choose_materials() {
    for (const Stretch& stretch : stretches_) {
      for (const std::string_view names : stretch.libraries) materials_.add_libraries(names);
    }
    int current = kNoMaterial;
    for (Stretch& stretch : stretches_) {
      stretch.first_material = current;
      for (const std::string_view name : stretch.used_materials) current = materials_.use(name);
    }
  }

  /// One number after a position is a weight, which only curves use. Three are a colour.
  static std::optional<glm::vec3> trailing_color(TextCursor& cursor) {
    glm::vec3 color{0};
    for (int channel = 0; channel < 3; ++channel) {
      if (channel < 2 && cursor.at_line_end()) return {};
      color[channel] = static_cast<float>(cursor.finite_number());
    }
    return color;
  }

  void read_vertices(Stretch& stretch) {
    if (stretch.own == Counts{}) return;
    stretch.colors.clear();
    Counts next = stretch.before;
    for (TextCursor cursor(text_, stretch.text); !cursor.at_end(); cursor.next_statement()) {
      const Statement statement = statement_of(cursor.word());
      if (statement == Statement::position) {
        const glm::dvec3 position = cursor.position(is_cloud_);
        if (!stretch.first_position && fits_floats(position)) stretch.first_position = position;
        pool_.vertices.positions[next.positions] = position - pool_.vertices.origin;
        if (const auto color = trailing_color(cursor)) {
          stretch.colors.emplace_back(next.positions, *color);
        }
      } else if (statement == Statement::uv) {
        const double u = cursor.finite_number();
        const double v = cursor.at_line_end() ? 0 : cursor.finite_number();
        pool_.corner_uvs[next.uvs] = {u, 1 - v};
      } else if (statement == Statement::normal) {
        pool_.corner_normals[next.normals] =
            usable_normal({cursor.number(), cursor.number(), cursor.number()});
      }
      next.add(statement);
    }
  }

  void store_colors() {
    std::optional<float> highest;
    for (const Stretch& stretch : stretches_) {
      for (const auto& [vertex, c] : stretch.colors) {
        highest = std::max({highest.value_or(0), c.r, c.g, c.b});
      }
    }
    if (!highest) return;
    const auto full = static_cast<float>(full_color_level(*highest));
    pool_.vertices.colors.resize(pool_.vertices.positions.size(), to_rgba8(kUnstatedColor));
    for (const Stretch& stretch : stretches_) {
      for (const auto& [vertex, c] : stretch.colors) {
        pool_.vertices.colors[vertex] = to_rgba8({c.r / full, c.g / full, c.b / full});
      }
    }
  }

  /// Indices count from 1, or back from the latest entry if they are negative.
  static VertexIndex read_index(TextCursor& cursor, std::size_t so_far, std::size_t total,
                                const char* what) {
    const std::int64_t written = cursor.integer();
    const std::uint64_t index = written < 0 ? so_far + written : written - 1;
    if (index >= total) fail_on_index(cursor, written, written < 0 ? so_far : total, what);
    return static_cast<VertexIndex>(index);
  }

  [[noreturn]] static void fail_on_index(const TextCursor& cursor, std::int64_t written,
                                         std::size_t count, const char* what) {
    cursor.fail_here(fmt::format("index {} is out of range: there are {} {}, counted from 1",
                                 written, count, what));
  }

  /// Corners are written `v`, `v/vt`, `v//vn` or `v/vt/vn`.
  void read_corners(TextCursor& cursor, const Counts& so_far, Face& face) const {
    face.positions.clear();
    face.uvs.clear();
    face.normals.clear();
    const auto set_last = [&](std::vector<VertexIndex>& list, VertexIndex index) {
      while (list.size() + 1 < face.positions.size()) list.push_back(kNoIndex);
      list.push_back(index);
    };
    while (!cursor.at_line_end()) {
      const char* const start = cursor.place();
      face.positions.push_back(
          read_index(cursor, so_far.positions, pool_.vertices.positions.size(), "vertices"));
      if (cursor.take('/')) {
        if (!cursor.at_word_end() && *cursor.place() != '/') {
          set_last(face.uvs, read_index(cursor, so_far.uvs, pool_.corner_uvs.size(), "UVs"));
        }
        if (cursor.take('/') && !cursor.at_word_end()) {
          set_last(face.normals,
                   read_index(cursor, so_far.normals, pool_.corner_normals.size(), "normals"));
        }
      }
      if (!cursor.at_word_end()) cursor.fail_on_number(start, "a vertex index");
    }
    for (std::vector<VertexIndex>* list : {&face.uvs, &face.normals}) {
      if (list->empty() || list->size() == face.positions.size()) continue;
      if (cursor.at_end()) cursor.fail_here("the file ends within a face: it may be truncated");
      list->resize(face.positions.size(), kNoIndex);
    }
  }

  void read_elements(const Stretch& stretch, FaceBatches& batches) const {
    if (stretch.elements == 0) return;
    Counts so_far = stretch.before;
    Face face;
    FaceBatch* batch = &batches[stretch.first_material];
    if (stretch.used_materials.empty()) batch->triangles.reserve(stretch.elements);
    for (TextCursor cursor(text_, stretch.text); !cursor.at_end(); cursor.next_statement()) {
      const Statement statement = statement_of(cursor.word());
      if (statement == Statement::use_material) {
        batch = &batches[materials_.index_of(cursor.name())];
      }
      if (statement < Statement::face || statement > Statement::points) {
        so_far.add(statement);
        continue;
      }
      read_corners(cursor, so_far, face);
      const std::size_t least = statement == Statement::face   ? 3
                                : statement == Statement::line ? 2
                                                               : 1;
      if (face.positions.size() < least) {
        cursor.fail_here(fmt::format("expected at least {} vertex indices, not {}{}", least,
                                     face.positions.size(),
                                     cursor.at_end() ? ": the file may be truncated" : ""));
      }
      if (statement == Statement::face) {
        batch->add(face, pool_.vertices.positions);
      } else if (statement == Statement::line) {
        batch->lines.add(face.positions);
      } else {
        batch->points.insert(batch->points.end(), face.positions.begin(), face.positions.end());
      }
    }
  }

  std::string_view text_;
  References& references_;
  MaterialLibrary materials_;
  std::vector<Stretch> stretches_;
  VertexPool pool_;
  bool is_cloud_ = false;
};

}  // namespace

Model read_obj(std::span<const std::uint8_t> bytes, References& references) {
  return ObjReader(model_text(bytes), references).read();
}

}  // namespace pinhole
