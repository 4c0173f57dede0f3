#pragma once

#include <span>

#include "io/models/package/slicer_project.hpp"
#include "io/models/package/three_mf_properties.hpp"

namespace pinhole {

/// All that the looks of a `mesh` element depend on.
struct MeshSetting {
  const XmlFile& file;
  const PropertyGroups& groups;
  const Filaments& filaments;
  std::uint32_t filament;
  std::span<const SlicerVolume> volumes;
};

/// The parts of an object's mesh, in its model's unit.
Parts read_3mf_mesh(XmlNode mesh, const MeshSetting& setting, References& references);

}  // namespace pinhole
