#include "golden/record/pose_marks.hpp"

#include <algorithm>
#include <cmath>

#include "base/matrices.hpp"
#include "base/parallel.hpp"
#include "golden/record/digests.hpp"
#include "golden/record/fixtures.hpp"

namespace pinhole {
namespace {

/// A unit direction that no usual motion is square to.
constexpr glm::dvec3 kMarkSkew{0.36, 0.48, 0.8};

glm::dvec3 place_of(const ModelPart& part, const glm::dvec3& stored) {
  return part.model_from_mesh * glm::dvec4(part.mesh->data().origin + stored, 1);
}

std::int32_t in_steps(double share_of_side) {
  const double steps = std::round(share_of_side * PoseMark::kStepsPerSide);
  return std::isnan(steps) ? 0 : static_cast<std::int32_t>(std::clamp(steps, -1e9, 1e9));
}

}  // namespace

struct PoseMarker::Travel {
  double area = 0;
  double along = 0;
  double squared = 0;

  void add(const glm::dvec3& way, double weight) {
    area += weight;
    along += glm::dot(kMarkSkew, way) * weight;
    squared += glm::dot(way, way) * weight;
  }
};

PoseMarker::PoseMarker(const Model& model, const std::map<const Mesh*, std::uint64_t>& digests,
                       double unit)
    : model_(model), digests_(digests), unit_(unit) {
  for (const auto& entry : digests) areas_[entry.first] = areas_of(*entry.first);
}

PoseMarker::Areas PoseMarker::areas_of(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  Areas areas{std::vector<float>(data.positions.size())};
  if (data.positions.empty()) return areas;
  const double side = largest(mesh.bounds().extent());
  for (const auto& [a, b, c] : data.triangles) {
    const glm::dvec3 first = data.positions[a];
    const double area = glm::length(glm::cross(glm::dvec3(data.positions[b]) - first,
                                               glm::dvec3(data.positions[c]) - first)) /
                        2;
    // As shares of the square of the side, which suit a float at any scale.
    for (const VertexIndex vertex : {a, b, c}) {
      areas.of_vertex[vertex] += area > 0 ? static_cast<float>(area / (3 * side * side)) : 0;
    }
    areas.total += area;
  }
  if (areas.total > 0) return areas;
  areas.total = side * side;
  std::ranges::fill(areas.of_vertex, 1.0F / static_cast<float>(data.positions.size()));
  return areas;
}

void PoseMarker::add_travel(const ModelPart& rest, const ModelPart& posed, Travel& travel) const {
  const Box& box = rest.mesh->bounds();
  if (box.empty()) return;
  const Areas& areas = areas_.at(rest.mesh.get());
  const glm::dmat3 axes(rest.model_from_mesh);
  const double area_scale =
      (glm::dot(axes[0], axes[0]) + glm::dot(axes[1], axes[1]) + glm::dot(axes[2], axes[2])) / 3;
  if (posed.mesh == rest.mesh) {
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 stored = box.corner(corner);
      travel.add(place_of(posed, stored) - place_of(rest, stored), areas.total * area_scale / 8);
    }
    return;
  }
  const Buffer<glm::vec3>& before = rest.mesh->data().positions;
  const Buffer<glm::vec3>& after = posed.mesh->data().positions;
  const double side = largest(box.extent());
  for (std::size_t vertex = 0; vertex < std::min(before.size(), after.size()); ++vertex) {
    travel.add(place_of(posed, after[vertex]) - place_of(rest, before[vertex]),
               areas.of_vertex[vertex] * side * side * area_scale);
  }
}

std::uint64_t PoseMarker::digest_at(const ModelClip& clip, double seconds, Travel* travel) const {
  const std::vector<ModelPart> pose = clip.pose(seconds);
  std::uint64_t digest = 0;
  for (std::size_t index = 0; index < pose.size(); ++index) {
    const ModelPart& part = pose[index];
    const auto at_rest = digests_.find(part.mesh.get());
    digest +=
        mixed(at_rest != digests_.end() ? at_rest->second : unordered_digest(part.mesh->data()),
              matrix_digest(part.model_from_mesh));
    if (travel != nullptr) add_travel(model_.parts.at(index), part, *travel);
  }
  if (!clip.fixtures) return digest;
  for (const auto& fixture : fixture_numbers(clip.fixtures(seconds))) {
    digest = mixed(digest, numbers_digest(fixture.second));
  }
  return digest;
}

std::vector<PoseMark> PoseMarker::marks_of(const SurveyedClip& clip) const {
  std::vector<PoseMark> marks(clip.frame_count);
  parallel_ranges(marks.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t frame = begin; frame < end; ++frame) {
      Travel travel;
      const std::uint64_t digest = digest_at(*clip.clip, frame / clip.fps, &travel);
      // A clip may have keys at twice this rate, so the digest covers the next half frame too.
      const std::uint64_t later = digest_at(*clip.clip, (frame + 0.5) / clip.fps, nullptr);
      marks[frame] = {static_cast<FrameDigest>(mixed(digest, later)),
                      {in_steps(travel.along / travel.area / unit_),
                       in_steps(std::sqrt(travel.squared / travel.area) / unit_)}};
    }
  });
  return marks;
}

}  // namespace pinhole
