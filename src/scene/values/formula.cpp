#include "scene/values/formula.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "base/fail.hpp"
#include "scene/values/track.hpp"

namespace pinhole {
namespace {

std::string complaint(Range range, double value) {
  if (std::isnan(value)) return "the value is not a number (as from 0/0 or the root of a negative)";
  if (std::isinf(value)) return "the value is not finite (as from a division by zero)";
  if (range.high != Range().high) {
    return fmt::format("must be from {:g} to {:g}, not {:g}", range.low, range.high, value);
  }
  return fmt::format("must be {}, not {:g}", range.low > 0 ? "above 0" : "0 or more", value);
}

}  // namespace

struct Formula::Varying {
  std::variant<Expression, Track> source;
  Range range;
  Repeat repeat;
  std::string place;
};

Formula::Formula(const Number& number, Compiler& compiler, const KeyPath& place, Range range)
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
    const Expression expression =
        naming(place, [&] { return Expression(*number.expression(), compiler.vocabulary); });
    const std::optional<double> constant = expression.constant();
    constant_ = constant.value_or(0);
    if (!constant) vary(expression, expression.uses_time());
  }
  if (!varying_ && !range.contains(constant_)) place.fail("{}", complaint(range, constant_));
}

void Formula::evaluate(const CopyBatch& batch, Column& out) const {
  if (!varying_) {
    std::fill_n(out.begin(), batch.size, constant_);
    return;
  }
  std::visit([&](const auto& source) { source.evaluate(batch, out); }, varying_->source);
  for (std::uint32_t k = 0; k < batch.size; ++k) {
    if (varying_->range.contains(out[k])) continue;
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

VectorFormula::VectorFormula(const Vector& vector, Compiler& compiler, const KeyPath& place) {
  for (int axis = 0; axis < 3; ++axis) parts_[axis] = {vector[axis], compiler, place[axis]};
}

void VectorFormula::evaluate(const CopyBatch& batch, std::array<Column, 3>& out) const {
  for (int axis = 0; axis < 3; ++axis) parts_[axis].evaluate(batch, out[axis]);
}

glm::dvec3 VectorFormula::at(Moment moment) const {
  return {parts_[0].at(moment), parts_[1].at(moment), parts_[2].at(moment)};
}

PaintFormula::PaintFormula(const Paint& paint, Compiler& compiler, const KeyPath& place) {
  for (int channel = 0; channel < 4; ++channel) {
    channels_[channel] = {paint.channels[channel], compiler, place[channel]};
  }
}

void PaintFormula::evaluate(const CopyBatch& batch, ColorColumn& out) const {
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
