#pragma once

#include "opengl.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole::bench {

/// The first draw of a list in OpenGL, by pinhole's formulas and from its own prefiltered
/// environment and albedo table: five maps, the environment and the tone map, without occlusion.
class PhysicalLlvmpipe {
 public:
  explicit PhysicalLlvmpipe(const DrawList& list);

  /// Clears, draws, resolves and reads the pixels back.
  void render(Image& image) const;

 private:
  GlContext context_;
  Size size_;
  GLuint drawn_;
  GLuint resolved_;
  GLsizei index_count_;
};

}  // namespace pinhole::bench
