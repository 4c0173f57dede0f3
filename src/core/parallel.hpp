#pragma once

#include <cstddef>
#include <functional>

namespace pinhole {

using RangeBody = std::function<void(std::size_t begin, std::size_t end)>;
void spread_ranges(std::size_t count, std::size_t grain, const RangeBody& body);

/// Covers [0, count) with ranges [k · grain, (k + 1) · grain) on the current arena's threads. The
/// ranges do not depend on the thread count. One range alone starts no thread, and a thread that
/// waits here takes up no unrelated work.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
  if (count > grain) return spread_ranges(count, grain, std::cref(body));
  if (count > 0) body(std::size_t{0}, count);
}

/// Runs `work` with at most `threads` threads, or with the caller's share for 0.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace pinhole
