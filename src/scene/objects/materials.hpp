#pragma once

#include <map>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "model/material.hpp"

namespace pinhole {

/// Keeps materials for draws to point to. Several threads may add to it.
class MaterialStore {
 public:
  /// Equal materials become one object, which draws are quickest with.
  const Material* intern(const Material& material);
  /// For materials that are unlikely to come twice. They stay where they are.
  void keep(std::vector<Material> materials);

  /// Removes the map of `slot`, and its channel from any map that combines it with another.
  void remove_map(Material& material, MapSlot slot);

 private:
  struct Hash {
    std::size_t operator()(const Material& material) const;
  };
  void whiten(Material& material, MapSlot slot, int channel);

  std::mutex adding_;
  std::unordered_set<Material, Hash> interned_;
  std::vector<std::vector<Material>> kept_;
  std::map<std::pair<std::shared_ptr<const Texture>, int>, std::shared_ptr<const Texture>>
      whitened_;
};

}  // namespace pinhole
