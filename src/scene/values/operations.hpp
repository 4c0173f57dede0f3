#pragma once

#include <span>
#include <string_view>

#include "scene/values/copy_batch.hpp"

namespace pinhole {

/// An operator or function of the expression language.
struct Operation {
  std::string_view name;
  int arity;
  /// Reads `arity` columns and leaves the result in the first.
  void (*apply)(Column* arguments, std::uint32_t size);
};

/// By name and arity; "?" is the conditional.
std::span<const Operation> operators();
std::span<const Operation> functions();

}  // namespace pinhole
