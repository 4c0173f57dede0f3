#pragma once

#include <memory>

#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// The pipeline renderer. It keeps its working memory from frame to frame.
class Rasterizer {
 public:
  explicit Rasterizer(Simd simd);
  ~Rasterizer();

  /// `image` already has the list's size. Returns whether anything covered a sample.
  bool render(const DrawList& list, Image& image);

 private:
  struct Memory;

  Simd simd_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace pinhole
