#include "io/models/load_budget.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace pinhole {

void LoadBudget::count_unpacked(std::uint64_t bytes) {
  constexpr std::uint64_t kAlwaysAllowed = std::uint64_t{512} << 20;
  constexpr std::uint64_t kMostGrowth = 200;
  const std::uint64_t limit = kAlwaysAllowed + kMostGrowth * read_bytes_;
  if (bytes > limit || (unpacked_bytes_ += bytes) > limit) {
    fail(
        "the input unpacks to more than {} MiB; the limit is {} MiB plus {} times its models' size",
        limit >> 20, kAlwaysAllowed >> 20, kMostGrowth);
  }
}

void LoadBudget::count_texels(std::uint64_t texels, std::uint64_t encoded_bytes) {
  constexpr std::uint64_t kAlwaysAllowed = std::uint64_t{1} << 28;
  constexpr std::uint64_t kMorePerByte = 64;
  constexpr std::uint64_t kMost = std::uint64_t{1} << 30;
  const std::uint64_t sum = texels_ += texels;
  if (sum <= std::min(kAlwaysAllowed + kMorePerByte * (encoded_bytes_ += encoded_bytes), kMost)) {
    return;
  }
  fail(
      "the textures hold {} pixels in all; the limit is {}, and {} more for each byte of their "
      "files, up to {}",
      sum, kAlwaysAllowed, kMorePerByte, kMost);
}

}  // namespace pinhole
