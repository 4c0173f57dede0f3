#pragma once

#include <cstdint>
#include <random>

namespace pinhole::test {

/// Seeded numbers that are the same with every standard library, which its distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double real(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }
  /// Both ends included.
  int integer(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool chance(double probability) { return real(0, 1) < probability; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace pinhole::test
