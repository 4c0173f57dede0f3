#pragma once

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
  Framing frame(Survey& survey, Size image_size) const;

  /// Sets the list's view and its light space. Omitted clip planes are fitted to its draws.
  void evaluate(Moment moment, const Framing& framing, DrawList& list) const;

 private:
  bool has_lens() const {
    return type_ == Camera::Type::perspective || type_ == Camera::Type::orthographic;
  }
  double turn_degrees(Moment moment) const;
  Sight sight_at(Moment moment, const glm::dvec3& center) const;
  View view_through_lens(Moment moment, const Framing& framing, std::span<const Draw> draws) const;
  /// The near and far distances: those given, else `fitted` ones.
  glm::dvec2 clip_planes(Moment moment, glm::dvec2 fitted) const;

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
};

}  // namespace pinhole
