#include "golden/record_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/matrices.hpp"
#include "base/text.hpp"
#include "golden/record/fixtures.hpp"
#include "golden/record/surface_measures.hpp"

namespace pinhole {
namespace {

using Numbers = std::span<const double>;

/// If every vertex moves by some share of the longest side, a measure moves by less than this many.
constexpr double kMeasureGain = 10;
/// Of the longest side. Compressing a clip's keys moves the surface by about this much at most.
constexpr double kLeastTravelTolerance = 0.002;

std::string point_text(const glm::dvec3& point, int digits) {
  return fmt::format("({1:.{0}g}, {2:.{0}g}, {3:.{0}g})", digits, point.x + 0.0, point.y + 0.0,
                     point.z + 0.0);
}

std::string ratio_in_words(double ratio) {
  const char* const way = ratio > 1 ? "larger" : "smaller";
  const double times = std::max(ratio, 1 / ratio);
  if (times < 1.5) return fmt::format("{:.3g}% {}", 100 * std::abs(ratio - 1), way);
  return fmt::format("{:.4g} times {}", times, way);
}

/// Whether each differs by at most `slack` times the greater of `scale` and its own size.
bool are_close(Numbers before, Numbers after, double slack, double scale) {
  return std::ranges::equal(before, after, [&](double a, double b) {
    return std::abs(a - b) <= slack * std::max({scale, std::abs(a), std::abs(b)});
  });
}

template <class Map>
typename Map::mapped_type value_in(const Map& map, std::string_view name) {
  const auto found = map.find(std::string(name));
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

template <class Map>
std::set<std::string> names_in(const Map& map) {
  std::set<std::string> names;
  for (const auto& entry : map) names.insert(entry.first);
  return names;
}

template <class Map>
std::set<std::string> names_in_either(const Map& first, const Map& second) {
  std::set<std::string> names = names_in(first);
  names.merge(names_in(second));
  return names;
}

double area_of(const ModelRecord& model) {
  const std::vector<double> shape = value_in(model.measures, kShapeMeasure);
  return shape.empty() ? 0 : shape.front();
}

class RecordComparer {
 public:
  explicit RecordComparer(const Tolerances& tolerances)
      : tolerance_(tolerances.bounds),
        slack_(kMeasureGain * std::max(tolerances.bounds, kRoundingTolerance)),
        forgives_pixels_(forgives_pixels(tolerances.compare)) {}

  ContentChanges compare(const Record& before, const Record& after) && {
    if (before.bounds && after.bounds) {
      compare_bounds(*before.bounds, *after.bounds, after.is_framed_automatically);
    }
    if (before.counts && after.counts) {
      const bool fails = after.model && !forgives_pixels_;
      compare_count(after.counts->triangles - before.counts->triangles, "triangle", fails);
      compare_count(after.counts->line_segments - before.counts->line_segments, "line segment",
                    fails);
      compare_count(after.counts->points - before.counts->points, "point", fails);
    }
    if (before.model && after.model) {
      compare_surface(*before.model, *after.model);
      compare_trials(*before.model, *after.model);
      compare_names("variant ", {before.model->variants.begin(), before.model->variants.end()},
                    {after.model->variants.begin(), after.model->variants.end()});
      compare_fixtures(*before.model, *after.model, unit_of(before.bounds.value_or(Box())));
      compare_clips(*before.model, *after.model);
    }
    return std::move(changes_);
  }

 private:
  void say(std::string words, bool fails = true) {
    changes_.words.push_back(std::move(words));
    changes_.fails = changes_.fails || fails;
  }

  void compare_bounds(const Box& before, const Box& after, bool fails) {
    const double longest = largest(before.extent());
    const auto size_of = [](const glm::dvec3& change) { return largest(glm::abs(change)); };
    if (size_of(after.min - before.min) <= tolerance_ * longest &&
        size_of(after.max - before.max) <= tolerance_ * longest) {
      return;
    }

    // A growth or a move is named where it explains nearly all of the change.
    const double ratio = largest(after.extent()) / longest;
    const double growth = size_of(after.extent() - before.extent());
    const glm::dvec3 shift = after.center() - before.center();
    if (growth < size_of(shift) / 100) {
      const glm::dvec3 is_notable(
          glm::greaterThan(glm::abs(shift), glm::dvec3(size_of(shift) / 1e4)));
      say("moved by " + point_text(shift * is_notable, 4), fails);
    }
    if (growth > slack_ / kMeasureGain * longest && ratio > 0 && std::isfinite(ratio) &&
        size_of(after.extent() / ratio - before.extent()) < std::min(growth, longest) / 100) {
      say(ratio_in_words(ratio), fails);
    }
    constexpr int kDigits = 7;
    say(fmt::format("the bounds changed from {}..{} to {}..{}", point_text(before.min, kDigits),
                    point_text(before.max, kDigits), point_text(after.min, kDigits),
                    point_text(after.max, kDigits)),
        fails);
  }

  void compare_count(std::int64_t change, std::string_view noun, bool fails) {
    if (change == 0) return;
    say(counted(std::abs(change), fmt::format("{} {}", change > 0 ? "more" : "fewer", noun)),
        fails);
  }

  void compare_surface(const ModelRecord& before, const ModelRecord& after) {
    const bool fails = !forgives_pixels_;
    const std::vector<double> old_shape = value_in(before.measures, kShapeMeasure);
    const std::vector<double> new_shape = value_in(after.measures, kShapeMeasure);
    const double area = area_of(after);
    const auto holds = [&](std::string_view measure) {
      return are_close(value_in(before.measures, measure), value_in(after.measures, measure),
                       slack_, std::max(area, 1.0));
    };

    // Every other measure moves with the shape, and the placing with any material.
    has_new_shape_ = !holds(kShapeMeasure);
    if (has_new_shape_) {
      say(is_inside_out(old_shape, new_shape) ? "turned inside out" : "the shape changed", fails);
    } else {
      for (const auto& [name, numbers] : after.measures) {
        if (holds(name) || (name == kPlacingMeasure && before.looks != after.looks)) continue;
        const std::vector<double> old_numbers = value_in(before.measures, name);
        const bool is_negated = name == kNormalsMeasure && !numbers.empty() &&
                                !old_numbers.empty() &&
                                std::abs(numbers.front() - old_numbers.front()) > 1.5 * area;
        say(is_negated ? "the normals point the other way" : fmt::format("the {} changed", name),
            fails);
      }
    }
    for (const std::string& aspect : names_in_either(before.looks, after.looks)) {
      const std::string was = value_in(before.looks, aspect);
      const std::string is = value_in(after.looks, aspect);
      if (was == is) continue;
      say(aspect + (was.empty() ? " is new" : is.empty() ? " is gone" : " changed"), fails);
    }
  }

  /// No panel shows these, so they are judged under any tolerances.
  void compare_trials(const ModelRecord& before, const ModelRecord& after) {
    const double slack = forgives_pixels_ ? std::max(slack_, kLeastTravelTolerance) : slack_;
    const double area = std::max(area_of(after), 1.0);
    for (const std::string& subject : names_in_either(before.trials, after.trials)) {
      const bool is_in_both = before.trials.contains(subject) && after.trials.contains(subject);
      if (is_in_both && has_new_shape_ && changes_.fails) continue;
      if (!are_close(value_in(before.trials, subject), value_in(after.trials, subject), slack,
                     area)) {
        say(subject + " changed");
      }
    }
  }

  /// The area is as it was, and the volume has changed its sign.
  bool is_inside_out(Numbers before, Numbers after) const {
    return before.size() > 1 && after.size() > 1 && std::abs(before[1]) > slack_ &&
           are_close(before.first(2), std::array{after[0], -after[1]}, slack_, 1);
  }

  void compare_names(std::string_view kind, const std::set<std::string>& before,
                     const std::set<std::string>& after) {
    for (const std::string& name : before) {
      if (!after.contains(name)) say(fmt::format("{}{} is gone", kind, name));
    }
    for (const std::string& name : after) {
      if (!before.contains(name)) say(fmt::format("{}{} is new", kind, name));
    }
  }

  void compare_fixtures(const ModelRecord& before, const ModelRecord& after, double unit) {
    compare_names("", names_in(before.fixtures), names_in(after.fixtures));
    for (const auto& [name, numbers] : after.fixtures) {
      if (!before.fixtures.contains(name)) continue;
      const Numbers was = before.fixtures.at(name);
      const Numbers is = numbers;
      if (was.size() != is.size() || is.size() < kFixtureSettingsStart ||
          !are_close(was.subspan(kFixtureSettingsStart), is.subspan(kFixtureSettingsStart), slack_,
                     0)) {
        say(name + " changed");
        continue;
      }
      const auto holds = [&](std::size_t begin, std::size_t end, double scale) {
        return std::ranges::equal(
            was.subspan(begin, end - begin), is.subspan(begin, end - begin),
            [&](double a, double b) { return std::abs(a - b) <= slack_ * scale; });
      };
      if (!holds(0, kFixtureAxesStart, unit)) say(name + " moved");
      if (!holds(kFixtureAxesStart, kFixtureSettingsStart, 1)) say(name + " turned");
    }
  }

  void compare_clips(const ModelRecord& before, const ModelRecord& after) {
    compare_names("clip ", names_in(before.clips), names_in(after.clips));
    const bool is_exact = !forgives_pixels_ && tolerance_ <= kRoundingTolerance;
    const double steps = std::max(slack_ / 2, kLeastTravelTolerance) * PoseMark::kStepsPerSide;
    const auto has_travelled = [&](const PoseMark& a, const PoseMark& b) {
      return !std::ranges::equal(a.travel, b.travel,
                                 [&](double x, double y) { return std::abs(x - y) <= steps; });
    };
    // Meshes that have changed at rest have changed in every frame, which need not be said again.
    const bool digests_tell = is_exact && (before.geometry == after.geometry || !changes_.fails);

    for (const auto& [name, marks] : after.clips) {
      if (!before.clips.contains(name)) continue;
      const std::vector<PoseMark>& old_marks = before.clips.at(name);
      if (old_marks.size() != marks.size()) {
        say(fmt::format("clip {} has {}, not {}", name, counted(marks.size(), "frame"),
                        old_marks.size()));
        continue;
      }
      std::vector<std::int64_t> frames;
      for (std::int64_t frame = 0; frame < std::ssize(marks); ++frame) {
        if (digests_tell ? old_marks[frame].digest != marks[frame].digest
                         : has_travelled(old_marks[frame], marks[frame])) {
          frames.push_back(frame);
        }
      }
      if (!frames.empty()) say(fmt::format("clip {}, {}", name, frames_in_words(frames)));
    }
  }

  double tolerance_;
  double slack_;
  bool forgives_pixels_;
  bool has_new_shape_ = false;
  ContentChanges changes_;
};

}  // namespace

bool forgives_pixels(const CompareOptions& options) {
  return options.tolerance > 0 || options.edges || options.perceptual || options.max_pixels > 0 ||
         options.max_ratio > 0 || !options.ignore.empty();
}

ContentChanges content_changes(const Record& before, const Record& after,
                               const Tolerances& tolerances) {
  return RecordComparer(tolerances).compare(before, after);
}

std::vector<std::int64_t> changed_frames(std::span<const FrameDigest> before,
                                         std::span<const FrameDigest> after) {
  std::vector<std::int64_t> frames;
  for (std::int64_t frame = 0; frame < std::min(std::ssize(before), std::ssize(after)); ++frame) {
    if (before[frame] != after[frame]) frames.push_back(frame);
  }
  return frames;
}

std::string frames_in_words(std::span<const std::int64_t> frames) {
  constexpr int kMostRuns = 6;
  std::string text = frames.size() == 1 ? "frame " : "frames ";
  std::size_t next = 0;
  for (int run = 0; run < kMostRuns && next < frames.size(); ++run) {
    const std::size_t first = next++;
    while (next < frames.size() && frames[next] == frames[next - 1] + 1) ++next;
    text += fmt::format("{}{}", run > 0 ? ", " : "", frames[first]);
    if (next > first + 1) text += fmt::format("–{}", frames[next - 1]);
  }
  if (next < frames.size()) text += fmt::format(" and {} more", frames.size() - next);
  return text;
}

}  // namespace pinhole
