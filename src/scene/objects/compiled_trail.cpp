#include "scene/objects/compiled_trail.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/fail.hpp"
#include "scene/objects/placed_copies.hpp"

namespace pinhole {
namespace {

constexpr Range kSecondsRange{0, 1e9};
constexpr Range kSinceRange{-1e9, 1e9};
constexpr double kStepsASecond = 128;
constexpr double kFewestSteps = 256;
constexpr double kMostSteps = 4096;
constexpr std::size_t kRoughSteps = 64;

/// The places of one copy so far, as lines.
struct Path {
  std::vector<glm::dvec3> points;
  Polylines lines;
  std::size_t line_start = 0;  ///< In `points`.
  std::size_t next_time = 0;   ///< The index of the time that would continue the line.

  void add(const glm::dvec3& point, std::size_t time) {
    if (time != next_time) end_line();
    next_time = time + 1;
    if (points.size() == line_start || points.back() != point) points.push_back(point);
  }
  void end_line() {
    if (points.size() == line_start + 1) points.pop_back();
    if (points.size() == line_start) return;
    for (; line_start < points.size(); ++line_start) {
      lines.indices.push_back(static_cast<VertexIndex>(line_start));
    }
    lines.ends.push_back(static_cast<std::uint32_t>(line_start));
  }
};

}  // namespace

CompiledTrail::CompiledTrail(const Trail& trail, const ObjectNode& node, Compiler& compiler,
                             const KeyPath& place)
    : node_(&node),
      style_(node.style.for_line(trail.stroke, compiler, place)),
      seconds_(constant_value(trail.seconds, compiler, place / "seconds", kSecondsRange)),
      since_(constant_value(trail.since, compiler, place / "since", kSinceRange)),
      fps_(compiler.fps) {
  const double longest =
      std::min(seconds_, compiler.vocabulary.duration.value_or(seconds_) - since_);
  most_steps_ =
      static_cast<std::size_t>(std::clamp(longest * kStepsASecond, kFewestSteps, kMostSteps));
  count_computed(node.total, most_steps_, compiler, place);
}

std::size_t CompiledTrail::work(TrailDetail detail) const {
  return node_->total * (detail == TrailDetail::rough ? kRoughSteps : most_steps_);
}

/// Between the ends they are multiples of a power of two, so that the path does not shiver from
/// frame to frame. Rough ones lie at uneven phases, so that no regular motion hides between them.
std::vector<double> CompiledTrail::times(double now, std::span<const double> key_times,
                                         TrailDetail detail) const {
  const double start = std::max(now - seconds_, since_);
  if (!(start < now)) return {};
  const bool is_rough = detail == TrailDetail::rough;
  const std::size_t steps = is_rough ? kRoughSteps : most_steps_;
  int exponent = 0;
  std::frexp(std::nextafter(std::min(seconds_, now - since_) / static_cast<double>(steps), 0.0),
             &exponent);
  const double step = std::ldexp(1.0, exponent);

  std::vector<double> chosen{start, now};
  for (std::size_t count = 1; count <= steps + 1; ++count) {
    const double multiple = std::floor(start / step) + static_cast<double>(count);
    const double time =
        (is_rough ? multiple - std::fmod(static_cast<double>(count) * std::numbers::phi, 1.0)
                  : multiple) *
        step;
    if (time > start && time < now) chosen.push_back(time);
  }
  const auto first_key = std::ranges::upper_bound(key_times, start);
  const auto end_of_keys = std::ranges::lower_bound(key_times, now);
  if (end_of_keys - first_key <= static_cast<std::ptrdiff_t>(steps)) {
    chosen.insert(chosen.end(), first_key, end_of_keys);
  }
  std::ranges::sort(chosen);
  return chosen;
}

std::vector<MeshPtr> CompiledTrail::paths(Moment moment, std::span<const double> key_times,
                                          TrailDetail detail) const {
  const std::vector<double> chosen = times(moment.seconds, key_times, detail);
  std::vector<Path> taken(node_->total);
  for (std::size_t time = 0; time < chosen.size(); ++time) {
    const Moment then =
        chosen[time] == moment.seconds ? moment : Moment{chosen[time], chosen[time] * fps_};
    place_all_copies(*node_, then, [&](const PlacedCopies& copies) {
      for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
        const glm::dvec4& origin = copies.world_from_object[k][3];
        taken[copies.batch.first + k].add(glm::dvec3(origin) / origin.w, time);
      }
    });
  }
  std::vector<MeshPtr> meshes(taken.size());
  for (std::size_t copy = 0; copy < taken.size(); ++copy) {
    Path path = std::move(taken[copy]);
    path.end_line();
    if (path.points.empty()) continue;
    MeshData data = mesh_data_at(path.points);
    data.lines = std::move(path.lines);
    meshes[copy] = naming(fmt::format("the trail of '{}'", node_->name),
                          [&] { return std::make_shared<const Mesh>(std::move(data)); });
  }
  return meshes;
}

}  // namespace pinhole
