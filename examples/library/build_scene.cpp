#include <pinhole/pinhole.hpp>

int main() {
  using namespace pinhole;
  MeshData triangle;
  triangle.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  triangle.triangles = {{0, 1, 2}};

  Scene scene{.size = {320, 240}, .duration = 1};
  scene.objects.push_back({.shape = std::make_shared<const Mesh>(std::move(triangle)),
                           .transform = {rotate("60 * (i + u)")},
                           .repeat = 6,
                           .color = Paint("i / 6", 0.4, 0.8),
                           .stroke = StrokeStyle{.width = 2}});

  Renderer renderer(scene, {.threads = 2});
  Image image;
  for (int frame = 0; frame < renderer.frame_count(); ++frame) {
    renderer.render_frame(frame, image);
    save_image(image, "frames/" + std::to_string(frame) + ".png");
  }
}
