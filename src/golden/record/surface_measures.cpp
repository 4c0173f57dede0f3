#include "golden/record/surface_measures.hpp"

#include <array>
#include <glm/matrix.hpp>

#include "base/matrices.hpp"
#include "base/parallel.hpp"
#include "golden/record/digests.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kItemsPerTask = 8192;

// Two directions that no model is symmetric about.
constexpr glm::dvec3 kSkew{0.31, 0.53, 0.79};
constexpr glm::dvec3 kOtherSkew{0.83, -0.47, 0.29};

/// Attributes are weighed by this, so that it matters where each value lies. It is above 0.
double weight_at(const glm::dvec3& position) {
  return 1 + glm::dot(kSkew, position);
}

glm::dvec4 as_vector(Rgba8 color) {
  return glm::dvec4(color.r, color.g, color.b, color.a) / 255.0;
}

glm::dvec3 unit_or_zero(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 ? vector * (1 / length) : vector;
}

struct Sums {
  enum Row { extent, place, spread, normals, tangents, uvs, colors, count };

  /// `extent` holds the area, the volume and two moments of direction; `place` the centre and the
  /// weight; `spread` second moments.
  std::array<glm::dvec4, count> rows{};

  void add(const Sums& other, double share = 1) {
    for (int row = 0; row < count; ++row) rows[row] += other.rows[row] * share;
  }
};

class PartMeasurer {
 public:
  PartMeasurer(const ModelPart& part, const Box& bounds) : mesh_(part.mesh->data()) {
    const double unit = unit_of(bounds);
    linear_ = glm::dmat3(part.model_from_mesh) / unit;
    offset_ =
        (glm::dvec3(part.model_from_mesh * glm::dvec4(mesh_.origin, 1)) - bounds.center()) / unit;
    front_ = glm::determinant(linear_) < 0 ? -1 : 1;
  }

  Sums faces() const {
    return total(mesh_.triangles.size(), [&](std::size_t k, Sums& sums) { add_triangle(k, sums); });
  }

  /// The vertices of its lines and points, each with an area of 1.
  Sums loose_vertices() const {
    Sums sums = total(has_only_vertices(mesh_) ? mesh_.positions.size() : 0,
                      [&](std::size_t vertex, Sums& part) { add_vertex(vertex, part); });
    for (const Buffer<VertexIndex>* list : {&mesh_.lines.indices, &mesh_.points}) {
      sums.add(
          total(list->size(), [&](std::size_t k, Sums& part) { add_vertex((*list)[k], part); }));
    }
    return sums;
  }

 private:
  /// Added in the same order on any number of threads.
  template <class Add>
  static Sums total(std::size_t count, const Add& add) {
    std::vector<Sums> parts((count + kItemsPerTask - 1) / kItemsPerTask);
    parallel_ranges(count, kItemsPerTask, [&](std::size_t begin, std::size_t end) {
      Sums sums;
      for (std::size_t index = begin; index < end; ++index) add(index, sums);
      parts[begin / kItemsPerTask] = sums;
    });
    Sums sums;
    for (const Sums& part : parts) sums.add(part);
    return sums;
  }

  glm::dvec3 position(std::size_t vertex) const {
    return linear_ * glm::dvec3(mesh_.positions[vertex]) + offset_;
  }

  /// `weight` is the integral of this vertex's share in the surface, times `weight_at`.
  void add_attributes(std::size_t vertex, double weight, Sums& sums) const {
    if (!mesh_.tangents.empty()) {
      sums.rows[Sums::tangents] += glm::dvec4(mesh_.tangents[vertex]) * weight;
    }
    if (!mesh_.colors.empty()) {
      sums.rows[Sums::colors] += (1.0 - as_vector(mesh_.colors[vertex])) * weight;
    }
    for (int set = 0; set < 2; ++set) {
      if (mesh_.uvs[set].empty()) continue;
      sums.rows[Sums::uvs][2 * set] += mesh_.uvs[set][vertex].x * weight;
      sums.rows[Sums::uvs][2 * set + 1] += mesh_.uvs[set][vertex].y * weight;
    }
  }

  void add_vertex(std::size_t vertex, Sums& sums) const {
    const glm::dvec3 at = position(vertex);
    const double weight = weight_at(at);
    const double across = glm::dot(kOtherSkew, at);
    sums.rows[Sums::extent].x += 1;
    sums.rows[Sums::place] += glm::dvec4(at, weight);
    sums.rows[Sums::spread] +=
        glm::dvec4(weight * weight, weight * across, across * across, glm::dot(at, at));
    if (!mesh_.normals.empty()) {
      sums.rows[Sums::normals] += glm::dvec4(0, unit_or_zero(mesh_.normals[vertex]) * weight);
    }
    add_attributes(vertex, weight, sums);
  }

  void add_triangle(std::size_t index, Sums& sums) const {
    const Triangle& corners = mesh_.triangles[index];
    const glm::dmat3 at(position(corners[0]), position(corners[1]), position(corners[2]));
    const glm::dvec3 cross = glm::cross(at[1] - at[0], at[2] - at[0]) * front_;
    const double area = glm::length(cross) / 2;
    if (!(area > 0)) return;

    // Over a triangle, the integral of linear f times linear g is
    // area / 12 · Σ f(k) · (g(k) + Σ g).
    const auto shares_of = [&](const glm::dvec3& g) {
      return (g + (g.x + g.y + g.z)) * (area / 12);
    };
    const glm::dvec3 weights = 1.0 + kSkew * at;
    const glm::dvec3 across = kOtherSkew * at;
    const glm::dvec3 shares = shares_of(weights);
    const double weight = shares.x + shares.y + shares.z;
    const glm::dvec3 sum = at[0] + at[1] + at[2];
    const double facing = glm::dot(kOtherSkew, cross) / (2 * area);
    const double cubed = facing * facing * facing * weight;
    const double squares = glm::dot(at[0], at[0]) + glm::dot(at[1], at[1]) + glm::dot(at[2], at[2]);

    sums.rows[Sums::extent] += glm::dvec4(area, glm::dot(cross, at[0]) / 6, cubed, cubed * facing);
    sums.rows[Sums::place] += glm::dvec4(sum * (area / 3), weight);
    sums.rows[Sums::spread] += glm::dvec4(glm::dot(weights, shares), glm::dot(across, shares),
                                          glm::dot(across, shares_of(across)),
                                          (squares + glm::dot(sum, sum)) * (area / 12));
    // Without this factor, like changes on opposite faces of a box would cancel.
    const double lean = 1 + facing / 2;
    for (int k = 0; k < 3; ++k) add_attributes(corners[k], shares[k] * lean, sums);
    if (!mesh_.triangle_colors.empty()) {
      sums.rows[Sums::colors] += (1.0 - as_vector(mesh_.triangle_colors[index])) * (weight * lean);
    }
    if (!mesh_.normals.empty()) add_normals(corners, area, weight * lean, sums);
  }

  /// Normals that are just their face's add nothing, so it does not matter if a file states them.
  void add_normals(const Triangle& corners, double area, double weight, Sums& sums) const {
    const auto [a, b, c] = corners;
    const glm::dvec3 first = mesh_.positions[a];
    const glm::dvec3 face = unit_or_zero(
        glm::cross(glm::dvec3(mesh_.positions[b]) - first, glm::dvec3(mesh_.positions[c]) - first));
    const glm::dvec3 normal = unit_or_zero(
        glm::dvec3(mesh_.normals[a]) + glm::dvec3(mesh_.normals[b]) + glm::dvec3(mesh_.normals[c]));
    if (normal == glm::dvec3(0)) return;
    sums.rows[Sums::normals] +=
        glm::dvec4((1 - glm::dot(normal, face)) * area, (normal - face) * weight);
  }

  const MeshData& mesh_;
  glm::dmat3 linear_;
  glm::dvec3 offset_;
  double front_;  ///< A mirror turns the winding round, but not the front.
};

}  // namespace

double unit_of(const Box& bounds) {
  const double longest = bounds.empty() ? 0 : largest(bounds.extent());
  return longest > 0 ? longest : 1;
}

SurfaceMeasures measure_surface(const std::vector<ModelPart>& parts, const Box& bounds) {
  std::vector<Sums> faces(parts.size());
  std::vector<Sums> loose(parts.size());
  parallel_ranges(parts.size(), parts.size() / 64 + 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = begin; part < end; ++part) {
      const PartMeasurer measurer(parts[part], bounds);
      faces[part] = measurer.faces();
      loose[part] = measurer.loose_vertices();
    }
  });
  double loose_count = 0;
  for (const Sums& sums : loose) loose_count += sums.rows[Sums::extent].x;

  SurfaceMeasures measures;
  Sums all;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    faces[part].add(loose[part], 1 / std::max(loose_count, 1.0));
    measures.part_weights.push_back(faces[part].rows[Sums::place].w);
    all.add(faces[part]);
  }
  const auto add = [&](std::string_view name, std::initializer_list<Sums::Row> rows) {
    std::vector<double>& numbers = measures.by_name[std::string(name)];
    for (const Sums::Row row : rows) {
      for (int k = 0; k < 4; ++k) numbers.push_back(all.rows[row][k]);
    }
  };
  add(kShapeMeasure, {Sums::extent, Sums::place, Sums::spread});
  add(kNormalsMeasure, {Sums::normals});
  add("tangents", {Sums::tangents});
  add("texture coordinates", {Sums::uvs});
  add("vertex colours", {Sums::colors});
  return measures;
}

}  // namespace pinhole
