#include "plugin.hpp"

#include <iostream>
#include <pinhole/pinhole.hpp>

int render_to_file(const char* input, const char* output) try {
  pinhole::save_image(pinhole::render(pinhole::load_scene(input)), output);
  return 0;
} catch (const pinhole::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
