#pragma once

#include <memory>
#include <optional>

#include "scene/camera/compiled_camera.hpp"
#include "scene/compiled_lights.hpp"

namespace pinhole {

/// A scene without its panels, or one of those, compiled: objects, a camera, lights, a background.
class Picture {
 public:
  /// `settings` gives all but the objects, which are numbered from `first_number`.
  Picture(const Scene& settings, std::span<const Object> objects, Size image_size,
          std::uint32_t first_number, Compiler& compiler);

  Size size() const { return request_.size; }
  bool uses_time() const { return uses_time_; }
  const CompiledCamera& camera() const { return camera_; }
  const ObjectTree& objects() const { return *subject_.objects; }
  const Subject& subject() const { return subject_; }
  Color background(Moment moment) const { return background_.at(moment); }

  /// Chooses what the camera frames and the ground lies under. It comes before any call below.
  void frame(std::vector<Subject> subjects);
  /// Null if there is none that holds for all moments.
  Framing* framing() { return framing_ ? &*framing_ : nullptr; }
  /// Of its own objects.
  Box content_bounds() const;

  /// Overwrites all of the list but its panels. `beneath` shows where the background does not.
  void evaluate(Moment moment, Color beneath, DrawList& list) const;
  void add_warnings(const DrawList& list, std::vector<std::string>& warnings) const;

 private:
  Framing framing_at(Moment moment) const;

  Size unscaled_size_;
  int samples_;
  RendererKind renderer_;
  bool has_duration_;
  bool assumes_depth_range_;
  PaintFormula background_;
  Backdrop backdrop_;
  std::optional<Color> backdrop_color_;  ///< The mean of its image, if there are labels.
  CompiledCamera camera_;
  Subject subject_;
  CompiledLights lights_;
  bool uses_time_;
  FramingRequest request_;
  std::vector<Subject> framed_;
  std::optional<Framing> framing_;
};

}  // namespace pinhole
