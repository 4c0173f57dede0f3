#pragma once

#include <array>
#include <cstdint>

#include "scene/values/moment.hpp"

// The copies of a repeated object are evaluated a batch at a time, so that the cost of
// interpreting a step or an expression is shared among them.
namespace pinhole {

inline constexpr std::uint32_t kBatchSize = 32;

/// One value for each copy in a batch.
using Column = std::array<double, kBatchSize>;

/// Consecutive copies of one object. Copies are numbered through all the repeats around it, the
/// innermost counting fastest.
struct CopyBatch {
  Moment moment;
  std::uint32_t first = 0;
  std::uint32_t size = 1;
  std::uint32_t total = 1;  ///< How many copies the object has in the whole scene.
  /// The values of the vocabulary's `inputs`, a column each.
  const Column* inputs = nullptr;
  /// The columns run over vertices of copy `first` instead.
  bool is_one_copy = false;
};

/// The `repeat` that an `i` counts through.
struct Repeat {
  std::uint32_t count = 1;
  std::uint32_t total = 1;  ///< How many copies its object has in the whole scene.

  /// The batch may be of that object or of any below it.
  void indices(const CopyBatch& batch, Column& out) const {
    const std::uint32_t run = batch.total / total;
    std::uint32_t index = batch.first / run % count;
    std::uint32_t left = run - batch.first % run;
    for (std::uint32_t copy = 0; copy < batch.size; ++copy) {
      out[copy] = index;
      if (batch.is_one_copy || --left > 0) continue;
      left = run;
      if (++index == count) index = 0;
    }
  }
};

}  // namespace pinhole
