#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "scene/camera/extents.hpp"
#include "scene/objects/object_tree.hpp"

// What a camera has to frame.
namespace pinhole {

/// The objects in the world at one moment. The place of a label counts as a vertex.
class Contents {
 public:
  /// Reuses its memory.
  void evaluate(const ObjectTree& objects, Moment moment);

  std::span<const Label> labels() const { return list_.labels; }
  double reach(const glm::dvec3& direction) const;
  bool reaches_past(const glm::dvec3& direction, double limit) const;
  Box bounds() const;
  /// How far strokes and points stick out past their vertices, in pixels of the final image.
  double overhang(double pixel_scale) const;

 private:
  double reach_of_labels(const glm::dvec3& direction) const;

  DrawList list_;
  Extents extents_{{}};
};

/// Objects, and the moments at which one framing has to suit them.
struct Subject {
  std::shared_ptr<const ObjectTree> objects;
  std::vector<Moment> moments;      ///< Never empty.
  std::vector<Moment> frames = {};  ///< These count only if one of them would be cropped.
};

/// For objects that move, or are seen by a camera that does. There are at most 130 `moments`, which
/// depend on neither the frame rate nor the frames asked for, and as many `frames` as can be
/// checked quickly.
Subject moving_subject(std::shared_ptr<const ObjectTree> objects, double duration, double fps,
                       std::vector<double> key_times);

/// Hands out the contents of one subject at any moments.
class ContentsSource {
 public:
  explicit ContentsSource(const Subject& subject);
  ContentsSource(const ContentsSource&) = delete;
  ContentsSource& operator=(const ContentsSource&) = delete;

  /// At the subject's first moment.
  const Contents& first() const { return first_; }
  /// Calls `visit` with each moment's place and contents, on several threads at once.
  void visit(std::span<const Moment> moments,
             const std::function<void(std::size_t, const Contents&)>& visit) const;

 private:
  const ObjectTree& objects_;
  double first_time_;
  Contents first_;
};

}  // namespace pinhole
