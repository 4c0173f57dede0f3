#pragma once

#include <atomic>
#include <cstdint>

namespace pinhole {

/// What one input may take: a model, or a scene with all its models and textures. Each `count`
/// comes before room is made, and throws Error once a sum is out of all proportion to the files.
/// Several threads may count at once.
class LoadBudget {
 public:
  void note_read(std::uint64_t bytes) { read_bytes_ += bytes; }
  /// For data that is compressed, implied or repeated.
  void count_unpacked(std::uint64_t bytes);
  void count_texels(std::uint64_t texels, std::uint64_t encoded_bytes);

 private:
  std::atomic<std::uint64_t> read_bytes_ = 0;
  std::atomic<std::uint64_t> unpacked_bytes_ = 0;
  std::atomic<std::uint64_t> texels_ = 0;
  std::atomic<std::uint64_t> encoded_bytes_ = 0;
};

}  // namespace pinhole
