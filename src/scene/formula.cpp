#include "scene/formula.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "core/fail.hpp"

namespace pinhole {
namespace {

bool contains(Range range, double value) {
  return value >= range.low && value <= range.high;
}

std::string complaint(Range range, double value) {
  if (std::isnan(value)) return "the value is not a number (as from 0/0 or the root of a negative)";
  if (std::isinf(value)) return "the value is not finite (as from a division by zero)";
  if (range.high != Range().high) {
    return fmt::format("must be from {:g} to {:g}, not {:g}", range.low, range.high, value);
  }
  return fmt::format("must be {}, not {:g}", range.low > 0 ? "above 0" : "0 or more", value);
}

/// One coordinate of the Bézier curve through 0, `first`, `second` and 1.
double bezier(double first, double second, double s) {
  return s * (3 * (1 - s) * ((1 - s) * first + s * second) + s * s);
}

/// Keyframes, compiled.
class Track {
 public:
  Track(const Keyframes& keyframes, Compiler& compiler, const Place& place)
      : ease_(keyframes.ease), curve_(keyframes.bezier) {
    const Place keys = place / "keys";
    if (keyframes.keys.empty()) keys.fail("needs at least one [time, value] pair");
    if (!contains({0, 1}, curve_[0]) || !contains({0, 1}, curve_[2]) ||
        !std::isfinite(curve_[1] + curve_[3])) {
      (place / "ease").fail("the first and third numbers must be from 0 to 1");
    }
    for (const Keyframes::Key& key : keyframes.keys) {
      const Place here = keys[times_.size()];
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

  void evaluate(const Batch& batch, Column& out) const {
    const double time = batch.moment.seconds;
    const std::size_t next = std::ranges::upper_bound(times_, time) - times_.begin();
    values_[next == 0 ? 0 : next - 1].evaluate(batch, out);
    if (next == 0 || next == times_.size() || time == times_[next - 1]) return;

    const double share = eased((time - times_[next - 1]) / (times_[next] - times_[next - 1]));
    Column later;
    values_[next].evaluate(batch, later);
    for (std::uint32_t k = 0; k < batch.size; ++k) out[k] += (later[k] - out[k]) * share;
  }

 private:
  double eased(double x) const {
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

  std::vector<double> times_;
  std::vector<Formula> values_;
  Ease ease_;
  std::array<double, 4> curve_;
};

Expression compile_expression(const std::string& text, Compiler& compiler, const Place& place) {
  try {
    return {text, compiler.vocabulary};
  } catch (const Error& error) {
    place.fail("{}", error.what());
  }
}

}  // namespace

struct Formula::Varying {
  std::variant<Expression, Track> source;
  Range range;
  Repeat repeat;
  std::string place;
};

Formula::Formula(const Number& number, Compiler& compiler, const Place& place, Range range)
    : constant_(number.plain()) {
  const auto vary = [&](auto source, bool uses_time) {
    varying_ = std::make_shared<Varying>(
        Varying{std::move(source), range, compiler.vocabulary.repeat, place.text()});
    ++compiler.varying_formulas;
    if (uses_time) ++compiler.timed_formulas;
  };
  if (number.keyframes() != nullptr) {
    vary(Track(*number.keyframes(), compiler, place), true);
  } else if (number.expression() != nullptr) {
    const Expression expression = compile_expression(*number.expression(), compiler, place);
    const std::optional<double> constant = expression.constant();
    constant_ = constant.value_or(0);
    if (!constant) vary(expression, expression.uses_time());
  }
  if (!varying_ && !contains(range, constant_)) place.fail("{}", complaint(range, constant_));
}

void Formula::evaluate(const Batch& batch, Column& out) const {
  if (!varying_) {
    std::fill_n(out.begin(), batch.size, constant_);
    return;
  }
  std::visit([&](const auto& source) { source.evaluate(batch, out); }, varying_->source);
  for (std::uint32_t k = 0; k < batch.size; ++k) {
    if (contains(varying_->range, out[k])) continue;
    Column indices;
    varying_->repeat.indices(batch, indices);
    fail("{}: {} {}{}", varying_->place, complaint(varying_->range, out[k]), when(batch.moment),
         varying_->repeat.count > 1 ? fmt::format(", i = {}", indices[k]) : "");
  }
}

double Formula::at(Moment moment) const {
  Column values;
  evaluate({moment}, values);
  return values.front();
}

VectorFormula::VectorFormula(const Vector& vector, Compiler& compiler, const Place& place) {
  for (int axis = 0; axis < 3; ++axis) parts_[axis] = {vector[axis], compiler, place[axis]};
}

void VectorFormula::evaluate(const Batch& batch, std::array<Column, 3>& out) const {
  for (int axis = 0; axis < 3; ++axis) parts_[axis].evaluate(batch, out[axis]);
}

glm::dvec3 VectorFormula::at(Moment moment) const {
  return {parts_[0].at(moment), parts_[1].at(moment), parts_[2].at(moment)};
}

PaintFormula::PaintFormula(const Paint& paint, Compiler& compiler, const Place& place) {
  for (int channel = 0; channel < 4; ++channel) {
    channels_[channel] = {paint.channels[channel], compiler, place[channel]};
  }
}

void PaintFormula::evaluate(const Batch& batch, ColorColumn& out) const {
  std::array<Column, 4> values;
  for (int channel = 0; channel < 4; ++channel) channels_[channel].evaluate(batch, values[channel]);
  for (std::uint32_t k = 0; k < batch.size; ++k) {
    const auto clamped = [&](int channel) {
      return static_cast<float>(std::min(std::max(values[channel][k], 0.0), 1.0));
    };
    out[k] = {clamped(0), clamped(1), clamped(2), clamped(3)};
  }
}

Color PaintFormula::at(Moment moment) const {
  ColorColumn colors;
  evaluate({moment}, colors);
  return colors.front();
}

std::string when(Moment moment) {
  return fmt::format("at t = {:g}", moment.seconds);
}

}  // namespace pinhole
