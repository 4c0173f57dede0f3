#include "scene/objects/clips.hpp"

#include <algorithm>
#include <cmath>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "scene/values/formula.hpp"

namespace pinhole {

const ModelClip* find_clip(const Object& object, const KeyPath& place) {
  if (!object.clip) return nullptr;
  const KeyPath key = place / "clip";
  const ModelPtr* model = std::get_if<ModelPtr>(&object.shape);
  if (model == nullptr || *model == nullptr) key.fail("only a model has clips");

  const std::vector<ModelClip>& clips = (*model)->clips;
  const auto named = std::ranges::find(clips, *object.clip, &ModelClip::name);
  if (named != clips.end()) return &*named;
  if (*object.clip == "none") return nullptr;
  std::vector<std::string> names;
  for (const ModelClip& clip : clips) {
    const std::string number = std::to_string(names.size());
    if (*object.clip == number) return &clip;
    names.push_back(clip.name.empty() ? number : clip.name);
  }
  key.fail("the model has no clip {}; {}", in_quotes(*object.clip),
           suggestion(*object.clip, std::vector<std::string_view>(names.begin(), names.end())));
}

std::optional<double> longest_clip(std::span<const Object> objects, const KeyPath& list,
                                   int depth) {
  std::optional<double> longest;
  for (std::size_t index = 0; index < objects.size() && depth <= kMaxNesting; ++index) {
    const KeyPath place = list[index];
    const ModelClip* clip = find_clip(objects[index], place);
    if (clip != nullptr && clip->duration > longest.value_or(0)) longest = clip->duration;
    longest =
        std::max(longest, longest_clip(objects[index].children, place / "children", depth + 1));
  }
  return longest;
}

double time_in_clip(const ModelClip& clip, double seconds) {
  const bool is_past_end = clip.duration > 0 && seconds > clip.duration;
  return is_past_end ? std::fmod(seconds, clip.duration) : seconds;
}

}  // namespace pinhole
