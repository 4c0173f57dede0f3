#include <future>
#include <iostream>
#include <pinhole/pinhole.hpp>

int main() try {
  using namespace pinhole;
  const Scene scene = load_scene("scenes/cube.json");
  std::future<Image> other = std::async(std::launch::async, [&] { return render(scene, 0.5); });
  const Image mine = render(scene, 0.5, {.threads = 1});

  const Comparison twins = compare_images(mine, other.get());
  const Comparison later = compare_images(mine, render(scene, 1), {.tolerance = 2});
  std::cout << twins.differing_pixels << " pixels differ between the two renders, and "
            << later.differing_pixels << " half a second later\n";
  return twins.same && !later.same ? 0 : 1;
} catch (const pinhole::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
