#include <pinhole/pinhole.hpp>

int main() {
  pinhole::Scene scene = pinhole::load_scene("scenes/f.json");  // or a model file
  scene.params["angle"] = 90;
  pinhole::save_image(pinhole::render(scene), "f.png");
}
