#pragma once

#include <span>

#include "base/fail.hpp"
#include "io/models/gltf_library.hpp"
#include "io/models/references.hpp"

// tinygltf checks little, so every index and length from a document goes through these.
namespace pinhole {

/// Throws Error on a broken file, a missing buffer or a required extension that we lack.
tinygltf::Model parse_gltf(std::span<const std::uint8_t> bytes, References& references);

template <class T>
const T& item_at(const std::vector<T>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items)) {
    fail("{} {} is out of range: there are {}", kind, index, items.size());
  }
  return items[index];
}

std::span<const std::uint8_t> view_bytes(const tinygltf::Model& document, int buffer_view);

/// Null where the extension or key is absent, or `object` is no object.
const tinygltf::Value* find_extension(const tinygltf::ExtensionMap& extensions,
                                      const std::string& name);
const tinygltf::Value* find_member(const tinygltf::Value* object, const std::string& key);

/// The member's number or numbers, which must be as many as in `otherwise`.
std::vector<double> numbers_or(const tinygltf::Value* object, const std::string& key,
                               std::vector<double> otherwise);
int index_or(const tinygltf::Value* object, const std::string& key, int otherwise);

}  // namespace pinhole
