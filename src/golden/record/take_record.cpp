#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <glm/ext/matrix_transform.hpp>

#include "golden/record.hpp"
#include "golden/record/digests.hpp"
#include "golden/record/fixtures.hpp"
#include "golden/record/material_digests.hpp"
#include "golden/record/pose_marks.hpp"
#include "golden/record/surface_measures.hpp"
#include "pinhole/error.hpp"
#include "scene/camera/extents.hpp"

namespace pinhole {
namespace {

void add_counts(std::span<const Draw> draws, ElementCounts& counts) {
  for (const Draw& draw : draws) {
    const MeshData& mesh = draw.mesh->data();
    counts.triangles += std::ssize(mesh.triangles);
    counts.line_segments +=
        std::max<std::int64_t>(0, std::ssize(mesh.lines.indices) - std::ssize(mesh.lines));
    counts.points += has_only_vertices(mesh) ? std::ssize(mesh.positions) : std::ssize(mesh.points);
  }
}

void add_counts(const DrawList& list, ElementCounts& counts) {
  add_counts(list.draws, counts);
  add_counts(list.screen.draws, counts);
  for (const Panel& panel : list.panels) add_counts(panel.list, counts);
}

std::optional<Box> unless_empty(const Box& box) {
  return box.empty() ? std::nullopt : std::optional(box);
}

/// Returns the `unordered_digest` of each mesh.
std::map<const Mesh*, std::uint64_t> note_geometry(const Model& model, ModelRecord& record) {
  std::map<const Mesh*, std::uint64_t> digests;
  std::uint64_t unordered = 0;
  std::uint64_t ordered = 0;
  for (const ModelPart& part : model.parts) {
    const MeshData& mesh = part.mesh->data();
    const auto [entry, is_new] = digests.try_emplace(part.mesh.get());
    if (is_new) {
      entry->second = unordered_digest(mesh);
      ordered = mixed(ordered, mixed(bytes_digest(mesh.positions), bytes_digest(mesh.triangles)));
    }
    // An odd factor, so that the sum does not depend on how the faces are shared out among parts.
    const std::uint64_t placed = entry->second * (matrix_digest(part.model_from_mesh) | 1);
    unordered += placed;
    ordered = mixed(ordered, placed);
  }
  record.geometry = fmt::format("{:016x}", unordered);
  record.stored_order = fmt::format("{:016x}", ordered);
  return digests;
}

/// Records the materials as `looks`, and which faces have which as kPlacingMeasure.
void note_materials(const Model& model, std::span<const double> part_weights, ModelRecord& record) {
  MaterialDigests materials;
  std::vector<double> placement(1 + model.variants.size());
  for (std::size_t index = 0; index < model.parts.size(); ++index) {
    const ModelPart& part = model.parts[index];
    for (std::size_t choice = 0; choice < placement.size(); ++choice) {
      const bool is_replaced = choice > 0 && choice <= part.variant_materials.size() &&
                               part.variant_materials[choice - 1];
      const std::uint64_t digest =
          materials.add((is_replaced ? part.variant_materials[choice - 1] : part.material).get());
      placement[choice] += part_weights[index] * static_cast<double>(digest >> 32) * 0x1p-32;
    }
  }
  record.looks = materials.by_aspect();
  record.measures[std::string(kPlacingMeasure)] = std::move(placement);
}

void note_trials(const Model& model, const Box& bounds, ModelRecord& record) {
  const std::string shape(kShapeMeasure);
  for (const ModelTrial& trial : model.trials) {
    std::vector<double> change = measure_surface(trial.pose(), bounds).by_name.at(shape);
    std::ranges::transform(change, record.measures.at(shape), change.begin(), std::minus());
    record.trials[trial.subject] = std::move(change);
  }
}

}  // namespace

Record record_of_model(const Scene& model_scene, const ViewOptions& options) {
  const Model& model = model_in(model_scene);
  std::vector<Draw> draws;
  draws.reserve(model.parts.size());
  for (const ModelPart& part : model.parts) {
    draws.push_back(
        {part.mesh.get(), glm::translate(part.model_from_mesh, part.mesh->data().origin)});
  }
  const Box bounds = world_bounds(draws);
  Record record{
      .version = PINHOLE_VERSION, .bounds = unless_empty(bounds), .is_framed_automatically = true};
  add_counts(draws, record.counts.emplace());

  ModelRecord& contents = record.model.emplace();
  SurfaceMeasures surface = measure_surface(model.parts, bounds);
  contents.measures = std::move(surface.by_name);
  note_materials(model, surface.part_weights, contents);
  note_trials(model, bounds, contents);
  contents.fixtures = fixture_numbers(model.fixtures);
  contents.variants = model.variants;
  const std::map<const Mesh*, std::uint64_t> digests = note_geometry(model, contents);
  const std::vector<SurveyedClip> clips = surveyed_clips(model_scene, options);
  if (clips.empty()) return record;
  const PoseMarker marker(model, digests, unit_of(bounds));
  for (const SurveyedClip& clip : clips) contents.clips[clip.name] = marker.marks_of(clip);
  return record;
}

Record record_of_scene(const PreparedScene& scene, const DrawList& list) {
  Record record{.version = PINHOLE_VERSION,
                .is_framed_automatically = scene.is_framed_automatically()};
  add_counts(list, record.counts.emplace());
  try {
    record.bounds = unless_empty(scene.content_bounds());
  } catch (const Error&) {
    record.bounds.reset();  // A camera that does not frame them can show contents that have no end.
  }
  return record;
}

}  // namespace pinhole
