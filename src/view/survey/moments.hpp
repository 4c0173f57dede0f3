#pragma once

#include <cstdint>
#include <vector>

#include "model/model.hpp"
#include "pinhole/view.hpp"

// Which clips and frames stand for an animation.
namespace pinhole {

/// Up to `wanted` of `frame_count` frames, in order from 0. Their phases are uneven, so that a
/// motion which repeats or is symmetric does not look the same in all of them.
std::vector<std::int64_t> uneven_frames(std::int64_t frame_count, int wanted);

struct SurveyedClip {
  const ModelClip* clip;
  std::string name;  ///< Its number, if it has no name that is its alone.
  double fps;
  std::int64_t frame_count;  ///< The last one holds the final pose.
};

/// The model in a scene that `load_scene` made of a model file. Throws Error for any other scene.
const Model& model_in(const Scene& scene);

/// All of the model's clips, or the one that the options choose. They point into `model`.
std::vector<SurveyedClip> surveyed_clips(const Scene& model, const ViewOptions& options);

}  // namespace pinhole
