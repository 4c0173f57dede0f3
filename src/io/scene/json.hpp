#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/error.hpp"

namespace pinhole {

class Json;

/// Parsed JSON as one flat array, so that a mesh of millions of numbers costs no allocation each.
class JsonDocument {
 public:
  enum class Type : std::uint8_t { null, boolean, number, string, array, object };

  /// Allows comments and a byte-order mark. Throws Error with the line, the column and the cause.
  /// The text must outlive it, for messages.
  explicit JsonDocument(std::string_view text);

  Json root() const;

 private:
  friend class Json;
  class Builder;

  /// Values are stored in the order of the text, so a container's contents follow it.
  struct Node {
    double number;
    std::uint32_t key;    ///< In `strings_`, for a member of an object.
    std::uint32_t count;  ///< Of a container's entries; for a string, its place in `strings_`.
    std::uint32_t next;   ///< The first node after this value.
    Type type;
  };

  std::string_view text_;
  std::vector<Node> nodes_;
  std::vector<std::string> strings_;
};

/// A value in a document. Each accessor throws Error, with the value's place, on the wrong type.
class Json {
 public:
  using Type = JsonDocument::Type;

  struct Iterator {
    const JsonDocument* document;
    std::uint32_t index;

    Json operator*() const { return {document, index}; }
    void operator++() { index = (**this).node().next; }
    bool operator==(const Iterator&) const = default;
  };

  bool is(Type type) const { return node().type == type; }
  /// Returns this, if it is of that type.
  Json expect(Type type) const;

  bool boolean() const { return expect(Type::boolean).node().number != 0; }
  double number() const { return (is(Type::number) ? *this : expect(Type::number)).node().number; }
  std::int64_t integer(std::int64_t low, std::int64_t high) const;
  const std::string& string() const {
    return document_->strings_[expect(Type::string).node().count];
  }
  /// The place of a string among `names`, in any letter case, and with `_` for `-`.
  std::size_t choice(std::span<const std::string_view> names) const;

  /// Of an array or an object.
  std::size_t size() const { return node().count; }
  Iterator begin() const { return {document_, index_ + 1}; }
  Iterator end() const { return {document_, node().next}; }
  /// Returns this, if it is an array of `least` to `most` entries.
  Json array(std::size_t least = 0, std::size_t most = SIZE_MAX) const;
  /// Takes as long as walking to it.
  Json operator[](std::size_t position) const;

  /// Returns this, if it is an object with no key outside `keys`.
  Json object(std::span<const std::string_view> keys) const;
  Json object(std::initializer_list<std::string_view> keys) const {
    return object(std::span(keys.begin(), keys.size()));
  }
  std::optional<Json> find(std::string_view wanted) const;
  /// Of a member of an object.
  const std::string& key() const { return document_->strings_[node().key]; }

  /// Throws Error if an object anywhere in this value has a key twice.
  void check_keys_are_unique() const;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) const {
    throw Error(place() + fmt::format(message, std::forward<Args>(args)...));
  }
  /// "a string", or the value itself if it is short.
  std::string description() const;

 private:
  friend class JsonDocument;
  Json(const JsonDocument* document, std::uint32_t index) : document_(document), index_(index) {}

  const JsonDocument::Node& node() const { return document_->nodes_[index_]; }
  /// "objects[2].color: ", or nothing for the root.
  std::string place() const;
  /// Of an array: its text, up to the first closing bracket.
  std::string_view as_written() const;

  const JsonDocument* document_;
  std::uint32_t index_;
};

inline Json JsonDocument::root() const {
  return {this, 0};
}

}  // namespace pinhole
