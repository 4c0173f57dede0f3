#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "model/material.hpp"

namespace pinhole {

/// Digests of materials by what they hold. Their names and their order play no part, nor does the
/// way that a texture's file is compressed.
class MaterialDigests {
 public:
  /// Notes the material, which may be null, and returns its digest. It must outlive this.
  std::uint64_t add(const Material* material);

  /// For each aspect, such as "the normal map", a digest of all its values among those noted.
  std::map<std::string, std::string> by_aspect() const;

 private:
  std::uint64_t map_digest(const TextureMap& map);

  std::map<const Material*, std::uint64_t> materials_;
  std::map<const Texture*, std::uint64_t> textures_;
  std::map<std::string_view, std::set<std::uint64_t>> aspects_;
};

}  // namespace pinhole
