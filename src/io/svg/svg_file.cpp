#include "io/svg/svg_file.hpp"

#include "pinhole/figure.hpp"
#include "pinhole/image_io.hpp"
#include "render/frame_renderer.hpp"
#include "render/one_moment.hpp"
#include "svg/document.hpp"

namespace pinhole {

std::string encode_svg(const DrawList& list, Simd simd) {
  FrameRenderer renderer(simd);
  return svg::document(list, [&](const DrawList& picture) {
    Image image;
    renderer.render(picture, image);
    return encode_png(image);
  });
}

std::string render_svg(const Scene& scene, double seconds, const RenderOptions& options) {
  std::string text;
  with_draw_list(scene, seconds, options.threads,
                 [&](const DrawList& list) { text = encode_svg(list, options.simd); });
  return text;
}

}  // namespace pinhole
