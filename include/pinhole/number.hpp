#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "pinhole/color.hpp"

namespace pinhole {

struct Keyframes;

/// A number in a scene: plain, an expression such as "90 * t", or keyframes.
class Number {
 public:
  Number(double plain = 0) : plain_(plain) {}
  template <std::convertible_to<std::string> Text>
  Number(Text expression) : expression_(std::make_shared<std::string>(std::move(expression))) {}
  Number(Keyframes keyframes);

  double plain() const { return plain_; }
  /// Null unless the number is of that kind.
  const std::string* expression() const { return expression_.get(); }
  const Keyframes* keyframes() const { return keyframes_.get(); }

 private:
  double plain_ = 0;
  std::shared_ptr<const std::string> expression_;
  std::shared_ptr<const Keyframes> keyframes_;
};

enum class Ease : std::uint8_t { linear, step, smooth, cubic_bezier };

/// Values at rising times in seconds, held before the first and after the last.
struct Keyframes {
  struct Key {
    double time = 0;
    Number value;
  };

  std::vector<Key> keys;
  Ease ease = Ease::linear;
  std::array<double, 4> bezier{0, 0, 1, 1};  ///< x1, y1, x2, y2, as in CSS.
};

inline Number::Number(Keyframes keyframes)
    : keyframes_(std::make_shared<Keyframes>(std::move(keyframes))) {}

using Vector = std::array<Number, 3>;

/// An sRGB colour whose channels are Numbers. Each is clamped to 0..1.
struct Paint {
  Paint(Color color) : channels{color.r, color.g, color.b, color.a} {}
  Paint(Number r, Number g, Number b, Number a = 1)
      : channels{std::move(r), std::move(g), std::move(b), std::move(a)} {}

  std::array<Number, 4> channels;
};

}  // namespace pinhole
