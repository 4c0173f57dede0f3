#pragma once

#include <cstddef>
#include <functional>

#include "pinhole/buffer.hpp"

namespace pinhole {

using RangeBody = std::function<void(std::size_t begin, std::size_t end)>;
/// The part of `parallel_ranges` that needs oneTBB, which this keeps out of the header.
void spread_ranges(std::size_t count, std::size_t grain, const RangeBody& body);

/// Covers [0, count) with ranges [k · grain, (k + 1) · grain) on the current arena's threads. The
/// ranges do not depend on the thread count. One range alone starts no thread, and a thread that
/// waits here takes up no unrelated work.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
  if (count > grain) return spread_ranges(count, grain, std::cref(body));
  if (count > 0) body(std::size_t{0}, count);
}

/// Runs `task(0)` to `task(count - 1)` in parallel. If some throw, the first of them in that order
/// is reported, so that an input with two faults always gets the same message.
void parallel_tasks(std::size_t count, const std::function<void(std::size_t)>& task);

/// The results of `fill(begin, end, part)` for ranges of [0, count), run in parallel, end to end.
template <class T, class Fill>
Buffer<T> collect_in_parallel(std::size_t count, const Fill& fill) {
  constexpr std::size_t kGrain = 16384;
  std::vector<Buffer<T>> parts(count / kGrain + 1);
  parallel_ranges(count, kGrain, [&](std::size_t begin, std::size_t end) {
    fill(begin, end, parts[begin / kGrain]);
  });
  if (parts.size() == 1) return std::move(parts.front());
  std::size_t total = 0;
  for (const Buffer<T>& part : parts) total += part.size();
  Buffer<T> all;
  all.reserve(total);
  for (const Buffer<T>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

/// Runs `work` with at most `threads` threads, or with the caller's share for 0.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace pinhole
