#include "scene/picture.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "scene/draw_summary.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kMostModelLights = 256;

int checked_samples(int samples) {
  if (samples != 1 && samples != 4 && samples != 16) {
    fail("samples: must be 1, 4 or 16, not {}", samples);
  }
  return samples;
}

Color mean_of(const Image& image) {
  constexpr int kLooks = 16;
  glm::vec4 sum(0);
  for (int y = 0; y < kLooks; ++y) {
    for (int x = 0; x < kLooks; ++x) {
      const Color texel = to_color(image.at((2 * x + 1) * image.width() / (2 * kLooks),
                                            (2 * y + 1) * image.height() / (2 * kLooks)));
      sum += glm::vec4(texel.r, texel.g, texel.b, texel.a) / float{kLooks * kLooks};
    }
  }
  return {sum.r, sum.g, sum.b, sum.a};
}

}  // namespace

Picture::Picture(const Scene& settings, std::span<const Object> objects, Size image_size,
                 std::uint32_t first_number, Compiler& compiler)
    : unscaled_size_(settings.size),
      samples_(checked_samples(settings.samples)),
      renderer_(settings.renderer),
      has_duration_(compiler.vocabulary.duration),
      assumes_depth_range_(settings.camera.type == Camera::Type::matrix &&
                           !settings.camera.depth_range),
      background_(settings.background, compiler, KeyPath("background")),
      backdrop_(settings.backdrop),
      camera_(settings.camera, compiler),
      subject_{std::make_shared<const ObjectTree>(
                   objects, compiler,
                   StyleDefaults{camera_.is_lit(), settings.renderer, settings.scale, settings.ink},
                   first_number),
               {Moment()}},
      lights_(settings, subject_.objects->has_physical_faces(), camera_.upright_from_world(),
              compiler),
      uses_time_(compiler.timed_formulas > 0 || camera_.uses_time() ||
                 subject_.objects->uses_time()),
      request_{image_size, settings.scale} {
  camera_.find_in(*subject_.objects);
  if (settings.ground) request_.ground_up = camera_.world_up();
  if (backdrop_.image && subject_.objects->counts().labels > 0) {
    backdrop_color_ = mean_of(backdrop_.image->image());
  }
  const std::optional<double> duration = compiler.vocabulary.duration;
  if (duration && (camera_.uses_time() || subject_.objects->uses_time())) {
    subject_ = moving_subject(subject_.objects, *duration, compiler.fps, compiler.key_times);
  }
}

void Picture::frame(std::vector<Subject> subjects) {
  framed_ = std::move(subjects);
  const auto moves = [](const Subject& subject) { return subject.objects->uses_time(); };
  if (!camera_.needs_framing() && !request_.ground_up) {
    framing_.emplace();
  } else if (has_duration_ || (!camera_.uses_time() && std::ranges::none_of(framed_, moves))) {
    framing_ = camera_.frame(framed_, request_);
  }
}

/// A scene that moves but has no duration is a still at whatever time is asked for.
Framing Picture::framing_at(Moment moment) const {
  if (framing_) return *framing_;
  std::vector<Subject> now;
  now.reserve(framed_.size());
  for (const Subject& subject : framed_) now.push_back({subject.objects, {moment}});
  return camera_.frame(now, request_);
}

Box Picture::content_bounds() const {
  const bool is_known = framing_ && !framing_->bounds.empty() && framed_.size() == 1 &&
                        framed_.front().objects == subject_.objects;
  return is_known ? framing_->bounds : fit_framing({&subject_, 1}, {request_.size}).bounds;
}

void Picture::evaluate(Moment moment, Color beneath, DrawList& list) const {
  list.size = request_.size;
  list.samples = samples_;
  list.pixel_scale = request_.pixel_scale;
  list.renderer = renderer_;
  list.background = background_.at(moment);
  const Color behind = backdrop_color_.value_or(list.background);
  objects().evaluate(moment, ink_on(behind.a > 0.5F ? behind : beneath), list);
  const Framing framing = framing_at(moment);
  camera_.evaluate(moment, framing, objects(), list);

  Lighting& lighting = list.lighting;
  lights_.evaluate(moment, lighting);
  if (objects().has_physical_faces()) {
    add_model_lamps(objects().lights(moment, kMostModelLights), lighting);
  }
  lighting.shows_environment = backdrop_.environment;
  lighting.backdrop = backdrop_.image;
  if (request_.ground_up && !list.draws.empty()) {
    lighting.ground_up = request_.ground_up;
    lighting.ground_level = framing.ground_level;
    lighting.ground_fades_at_border = camera_.needs_framing();
  }
  view_in_pixels(unscaled_size_, list.screen.view, list.screen.lighting);
  if (!list.screen.draws.empty()) lights_.evaluate(moment, list.screen.lighting);
}

void Picture::add_warnings(const DrawList& list, std::vector<std::string>& warnings) const {
  if (const Draw* cut = assumes_depth_range_ ? cut_by_near_plane(list) : nullptr) {
    warnings.push_back(fmt::format("the near plane cuts '{}': {}", cut->name, kDepthRangeAdvice));
  }
  if (objects().has_physical_faces() && objects().light_count() > kMostModelLights) {
    warnings.push_back(
        fmt::format("the models have {} lights of their own, and only the first {} shine",
                    objects().light_count(), kMostModelLights));
  }
}

}  // namespace pinhole
