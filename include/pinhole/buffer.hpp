#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace pinhole {

/// Memory aligned for any vector unit; large blocks ask for huge pages, which fault far less often.
void* allocate_bulk(std::size_t bytes);
void free_bulk(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BulkAllocator {
  using value_type = T;

  BulkAllocator() = default;
  template <class U>
  explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer.
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_bulk(memory, count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
  template <class U>
  void construct(U* place) {
    ::new (place) U;
  }
  bool operator==(const BulkAllocator&) const = default;
};

/// A vector for bulk data. `resize(n)` leaves plain values unset; `resize(n, value)` sets them.
template <class T>
using Buffer = std::vector<T, BulkAllocator<T>>;

}  // namespace pinhole
