#pragma once

// Include this before any Highway header. A file of kernels then reads:
//
//   #include "simd/kernels.hpp"
//   #undef HWY_TARGET_INCLUDE
//   #define HWY_TARGET_INCLUDE "module/this_file.cpp"
//   #include <hwy/foreach_target.h>
//   #include <hwy/highway.h>
//
// and calls `PINHOLE_KERNEL(simd, function)(arguments)` from its `#if HWY_ONCE` part.

// Every target has at least four lanes. Highway avoids its four-lane fallback on GCC 12.2 for a
// bug in vectorising 16-bit MulHigh, which no kernel uses; the tests hold it to the others.
#define HWY_BROKEN_EMU128 0

// Highway's assertions call into libhwy, which only a sanitized build links.
#ifndef PINHOLE_SANITIZE
#define HWY_IS_DEBUG_BUILD 0
#endif

#if !defined(__x86_64__) || defined(__clang_analyzer__)
#define HWY_COMPILE_ONLY_STATIC
// Otherwise Highway marks NEON functions as needing AES, and no other function can inline them.
#include <hwy/detect_targets.h>
#undef HWY_HAVE_RUNTIME_DISPATCH
#define HWY_HAVE_RUNTIME_DISPATCH 0
#else
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128))
#endif

// The portable target's vectors are loops over arrays. Forcing every operation inline there takes
// seven times as long to compile as any other target, so the compiler is left to choose.
#include <hwy/base.h>
#define PINHOLE_SECOND(first, second, ...) second
#define PINHOLE_EITHER(...) PINHOLE_SECOND(__VA_ARGS__, )
#define PINHOLE_INLINE_IN_N_EMU128 ~, inline
#undef HWY_INLINE
#define HWY_INLINE                                              \
  PINHOLE_EITHER(HWY_CONCAT(PINHOLE_INLINE_IN_, HWY_NAMESPACE), \
                 inline __attribute__((always_inline)))

#include "pinhole/simd.hpp"

namespace pinhole {

template <class Function>
Function choose_kernel(Simd simd, Function baseline, decltype(baseline) sse4,
                       decltype(baseline) avx2, decltype(baseline) avx512) {
  const Function wanted = simd == Simd::avx512 ? avx512
                          : simd == Simd::avx2 ? avx2
                          : simd == Simd::sse4 ? sse4
                                               : nullptr;
  return wanted != nullptr ? wanted : baseline;
}

}  // namespace pinhole

/// The copy of a function in `HWY_NAMESPACE` that was compiled for `simd`.
#define PINHOLE_KERNEL(simd, function)                                                      \
  ::pinhole::choose_kernel(simd, &HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), \
                           HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function))
