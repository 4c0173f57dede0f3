#pragma once

#include <cstdint>
#include <memory>

#include "pinhole/image.hpp"
#include "pinhole/pass_files.hpp"
#include "pinhole/scene.hpp"
#include "pinhole/simd.hpp"

namespace pinhole {

/// Neither changes a pixel.
struct RenderOptions {
  int threads = 0;  ///< At most this many; 0 for one a core.
  Simd simd = best_simd();
};

/// Draws one scene at any number of moments, keeping its working memory between them. Use a
/// Renderer from one thread at a time; different ones can run at once, on the same Scene too.
/// Everything here throws Error on a fault in the scene.
class Renderer {
 public:
  /// Checks and compiles the scene, which is not needed afterwards.
  explicit Renderer(const Scene& scene, const RenderOptions& options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// round(duration × fps), or 0 without a duration.
  std::int64_t frame_count() const;

  /// Each reshapes `image`, as RGBA unless the background is opaque, and returns whether anything
  /// but the background is visible.
  bool render_time(double seconds, Image& image);
  bool render_frame(std::int64_t frame, Image& image);

  /// From now on each picture comes with these passes too.
  void choose_passes(PassChoice choice);
  /// Those of the last picture.
  const Passes& passes() const;
  /// The name of the object that each id stands for.
  IdNames id_names() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// One picture of a scene.
Image render(const Scene& scene, double seconds = 0, const RenderOptions& options = {});

}  // namespace pinhole
