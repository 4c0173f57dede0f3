#include "pinhole/simd.hpp"

#include <array>

namespace pinhole {

// The features are those that Highway's targets assume. Asking libhwy would mean loading it.
std::vector<Simd> usable_simd() {
#if defined(__x86_64__)
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                    __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  std::vector<Simd> usable;
  if (avx512) usable.push_back(Simd::avx512);
  if (avx2) usable.push_back(Simd::avx2);
  if (sse4) usable.push_back(Simd::sse4);
  usable.push_back(Simd::portable);
  return usable;
#elif defined(__aarch64__)
  return {Simd::neon};
#else
  return {Simd::portable};
#endif
}

Simd best_simd() {
  return usable_simd().front();
}

std::string_view simd_name(Simd simd) {
  constexpr std::array<std::string_view, 5> kNames{"portable", "sse4", "avx2", "avx512", "neon"};
  return kNames[static_cast<std::size_t>(simd)];
}

}  // namespace pinhole
