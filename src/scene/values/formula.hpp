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

/// How much a scene has expanded to so far, in all of its panels.
struct Expansion {
  std::uint64_t copies = 0;
  std::uint64_t computed_vertices = 0;
  std::uint64_t text_bytes = 0;
};

/// What compiling any part of a scene needs, and what it notes on the way.
struct Compiler {
  Vocabulary vocabulary;
  double pixel_scale = 1;
  double fps = 30;
  Expansion expansion = {};
  std::size_t timed_formulas = 0;
  std::size_t indexed_formulas = 0;
  std::size_t varying_formulas = 0;  ///< With the time, an index or an input.
  std::vector<double> key_times = {};
};

/// A compiled Number.
class Formula {
 public:
  Formula(double constant = 0) : constant_(constant) {}
  Formula(const Number& number, Compiler& compiler, const KeyPath& place, Range range = {});

  std::optional<double> constant() const {
    return varying_ ? std::nullopt : std::optional(constant_);
  }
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
  VectorFormula(const Vector& vector, Compiler& compiler, const KeyPath& place, Range range = {});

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
  std::optional<Color> constant() const;

 private:
  std::array<Formula, 4> channels_;
};

/// The value of a number that may use params, but not the time or an index.
double constant_value(const Number& number, Compiler& compiler, const KeyPath& place, Range range);
/// Likewise for one that must be whole.
std::uint32_t constant_count(const Number& number, Compiler& compiler, const KeyPath& place,
                             Range range);

/// "at t = 1.5", for an error that only some moments have.
std::string when(Moment moment);

}  // namespace pinhole
