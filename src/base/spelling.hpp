#pragma once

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

}  // namespace pinhole
