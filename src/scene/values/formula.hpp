#pragma once

#include <glm/vec3.hpp>
#include <limits>
#include <memory>
#include <vector>

#include "pinhole/number.hpp"
#include "scene/values/expression.hpp"
#include "scene/values/key_path.hpp"

namespace pinhole {

inline constexpr int kMaxNesting = 64;  ///< Of children, and of inverses.

/// The values that a number may take. Anything else, infinity and NaN included, is an error.
struct Range {
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();

  bool contains(double value) const { return value >= low && value <= high; }
};
inline constexpr Range kPositive{std::numeric_limits<double>::min()};
inline constexpr Range kFovRange{1e-6, 179.9};

/// What compiling any part of a scene needs, and what it notes on the way.
struct Compiler {
  Vocabulary vocabulary;
  double pixel_scale = 1;
  std::size_t timed_formulas = 0;
  std::size_t varying_formulas = 0;  ///< With the time or with `i`.
  std::vector<double> key_times = {};
};

/// A compiled Number.
class Formula {
 public:
  Formula(double constant = 0) : constant_(constant) {}
  Formula(const Number& number, Compiler& compiler, const KeyPath& place, Range range = {});

  /// Throws Error, with the place, on a value out of range.
  void evaluate(const CopyBatch& batch, Column& out) const;
  /// For a number outside any repeat.
  double at(Moment moment) const;

 private:
  struct Varying;

  double constant_ = 0;
  std::shared_ptr<const Varying> varying_;
};

class VectorFormula {
 public:
  VectorFormula(const Vector& vector, Compiler& compiler, const KeyPath& place);

  void evaluate(const CopyBatch& batch, std::array<Column, 3>& out) const;
  glm::dvec3 at(Moment moment) const;

 private:
  std::array<Formula, 3> parts_;
};

using ColorColumn = std::array<Color, kBatchSize>;

class PaintFormula {
 public:
  PaintFormula(const Paint& paint, Compiler& compiler, const KeyPath& place);

  void evaluate(const CopyBatch& batch, ColorColumn& out) const;
  Color at(Moment moment) const;

 private:
  std::array<Formula, 4> channels_;
};

/// "at t = 1.5", for an error that only some moments have.
std::string when(Moment moment);

}  // namespace pinhole
