#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pinhole {

/// The one of `valid` that `wrong` is most likely a slip for, if any is close.
std::optional<std::string_view> nearest_name(std::string_view wrong,
                                             std::span<const std::string_view> valid);

/// The end of a message about a wrong name: "did you mean 'x'?" if one of `valid` is close, else
/// a list of them.
std::string suggestion(std::string_view wrong, std::span<const std::string_view> valid);

/// Text in quotes for a message: cut short if long, and with control characters replaced.
std::string in_quotes(std::string_view text);

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// `extension` is in lower case, with its dot; the path's may be in any.
bool has_extension(std::string_view path, std::string_view extension);

/// "1 frame", "2 frames"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace pinhole
