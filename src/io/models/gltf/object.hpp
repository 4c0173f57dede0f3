#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.hpp"
#include "io/scene/json.hpp"

namespace pinhole {

/// A JSON object of a glTF file, which may be absent. Nearly every member of one is optional, so an
/// absent object has all its defaults. Exporters also write null and [] for what is absent. A
/// member of the wrong type throws Error with its place.
class GltfObject {
 public:
  GltfObject() = default;
  explicit GltfObject(std::optional<Json> json);

  explicit operator bool() const { return json_.has_value(); }

  std::optional<Json> find(std::string_view key) const;
  Json require(std::string_view key) const;
  std::vector<Json> members() const;

  GltfObject object(std::string_view key) const { return GltfObject(find(key)); }
  GltfObject extension(std::string_view name) const { return object("extensions").object(name); }
  /// The entries of an array.
  std::vector<Json> list(std::string_view key) const;

  bool flag(std::string_view key, bool otherwise = false) const;
  std::string_view text(std::string_view key) const;
  /// Empty unless it is a string.
  std::string name() const;
  double number(std::string_view key, double otherwise) const;
  std::vector<double> numbers(std::string_view key) const;
  /// As many numbers as `otherwise` has.
  std::vector<double> numbers(std::string_view key, std::vector<double> otherwise) const;
  /// A whole number that is not negative. Without `otherwise` it is required.
  std::size_t whole(std::string_view key, std::optional<std::size_t> otherwise = {}) const;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) const {
    if (json_) json_->fail(message, std::forward<Args>(args)...);
    pinhole::fail(message, std::forward<Args>(args)...);
  }

 private:
  std::optional<Json> json_;
};

/// One of the arrays that other objects refer into.
class GltfList {
 public:
  /// `kind` names one entry in messages.
  GltfList(const GltfObject& owner, std::string_view key, std::string_view kind);

  std::size_t size() const { return entries_.size(); }
  const GltfObject& operator[](std::size_t index) const { return entries_[index]; }

  /// Throws Error unless `reference` is the index of an entry.
  std::size_t index(Json reference) const;
  /// Likewise for a member, which is unset if it is absent or -1.
  std::optional<std::size_t> index(const GltfObject& referrer, std::string_view key) const;
  /// The entry that a member refers to, or an absent object.
  GltfObject entry(const GltfObject& referrer, std::string_view key) const;

 private:
  std::vector<GltfObject> entries_;
  std::string_view kind_;
};

}  // namespace pinhole
