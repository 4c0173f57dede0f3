#include "scene/framing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "scene/extents.hpp"

namespace pinhole {
namespace {

/// The share of the image's width or height that the contents fill.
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

/// One side of the view, pushed against the contents. `need` is the distance (in perspective) or
/// half the view's height (orthographic) that keeps them inside it.
struct Side {
  glm::dvec3 normal;
  double reach;

  double need(const glm::dvec3& target) const { return reach - glm::dot(normal, target); }
};

struct Sample {
  Sight sight;
  std::array<Side, 4> sides;  ///< Right, left, top, bottom.
  Side front;
};

/// A point is inside a side when offset ≤ half_size · (distance − toward_eye) in perspective, or
/// offset ≤ half_size · half_height. Solved for the unknown, both are linear in the point.
Sample measure(std::span<const Draw> draws, const Sight& sight, glm::dvec2 half_size) {
  const auto side = [&](const glm::dvec3& normal) { return Side{normal, reach(draws, normal)}; };
  const glm::dvec3 lean = sight.slope ? sight.axes[2] : glm::dvec3(0);
  Sample sample{sight, {}, side(sight.axes[2])};
  for (int axis = 0; axis < 2; ++axis) {
    const glm::dvec3 outward = sight.axes[axis] / (half_size[axis] * sight.slope.value_or(1));
    sample.sides[2 * axis] = side(lean + outward);
    sample.sides[2 * axis + 1] = side(lean - outward);
  }
  return sample;
}

double greatest_need(std::span<const Sample> samples, int side, const glm::dvec3& target) {
  double need = std::numeric_limits<double>::lowest();
  for (const Sample& sample : samples) {
    need = std::max(need, sample.sides[side].need(sample.sight.target.value_or(target)));
  }
  return need;
}

/// Slides the target until opposite sides need the same, which centres the picture. Only a camera
/// that keeps its direction can slide sideways; one that circles can still slide along its axis.
glm::dvec3 balanced_target(std::span<const Sample> samples, glm::dvec3 target) {
  const Sample& first = samples.front();
  const auto slide = [&](int axis, const glm::dvec3& way) {
    const glm::dvec3 across = first.sides[2 * axis].normal - first.sides[2 * axis + 1].normal;
    const double excess =
        greatest_need(samples, 2 * axis, target) - greatest_need(samples, 2 * axis + 1, target);
    target += way * (excess / glm::dot(across, way));
  };
  const auto keeps_direction = [&](const Sample& sample) {
    return sample.sight.axes == first.sight.axes && sample.sight.slope == first.sight.slope;
  };
  const auto keeps_tilt = [&](const Sample& sample) {
    const double tilt = glm::dot(sample.sight.axes[1], first.sight.world_up);
    return tilt > 0.5 && sample.sight.slope == first.sight.slope &&
           std::abs(tilt - glm::dot(first.sight.axes[1], first.sight.world_up)) < 1e-9;
  };
  if (std::ranges::all_of(samples, keeps_direction)) {
    slide(0, first.sight.axes[0]);
    slide(1, first.sight.axes[1]);
  } else if (std::ranges::all_of(samples, keeps_tilt)) {
    slide(1, first.sight.world_up);
  }
  return target;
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
  std::vector<Sample> samples;
  for (const Moment moment : survey.moments()) {
    samples.push_back(measure(survey.draws_at(moment), sight_at(moment), fill * pixels / pixels.y));
  }

  Framing framing{survey.center(), survey.center()};
  if (!samples.front().sight.target) framing.target = balanced_target(samples, framing.target);
  double need = 0;
  for (int side = 0; side < 4; ++side) {
    need = std::max(need, greatest_need(samples, side, framing.target));
  }
  double front = 0;
  for (const Sample& sample : samples) {
    front = std::max(front, sample.front.need(sample.sight.target.value_or(framing.target)));
  }

  // A single point has no size to go by, nor has a line seen end on.
  const double extent = glm::length(survey.bounds().extent());
  const double diagonal = extent > 0 ? extent : 1;
  framing.height = need > diagonal * 1e-9 ? 2 * need : diagonal;
  framing.distance = samples.front().sight.slope ? std::max(need, front + kClearance * diagonal)
                                                 : front + diagonal;
  return framing;
}

}  // namespace pinhole
