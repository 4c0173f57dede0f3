#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/models/package/xml_file.hpp"
#include "io/models/package/zip_archive.hpp"

// What slicers keep beside the standard's own data. Filaments count from 1, and 0 inherits one.
namespace pinhole {

/// A piece of an object: a range of its triangles, or one of its components.
struct SlicerVolume {
  std::string name;
  std::string_view role;  ///< Empty for a volume that is printed, else "negative volume" or such.
  std::uint32_t filament = 0;
  std::optional<std::uint32_t> component;  ///< Its object's id.
  std::size_t first_triangle = 0;
  std::size_t end_triangle = 0;

  /// Takes one of the settings of Bambu Studio, Orca, PrusaSlicer or Cura, and ignores others.
  void set(std::string_view key, std::string_view value);
  /// Whether it is drawn. If not, it gets a note, or a warning if the print would show it.
  bool is_drawn(References& references) const;
};

struct SlicerObject {
  SlicerVolume whole;
  std::vector<SlicerVolume> volumes;
};

/// The colour of each filament, where the file gives it.
struct Filaments {
  std::vector<std::optional<Rgba8>> colors;

  /// As in a slicer, an object with no filament, or one that the printer lacks, has the first.
  std::optional<Rgba8> color(std::uint32_t filament) const {
    if (colors.empty()) return {};
    return colors[filament == 0 || filament > colors.size() ? 0 : filament - 1];
  }
};

struct SlicerProject {
  Filaments filaments;
  std::map<std::uint32_t, SlicerObject> objects;  ///< By their ids in the main model.
};

SlicerProject read_slicer_project(const ZipArchive& archive, References& references);

/// From PrusaSlicer's `; key = value` lines.
Filaments read_prusa_filaments(std::string_view settings);

}  // namespace pinhole
