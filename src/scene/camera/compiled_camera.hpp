#pragma once

#include "pinhole/scene.hpp"
#include "scene/camera/clip_planes.hpp"
#include "scene/camera/framing.hpp"

namespace pinhole {

/// A compiled Camera.
class CompiledCamera {
 public:
  CompiledCamera(const Camera& camera, Compiler& compiler);

  Camera::Type type() const { return type_; }
  bool uses_time() const { return uses_time_; }
  /// Whether the picture is fitted to the contents.
  bool follows_contents() const;
  bool needs_framing() const { return follows_contents() || turn_seconds_; }
  /// Whether surfaces are lit unless their style says otherwise.
  bool is_lit() const { return type_ != Camera::Type::pixels && type_ != Camera::Type::matrix; }
  /// Whether it is orthographic, and leaves its height to the framing.
  bool fits_height() const { return type_ == Camera::Type::orthographic && !height_; }
  /// Which way is up in the world at the start, as a unit vector.
  glm::dvec3 world_up() const;
  /// Turns the world so that its up is +y, where the camera circles about another axis.
  glm::dmat3 upright_from_world() const;

  /// Finds a `model` camera among those of the objects. Throws Error if there is none such.
  void find_in(const ObjectTree& objects);
  /// Fills in the parts of the request that depend on the camera, and fits a framing to it.
  Framing frame(std::span<const Subject> subjects, FramingRequest request) const;

  /// Sets the list's view and its light space. Omitted clip planes are fitted to its contents.
  void evaluate(Moment moment, const Framing& framing, const ObjectTree& objects,
                DrawList& list) const;

 private:
  bool has_lens() const {
    return type_ == Camera::Type::perspective || type_ == Camera::Type::orthographic;
  }
  double turn_degrees(Moment moment) const;
  /// Makes the world turn about its centre, for a camera that cannot circle it.
  void append_turn(Moment moment, const Framing& framing, glm::dmat4& view_from_world) const;
  glm::dvec3 up_at(Moment moment) const;
  Sight sight_at(Moment moment, const glm::dvec3& center) const;
  ClipPlanes planes_at(Moment moment) const;
  glm::dvec2 shape_at(Moment moment) const;

  void view_through_lens(Moment moment, const Framing& framing, DrawList& list) const;
  void view_as_calibrated(Moment moment, const Framing& framing, DrawList& list) const;
  void view_from_model(Moment moment, const Framing& framing, const ObjectTree& objects,
                       DrawList& list) const;
  void view_by_matrices(Moment moment, const Framing& framing, DrawList& list) const;

  Camera::Type type_;
  Size size_;  ///< Before scaling.
  std::optional<double> turn_seconds_;
  bool uses_time_ = false;
  Formula fov_;
  Formula azimuth_;
  Formula elevation_;
  Formula zoom_;
  std::optional<Formula> height_;
  std::optional<Formula> near_;
  std::optional<Formula> far_;
  std::optional<VectorFormula> eye_;
  std::optional<VectorFormula> target_;
  std::optional<VectorFormula> up_;
  CompiledTransform projection_;
  CompiledTransform view_;
  Camera::DepthRange depth_range_;
  std::array<Formula, 4> intrinsics_;  ///< fx, fy, cx, cy
  bool has_parallel_rays_;             ///< Of an `opencv` camera.
  std::string name_;
  std::size_t model_camera_ = 0;
  std::vector<Camera::Direction> shares_scale_with_;
};

/// The view of a `pixels` camera in a picture of that size before scaling, and its light space.
void view_in_pixels(Size size, View& view, Lighting& lighting);

}  // namespace pinhole
