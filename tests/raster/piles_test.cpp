#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <memory>
#include <thread>
#include <vector>

#include "image/mipmaps.hpp"
#include "image/texture_store.hpp"
#include "raster/bin/frame_bins.hpp"
#include "raster/rasterizer.hpp"
#include "raster/scalar_renderer.hpp"
#include "raster/targets/color_target.hpp"
#include "raster/tiler.hpp"
#include "support/draw_lists.hpp"

// Frames that are too large to draw in the plain way: deep layers, many marks and large textures.
namespace pinhole::test {
namespace {

/// A picture whose tiles are taken early or only when complete, as asked.
class WatchedTarget : public ColorTarget {
 public:
  WatchedTarget(const Frame& frame, Image& image, bool early)
      : ColorTarget(best_simd(), frame, image), early_(early) {}

  bool takes_early() const override { return early_; }
  void take(Tile& tile) const override {
    const std::size_t before = tile.translucent_bytes;
    ColorTarget::take(tile);
    if (tile.translucent_bytes < before) ++thinned;
    if (tile.rect.height() <= 16) ++low_tiles;
  }

  mutable std::atomic<int> thinned = 0;
  mutable std::atomic<int> low_tiles = 0;

 private:
  bool early_;
};

/// Triangles that overlap, at depths up to `deepest`, each up to `tilt` deeper at its corners.
void add_pile(DrawList& list, int count, int deepest, int tilt, float alpha, Random& random) {
  for (int k = 0; k < count; ++k) {
    MeshData mesh{.triangles = {{0, 1, 2}}};
    mesh.uvs[0] = {{0, 0}, {1, 0}, {0, 1}};
    const glm::vec2 at(random.real(-4, list.size.width + 4), random.real(-4, list.size.height + 4));
    const int depth = random.integer(0, deepest);
    for (const glm::vec2 corner : {glm::vec2(-19, -13), {21, -9}, {1, 17}}) {
      mesh.positions.emplace_back(at + corner, depth + random.integer(0, tilt));
    }
    add_draw(list, std::move(mesh),
             {static_cast<float>(k % 2), static_cast<float>(k % 7) / 6, 0.5F, alpha});
  }
}

void make_leaves(DrawList& list, Shading shading, Random& random) {
  Image leaf({8, 8}, Channels::rgba);
  for (Rgba8& texel : leaf.pixels()) {
    texel = {200, 255, 90, static_cast<std::uint8_t>(random.chance(0.6) ? 255 : 0)};
  }
  Material& material = add_material(list, list.draws.front());
  material.maps[MapSlot::color].texture = std::make_shared<Texture>(leaf);
  material.alpha_cutoff = 0.5F;
  list.lighting.lamps = {{}};
  for (Draw& draw : list.draws) {
    draw.surface.material = &material;
    draw.surface.shading = shading;
  }
}

void check_thinned_out_alike(const DrawList& list, bool is_plain) {
  Tiler tiler(best_simd());
  const Frame& frame = tiler.bin(list, Purpose::color);
  Image whole(list.size, Channels::rgb);
  Image thinned = whole;
  tiler.paint(WatchedTarget(frame, whole, false));
  const WatchedTarget early(frame, thinned, true);
  tiler.paint(early);
  CHECK(early.thinned > 0);
  CHECK(count_differences(thinned, whole) == 0);
  if (!is_plain) return;
  const Image expected = render_scalar(list);
  for (const Simd simd : usable_simd()) {
    CHECK(count_differences(render_fast(list, simd), expected) == 0);
  }
}

}  // namespace

TEST_CASE("layers that no light reaches are left out without changing a pixel") {
  for (const int samples : {1, 4, 16}) {
    CAPTURE(samples);
    Random random(samples);
    for (const int tilt : {0, 30}) {
      DrawList list = pixel_space({16, 16}, samples);
      add_pile(list, 500, tilt, tilt, 0.7F, random);
      check_thinned_out_alike(list, true);
    }
    for (const Shading shading : {Shading::unlit, Shading::physical}) {
      DrawList list = pixel_space({16, 16}, samples);
      add_pile(list, 300, 200, 9, 1, random);
      make_leaves(list, shading, random);
      check_thinned_out_alike(list, shading == Shading::unlit);
    }
  }
}

TEST_CASE("the passes of a deep pile of leaves show the nearest of each leaf's own passes") {
  Random random(1);
  DrawList list = pixel_space({16, 16}, 1);
  add_pile(list, 300, 200, 9, 1, random);
  make_leaves(list, Shading::unlit, random);
  for (Draw& draw : list.draws) draw.id = 1;
  Rasterizer rasterizer(best_simd());
  Passes all;
  rasterizer.render_passes(list, {.depth = true}, all);

  std::vector<float> nearest(all.depth.size(), 1e9F);
  DrawList one = list;
  for (const Draw& draw : list.draws) {
    one.draws = {draw};
    Passes own;
    rasterizer.render_passes(one, {.depth = true, .id = true}, own);
    for (std::size_t k = 0; k < nearest.size(); ++k) {
      if (own.id[k] != 0) nearest[k] = std::min(nearest[k], own.depth[k]);
    }
  }
  for (std::size_t k = 0; k < nearest.size(); ++k) {
    REQUIRE(all.depth[k] == doctest::Approx(nearest[k]).epsilon(1e-3));
  }
}

TEST_CASE("a frame that is drawn in bands has the same pixels") {
  for (const int samples : {1, 4, 16}) {
    Random random(samples);
    DrawList list = pixel_space({150, 141}, samples);
    add_pile(list, 200, 50, 20, 1, random);
    for (Draw& draw : list.draws) {
      draw.fill = random.chance(0.3);
      draw.stroke = Stroke{.color = {0, 0, 0, random.chance(0.5) ? 1 : 0.5F},
                           .cap = Cap::round,
                           .hidden = random.chance(0.2) ? Hidden::dashed : Hidden::by_painted_faces,
                           .width = random.real(0.5, 4)};
      if (random.chance(0.3)) draw.points = Points{.shape = PointShape::round, .size = 7};
    }
    Tiler tiler(best_simd(), 1);
    Image banded(list.size, Channels::rgb);
    const WatchedTarget target(tiler.bin(list, Purpose::color), banded, true);
    tiler.paint(target);
    CHECK(target.low_tiles >= 2 * 9);
    CHECK(count_differences(banded, render_fast(list)) == 0);
  }
}

TEST_CASE("many threads leave most of their marks in one place, and lose none") {
  constexpr std::size_t kThreads = 4;
  constexpr std::size_t kBatches = 600;
  const std::vector<Mark> marks(256, Mark{.x = {5, 6, 6, 5}, .y = {5, 5, 6, 6}});
  FrameBins bins;
  bins.reset(BinGrid({64, 64}, {32, 32}));
  std::latch all_started(kThreads);
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (std::size_t k = 0; k < kThreads; ++k) {
    threads.emplace_back([&, k] {
      bins.local();
      all_started.arrive_and_wait();
      for (std::size_t batch = 0; batch < kBatches; ++batch) {
        bins.add(best_simd(), {marks, 1, k == 0}, PixelRect::of(0, 0, 63, 63));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::size_t opaque = 0;
  std::size_t translucent = 0;
  for (const Bins* share : bins.shares()) {
    opaque += (*share)[0].opaque_marks.size();
    translucent += (*share)[0].translucent_marks.size();
  }
  CHECK(translucent == kBatches * marks.size());
  CHECK(opaque == (kThreads - 1) * translucent);
  CHECK((*bins.shares().back())[0].opaque_marks.size() > opaque / 2);
}

TEST_CASE("a texture is decoded only when it is drawn, and again only for a finer level") {
  Random random(1);
  Image image({37, 20}, Channels::rgb);
  for (Rgba8& texel : image.pixels()) texel = {std::uint8_t(random.integer(0, 255)), 9, 99, 255};
  int decodings = 0;
  const auto texture = std::make_shared<Texture>(image.size(), image.channels(), [&] {
    ++decodings;
    return image;
  });
  DrawList list = pixel_space({16, 16});
  add_pile(list, 1, 0, 0, 1, random);
  add_material(list, list.draws[0]).maps[MapSlot::normal].texture = texture;
  render_fast(list);
  CHECK_FALSE(texture->is_translucent());
  CHECK(decodings == 0);

  const Mipmaps& mipmaps = mipmaps_of(*texture, Encoding::srgb);
  const Image half = halved(image, Encoding::srgb);
  CHECK(mipmaps.level(2) == halved(half, Encoding::srgb));
  CHECK(mipmaps.level(5).size() == Size{1, 1});
  CHECK(spread_texels(*texture).front() == image.pixels()[6]);
  CHECK(decodings == 1);
  CHECK(mipmaps.level(1) == half);
  CHECK(decodings == 2);
  CHECK(&mipmaps.level(0) == &texture->image());
  mipmaps_of(*texture, Encoding::as_stored).columns();
  CHECK(decodings == 3);
}

TEST_CASE("a small picture of large textures keeps only their coarse levels") {
  for (const Shading shading : {Shading::unlit, Shading::physical}) {
    Random random(2);
    DrawList list = pixel_space({48, 48});
    add_pile(list, 50, 9, 9, 1, random);
    std::atomic<int> decodings = 0;
    for (Draw& draw : list.draws) {
      draw.surface.shading = shading;
      add_material(list, draw).maps[MapSlot::color].texture =
          std::make_shared<Texture>(Size{1024, 1024}, Channels::rgb, [&] {
            ++decodings;
            return Image({1024, 1024}, Channels::rgb, {9, 99, 199, 255});
          });
    }
    render_fast(list);
    CHECK(decodings == 50);
    for (const Draw& draw : list.draws) {
      CHECK_FALSE(draw.surface.material->map(MapSlot::color)->texture->store().keeps_image());
    }
  }
}

}  // namespace pinhole::test
