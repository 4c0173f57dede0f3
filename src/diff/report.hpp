#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "pinhole/compare.hpp"

namespace pinhole {

/// In the order in which a report shows them.
enum class Verdict { error, different, missing, same };

/// The outcome for one pair of images.
struct Finding {
  std::string name;
  Verdict verdict = Verdict::error;
  std::string message = {};  ///< The cause or the figures, for people.
  std::optional<Comparison> comparison = {};
  bool updated = false;  ///< Whether the golden was then replaced, which makes it no failure.
  /// PNG files for the HTML report; any may be empty.
  Buffer<std::uint8_t> golden_png = {}, actual_png = {}, difference_png = {};

  bool failed() const { return verdict != Verdict::same && !updated; }
  /// The verdict, or "updated".
  std::string_view label() const;
};

/// Such as "12 same, 1 different".
std::string summary_line(std::span<const Finding> findings);

std::string json_report(const Finding& finding);
std::string json_report(std::span<const Finding> findings);
std::string junit_report(std::string_view title, std::span<const Finding> findings);
/// One page that needs no other file, with the failures first.
std::string html_report(std::string_view title, std::span<const Finding> findings);

/// Any bytes as text for an XML or HTML element or quoted attribute.
std::string markup_text(std::string_view text);

}  // namespace pinhole
