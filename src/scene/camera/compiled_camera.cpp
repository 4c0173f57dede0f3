#include "scene/camera/compiled_camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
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

/// Light space has its origin at the image's centre.
glm::dmat4 light_from_pixels(Size size) {
  glm::dmat4 matrix = viewer_from_view(pixel_projection(size));
  append_translation(matrix, {-0.5 * size.width, -0.5 * size.height, 0});
  return matrix;
}

/// The projection that gives 0 ≤ z ≤ w where this one gives `range`.
glm::dmat4 with_depth_from_zero(glm::dmat4 projection, Camera::DepthRange range) {
  for (int index = 0; index < 4; ++index) {
    glm::dvec4& column = projection[index];
    if (range == Camera::DepthRange::minus_one_to_one) column.z = (column.z + column.w) / 2;
    if (range == Camera::DepthRange::one_to_zero) column.z = column.w - column.z;
  }
  return projection;
}

/// Right, up and back, without the matrix's scale or shear.
glm::dmat3 axes_of(const glm::dmat4& world_from_camera) {
  const auto back = square_to(glm::dvec3(0), world_from_camera[2]);
  const auto up = square_to(glm::dvec3(0), world_from_camera[1]);
  if (!back || !up) fail("camera: the model's camera is scaled to nothing");
  return look_along(*back, *up);
}

}  // namespace

void view_in_pixels(Size size, View& view, Lighting& lighting) {
  view = {.clip_from_view = pixel_projection(size), .clips_depth = false};
  lighting.light_from_world = light_from_pixels(size);
}

CompiledCamera::CompiledCamera(const Camera& camera, Compiler& compiler)
    : type_(camera.type),
      size_(compiler.vocabulary.size),
      depth_range_(camera.depth_range.value_or(Camera::DepthRange::zero_to_one)),
      has_parallel_rays_(camera.intrinsics.orthographic),
      name_(camera.name),
      shares_scale_with_(camera.shares_scale_with) {
  const KeyPath place("camera");
  const std::size_t timed_before = compiler.timed_formulas;
  fov_ = {camera.fov, compiler, place / "fov", kFovRange};
  azimuth_ = {camera.azimuth, compiler, place / "azimuth"};
  elevation_ = {camera.elevation, compiler, place / "elevation"};
  zoom_ = {camera.zoom, compiler, place / "zoom", kPositive};
  const Range depths = type_ == Type::perspective || type_ == Type::opencv ? kPositive : Range();
  if (camera.height) height_.emplace(*camera.height, compiler, place / "height", kPositive);
  if (camera.near) near_.emplace(*camera.near, compiler, place / "near", depths);
  if (camera.far) far_.emplace(*camera.far, compiler, place / "far", depths);
  if (camera.eye) eye_.emplace(*camera.eye, compiler, place / "eye");
  if (camera.target) target_.emplace(*camera.target, compiler, place / "target");
  up_.emplace(camera.up, compiler, place / "up");
  projection_ = {camera.projection, compiler, place / "projection"};
  view_ = {camera.view, compiler, place / (type_ == Type::opencv ? "world_to_camera" : "view")};
  const Camera::Intrinsics& lens = camera.intrinsics;
  intrinsics_ = {Formula(lens.fx, compiler, place / "K[0][0]", kPositive),
                 Formula(lens.fy, compiler, place / "K[1][1]", kPositive),
                 Formula(lens.cx, compiler, place / "K[0][2]"),
                 Formula(lens.cy, compiler, place / "K[1][2]")};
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

glm::dvec3 CompiledCamera::up_at(Moment moment) const {
  const glm::dvec3 up = up_ ? up_->at(moment) : glm::dvec3(0, 1, 0);
  if (!(glm::length(up) > 0)) fail("camera.up: has no length {}", when(moment));
  return up / glm::length(up);
}

glm::dvec3 CompiledCamera::world_up() const {
  return type_ == Type::pixels ? glm::dvec3(0, -1, 0) : up_at({});
}

glm::dmat3 CompiledCamera::upright_from_world() const {
  // With an eye, `up` may only say how a view from above is turned.
  if (!is_lit() || eye_) return glm::dmat3(1);
  return glm::transpose(look_along(front_for(world_up()), world_up()));
}

void CompiledCamera::find_in(const ObjectTree& objects) {
  if (type_ != Type::model) return;
  std::vector<std::string> names = objects.camera_names();
  if (names.empty()) fail("camera: there is no model with cameras of its own");
  model_camera_ = std::ranges::find(names, name_) - names.begin();
  if (model_camera_ < names.size()) return;
  for (model_camera_ = 0; model_camera_ < names.size(); ++model_camera_) {
    const std::string number = std::to_string(model_camera_);
    if (name_ == number) return;
    if (names[model_camera_].empty()) names[model_camera_] = number;
  }
  fail("camera: the model has no camera {}; {}", in_quotes(name_),
       suggestion(name_, std::vector<std::string_view>(names.begin(), names.end())));
}

Framing CompiledCamera::frame(std::span<const Subject> subjects, FramingRequest request) const {
  const bool is_placed = eye_ && !turn_seconds_;
  if (!follows_contents() || (type_ == Type::perspective && is_placed)) {
    return fit_framing(subjects, request);
  }
  request.sight_uses_center = eye_ && !target_;
  request.places_eye = !is_placed;
  request.fits_view = type_ == Type::perspective || !height_;
  const auto fit_for = [&](const CompiledCamera& camera) {
    request.sight_at = [&](Moment moment, const glm::dvec3& center) {
      return camera.sight_at(moment, center);
    };
    return fit_framing(subjects, request);
  };
  Framing framing = fit_for(*this);
  if (!fits_height() || eye_) return framing;
  CompiledCamera other = *this;
  for (const Camera::Direction& direction : shares_scale_with_) {
    other.azimuth_ = direction.azimuth;
    other.elevation_ = direction.elevation;
    framing.height = std::max(framing.height, fit_for(other).height);
  }
  return framing;
}

double CompiledCamera::turn_degrees(Moment moment) const {
  return turn_seconds_ ? 360 * moment.seconds / *turn_seconds_ : 0;
}

Sight CompiledCamera::sight_at(Moment moment, const glm::dvec3& center) const {
  Sight sight;
  sight.world_up = up_at(moment);
  sight.zoom = zoom_.at(moment);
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

ClipPlanes CompiledCamera::planes_at(Moment moment) const {
  ClipPlanes planes;
  if (near_) planes.near = near_->at(moment);
  if (far_) planes.far = far_->at(moment);
  return planes;
}

glm::dvec2 CompiledCamera::shape_at(Moment moment) const {
  return glm::dvec2(1.0 * size_.height / size_.width, 1) * zoom_.at(moment);
}

void CompiledCamera::append_turn(Moment moment, const Framing& framing,
                                 glm::dmat4& view_from_world) const {
  if (!turn_seconds_) return;
  append_translation(view_from_world, framing.center());
  view_from_world *=
      glm::dmat4(rotation(-turn_degrees(moment), is_lit() ? world_up() : glm::dvec3(0, 1, 0)));
  append_translation(view_from_world, -framing.center());
}

void CompiledCamera::view_through_lens(Moment moment, const Framing& framing,
                                       DrawList& list) const {
  const Sight sight = sight_at(moment, framing.center());
  const bool is_placed = eye_ && !turn_seconds_;
  const glm::dvec3 eye =
      is_placed ? eye_->at(moment)
                : sight.target.value_or(framing.target) + sight.axes[2] * framing.distance;
  list.view = {view_from(eye, sight.axes)};
  list.view.clip_from_view =
      sight.slope
          ? fitted_perspective(shape_at(moment) / *sight.slope, planes_at(moment), list)
          : fitted_orthographic(shape_at(moment), height_ ? height_->at(moment) : framing.height,
                                planes_at(moment), list);
}

/// OpenCV's camera has +y down and looks along +z, and its pixels' centres are whole numbers.
void CompiledCamera::view_as_calibrated(Moment moment, const Framing& framing,
                                        DrawList& list) const {
  glm::dmat4 turned_over(1);
  turned_over[1].y = turned_over[2].z = -1;
  list.view = {turned_over * view_.at(moment)};
  append_turn(moment, framing, list.view.view_from_world);
  const glm::dvec2 pixels(size_.width, size_.height);
  const glm::dvec2 focal(intrinsics_[0].at(moment), intrinsics_[1].at(moment));
  const glm::dvec2 center =
      (glm::dvec2(intrinsics_[2].at(moment), intrinsics_[3].at(moment)) + 0.5) * 2.0 / pixels - 1.0;
  glm::dmat4 off_center(1);
  off_center[3] = {center.x, -center.y, 0, 1};
  const glm::dvec2 magnification = 2.0 * focal / pixels;
  const ClipPlanes planes = planes_at(moment);
  list.view.clip_from_view =
      off_center * (has_parallel_rays_ ? fitted_orthographic(magnification / magnification.y,
                                                             2 / magnification.y, planes, list)
                                       : fitted_perspective(magnification, planes, list));
}

void CompiledCamera::view_from_model(Moment moment, const Framing& framing,
                                     const ObjectTree& objects, DrawList& list) const {
  const std::vector<ModelCamera> cameras = objects.cameras(moment);
  if (model_camera_ >= cameras.size()) fail("camera: its model is not visible {}", when(moment));
  const ModelCamera& camera = cameras[model_camera_];
  list.view = {view_from(camera.model_from_camera[3], axes_of(camera.model_from_camera))};
  append_turn(moment, framing, list.view.view_from_world);
  ClipPlanes planes{camera.near, camera.far};
  if (camera.fov && !(camera.near > 0)) planes.near.reset();
  list.view.clip_from_view =
      camera.fov ? fitted_perspective(shape_at(moment) / slope_of(*camera.fov), planes, list)
                 : fitted_orthographic(shape_at(moment), camera.height, planes, list);
}

void CompiledCamera::view_by_matrices(Moment moment, const Framing& framing, DrawList& list) const {
  View& view = list.view;
  glm::dmat4& light_from_world = list.lighting.light_from_world;
  if (type_ == Type::pixels) {
    view_in_pixels(size_, view, list.lighting);
  } else {
    view = {view_.at(moment), with_depth_from_zero(projection_.at(moment), depth_range_), true,
            false};
    light_from_world = viewer_from_view(view.clip_from_view);
  }
  append_turn(moment, framing, view.view_from_world);
  light_from_world = light_from_world * view.view_from_world;
}

void CompiledCamera::evaluate(Moment moment, const Framing& framing, const ObjectTree& objects,
                              DrawList& list) const {
  if (!is_lit()) return view_by_matrices(moment, framing, list);
  if (type_ == Type::opencv) {
    view_as_calibrated(moment, framing, list);
  } else if (type_ == Type::model) {
    view_from_model(moment, framing, objects, list);
  } else {
    view_through_lens(moment, framing, list);
  }
  list.lighting.light_from_world = list.view.view_from_world;
}

}  // namespace pinhole
