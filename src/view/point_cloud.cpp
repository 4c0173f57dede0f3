#include "view/point_cloud.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>

#include "base/matrices.hpp"
#include "base/text.hpp"
#include "io/models/vertex_selection.hpp"
#include "model/model.hpp"
#include "pinhole/box.hpp"

namespace pinhole {
namespace {

/// Dark enough to show on white, and light enough to show its shading.
constexpr Color kUncoloredPoints{0.72F, 0.75F, 0.8F};

/// Fewer points than this are so many dots, each of which matters.
constexpr std::size_t kFewestForAShape = 100;
constexpr double kDotSize = 4;

glm::dvec3 position_of(const ModelPart& part, std::size_t vertex) {
  const MeshData& mesh = part.mesh->data();
  return part.model_from_mesh * glm::dvec4(mesh.origin + glm::dvec3(mesh.positions[vertex]), 1);
}

/// Some of a cloud's points, which stand for all of them.
struct CloudSample {
  std::vector<glm::dvec3> points;
  std::size_t total = 0;
};

/// One point from each run of them, at a place that varies: scans come in rows, and even steps
/// could pick a single column.
CloudSample sample_of(const Model& model) {
  constexpr std::size_t kMostPoints = 16384;
  CloudSample sample;
  for (const ModelPart& part : model.parts) sample.total += part.mesh->data().positions.size();
  const std::size_t run = sample.total / kMostPoints + 1;
  std::uint64_t random = 1;
  std::size_t next = 0;
  std::size_t before = 0;
  for (const ModelPart& part : model.parts) {
    const std::size_t end = before + part.mesh->data().positions.size();
    while (next < end) {
      sample.points.push_back(position_of(part, next - before));
      random = random * 6364136223846793005 + 1442695040888963407;
      next = sample.points.size() * run + (random >> 33) % run;
    }
    before = end;
  }
  return sample;
}

double distance_to(const Box& box, const glm::dvec3& point) {
  return largest(glm::max(box.min - point, point - box.max));
}

/// The box that leaves 2% of the points beyond each of its sides.
Box core_of(std::vector<glm::dvec3> points) {
  const std::ptrdiff_t spare = std::ssize(points) / 50;
  Box core;
  for (int axis = 0; axis < 3; ++axis) {
    const auto at = [&](std::ptrdiff_t rank) {
      std::ranges::nth_element(points, points.begin() + rank, {},
                               [&](const glm::dvec3& point) { return point[axis]; });
      return points[rank][axis];
    };
    core.min[axis] = at(spare);
    core.max[axis] = at(std::ssize(points) - 1 - spare);
  }
  return core;
}

/// How far from the core the cloud reaches before a gap as wide as the core, if there is one. A
/// thin mast has no such gap, however long it is.
std::optional<double> reach_before_strays(const Model& model, const Box& core) {
  const double core_size = largest(core.extent());
  if (!(core_size > 0)) return {};
  double reach = core_size / 4;
  std::vector<double> distances;
  for (const ModelPart& part : model.parts) {
    for (std::size_t k = 0; k < part.mesh->data().positions.size(); ++k) {
      const double distance = distance_to(core, position_of(part, k));
      if (distance > reach) distances.push_back(distance);
    }
  }
  std::ranges::sort(distances);
  for (const double distance : distances) {
    if (distance - reach > core_size) return reach;
    reach = distance;
  }
  return {};
}

/// Returns how many points it took out.
std::size_t keep_within(Model& model, const Box& core, double reach) {
  std::size_t strays = 0;
  for (ModelPart& part : model.parts) {
    const MeshData& mesh = part.mesh->data();
    Buffer<VertexIndex> kept;
    for (VertexIndex k = 0; k < mesh.positions.size(); ++k) {
      if (distance_to(core, position_of(part, k)) <= reach) kept.push_back(k);
    }
    if (kept.size() == mesh.positions.size()) continue;
    strays += mesh.positions.size() - kept.size();
    part.mesh = kept.empty() ? nullptr : std::make_shared<Mesh>(select_vertices(mesh, kept));
  }
  std::erase_if(model.parts, [](const ModelPart& part) { return part.mesh == nullptr; });
  // Their poses are of the parts as they were.
  model.clips.clear();
  return strays;
}

/// The side of the square that a point has to itself, if the cloud lies on a surface: there a disc
/// that reaches a point's k-th neighbour holds k such squares.
double spacing_of(const CloudSample& sample) {
  constexpr std::size_t kNeighbour = 6;
  constexpr std::size_t kProbes = 63;
  const std::vector<glm::dvec3>& points = sample.points;
  std::array<double, kProbes> squared_radii{};
  std::vector<double> squares(points.size());
  for (std::size_t probe = 0; probe < kProbes; ++probe) {
    const glm::dvec3 centre = points[probe * points.size() / kProbes];
    std::ranges::transform(points, squares.begin(),
                           [&](const glm::dvec3& p) { return glm::dot(p - centre, p - centre); });
    std::ranges::partial_sort(squares, squares.begin() + kNeighbour + 1);
    squared_radii[probe] = squares[kNeighbour];
  }
  std::ranges::sort(squared_radii);
  const double share = static_cast<double>(points.size()) / static_cast<double>(sample.total);
  return std::sqrt(std::numbers::pi * squared_radii[kProbes / 2] / kNeighbour * share);
}

/// In pixels. Squares twice as wide as the spacing cover 98% of a surface that they are strewn on.
double point_size(const CloudSample& sample, const Scene& scene) {
  constexpr double kSmallest = 2;
  Box bounds;
  for (const glm::dvec3& point : sample.points) bounds.add(point);
  if (largest(bounds.extent()) == 0) return kDotSize;
  const double side = std::min(scene.size.width, scene.size.height);
  const double size =
      2 * spacing_of(sample) * side * scene.camera.zoom.plain() / largest(bounds.extent());
  const double widest = std::max(side / 20, kSmallest);
  return size < widest ? std::max(size, kSmallest) : widest;
}

}  // namespace

bool is_point_cloud(const Model& model) {
  return !model.parts.empty() && std::ranges::all_of(model.parts, [](const ModelPart& part) {
    const MeshData& mesh = part.mesh->data();
    return mesh.triangles.empty() && mesh.lines.empty() && !mesh.positions.empty();
  });
}

void show_point_cloud(Scene& scene) {
  Object& object = scene.objects.front();
  ModelPtr& model = std::get<ModelPtr>(object.shape);
  if (!is_point_cloud(*model)) return;
  CloudSample sample = sample_of(*model);
  if (sample.total < kFewestForAShape) {
    object.points = PointStyle{.size = kDotSize, .shape = PointShape::round};
    return;
  }
  const Box core = core_of(sample.points);
  if (const auto reach = object.clip ? std::nullopt : reach_before_strays(*model, core)) {
    Model near = *model;
    const std::size_t strays = keep_within(near, core, *reach);
    scene.warnings.push_back(fmt::format("{}: left out {} far from the rest of the cloud",
                                         near.files.empty() ? object.name : near.files[0].string(),
                                         counted(strays, "point")));
    model = std::make_shared<Model>(std::move(near));
    sample = sample_of(*model);
  }

  PointStyle points{.size = point_size(sample, scene), .shaded = true};
  const bool has_color = std::ranges::any_of(model->parts, [](const ModelPart& part) {
    return part.mesh->has_colors() ||
           (part.material != nullptr && part.material->color.value_or(kWhite) != kWhite);
  });
  if (!has_color && object.color.is_inherited()) points.color = kUncoloredPoints;
  object.points = std::move(points);
}

}  // namespace pinhole
