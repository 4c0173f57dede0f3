#pragma once

#include "scene/values/formula.hpp"

namespace pinhole {

/// Keyframes, compiled.
class Track {
 public:
  Track(const Keyframes& keyframes, Compiler& compiler, const KeyPath& place);

  void evaluate(const CopyBatch& batch, Column& out) const;

 private:
  double eased(double x) const;

  std::vector<double> times_;
  std::vector<Formula> values_;
  Ease ease_;
  std::array<double, 4> curve_;
};

}  // namespace pinhole
