#include "scene/camera/contents.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "base/parallel.hpp"
#include "strokes/arrow_head.hpp"

namespace pinhole {
namespace {

double overhang_of(const Draw& draw, double pixel_scale) {
  constexpr double kSquareCap = 1.5;
  constexpr double kUsualMiter = 4;
  double widest = draw.points ? draw.points->size : 0;
  if (draw.stroke) {
    const Stroke& stroke = *draw.stroke;
    const bool has_miters = stroke.join == Join::miter && !draw.mesh->data().lines.empty();
    const double spike = has_miters ? std::min(stroke.miter_limit, kUsualMiter) : 1;
    widest = std::max(widest,
                      stroke.width * std::max(spike, stroke.cap == Cap::square ? kSquareCap : 1));
    if (stroke.arrow != Arrow::none) {
      widest = std::max(widest, 2 * arrow_head(stroke.width, pixel_scale).half_width);
    }
  }
  return widest / 2;
}

std::vector<double> sample_times(double duration, std::vector<double> key_times,
                                 std::size_t draw_count) {
  constexpr std::size_t kMostDrawsSampled = 8'000'000;
  const std::size_t count = std::clamp<std::size_t>(kMostDrawsSampled / (draw_count + 1), 24, 64);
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

}  // namespace

void Contents::evaluate(const ObjectTree& objects, Moment moment) {
  objects.evaluate_extent(moment, list_);
  std::erase_if(list_.labels, [](const Label& label) { return label.on_screen; });
  extents_ = Extents(list_.draws);
}

double Contents::reach_of_labels(const glm::dvec3& direction) const {
  double farthest = -std::numeric_limits<double>::infinity();
  for (const Label& label : list_.labels) {
    farthest = std::max(farthest, glm::dot(direction, label.at));
  }
  return farthest;
}

double Contents::reach(const glm::dvec3& direction) const {
  return std::max(extents_.reach(direction), reach_of_labels(direction));
}

bool Contents::reaches_past(const glm::dvec3& direction, double limit) const {
  return extents_.reaches_past(direction, limit) || reach_of_labels(direction) > limit;
}

Box Contents::bounds() const {
  Box box = extents_.bounds();
  for (const Label& label : list_.labels) box.add(label.at);
  return box;
}

double Contents::overhang(double pixel_scale) const {
  double most = 0;
  for (const Draw& draw : list_.draws) most = std::max(most, overhang_of(draw, pixel_scale));
  return most;
}

Subject moving_subject(std::shared_ptr<const ObjectTree> objects, double duration, double fps,
                       std::vector<double> key_times) {
  constexpr std::size_t kMostCost = 1'000'000;
  constexpr std::size_t kCostOfAnyMoment = 32;
  Subject subject{std::move(objects), {}};
  const std::size_t draws = subject.objects->counts().draws;
  for (const double time : sample_times(duration, std::move(key_times), draws)) {
    subject.moments.push_back({time, time * fps});
  }
  const auto frames = static_cast<std::size_t>(std::llround(duration * fps));
  const std::size_t count =
      std::min(frames, kMostCost / (subject.objects->cost() + kCostOfAnyMoment));
  // A few frames out of many would add little to the moments.
  if (count < frames && count < subject.moments.size()) return subject;
  for (std::size_t checked = 0; checked < count; ++checked) {
    const std::size_t frame = checked * frames / count;
    subject.frames.push_back({static_cast<double>(frame) / fps, static_cast<double>(frame)});
  }
  return subject;
}

ContentsSource::ContentsSource(const Subject& subject)
    : objects_(*subject.objects), first_time_(subject.moments.front().seconds) {
  first_.evaluate(objects_, subject.moments.front());
}

void ContentsSource::visit(std::span<const Moment> moments,
                           const std::function<void(std::size_t, const Contents&)>& visit) const {
  // Each task holds a list, so large lists get few, and small ones are not worth a thread.
  constexpr std::size_t kMostCostAtOnce = 500'000;
  constexpr std::size_t kLeastCostOfTask = 20'000;
  constexpr std::size_t kMostTasks = 8;
  const std::size_t cost = objects_.cost() + 1;
  const std::size_t tasks = std::clamp<std::size_t>(
      std::min(kMostCostAtOnce / cost, cost * moments.size() / kLeastCostOfTask), 1, kMostTasks);
  parallel_tasks(tasks, [&](std::size_t task) {
    Contents contents;
    for (std::size_t k = task * moments.size() / tasks; k < (task + 1) * moments.size() / tasks;
         ++k) {
      const bool is_as_first = !objects_.uses_time() || moments[k].seconds == first_time_;
      if (!is_as_first) contents.evaluate(objects_, moments[k]);
      visit(k, is_as_first ? first_ : contents);
    }
  });
}

}  // namespace pinhole
