#include "io/models/channel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/portable_math.hpp"

namespace pinhole {
namespace {

using Value = std::vector<double>;

Value weighted_sum(std::initializer_list<std::pair<double, Value>> terms) {
  Value sum(terms.begin()->second.size());
  for (const auto& [weight, value] : terms) {
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += weight * value[k];
  }
  return sum;
}

/// At a steady rate, and the short way round.
Value slerp(const Value& from, const Value& to, double t) {
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double sign = cosine < 0 ? -1 : 1;
  if (std::abs(cosine) > 0.999999) return weighted_sum({{1 - t, from}, {sign * t, to}});
  const double angle = portable::acos(std::abs(cosine));
  return weighted_sum(
      {{portable::sin((1 - t) * angle), from}, {sign * portable::sin(t * angle), to}});
}

}  // namespace

std::vector<double> Channel::value_at(double seconds) const {
  const std::size_t per_key = interpolation == Interpolation::cubic_spline ? 3 : 1;
  const std::size_t width = values.size() / times.size() / per_key;
  const auto entry = [&](std::size_t key, int side = 0) {
    const auto first = values.begin() + (key * per_key + per_key / 2 + side) * width;
    return Value(first, first + width);
  };
  // The keys' times are floats: a frame that falls on a key must not come just before it.
  const auto time = static_cast<float>(std::clamp<double>(seconds, times.front(), times.back()));
  const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
  const std::size_t key = next - 1;
  if (next == times.size() || interpolation == Interpolation::step || time == times[key]) {
    return entry(key);
  }

  const double span = static_cast<double>(times[next]) - times[key];
  const double t = (seconds - times[key]) / span;
  if (interpolation == Interpolation::linear) {
    if (property == Property::rotation) return slerp(entry(key), entry(next), t);
    return weighted_sum({{1 - t, entry(key)}, {t, entry(next)}});
  }
  const double eased = t * t * (3 - 2 * t);
  return weighted_sum({{1 - eased, entry(key)},
                       {span * t * (1 - t) * (1 - t), entry(key, 1)},
                       {eased, entry(next)},
                       {-span * t * t * (1 - t), entry(next, -1)}});
}

}  // namespace pinhole
