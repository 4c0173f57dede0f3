#pragma once

#include <map>
#include <vector>

#include "golden/record.hpp"
#include "view/survey/moments.hpp"

namespace pinhole {

/// Marks the frames of a model's clips. It draws nothing, so it is quick, and a part counts whether
/// or not it is in sight.
class PoseMarker {
 public:
  /// `digests` has the `unordered_digest` of each mesh at rest, and `unit` is the longest side.
  PoseMarker(const Model& model, const std::map<const Mesh*, std::uint64_t>& digests, double unit);

  std::vector<PoseMark> marks_of(const SurveyedClip& clip) const;

 private:
  /// How much of a mesh's area each vertex stands for.
  struct Areas {
    std::vector<float> of_vertex;
    double total = 0;
  };
  struct Travel;

  static Areas areas_of(const Mesh& mesh);
  std::uint64_t digest_at(const ModelClip& clip, double seconds, Travel* travel) const;
  void add_travel(const ModelPart& rest, const ModelPart& posed, Travel& travel) const;

  const Model& model_;
  const std::map<const Mesh*, std::uint64_t>& digests_;
  double unit_;
  std::map<const Mesh*, Areas> areas_;
};

}  // namespace pinhole
