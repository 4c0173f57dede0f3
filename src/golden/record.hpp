#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pinhole/box.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/view.hpp"
#include "scene/prepared_scene.hpp"

// What a golden records in its text chunks, because its pixels cannot show it.
namespace pinhole {

struct ElementCounts {
  std::int64_t triangles = 0;
  std::int64_t line_segments = 0;
  std::int64_t points = 0;

  bool operator==(const ElementCounts&) const = default;
};

/// A hash of one frame. A change goes unnoticed once in 4 billion times.
using FrameDigest = std::uint32_t;

/// One frame of a clip.
struct PoseMark {
  static constexpr double kStepsPerSide = 10'000;

  FrameDigest digest = 0;
  /// How far the surface has moved from rest, in steps of the longest side: the mean along one
  /// direction, and the root mean square. Unlike a digest, these can be held to a tolerance.
  std::array<std::int32_t, 2> travel = {};

  bool operator==(const PoseMark&) const = default;
};

/// Nothing here but `stored_order` depends on the order of a file's vertices, faces or parts.
struct ModelRecord {
  /// Integrals over the whole surface, seen or not: see surface_measures.hpp.
  std::map<std::string, std::vector<double>> measures;
  /// How each ModelTrial, a pose that no panel shows, changes the measure of the shape.
  std::map<std::string, std::vector<double>> trials;
  /// A digest for each kind of texture and of material value, by its name in words.
  std::map<std::string, std::string> looks;
  /// Each light and camera: its position, two axes, and then its settings.
  std::map<std::string, std::vector<double>> fixtures;
  std::vector<std::string> variants;
  std::map<std::string, std::vector<PoseMark>> clips;
  std::string geometry;      ///< A digest of the very numbers of the meshes and their places.
  std::string stored_order;  ///< One that changes with their order too.

  bool operator==(const ModelRecord&) const = default;
};

struct Record {
  /// Empty for a golden of pinhole 0.1, or one that `check` did not write.
  std::string version = {};
  std::optional<Box> bounds = {};
  std::optional<ElementCounts> counts = {};
  std::optional<ModelRecord> model = {};  ///< Of a survey.
  std::vector<FrameDigest> frames = {};   ///< Of an animation, in its first golden.
  /// Whether the camera follows the contents, which hides a change in the bounds. Not stored.
  bool is_framed_automatically = false;
};

/// `model` is what `load_scene` made of a model file.
Record record_of_model(const Scene& model, const ViewOptions& options);
/// `list` is the scene at the moment that the golden shows.
Record record_of_scene(const PreparedScene& scene, const DrawList& list);

std::vector<PngText> record_text(const Record& record);
/// Passes over text that is not pinhole's. Throws Error if the rest cannot be read.
Record parse_record(std::span<const PngText> text);

}  // namespace pinhole
