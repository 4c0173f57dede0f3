#include "pinhole/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

namespace pinhole {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Clearing a huge page is quicker than faulting in well over half of it.
constexpr std::size_t kLeastHugeBytes = kHugePage / 8 * 5;

// Padding would hide overruns from AddressSanitizer.
#ifdef PINHOLE_SANITIZE
constexpr std::size_t kPaddedBelow = 0;
#else
constexpr std::size_t kPaddedBelow = kLeastHugeBytes;
#endif

void* allocate_aligned(std::size_t bytes) {
  const bool huge = bytes >= kLeastHugeBytes;
  // A last, partial huge page would fault in hundreds of small ones.
  if (huge) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, bytes) != 0) throw std::bad_alloc();
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

/// glibc does not reuse freed aligned blocks, so a long batch would keep growing. Small blocks are
/// padded here instead, and the byte before each says how far it was moved.
void* allocate_bulk(std::size_t bytes) {
  if (bytes >= kPaddedBelow) return allocate_aligned(bytes);
  auto* const block = static_cast<std::uint8_t*>(::operator new(bytes + kCacheLine));
  const std::size_t shift = kCacheLine - reinterpret_cast<std::uintptr_t>(block) % kCacheLine;
  block[shift - 1] = static_cast<std::uint8_t>(shift);
  return block + shift;
}

void free_bulk(void* memory, std::size_t bytes) noexcept {
  if (bytes >= kPaddedBelow) return std::free(memory);
  auto* const first = static_cast<std::uint8_t*>(memory);
  ::operator delete(first - first[-1]);
}

}  // namespace pinhole
