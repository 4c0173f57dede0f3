#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pinhole/color.hpp"

// The values that XML and DXF files hold as text. Blanks around them are ignored, and `what` names
// the value in the Error for a bad one.
namespace pinhole {

std::string_view without_blanks(std::string_view text);
/// The pieces between any of the separators, empty ones too.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);
std::vector<std::string_view> words_of(std::string_view text);

/// Finite as a float too.
std::optional<double> try_number(std::string_view text);
double to_number(std::string_view text, std::string_view what);
/// `otherwise` for no text at all.
double to_number(std::string_view text, std::string_view what, double otherwise);
std::uint32_t to_index(std::string_view text, std::string_view what);

/// #RRGGBB or #RRGGBBAA
std::optional<Rgba8> try_color(std::string_view text);
Rgba8 to_hex_color(std::string_view text);

/// For a unit of 3MF or AMF; no text means millimetres.
double millimetres_per(std::string_view unit);

}  // namespace pinhole
