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
  std::vector<std::string> inputs;
};

Formula::Formula(const Number& number, Compiler& compiler, const KeyPath& place, Range range)
    : constant_(number.plain()) {
  const auto vary = [&](auto source, bool uses_time) {
    varying_ =
        std::make_shared<Varying>(Varying{std::move(source), range, compiler.vocabulary.repeat,
                                          place.text(), compiler.vocabulary.inputs});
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
    if (expression.uses_index()) ++compiler.indexed_formulas;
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
    std::string where = when(batch.moment);
    // A smaller repeat has no index: it may be empty, or its mesh be shared with other objects.
    if (varying_->repeat.count > 1) {
      Column indices;
      varying_->repeat.indices(batch, indices);
      where += fmt::format(", i = {}", indices[k]);
    }
    for (std::size_t input = 0; input < varying_->inputs.size(); ++input) {
      const std::string& name = varying_->inputs[input];
      if (!name.empty()) where += fmt::format(", {} = {:g}", name, batch.inputs[input][k]);
    }
    fail("{}: {} {}", varying_->place, complaint(varying_->range, out[k]), where);
  }
}

double Formula::at(Moment moment) const {
  Column values;
  evaluate({moment}, values);
  return values.front();
}

VectorFormula::VectorFormula(const Vector& vector, Compiler& compiler, const KeyPath& place,
                             Range range) {
  for (int axis = 0; axis < 3; ++axis) parts_[axis] = {vector[axis], compiler, place[axis], range};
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

std::optional<Color> PaintFormula::constant() const {
  const auto is_constant = [](const Formula& channel) { return channel.constant().has_value(); };
  return std::ranges::all_of(channels_, is_constant) ? std::optional(at({})) : std::nullopt;
}

double constant_value(const Number& number, Compiler& compiler, const KeyPath& place, Range range) {
  const std::optional<double> value = Formula(number, compiler, place, range).constant();
  if (!value) place.fail("may use params, but cannot change with the time or from copy to copy");
  return *value;
}

std::uint32_t constant_count(const Number& number, Compiler& compiler, const KeyPath& place,
                             Range range) {
  constexpr double kRoundingError = 1e-6;
  const double value = constant_value(number, compiler, place, {});
  const double whole = std::round(value);
  if (std::abs(value - whole) > kRoundingError || !range.contains(whole)) {
    place.fail("expected a whole number from {:.0f} to {:.0f}, not {}", range.low, range.high,
               value);
  }
  return static_cast<std::uint32_t>(whole);
}

std::string when(Moment moment) {
  return fmt::format("at t = {:g}", moment.seconds);
}

}  // namespace pinhole
