#include "scene/values/expression.hpp"

#include <algorithm>

namespace pinhole {
namespace {

using Kind = Expression::Instruction::Kind;

}  // namespace

std::optional<double> Expression::constant() const {
  if (program_.back().kind != Kind::constant) return std::nullopt;
  return program_.back().constant;
}

bool Expression::uses_time() const {
  return std::ranges::any_of(program_, [](const Instruction& instruction) {
    return instruction.kind == Kind::seconds || instruction.kind == Kind::frame;
  });
}

void Expression::evaluate(const CopyBatch& batch, Column& out) const {
  std::array<Column, kMaxStack> stack;
  Column* top = stack.data();
  const auto push = [&](double value) { std::fill_n((top++)->begin(), batch.size, value); };
  for (const Instruction& instruction : program_) {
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
        repeat_.indices(batch, *top++);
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
