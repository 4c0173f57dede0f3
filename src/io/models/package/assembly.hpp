#pragma once

#include <map>
#include <span>
#include <vector>

#include "base/fail.hpp"
#include "io/models/references.hpp"
#include "model/model.hpp"

// 3MF, AMF and DXF build a model from objects that place other objects.
namespace pinhole {

using Parts = std::vector<ModelPart>;

inline constexpr int kDeepestAssembly = 100;

/// Measured from an origin of their own, if they lie far from zero.
void set_positions(MeshData& mesh, std::span<const glm::dvec3> positions);

/// Appends `parts`, moved by a matrix. They share their meshes, but count as unpacked.
void place_parts(Parts& assembly, const Parts& parts, const glm::dmat4& assembly_from_parts,
                 References& references);

/// Makes the parts of each object once, however often it is placed.
template <class Key>
class Assemblies {
 public:
  /// `make` may ask for other objects.
  template <class Make>
  const Parts& get(const Key& key, const Make& make) {
    const auto [entry, is_new] = entries_.try_emplace(key);
    if (!is_new && !entry->second.is_made) fail("it contains itself");
    if (is_new) {
      const int depth = ++depth_;
      if (depth > kDeepestAssembly) throw TooDeep();
      try {
        entry->second = {make(), true};
      } catch (const TooDeep&) {
        if (depth > 1) throw;
        fail("objects nest more than {} deep", kDeepestAssembly);
      }
      --depth_;
    }
    return entry->second.parts;
  }

 private:
  /// Not an Error, to which every level on the way would add its name.
  struct TooDeep {};

  struct Entry {
    Parts parts;
    bool is_made = false;
  };

  std::map<Key, Entry> entries_;
  int depth_ = 0;
};

/// Throws Error if there are no parts, with the last warning, which often says why.
Model model_of(Parts parts, Axis up, const References& references);

}  // namespace pinhole
