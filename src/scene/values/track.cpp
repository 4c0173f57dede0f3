#include "scene/values/track.hpp"

#include <algorithm>
#include <cmath>

namespace pinhole {
namespace {

constexpr Range kShare{0, 1};

/// One coordinate of the Bézier curve through 0, `first`, `second` and 1.
double bezier(double first, double second, double s) {
  return s * (3 * (1 - s) * ((1 - s) * first + s * second) + s * s);
}

}  // namespace

Track::Track(const Keyframes& keyframes, Compiler& compiler, const KeyPath& place)
    : ease_(keyframes.ease), curve_(keyframes.bezier) {
  const KeyPath keys = place / "keys";
  if (keyframes.keys.empty()) keys.fail("needs at least one [time, value] pair");
  if (!kShare.contains(curve_[0]) || !kShare.contains(curve_[2]) ||
      !std::isfinite(curve_[1] + curve_[3])) {
    (place / "ease").fail("the first and third numbers must be from 0 to 1");
  }
  for (const Keyframes::Key& key : keyframes.keys) {
    const KeyPath here = keys[times_.size()];
    if (!std::isfinite(key.time)) here.fail("the time is not finite");
    if (!times_.empty() && key.time < times_.back()) {
      here.fail("times must rise, but {:g} follows {:g}", key.time, times_.back());
    }
    if (key.value.keyframes() != nullptr) here.fail("a key's value cannot be keyframes");
    times_.push_back(key.time);
    values_.emplace_back(key.value, compiler, here[1]);
  }
  compiler.key_times.insert(compiler.key_times.end(), times_.begin(), times_.end());
}

void Track::evaluate(const CopyBatch& batch, Column& out) const {
  const double time = batch.moment.seconds;
  const std::size_t next = std::ranges::upper_bound(times_, time) - times_.begin();
  values_[next == 0 ? 0 : next - 1].evaluate(batch, out);
  if (next == 0 || next == times_.size() || time == times_[next - 1]) return;

  const double share = eased((time - times_[next - 1]) / (times_[next] - times_[next - 1]));
  Column later;
  values_[next].evaluate(batch, later);
  for (std::uint32_t k = 0; k < batch.size; ++k) out[k] += (later[k] - out[k]) * share;
}

double Track::eased(double x) const {
  if (ease_ == Ease::linear) return x;
  if (ease_ == Ease::step) return 0;
  if (ease_ == Ease::smooth) return x * x * (3 - 2 * x);
  // The curve's x rises with its parameter, so bisection finds it.
  constexpr int kHalvings = 48;
  double parameter = 0;
  double step = 0.5;
  for (int halving = 0; halving < kHalvings; ++halving, step /= 2) {
    if (bezier(curve_[0], curve_[2], parameter + step) <= x) parameter += step;
  }
  return bezier(curve_[1], curve_[3], parameter);
}

}  // namespace pinhole
