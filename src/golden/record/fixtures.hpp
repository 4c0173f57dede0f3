#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace pinhole {

/// A fixture's numbers start with a position, and go on with two unit axes and then its settings.
inline constexpr std::size_t kFixtureAxesStart = 3;
inline constexpr std::size_t kFixtureSettingsStart = 9;

/// The numbers of each light and camera, by its name in words.
std::map<std::string, std::vector<double>> fixture_numbers(const ModelFixtures& fixtures);

}  // namespace pinhole
