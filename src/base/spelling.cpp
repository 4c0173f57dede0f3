#include "base/spelling.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kLongestCompared = 80;
constexpr std::size_t kMostListed = 48;

/// Insertions, deletions, replacements and swaps of neighbours, in any letter case.
std::size_t edit_distance(std::string_view first, std::string_view second) {
  const std::string a = lower_case(first.substr(0, kLongestCompared));
  const std::string b = lower_case(second.substr(0, kLongestCompared));
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

bool is_slip(std::string_view wrong, std::string_view name) {
  constexpr std::size_t kLongEnoughForTwo = 6;
  return edit_distance(wrong, name) <= (wrong.size() >= kLongEnoughForTwo ? 2 : 1);
}

}  // namespace

std::optional<std::string_view> nearest_name(std::string_view wrong,
                                             std::span<const std::string_view> valid) {
  const std::size_t length = std::min(wrong.size(), kLongestCompared);
  std::optional<std::string_view> nearest;
  std::size_t least = (length + 4) / 3 + (length > 2 ? 1 : 0);
  for (const std::string_view name : valid) {
    const std::size_t distance = edit_distance(wrong, name);
    if (distance < std::min(least, name.size())) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view wrong, std::span<const std::string_view> valid) {
  // A far-fetched guess must not take the place of the list, unless that is too long to show.
  const auto nearest = nearest_name(wrong, valid);
  if (nearest && (is_slip(wrong, *nearest) || valid.size() > kMostListed)) {
    return "did you mean " + in_quotes(*nearest) + "?";
  }
  if (valid.empty()) return "there are none";

  std::string list = "expected one of ";
  for (std::size_t index = 0; index < std::min(valid.size(), kMostListed); ++index) {
    list.append(index == 0 ? "" : ", ").append(valid[index]);
  }
  return valid.size() > kMostListed ? list + ", ..." : list;
}

}  // namespace pinhole
