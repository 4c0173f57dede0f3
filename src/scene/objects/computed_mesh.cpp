#include "scene/objects/computed_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "mesh/polygon.hpp"

namespace pinhole {
namespace {

constexpr Range kCoordinateRange{-1e30, 1e30};

/// From the vertex before to the one after, in a line of `steps` + 1 that are `stride` apart, where
/// the one at `index` is number `step`. A line that ends where it began goes on round.
glm::dvec3 tangent_at(std::span<const glm::vec3> positions, std::size_t index, std::size_t step,
                      std::size_t steps, std::size_t stride) {
  constexpr double kSamePlace = 1e-3;  // Of a step.
  const auto at = [&](std::size_t other) {
    return glm::dvec3(positions[index - step * stride + other * stride]);
  };
  if (step > 0 && step < steps) return at(step + 1) - at(step - 1);
  if (glm::distance(at(0), at(steps)) < kSamePlace * glm::distance(at(0), at(1))) {
    return at(1) - at(steps - 1);
  }
  return step == 0 ? at(1) - at(0) : at(steps) - at(steps - 1);
}

/// Zero at a pole, where the renderer then makes one.
glm::vec3 normal_of(const glm::dvec3& first, const glm::dvec3& second) {
  constexpr double kFlat = 1e-6;
  const glm::dvec3 normal = glm::cross(first, second);
  const double length = glm::length(normal);
  return length > kFlat * (glm::dot(first, first) + glm::dot(second, second)) ? normal / length
                                                                              : glm::dvec3(0);
}

}  // namespace

void count_computed(std::uint64_t meshes, std::uint64_t vertices, Compiler& compiler,
                    const KeyPath& place) {
  constexpr std::uint64_t kCostOfAnyMesh = 32;
  compiler.expansion.computed_vertices += meshes * std::max(vertices, kCostOfAnyMesh);
  if (compiler.expansion.computed_vertices > kMaxComputedVertices) {
    place.fail("the scene's plots, moving meshes and trails have more than {} vertices in all",
               kMaxComputedVertices);
  }
}

MeshData mesh_data_at(std::span<const glm::dvec3> positions) {
  constexpr double kFar = 16;  // In sizes of the mesh.
  Box box;
  for (const glm::dvec3& position : positions) box.add(position);
  MeshData mesh;
  if (!box.empty() && largest(glm::abs(box.center())) > kFar * largest(box.extent())) {
    mesh.origin = positions.front();
  }
  mesh.positions.reserve(positions.size());
  for (const glm::dvec3& position : positions) mesh.positions.emplace_back(position - mesh.origin);
  return mesh;
}

ComputedMesh::ComputedMesh(MovingMeshPtr source, Compiler& compiler, const KeyPath& place)
    : traits_{.has_faces = !source->faces.empty(),
              .has_lines = !source->lines.empty(),
              .has_vertex_colors = !source->colors.empty(),
              .has_face_colors = !source->face_colors.empty(),
              .has_uvs = {!source->uvs.empty(), false}},
      vertex_count_(source->positions.size()),
      place_(place.text()),
      moving_(std::move(source)) {
  const Polylines& faces = moving_->faces;
  if (!std::ranges::is_sorted(faces.ends) ||
      (!faces.empty() && faces.ends.back() > faces.indices.size())) {
    place.fail("the ends of the faces do not fit their indices");
  }
  if (traits_.has_face_colors && moving_->face_colors.size() != faces.size()) {
    place.fail("{} face colors for {} faces", moving_->face_colors.size(), faces.size());
  }
  const KeyPath list = place / "positions";
  for (const Vector& position : moving_->positions) {
    positions_.emplace_back(position, compiler, list[positions_.size()], kCoordinateRange);
  }
}

ComputedMesh::ComputedMesh(const PlotPtr& source, Compiler& compiler, const KeyPath& place)
    : place_(place.text()) {
  const KeyPath over = place / "over";
  const std::size_t count = source->over.size();
  if (count != 1 && count != 2) {
    over.fail("needs one range for a curve or two for a surface, not {}", count);
  }
  std::vector<std::string> names;
  for (const Plot::Variable& variable : source->over) {
    naming(over, [&] { check_name(variable.name); });
    const KeyPath range = over / variable.name;
    if (std::ranges::count(names, variable.name) > 0) range.fail("names both ranges");
    over_.push_back(
        {{variable.from, compiler, range[0]},
         {variable.to, compiler, range[1]},
         constant_count(variable.steps, compiler, range[2], {1, kMaxComputedVertices - 1})});
    vertex_count_ *= over_.back().steps + 1;
    names.push_back(variable.name);
  }
  if (vertex_count_ > kMaxComputedVertices) {
    over.fail("too many steps: they make {} vertices, and the limit is {}", vertex_count_,
              kMaxComputedVertices);
  }
  traits_ = {.has_faces = count == 2,
             .has_lines = count == 1,
             .has_vertex_colors = source->color.has_value(),
             .has_uvs = {count == 2, false}};

  Vocabulary& vocabulary = compiler.vocabulary;
  vocabulary.inputs = std::move(names);
  positions_.emplace_back(source->position, compiler, place / "position", kCoordinateRange);
  vocabulary.add_position_inputs();
  if (source->color) color_.emplace(*source->color, compiler, place / "color");
  vocabulary.inputs.clear();
}

MeshPtr ComputedMesh::build(const CopyBatch& batch) const {
  const CopyBatch copy{batch.moment, batch.first, 1, batch.total};
  MeshData data = moving_ ? moved(copy) : plotted(copy);
  return naming(place_, [&] { return std::make_shared<const Mesh>(std::move(data)); });
}

MeshData ComputedMesh::moved(const CopyBatch& copy) const {
  std::vector<glm::dvec3> points;
  points.reserve(vertex_count_);
  for (const VectorFormula& position : positions_) {
    std::array<Column, 3> values;
    position.evaluate(copy, values);
    points.emplace_back(values[0][0], values[1][0], values[2][0]);
  }
  MeshData mesh = mesh_data_at(points);
  mesh.colors = moving_->colors;
  mesh.normals = moving_->normals;
  mesh.uvs[0] = moving_->uvs;
  mesh.lines = moving_->lines;
  for (std::size_t face = 0; face < moving_->faces.size(); ++face) {
    naming(place_, [&] { append_polygon(mesh, moving_->faces[face]); });
    if (traits_.has_face_colors) {
      mesh.triangle_colors.resize(mesh.triangles.size(), moving_->face_colors[face]);
    }
  }
  return mesh;
}

MeshData ComputedMesh::plotted(const CopyBatch& copy) const {
  std::array<Column, 2> from;
  std::array<Column, 2> to;
  for (std::size_t range = 0; range < over_.size(); ++range) {
    over_[range].from.evaluate(copy, from.at(range));
    over_[range].to.evaluate(copy, to.at(range));
  }

  // The first variable counts fastest.
  const std::size_t row = over_.front().steps + 1;
  std::vector<glm::dvec3> points;
  points.reserve(vertex_count_);
  Buffer<Rgba8> colors;
  std::array<Column, 5> inputs;  // The variables, then the position.
  for (std::size_t first = 0; first < vertex_count_; first += kBatchSize) {
    const auto size =
        static_cast<std::uint32_t>(std::min<std::size_t>(kBatchSize, vertex_count_ - first));
    const CopyBatch batch{copy.moment, copy.first, size, copy.total, inputs.data(), true};
    for (std::size_t range = 0; range < over_.size(); ++range) {
      const double steps = over_[range].steps;
      for (std::uint32_t k = 0; k < size; ++k) {
        const auto step = static_cast<double>(range == 0 ? (first + k) % row : (first + k) / row);
        // The ends are exact, so that a root or an arc sine just within its domain stays there.
        inputs[range][k] = step == steps
                               ? to[range][0]
                               : from[range][0] + (to[range][0] - from[range][0]) * step / steps;
      }
    }
    std::array<Column, 3> position;
    positions_.front().evaluate(batch, position);
    for (std::uint32_t k = 0; k < size; ++k) {
      points.emplace_back(position[0][k], position[1][k], position[2][k]);
    }
    if (!color_) continue;
    std::ranges::copy(position, inputs.begin() + std::ssize(over_));
    ColorColumn painted;
    color_->evaluate(batch, painted);
    for (std::uint32_t k = 0; k < size; ++k) colors.push_back(to_rgba8(painted[k]));
  }
  MeshData mesh = mesh_data_at(points);
  mesh.colors = std::move(colors);
  connect(mesh);
  return mesh;
}

/// A surface's front is the side from which the first variable's way turns left into the second's.
void ComputedMesh::connect(MeshData& plot) const {
  if (over_.size() == 1) {
    std::vector<VertexIndex> line(vertex_count_);
    std::iota(line.begin(), line.end(), 0);
    plot.lines.add(line);
    return;
  }
  const VertexIndex row = over_[0].steps + 1;
  for (VertexIndex second = 0; second <= over_[1].steps; ++second) {
    for (VertexIndex first = 0; first < row; ++first) {
      plot.uvs[0].emplace_back(1.0 * first / over_[0].steps, 1.0 * second / over_[1].steps);
      const VertexIndex here = second * row + first;
      plot.normals.push_back(
          normal_of(tangent_at(plot.positions, here, first, over_[0].steps, 1),
                    tangent_at(plot.positions, here, second, over_[1].steps, row)));
      if (first == 0 || second == 0) continue;
      append_polygon(plot, std::array{here - row - 1, here - row, here, here - 1});
    }
  }
}

}  // namespace pinhole
