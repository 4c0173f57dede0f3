#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "pinhole/error.hpp"

namespace pinhole {

/// A place in a scene, such as objects[2].transform[0].rotate. It points to its parent, so it costs
/// nothing until it is printed, and must not outlive that parent.
class KeyPath {
 public:
  explicit KeyPath(std::string_view key) : key_(key) {}

  KeyPath operator/(std::string_view key) const { return {this, key, 0}; }
  KeyPath operator[](std::size_t index) const { return {this, {}, index}; }

  std::string text() const {
    if (parent_ == nullptr) return std::string(key_);
    return key_.empty() ? fmt::format("{}[{}]", parent_->text(), index_)
                        : fmt::format("{}.{}", parent_->text(), key_);
  }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) const {
    throw Error(text() + ": " + fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  KeyPath(const KeyPath* parent, std::string_view key, std::size_t index)
      : parent_(parent), key_(key), index_(index) {}

  const KeyPath* parent_ = nullptr;
  std::string_view key_;
  std::size_t index_ = 0;
};

}  // namespace pinhole
