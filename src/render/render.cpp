#include "pinhole/render.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/frame_renderer.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {

struct Renderer::State {
  State(const Scene& source, const RenderOptions& options)
      : scene(source), threads(options.threads), renderer(options.simd) {}

  PreparedScene scene;
  int threads;
  FrameRenderer renderer;
  DrawList list;
  PassChoice choice;
  Passes passes;

  bool render(Moment moment, Image& image) {
    FrameReport report;
    with_threads(threads, [&] {
      scene.evaluate(moment, list);
      report = renderer.render(list, image, choice, passes);
    });
    return report.anything_visible;
  }
};

Renderer::Renderer(const Scene& scene, const RenderOptions& options) {
  if (options.threads < 0) fail("the number of threads is negative");
  with_threads(options.threads, [&] { state_ = std::make_unique<State>(scene, options); });
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

std::int64_t Renderer::frame_count() const {
  return state_->scene.frame_count();
}

bool Renderer::render_time(double seconds, Image& image) {
  return state_->render(state_->scene.at_time(seconds), image);
}

bool Renderer::render_frame(std::int64_t frame, Image& image) {
  return state_->render(state_->scene.at_frame(frame), image);
}

void Renderer::choose_passes(PassChoice choice) {
  state_->choice = choice;
}

const Passes& Renderer::passes() const {
  return state_->passes;
}

IdNames Renderer::id_names() const {
  return state_->scene.id_names();
}

Image render(const Scene& scene, double seconds, const RenderOptions& options) {
  Image image;
  Renderer(scene, options).render_time(seconds, image);
  return image;
}

}  // namespace pinhole
