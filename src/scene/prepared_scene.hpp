#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pinhole/scene.hpp"
#include "pipeline/draw_list.hpp"
#include "scene/values/moment.hpp"

namespace pinhole {

inline constexpr std::int64_t kMaxFrames = 10'000'000;
inline constexpr double kMaxFps = 10'000;
inline constexpr double kMaxSeconds = 1e9;

/// A checked, compiled and immutable scene. Copies share it, and any number of threads may
/// evaluate it at once. Errors name the place in the scene, but not its file.
class PreparedScene {
 public:
  explicit PreparedScene(const Scene& scene);
  /// Frames the contents of all of `framed` in place of its own, and puts the ground under them, so
  /// that scenes with equal cameras which are given the same list are seen alike.
  PreparedScene(const Scene& scene, std::span<const Scene* const> framed);

  Size size() const;  ///< Of the image, `scale` included.
  double fps() const;
  std::optional<double> duration() const;
  /// round(duration × fps), from 1 to kMaxFrames; 0 without a duration.
  std::int64_t frame_count() const;
  /// Whether it has a duration and anything in it depends on the time.
  bool is_animated() const;
  /// Whether anything in it depends on the time, even without a duration.
  bool moves() const;

  Moment at_time(double seconds) const { return {seconds, seconds * fps()}; }
  Moment at_frame(std::int64_t frame) const {
    return {static_cast<double>(frame) / fps(), static_cast<double>(frame)};
  }

  Color background(Moment moment) const;

  /// Whether the camera follows the contents, so that moving or rescaling them all may not show.
  bool is_framed_automatically() const;
  /// The box around the contents in the world, over the whole duration if there is one.
  Box content_bounds() const;

  /// The name of the object that each of the draws' ids stands for. Throws Error if the ids do not
  /// tell the objects apart.
  std::map<std::uint16_t, std::string> id_names() const;
  /// What users should hear about a list that this scene made, though it can be drawn.
  std::vector<std::string> warnings(const DrawList& list) const;

  /// Overwrites `list`, reusing its memory, on the current arena's threads. The list points into
  /// this scene.
  void evaluate(Moment moment, DrawList& list) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace pinhole
