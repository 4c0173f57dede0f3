#pragma once

#include <string>

#include "opengl.hpp"
#include "workloads.hpp"

namespace pinhole::bench {

/// Mesa's software OpenGL, without a display, set up for one workload as an expert would: static
/// indexed buffers, one instanced draw, and a shader with only what the workload needs.
class Llvmpipe {
 public:
  Llvmpipe(const Workload& workload, Size size, int samples);

  /// Clears, draws, resolves and reads the pixels back.
  void render(double seconds, Image& image);
  static std::string version();

 private:
  void make_buffers();
  void make_program();
  void upload_instances();

  GlContext context_;
  const Workload& workload_;
  std::vector<Instance> instances_;
  Size size_;
  unsigned drawn_ = 0;
  unsigned resolved_ = 0;
  int index_count_ = 0;
};

}  // namespace pinhole::bench
