#include "scene/camera/framing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "scene/camera/extents.hpp"

namespace pinhole {
namespace {

/// How far the contents reach from the image's centre toward its nearest border.
constexpr double kFill = 0.9;
constexpr double kLeastFill = 0.1;
/// The least gap between the eye and the contents, as a share of their diagonal.
constexpr double kClearance = 0.1;

double overhang_of(const Draw& draw) {
  constexpr double kSquareCap = 1.5;
  constexpr double kUsualMiter = 4;
  double widest = draw.points ? draw.points->size : 0;
  if (draw.stroke) {
    const Stroke& stroke = *draw.stroke;
    const bool has_miters = stroke.join == Join::miter && !draw.mesh->data().lines.empty();
    const double spike = has_miters ? std::min(stroke.miter_limit, kUsualMiter) : 1;
    widest = std::max(widest,
                      stroke.width * std::max(spike, stroke.cap == Cap::square ? kSquareCap : 1));
  }
  return widest / 2;
}

/// The centre of the contents as a camera that keeps its direction sees them.
glm::dvec3 center_as_seen(Survey& survey, const glm::dmat3& axes) {
  glm::dvec2 high(std::numeric_limits<double>::lowest());
  glm::dvec2 low = -high;
  for (const Moment moment : survey.moments()) {
    const std::span<const Draw> draws = survey.draws_at(moment);
    for (int axis = 0; axis < 2; ++axis) {
      high[axis] = std::max(high[axis], reach(draws, axes[axis]));
      low[axis] = std::min(low[axis], -reach(draws, -axes[axis]));
    }
  }
  return axes * glm::dvec3((low + high) / 2.0, glm::dot(axes[2], survey.center()));
}

/// The distance (in perspective) or half the view's height (orthographic) that keeps the draws
/// within `half_size` of the image's centre, where 1 is half its height. A point is inside a side
/// when offset ≤ half_size · slope · (distance − toward_eye), or offset ≤ half_size · half_height.
/// Solved for the unknown, each is linear in the point, so its worst case is a `reach`.
double room_needed(std::span<const Draw> draws, const Sight& sight, const glm::dvec3& target,
                   glm::dvec2 half_size) {
  const glm::dvec3 lean = sight.slope ? sight.axes[2] : glm::dvec3(0);
  double need = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const glm::dvec3 outward = sight.axes[axis] / (half_size[axis] * sight.slope.value_or(1));
    for (const glm::dvec3& normal : {lean + outward, lean - outward}) {
      need = std::max(need, reach(draws, normal) - glm::dot(normal, target));
    }
  }
  return need;
}

}  // namespace

Survey::Survey(const ObjectTree& objects, std::vector<Moment> moments)
    : objects_(objects), moments_(std::move(moments)) {
  for (const Moment moment : moments_) {
    const std::span<const Draw> draws = draws_at(moment);
    bounds_.add(world_bounds(draws));
    for (const Draw& draw : draws) overhang_ = std::max(overhang_, overhang_of(draw));
    if (!objects.uses_time()) break;
  }
}

std::span<const Draw> Survey::draws_at(Moment moment) {
  if (!listed_time_ || (objects_.uses_time() && listed_time_ != moment.seconds)) {
    objects_.evaluate(moment, list_);
  }
  listed_time_ = moment.seconds;
  return list_.draws;
}

std::vector<double> survey_times(double duration, std::vector<double> key_times,
                                 std::size_t draw_count) {
  constexpr std::size_t kMostDrawsSurveyed = 8'000'000;
  const std::size_t count = std::clamp<std::size_t>(kMostDrawsSurveyed / (draw_count + 1), 24, 64);
  std::vector<double> times{0, duration};
  // One time in each equal part, each at another phase, so that no regular motion can hide.
  for (std::size_t part = 0; part < count; ++part) {
    times.push_back(duration * (part + std::fmod((part + 1) * std::numbers::phi, 1.0)) / count);
  }
  // Keyed motion turns round at its keys.
  std::erase_if(key_times, [&](double time) { return time <= 0 || time >= duration; });
  std::ranges::sort(key_times);
  key_times.erase(std::unique(key_times.begin(), key_times.end()), key_times.end());
  const std::size_t keys = std::min(key_times.size(), count);
  for (std::size_t key = 0; key < keys; ++key) {
    times.push_back(key_times[key * key_times.size() / keys]);
  }
  return times;
}

Framing fit_framing(Survey& survey, const std::function<Sight(Moment)>& sight_at, Size size) {
  if (survey.bounds().empty()) return {};
  const glm::dvec2 pixels(size.width, size.height);
  const glm::dvec2 fill = glm::max(kFill - 2 * survey.overhang() / pixels, kLeastFill);
  const Sight first = sight_at(survey.moments().front());
  const auto keeps_direction = [&](Moment moment) { return sight_at(moment).axes == first.axes; };
  Framing framing{survey.center(), survey.center()};
  if (!first.target && std::ranges::all_of(survey.moments(), keeps_direction)) {
    framing.target = center_as_seen(survey, first.axes);
  }

  double need = 0;
  double front = 0;
  for (const Moment moment : survey.moments()) {
    const std::span<const Draw> draws = survey.draws_at(moment);
    const Sight sight = sight_at(moment);
    const glm::dvec3 target = sight.target.value_or(framing.target);
    need = std::max(need, room_needed(draws, sight, target, fill * pixels / pixels.y));
    front = std::max(front, reach(draws, sight.axes[2]) - glm::dot(sight.axes[2], target));
  }

  // A single point has no size to go by, nor has a line seen end on.
  const double extent = glm::length(survey.bounds().extent());
  const double diagonal = extent > 0 ? extent : 1;
  framing.height = need > diagonal * 1e-9 ? 2 * need : diagonal;
  framing.distance = first.slope ? std::max(need, front + kClearance * diagonal) : front + diagonal;
  return framing;
}

}  // namespace pinhole
