#include "view/survey/moments.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "scene/objects/clips.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {

std::vector<std::int64_t> uneven_frames(std::int64_t frame_count, int wanted) {
  const std::int64_t count = std::min<std::int64_t>(wanted, frame_count);
  std::vector<std::int64_t> frames(count);
  for (std::int64_t part = 0; part < count; ++part) {
    const std::int64_t first = part * frame_count / count;
    const std::int64_t length = (part + 1) * frame_count / count - first;
    // Multiples of the golden ratio stay as far from simple fractions as any can.
    const double phase = std::fmod(part * std::numbers::phi, 1.0);
    frames[part] = first + static_cast<std::int64_t>(phase * length);
  }
  return frames;
}

const Model& model_in(const Scene& scene) {
  const ModelPtr* model =
      scene.objects.size() == 1 ? std::get_if<ModelPtr>(&scene.objects.front().shape) : nullptr;
  if (model == nullptr || *model == nullptr) fail("a survey is of a model file, not of a scene");
  return **model;
}

std::vector<SurveyedClip> surveyed_clips(const Scene& model, const ViewOptions& options) {
  const std::vector<ModelClip>& clips = model_in(model).clips;
  const ModelClip* chosen =
      find_clip({.shape = model.objects.front().shape, .clip = options.clip}, KeyPath("the model"));
  const double fps = options.fps.value_or(model.fps);
  std::map<std::string_view, int> uses;
  for (const ModelClip& clip : clips) ++uses[clip.name];

  std::vector<SurveyedClip> surveyed;
  for (std::size_t index = 0; index < clips.size(); ++index) {
    const ModelClip& clip = clips[index];
    if (options.clip && &clip != chosen) continue;
    const bool has_name = !clip.name.empty() && uses[clip.name] == 1;
    std::string name = has_name ? clip.name : std::to_string(index);
    // A golden records clips by name, so a number must not be another clip's name too.
    while (!has_name && uses.contains(name) && uses[name] == 1) name.insert(0, 1, '#');
    const double seconds = std::min(clip.duration, options.duration.value_or(clip.duration));
    if (!(seconds * fps >= 0 && seconds * fps < kMaxFrames)) {
      fail("clip {}: {:g} seconds at {:g} fps is more than the limit of {} frames", in_quotes(name),
           seconds, fps, kMaxFrames);
    }
    // Files hold times as floats, so a whole number of frames can come out a little over.
    constexpr double kRounding = 1e-3;
    const auto last = static_cast<std::int64_t>(std::ceil(seconds * fps - kRounding));
    surveyed.push_back({&clip, name, fps, last + 1});
  }
  return surveyed;
}

}  // namespace pinhole
