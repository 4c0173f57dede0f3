#include "scene/camera/compiled_camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "base/fail.hpp"
#include "base/portable_math.hpp"
#include "scene/camera/extents.hpp"
#include "scene/camera/projections.hpp"

namespace pinhole {
namespace {

using Type = Camera::Type;

/// Turns view space into a viewer's, whatever its handedness: the projection's rows tell which
/// ways are right, up and away.
glm::dmat4 viewer_from_view(const glm::dmat4& clip_from_view) {
  const glm::dmat4 rows = glm::transpose(clip_from_view);
  const glm::dvec3 away = glm::dvec3(rows[3]) != glm::dvec3(0) ? rows[3] : rows[2];
  const glm::dvec3 back = square_to(glm::dvec3(0), -away).value_or(glm::dvec3(0, 0, -1));
  const auto right = square_to(back, rows[0]);
  const auto upward = square_to(back, rows[1]);
  const auto up = right && upward ? square_to(*right, *upward) : std::nullopt;
  if (!right || !up) return glm::dmat4(1);
  return glm::dmat4(glm::transpose(glm::dmat3(*right, *up, back)));
}

}  // namespace

CompiledCamera::CompiledCamera(const Camera& camera, Compiler& compiler)
    : type_(camera.type), size_(compiler.vocabulary.size) {
  const KeyPath place("camera");
  const std::size_t timed_before = compiler.timed_formulas;
  fov_ = {camera.fov, compiler, place / "fov", kFovRange};
  azimuth_ = {camera.azimuth, compiler, place / "azimuth"};
  elevation_ = {camera.elevation, compiler, place / "elevation"};
  zoom_ = {camera.zoom, compiler, place / "zoom", kPositive};
  const Range depths = type_ == Type::perspective ? kPositive : Range();
  if (camera.height) height_.emplace(*camera.height, compiler, place / "height", kPositive);
  if (camera.near) near_.emplace(*camera.near, compiler, place / "near", depths);
  if (camera.far) far_.emplace(*camera.far, compiler, place / "far", depths);
  if (camera.eye) eye_.emplace(*camera.eye, compiler, place / "eye");
  if (camera.target) target_.emplace(*camera.target, compiler, place / "target");
  up_.emplace(camera.up, compiler, place / "up");
  projection_ = {camera.projection, compiler, place / "projection"};
  view_ = {camera.view, compiler, place / "view"};
  uses_time_ = camera.turntable || compiler.timed_formulas > timed_before;

  // A turntable frames for itself, so distances chosen for another eye no longer hold.
  if (camera.turntable) {
    turn_seconds_ = compiler.vocabulary.duration;
    height_.reset();
    near_.reset();
    far_.reset();
  }
}

bool CompiledCamera::follows_contents() const {
  return has_lens() &&
         (!eye_ || !target_ || turn_seconds_ || (type_ == Type::orthographic && !height_));
}

Framing CompiledCamera::frame(Survey& survey, Size image_size) const {
  const glm::dvec3 center = survey.center();
  if (!has_lens() || (type_ == Type::perspective && eye_ && !turn_seconds_)) {
    return {center, center};
  }
  return fit_framing(
      survey, [&](Moment moment) { return sight_at(moment, center); }, image_size);
}

double CompiledCamera::turn_degrees(Moment moment) const {
  return turn_seconds_ ? 360 * moment.seconds / *turn_seconds_ : 0;
}

Sight CompiledCamera::sight_at(Moment moment, const glm::dvec3& center) const {
  Sight sight;
  const glm::dvec3 up = up_ ? up_->at(moment) : sight.world_up;
  if (!(glm::length(up) > 0)) fail("camera.up: has no length {}", when(moment));
  sight.world_up = up / glm::length(up);
  if (target_) sight.target = target_->at(moment);
  if (type_ == Type::perspective) sight.slope = slope_of(fov_.at(moment));

  if (eye_) {
    // Under a turntable the eye gives only the first direction.
    const Moment aimed = turn_seconds_ ? Moment() : moment;
    const glm::dvec3 target = target_ ? target_->at(aimed) : center;
    const glm::dvec3 back = eye_->at(aimed) - target;
    const double distance = glm::length(back);
    if (!(distance > 0) && target_) fail("camera: eye and target are one point {}", when(aimed));
    sight.axes =
        look_along(distance > 0 ? back / distance : front_for(sight.world_up), sight.world_up);
    sight.target = turn_seconds_ ? std::nullopt : std::optional(target);
  } else {
    const glm::dmat3 level = look_along(front_for(sight.world_up), sight.world_up);
    sight.axes = level * rotation(azimuth_.at(moment), {0, 1, 0}) *
                 rotation(-elevation_.at(moment), {1, 0, 0});
  }
  if (turn_seconds_) sight.axes = rotation(turn_degrees(moment), sight.world_up) * sight.axes;
  return sight;
}

glm::dvec2 CompiledCamera::clip_planes(Moment moment, glm::dvec2 fitted) const {
  const double depth = fitted[1] - fitted[0];
  double near = near_ ? near_->at(moment) : fitted[0];
  double far = far_ ? far_->at(moment) : fitted[1];
  if (near >= far && !far_) far = near + std::max(depth, std::abs(near));
  if (near >= far && !near_) near = type_ == Type::perspective ? far / 2 : far - depth;
  if (!(near < far)) fail("camera: near ({:g}) must be less than far ({:g})", near, far);
  return {near, far};
}

View CompiledCamera::view_through_lens(Moment moment, const Framing& framing,
                                       std::span<const Draw> draws) const {
  const Sight sight = sight_at(moment, framing.center);
  const bool is_placed = eye_ && !turn_seconds_;
  const glm::dvec3 eye =
      is_placed ? eye_->at(moment)
                : sight.target.value_or(framing.target) + sight.axes[2] * framing.distance;
  View view{view_from(eye, sight.axes)};

  const DepthRange depths = near_ && far_ ? DepthRange() : depth_range(draws, view.view_from_world);
  const glm::dvec2 shape = glm::dvec2(1.0 * size_.height / size_.width, 1) * zoom_.at(moment);
  if (sight.slope) {
    const glm::dvec2 planes = clip_planes(
        moment, depths.farthest > 0 ? glm::dvec2(depths.nearest_ahead / 2, depths.farthest * 2)
                                    : glm::dvec2(1, 2));
    view.clip_from_view = perspective(shape / *sight.slope, planes[0], planes[1]);
    return view;
  }

  const double height = height_ ? height_->at(moment) : framing.height;
  const double farthest = std::max(depths.farthest, 0.0);
  const double nearest = std::clamp(depths.nearest, 0.0, farthest);
  const double margin = 0.1 * (farthest - nearest + height);
  // What lies behind the eye stays out, but not what lies exactly in its plane.
  const glm::dvec2 planes =
      clip_planes(moment, {std::max(nearest - margin, -margin / 100), farthest + margin});
  view.clip_from_view = orthographic(shape * 2.0 / height, planes[0], planes[1]);
  return view;
}

void CompiledCamera::evaluate(Moment moment, const Framing& framing, DrawList& list) const {
  View& view = list.view;
  if (has_lens()) {
    view = view_through_lens(moment, framing, list.draws);
    list.lighting.light_from_world = view.view_from_world;
    return;
  }

  if (type_ == Type::pixels) {
    view = {.clip_from_view = pixel_projection(size_), .clips_depth = false};
  } else {
    view = {view_.at(moment), projection_.at(moment), true, false};
  }
  if (turn_seconds_) {
    append_translation(view.view_from_world, framing.center);
    view.view_from_world *= glm::dmat4(rotation(-turn_degrees(moment), {0, 1, 0}));
    append_translation(view.view_from_world, -framing.center);
  }
  glm::dmat4 light_from_view = viewer_from_view(view.clip_from_view);
  if (type_ == Type::pixels) {
    append_translation(light_from_view, {-0.5 * size_.width, -0.5 * size_.height, 0});
  }
  list.lighting.light_from_world = light_from_view * view.view_from_world;
}

}  // namespace pinhole
