#include "strokes/features.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "base/portable_math.hpp"
#include "mesh/mesh_cache.hpp"
#include "mesh/weld.hpp"

namespace pinhole {
namespace {

/// An edge that may be a feature, with the unit normals of its two faces as if wound alike. The
/// normals of a boundary or a junction are zero.
struct Fold {
  Edge edge;
  std::array<glm::vec3, 2> normals;
  float radius;  ///< Of the curved surface that the two faces stand for.

  bool is_always_drawn() const { return normals[0] == glm::vec3(0); }
};

/// An edge with its first two faces. A boundary or a junction names one side twice.
struct Hinge {
  std::array<Side, 2> sides;
};

/// Angles below this many radians are taken for the rounding of positions to floats.
constexpr double kNoise = 1e-4;

Buffer<Hinge> find_hinges(const Mesh& mesh) {
  const Buffer<VertexIndex>& welded = welded_vertices(mesh);
  const auto corner = [&](Side side, int steps) { return welded[side.vertex(mesh.data(), steps)]; };
  return SidesByEdge(mesh).collect<Hinge>([&](std::span<const Side> sides, Buffer<Hinge>& hinges) {
    // Collapsed faces do not count, and nor does the second copy of a two-sided one.
    std::array<Side, 3> faces{};
    std::size_t count = 0;
    for (const Side side : sides) {
      const VertexIndex apex = corner(side, 2);
      if (apex == corner(side, 0) || apex == corner(side, 1)) continue;
      const auto is_copy = [&](Side face) { return corner(face, 2) == apex; };
      if (std::ranges::none_of(std::span(faces).first(count), is_copy)) faces[count++] = side;
      if (count == faces.size()) break;
    }
    if (count > 0) hinges.push_back({faces[0], faces[count == 2 ? 1 : 0]});
  });
}

std::array<glm::dvec3, 3> corners_from(const MeshData& mesh, Side side) {
  return {mesh.positions[side.vertex(mesh, 0)], mesh.positions[side.vertex(mesh, 1)],
          mesh.positions[side.vertex(mesh, 2)]};
}

/// Zero for a needle: a triangle so thin that the rounding of its corners decides its normal.
glm::vec3 face_normal(const std::array<glm::dvec3, 3>& corners) {
  const glm::dvec3 first = corners[1] - corners[0];
  const glm::dvec3 second = corners[2] - corners[0];
  const glm::dvec3 normal = glm::cross(first, second);
  const double twice_area = glm::length(normal);
  const double extent = std::max(glm::length(first), glm::length(second));
  const double rounding = 0x1p-23 * (glm::length(corners[0]) + extent);
  return twice_area > rounding * extent ? normal / twice_area : glm::dvec3(0);
}

bool is_longest_side(const std::array<glm::dvec3, 3>& corners) {
  return glm::dot(corners[2] - corners[0], corners[2] - corners[1]) < 0;
}

/// Of the third corner over the first side.
double height_over(const std::array<glm::dvec3, 3>& corners) {
  const glm::dvec3 base = corners[1] - corners[0];
  return glm::length(glm::cross(base, corners[2] - corners[0])) / glm::length(base);
}

Buffer<Fold> find_folds(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  const Buffer<VertexIndex>& welded = welded_vertices(mesh);
  const Buffer<Hinge> hinges = find_hinges(mesh);
  // Faces that are wound alike run along their shared edge in opposite directions.
  const auto winding = [&](const Hinge& hinge) {
    return welded[hinge.sides[0].vertex(data, 0)] == welded[hinge.sides[1].vertex(data, 0)] ? -1.0F
                                                                                            : 1.0F;
  };

  Buffer<glm::vec3> normals(data.triangles.size());
  parallel_ranges(normals.size(), 16384, [&](std::size_t begin, std::size_t end) {
    for (std::uint32_t face = begin; face < end; ++face) {
      normals[face] = face_normal(corners_from(data, {0, 3 * face}));
    }
  });
  // A needle closes a T-junction, so it counts as part of the face along its longest side.
  for (const Hinge& hinge : hinges) {
    for (int which = 0; which < 2; ++which) {
      glm::vec3& normal = normals[hinge.sides[which].triangle()];
      if (normal == glm::vec3(0) && is_longest_side(corners_from(data, hinge.sides[which]))) {
        normal = normals[hinge.sides[1 - which].triangle()] * winding(hinge);
      }
    }
  }

  const double largest_radius = glm::length(mesh.bounds().extent()) / 2;
  const auto fill = [&](std::size_t begin, std::size_t end, Buffer<Fold>& folds) {
    for (const Hinge& hinge : std::span(hinges).subspan(begin, end - begin)) {
      const glm::vec3 first = normals[hinge.sides[0].triangle()];
      const glm::vec3 second = normals[hinge.sides[1].triangle()] * winding(hinge);
      if (hinge.sides[0].number == hinge.sides[1].number) {
        folds.push_back({hinge.sides[0].edge(data), {glm::vec3(0), glm::vec3(0)}, 0});
      } else if (first != glm::vec3(0) && second != glm::vec3(0) && first != second) {
        const double step = std::min(height_over(corners_from(data, hinge.sides[0])),
                                     height_over(corners_from(data, hinge.sides[1])));
        const double radius = std::min(step / glm::distance(first, second), largest_radius);
        folds.push_back({hinge.sides[0].edge(data), {first, second}, static_cast<float>(radius)});
      }
    }
  };
  return collect_in_parallel<Fold>(hinges.size(), fill);
}

/// The one homogeneous point whose x, y and w in clip space are all 0: the eye, or for a parallel
/// projection the direction of sight.
glm::dvec4 eye_in_mesh_space(const ClipRows<float>& rows) {
  const auto minor = [&](int a, int b, int c) {
    const auto column = [&](int k) { return glm::dvec3(rows.x[k], rows.y[k], rows.w[k]); };
    return glm::determinant(glm::dmat3(column(a), column(b), column(c)));
  };
  return {minor(1, 2, 3), -minor(0, 2, 3), minor(0, 1, 3), -minor(0, 1, 2)};
}

/// At a distance d inside its outline, a round surface is √(2 · radius · d) nearer than on it.
/// One of flat faces may first rise by a whole face, if that is seen almost edge-on.
float silhouette_lift(const Fold& fold, glm::dvec3 position, glm::dvec3 sight, double pixels,
                      const ClipRows<float>& rows, Size size) {
  const glm::dvec4 point(position, 1);
  const double w = glm::dot(as_vector(rows.w), point);
  const auto gradient_after_divide = [&](const std::array<float, 4>& row) {
    return glm::dvec3(as_vector(row) - as_vector(rows.w) * (glm::dot(as_vector(row), point) / w)) /
           w;
  };
  const double pixels_per_unit = glm::length(gradient_after_divide(rows.x)) * size.width / 2;
  const double depth_per_unit = glm::dot(gradient_after_divide(rows.depth), glm::normalize(sight));
  const double inside = std::min<double>(pixels / pixels_per_unit, fold.radius);
  const glm::dvec3 first(fold.normals[0]);
  const glm::dvec3 second(fold.normals[1]);
  const double tilt =
      std::max(glm::dot(first, sight), glm::dot(second, sight)) / glm::length(sight);
  const double over_face = std::min(fold.radius * glm::distance(first, second), inside / tilt);
  const double lift = (over_face + std::sqrt(2 * fold.radius * inside)) * std::abs(depth_per_unit);
  return w > 0 && lift < 1e30 ? static_cast<float>(lift) : 0;
}

}  // namespace

Buffer<Feature> find_features(const Mesh& mesh, const Stroke& stroke,
                              const ClipRows<float>& clip_from_mesh, Size size) {
  const auto& folds = mesh.cache().get(Derived::folds, [&] { return find_folds(mesh); });
  const glm::dvec4 eye = eye_in_mesh_space(clip_from_mesh);
  // Unit normals an angle apart differ by a vector 2 sin(angle / 2) long.
  const double crease = 2 * portable::sincos_degrees(stroke.crease_degrees / 2).sin + kNoise;

  const auto add_if_feature = [&](const Fold& fold, Buffer<Feature>& features) {
    const glm::dvec3 first(fold.normals[0]);
    const glm::dvec3 second(fold.normals[1]);
    if (fold.is_always_drawn() || glm::dot(first - second, first - second) > crease * crease) {
      return features.push_back({fold.edge, 0});
    }
    const glm::dvec3 position(mesh.data().positions[fold.edge[0]]);
    const glm::dvec3 sight = glm::dvec3(eye) - position * eye.w;
    // A face seen edge-on falls on one side, so that noise draws no lines across it.
    const double edge_on = kNoise * glm::length(sight);
    if ((glm::dot(first, sight) > edge_on) == (glm::dot(second, sight) > edge_on)) return;
    features.push_back({fold.edge, silhouette_lift(fold, position, sight, stroke.width / 2,
                                                   clip_from_mesh, size)});
  };
  const auto fill = [&](std::size_t begin, std::size_t end, Buffer<Feature>& features) {
    for (const Fold& fold : std::span(folds).subspan(begin, end - begin)) {
      add_if_feature(fold, features);
    }
  };
  return collect_in_parallel<Feature>(folds.size(), fill);
}

}  // namespace pinhole
