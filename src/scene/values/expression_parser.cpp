#include <algorithm>
#include <charconv>
#include <numbers>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "scene/values/expression.hpp"

namespace pinhole {
namespace {

using Instruction = Expression::Instruction;
using Kind = Expression::Instruction::Kind;

constexpr int kMaxBrackets = 200;
constexpr std::size_t kMaxStepsInParams = 10'000;
constexpr int kMaxLevelsOfParams = 16;
/// Functions that came after the format's first release, and so take no name away from params.
constexpr std::array<std::string_view, 4> kLateFunctions{"fract", "smoothstep", "sign", "hypot"};
constexpr std::array<std::string_view, 8> kVariables{"t",     "frame",  "u",      "i",
                                                     "width", "height", "aspect", "pi"};

/// The binary operators that group to the left, loosest first, longer spellings before shorter.
constexpr std::array<std::array<std::string_view, 4>, 6> kPrecedence{
    {{"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/"}}};

/// Names may be in any script.
bool is_name_part(char letter) {
  return is_digit(letter) || letter == '_' || static_cast<unsigned char>(letter) >= 0x80 ||
         (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

const Operation* find_function(std::string_view name) {
  const auto found = std::ranges::find(functions(), name, &Operation::name);
  return found == functions().end() ? nullptr : &*found;
}

/// Recursive descent that writes instructions in postfix order.
class Parser {
 public:
  Parser(std::string_view text, const Vocabulary& vocabulary)
      : text_(text), vocabulary_(vocabulary) {}

  Expression::Program parse() {
    conditional();
    if (skip_spaces() < text_.size()) unexpected("an operator");
    return std::move(program_);
  }

 private:
  void conditional() {
    binary(0);
    if (!accept("?")) return;
    nested(&Parser::conditional);
    expect(":");
    nested(&Parser::conditional);
    emit_operator("?", 3);
  }

  void binary(std::size_t level) {
    if (level == kPrecedence.size()) return unary();
    binary(level + 1);
    for (;;) {
      const auto symbol = std::ranges::find_if(kPrecedence[level], [&](std::string_view candidate) {
        return !candidate.empty() && accept(candidate);
      });
      if (symbol == kPrecedence[level].end()) return;
      binary(level + 1);
      emit_operator(*symbol, 2);
    }
  }

  /// A sign binds less tightly than `^`, so −2^2 is −4.
  void unary() {
    if (accept("+")) return nested(&Parser::unary);
    if (accept("-")) {
      nested(&Parser::unary);
      return emit_operator("-", 1);
    }
    primary();
    if (!accept("^")) return;
    nested(&Parser::unary);
    emit_operator("^", 2);
  }

  void primary() {
    if (accept("(")) {
      nested(&Parser::conditional);
      return expect(")");
    }
    const std::string_view rest = text_.substr(at_);
    if (!rest.empty() && (is_digit(rest.front()) || rest.front() == '.')) return number();
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_name_part));
    if (name.empty()) unexpected("a number or a name");
    at_ += name.size();
    return accept("(") ? call(name) : variable(name);
  }

  void number() {
    double value = 0;
    const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), value);
    if (error != std::errc{}) unexpected("a finite number");
    at_ = end - text_.data();
    push({Kind::constant, false, 0, value});
  }

  void call(std::string_view name) {
    const Operation* function = find_function(name);
    if (function == nullptr) {
      std::vector<std::string_view> names;
      for (const Operation& known : functions()) names.push_back(known.name);
      reject("unknown function " + in_quotes(name), suggestion(name, names));
    }
    int count = 0;
    do {
      nested(&Parser::conditional);
      ++count;
    } while (accept(","));
    expect(")");
    for (; count > 2 && (name == "min" || name == "max" || name == "hypot"); --count) {
      emit(*function);
    }
    if (count != function->arity) {
      reject(fmt::format("{} arguments to {}", count, name),
             fmt::format("it takes {}", function->arity));
    }
    emit(*function);
  }

  void variable(std::string_view name) {
    const auto constant = [&](double value) { push({Kind::constant, false, 0, value}); };
    const Size size = vocabulary_.size;
    const std::vector<std::string>& inputs = vocabulary_.inputs;
    if (const auto input = std::ranges::find(inputs, name); input != inputs.end()) {
      return push({Kind::input, true, static_cast<std::uint32_t>(input - inputs.begin())});
    }
    if (name == "t") return push({Kind::seconds});
    if (name == "frame") return push({Kind::frame});
    if (name == "i") return index_in(vocabulary_.repeat);
    if (name == "width") return constant(size.width);
    if (name == "height") return constant(size.height);
    if (name == "aspect") return constant(static_cast<double>(size.width) / size.height);
    if (name == "pi") return constant(std::numbers::pi);
    if (name == "u") {
      if (!vocabulary_.duration) return constant(0);
      push({Kind::seconds});
      constant(*vocabulary_.duration);
      return emit_operator("/", 2);
    }
    const auto param = vocabulary_.params.find(name);
    if (param != vocabulary_.params.end()) return constant(param->second);
    const auto timed = vocabulary_.timed_params.find(name);
    if (timed != vocabulary_.timed_params.end()) return timed_param(timed->second);
    const auto named = std::find_if(vocabulary_.indices.rbegin(), vocabulary_.indices.rend(),
                                    [&](const auto& index) { return index.name == name; });
    if (named != vocabulary_.indices.rend()) return index_in(named->repeat);

    std::vector<std::string_view> names(kVariables.begin(), kVariables.end());
    for (const auto& known : vocabulary_.params) names.emplace_back(known.first);
    for (const auto& known : vocabulary_.timed_params) names.emplace_back(known.first);
    for (const auto& known : vocabulary_.indices) names.emplace_back(known.name);
    for (const std::string& known : inputs) {
      if (!known.empty()) names.emplace_back(known);
    }
    reject("unknown name " + in_quotes(name),
           find_function(name) != nullptr ? "a function needs brackets" : suggestion(name, names));
  }

  void index_in(Repeat repeat) {
    if (repeat.count <= 1) return push({Kind::constant});
    push({Kind::index, true, static_cast<std::uint32_t>(program_.repeats.size())});
    program_.repeats.push_back(repeat);
  }

  /// It is evaluated at each use, so a chain of them can grow exponentially: hence the limits.
  void timed_param(const std::shared_ptr<const Expression>& param) {
    const Expression::Program& used = param->program();
    program_.steps_in_params += used.instructions.size() + used.steps_in_params;
    program_.levels_of_params = std::max(program_.levels_of_params, used.levels_of_params + 1);
    if (program_.steps_in_params > kMaxStepsInParams ||
        program_.levels_of_params > kMaxLevelsOfParams) {
      reject("too many params that change with the time",
             fmt::format("they may nest {} deep and expand to {} operations", kMaxLevelsOfParams,
                         kMaxStepsInParams));
    }
    push({Kind::param, false, static_cast<std::uint32_t>(program_.params.size())});
    program_.params.push_back(param);
  }

  void nested(void (Parser::*rule)()) {
    if (++nesting_ > kMaxBrackets) reject("too much nesting", "split or simplify it");
    (this->*rule)();
    --nesting_;
  }

  void push(const Instruction& instruction) {
    if (stack_.size() == Expression::kMaxStack) reject("too much nesting", "split or simplify it");
    program_.instructions.push_back(instruction);
    stack_.push_back(instruction);
  }

  void emit_operator(std::string_view symbol, int arity) {
    emit(*std::ranges::find_if(operators(), [&](const Operation& candidate) {
      return candidate.name == symbol && candidate.arity == arity;
    }));
  }

  void emit(const Operation& operation) {
    Instruction result{Kind::operation, false, 0, 0, &operation};
    std::array<Column, 3> arguments;
    bool is_constant = true;
    for (int index = operation.arity - 1; index >= 0; --index) {
      is_constant = is_constant && stack_.back().kind == Kind::constant;
      result.differs_by_copy = result.differs_by_copy || stack_.back().differs_by_copy;
      arguments[index][0] = stack_.back().constant;
      stack_.pop_back();
    }
    if (!is_constant) return push(result);
    operation.apply(arguments.data(), 1);
    program_.instructions.resize(program_.instructions.size() - operation.arity);
    push({Kind::constant, false, 0, arguments[0][0]});
  }

  std::size_t skip_spaces() {
    return at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
  }

  bool accept(std::string_view symbol) {
    if (!text_.substr(skip_spaces()).starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) unexpected(in_quotes(symbol));
  }

  [[noreturn]] void unexpected(const std::string& wanted) const {
    if (at_ == text_.size()) reject("unexpected end", "expected " + wanted);
    if (text_[at_] == ',') reject("stray comma", "write a decimal point, as in 0.5, not 0,5");
    if (text_[at_] == '=') reject("stray '='", "write == to compare");
    if (text_[at_] == '%') reject("stray '%'", "write mod(a, b) for a remainder");
    reject("unexpected " + in_quotes(text_.substr(at_)), "expected " + wanted);
  }

  [[noreturn]] void reject(const std::string& fault, const std::string& advice) const {
    fail("{} in the expression {}; {}", fault, in_quotes(text_), advice);
  }

  std::string_view text_;
  const Vocabulary& vocabulary_;
  std::size_t at_ = 0;
  int nesting_ = 0;
  Expression::Program program_;
  std::vector<Instruction> stack_;  ///< What made each value that the machine would now hold.
};

}  // namespace

void check_name(std::string_view name) {
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, is_name_part)) {
    fail("{} is no name: use letters, digits and _, and start with no digit", in_quotes(name));
  }
}

void check_param_name(std::string_view name) {
  check_name(name);
  if (std::ranges::count(kVariables, name) > 0 ||
      (find_function(name) != nullptr && std::ranges::count(kLateFunctions, name) == 0)) {
    fail("{} is a built-in name; choose another", in_quotes(name));
  }
}

std::vector<std::string_view> variables_in(std::string_view text) {
  std::vector<std::string_view> names;
  while (!text.empty()) {
    // A number's letters, as in 1.e3, name nothing.
    const bool is_number = is_digit(text.front());
    const auto is_part = [&](char letter) {
      return is_name_part(letter) || (is_number && letter == '.');
    };
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_part));
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (word.empty() || is_number) continue;
    const std::size_t next = text.find_first_not_of(" \t\r\n");
    if (next == std::string_view::npos || text[next] != '(') names.push_back(word);
  }
  return names;
}

Expression::Expression(std::string_view text, const Vocabulary& vocabulary)
    : program_(Parser(text, vocabulary).parse()) {}

}  // namespace pinhole
