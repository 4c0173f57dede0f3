#include "scene/values/expression.hpp"

#include <algorithm>

namespace pinhole {
namespace {

using Kind = Expression::Instruction::Kind;

}  // namespace

void Vocabulary::add_position_inputs() {
  for (const char* name : {"x", "y", "z"}) {
    const bool is_taken = has_param(name) || std::ranges::count(inputs, name) > 0 ||
                          std::ranges::count(indices, name, &Index::name) > 0;
    inputs.emplace_back(is_taken ? "" : name);
  }
}

std::optional<double> Expression::constant() const {
  if (program_.instructions.back().kind != Kind::constant) return std::nullopt;
  return program_.instructions.back().constant;
}

bool Expression::uses_time() const {
  return std::ranges::any_of(program_.instructions, [](const Instruction& instruction) {
    return instruction.kind == Kind::seconds || instruction.kind == Kind::frame ||
           instruction.kind == Kind::param;
  });
}

void Expression::evaluate(const CopyBatch& batch, Column& out) const {
  std::array<Column, kMaxStack> stack;
  Column* top = stack.data();
  const auto push = [&](double value) { std::fill_n((top++)->begin(), batch.size, value); };
  for (const Instruction& instruction : program_.instructions) {
    switch (instruction.kind) {
      case Kind::constant:
        push(instruction.constant);
        break;
      case Kind::seconds:
        push(batch.moment.seconds);
        break;
      case Kind::frame:
        push(batch.moment.frame);
        break;
      case Kind::index:
        program_.repeats[instruction.operand].indices(batch, *top++);
        break;
      case Kind::input:
        std::copy_n(batch.inputs[instruction.operand].begin(), batch.size, (top++)->begin());
        break;
      case Kind::param:
        program_.params[instruction.operand]->evaluate({batch.moment}, *top);
        push(top->front());
        break;
      case Kind::operation:
        top -= instruction.operation->arity;
        instruction.operation->apply(top, instruction.differs_by_copy ? batch.size : 1);
        if (instruction.differs_by_copy) {
          ++top;
        } else {
          push(top->front());
        }
        break;
    }
  }
  std::copy_n(stack.front().begin(), batch.size, out.begin());
}

}  // namespace pinhole
