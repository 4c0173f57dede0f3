// Writes the sample models into a folder, and times frames of them.

#include "llvmpipe.hpp"
#include "pinhole/compare.hpp"
#include "raster/rasterizer.hpp"
#include "sample.hpp"
#include "scene/prepared_scene.hpp"
#include "stopwatch.hpp"

namespace pinhole::bench {
namespace {

/// Returns whether the two pictures are alike.
bool time_frame(Scene scene, int samples) {
  scene.size = {1920, 1080};
  scene.samples = samples;
  scene.occlusion = false;
  const PreparedScene prepared(scene);
  DrawList list;
  prepared.evaluate({}, list);
  Image ours(list.size, Channels::rgb);
  Image theirs;
  const PhysicalLlvmpipe peer(list);
  const double peer_time = best_milliseconds(5, [&] { peer.render(theirs); });

  bool are_alike = true;
  for (const Simd simd : usable_simd()) {
    if (simd != best_simd() && simd != Simd::avx2) continue;
    Rasterizer rasterizer(simd);
    list.lighting.occlusion = true;
    const double occluded = best_milliseconds(5, [&] { rasterizer.render(list, ours); });
    list.lighting.occlusion = false;
    const double time = best_milliseconds(15, [&] { rasterizer.render(list, ours); });
    Passes passes;
    const double passes_time = best_milliseconds(15, [&] {
      rasterizer.render_passes(list, {true, true, true}, passes);
    });
    const double off =
        100.0 * compare_images(theirs, ours, {.tolerance = 8}).differing_pixels / list.size.area();
    fmt::print(
        "1080p, {} samples, {:6}  {:6.1f} ms  llvmpipe {:6.1f} ms  {:4.1f}x  ({:.2f}% of pixels "
        "off by over 8; "
        "with occlusion {:.1f} ms; three passes {:.1f} ms)\n",
        samples, simd_name(simd), time, peer_time, peer_time / time, off, occluded, passes_time);
    are_alike &= off < 1;
  }
  return are_alike;
}

bool run(const std::filesystem::path& folder, int seed) {
  write_textured_glb(sample_mesh(15'000, seed), 2048, folder / "five-maps.glb");
  write_stl(sample_mesh(100'000, seed), folder / "100k.stl");
  write_stl(sample_mesh(1'000'000, seed), folder / "1M.stl");
  const Scene scene = load_scene(folder / "five-maps.glb");
  const bool are_alike = time_frame(scene, 4);
  return time_frame(scene, 1) && are_alike;
}

}  // namespace
}  // namespace pinhole::bench

int main(int argc, char** argv) try {
  if (argc != 3) pinhole::fail("usage: bench_physical FOLDER SEED");
  return pinhole::bench::run(argv[1], std::stoi(argv[2])) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
