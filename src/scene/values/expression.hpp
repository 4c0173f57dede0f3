#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pinhole/image.hpp"
#include "scene/values/operations.hpp"

namespace pinhole {

/// What the names in an expression stand for.
struct Vocabulary {
  std::map<std::string, double, std::less<>> params;
  Size size;
  std::optional<double> duration;
  Repeat repeat;
};

/// Throws Error unless an expression could use `name`, and it hides no variable or function.
void check_param_name(std::string_view name);

/// An expression compiled for a stack machine, with its constant parts folded.
class Expression {
 public:
  struct Instruction {
    enum class Kind : std::uint8_t { constant, seconds, frame, index, operation };

    Kind kind = Kind::constant;
    bool differs_by_copy = false;  ///< If not, it is worked out once a batch.
    double constant = 0;
    const Operation* operation = nullptr;
  };
  static constexpr std::size_t kMaxStack = 64;

  /// Throws Error with the cause and its position.
  Expression(std::string_view text, const Vocabulary& vocabulary);

  std::optional<double> constant() const;
  bool uses_time() const;
  void evaluate(const CopyBatch& batch, Column& out) const;

 private:
  std::vector<Instruction> program_;
  Repeat repeat_;
};

}  // namespace pinhole
