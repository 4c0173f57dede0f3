#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pinhole {

/// An instruction set for the kernels. Every one gives the same pixels.
enum class Simd : std::uint8_t { portable, sse4, avx2, avx512, neon };

/// The instruction sets that this build can use on this machine, best first.
std::vector<Simd> usable_simd();
Simd best_simd();
std::string_view simd_name(Simd simd);

}  // namespace pinhole
