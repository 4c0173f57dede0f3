#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "pinhole/diff.hpp"

namespace pinhole {

/// One value for each side of a pair: the golden, then the actual.
template <class T>
using Sides = std::array<T, 2>;
inline constexpr std::size_t kGolden = 0;
inline constexpr std::size_t kActual = 1;

enum class PairKind : std::uint8_t { images, models, scenes };

struct Pair {
  std::string name;
  PairKind kind = PairKind::images;
  Sides<std::filesystem::path> files = {};  ///< Empty where there is none.
  std::filesystem::path output = {};        ///< For the difference image.
  bool is_in_folders = false;

  bool has_both() const { return !files[kGolden].empty() && !files[kActual].empty(); }
};

/// The two files, or the files of the two folders by name. Throws Error if there are none.
std::vector<Pair> find_pairs(const DiffRequest& request, const RunOptions& run);

/// Whether the name is an image's, of a format that is read or not.
bool has_image_extension(const std::filesystem::path& path);

}  // namespace pinhole
