#pragma once

#include <optional>
#include <span>

#include "model/model.hpp"
#include "pinhole/scene.hpp"
#include "scene/values/key_path.hpp"

// The animations that come with models.
namespace pinhole {

/// The clip that an object plays: by name, else by number from 0. Null for none, or for "none".
const ModelClip* find_clip(const Object& object, const KeyPath& place);

/// The duration of the longest clip that any of the objects or their children plays.
std::optional<double> longest_clip(std::span<const Object> objects, const KeyPath& list,
                                   int depth = 0);

/// The time within a clip, which starts again after its end.
double time_in_clip(const ModelClip& clip, double seconds);

}  // namespace pinhole
