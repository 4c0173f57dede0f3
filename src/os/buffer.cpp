#include "pinhole/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace pinhole {

void* allocate_bulk(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  // Clearing a huge page is quicker than faulting in well over half of it.
  const bool huge = bytes >= kHugePage / 8 * 5;
  // A last, partial huge page would fault in hundreds of small ones.
  if (huge) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, bytes) != 0) throw std::bad_alloc();
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void free_bulk(void* memory) noexcept {
  std::free(memory);
}

}  // namespace pinhole
