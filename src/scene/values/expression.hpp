#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pinhole/image.hpp"
#include "scene/values/operations.hpp"

namespace pinhole {

class Expression;

/// What the names in an expression stand for.
struct Vocabulary {
  struct Index {
    std::string name;
    Repeat repeat;
  };

  std::map<std::string, double, std::less<>> params;
  Size size;
  std::optional<double> duration;
  Repeat repeat;
  std::map<std::string, std::shared_ptr<const Expression>, std::less<>> timed_params = {};
  std::vector<Index> indices = {};  ///< Of the repeats that name theirs, the innermost last.
  /// Names for the columns that come with each batch. They hide all other names.
  std::vector<std::string> inputs = {};

  bool has_param(std::string_view name) const {
    return params.contains(name) || timed_params.contains(name);
  }
  /// Adds three inputs: `x`, `y` and `z`, each without its name if that means something already.
  void add_position_inputs();
};

/// Throws Error unless an expression could use `name`.
void check_name(std::string_view name);
/// Also if it would hide a variable or a function.
void check_param_name(std::string_view name);
/// The names in an expression that are not called as functions.
std::vector<std::string_view> variables_in(std::string_view text);

/// An expression compiled for a stack machine, with its constant parts folded.
class Expression {
 public:
  struct Instruction {
    enum class Kind : std::uint8_t { constant, seconds, frame, index, input, param, operation };

    Kind kind = Kind::constant;
    bool differs_by_copy = false;  ///< If not, it is worked out once a batch.
    std::uint32_t operand = 0;     ///< Which of the repeats, inputs or params.
    double constant = 0;
    const Operation* operation = nullptr;
  };
  struct Program {
    std::vector<Instruction> instructions;
    std::vector<Repeat> repeats;
    std::vector<std::shared_ptr<const Expression>> params;  ///< Those that change with the time.
    std::size_t steps_in_params = 0;
    int levels_of_params = 0;
  };
  static constexpr std::size_t kMaxStack = 64;

  /// Throws Error with the cause and its position.
  Expression(std::string_view text, const Vocabulary& vocabulary);

  const Program& program() const { return program_; }
  std::optional<double> constant() const;
  bool uses_time() const;
  bool uses_index() const { return !program_.repeats.empty(); }
  void evaluate(const CopyBatch& batch, Column& out) const;

 private:
  Program program_;
};

}  // namespace pinhole
