#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>

#include "base/parallel.hpp"
#include "io/images/huffman.hpp"
#include "io/images/indexed_png.hpp"
#include "io/images/png_compress.hpp"
#include "io/images/png_reader.hpp"
#include "io/png_parts.hpp"
#include "pinhole/error.hpp"
#include "support/libpng.hpp"
#include "support/paths.hpp"

namespace pinhole::test {
namespace {

bool agrees_with_libpng(const StoredImage& ours, const Bytes& file) {
  const std::vector<Rgba16> expected = libpng_samples(file);
  const auto narrowed = [](Rgba16 pixel) {
    const auto round = [](double value) -> std::uint8_t { return std::lround(value / 257); };
    return Rgba8{round(pixel.r), round(pixel.g), round(pixel.b), round(pixel.a)};
  };
  const bool is_deep = split_png(file).front().data[8] == 16;
  return std::ranges::equal(ours.image.pixels(), expected, {}, {}, narrowed) &&
         (is_deep ? std::ranges::equal(ours.deep, expected) : ours.deep.empty());
}

/// Runs, repeats of earlier pixels, small steps and noise, in stretches of any length.
Image patchwork(Size size, Channels channels, Random& random) {
  Image image(size, channels, {255, 255, 255, 255});
  const std::span<Rgba8> pixels = image.pixels();
  const int only_kind = random.integer(0, 9);
  for (std::size_t at = 1; at < pixels.size();) {
    const int kind = only_kind < 5 ? only_kind : random.integer(0, 4);
    const std::size_t far = random.integer(1, 12000);
    const std::size_t back = std::min<std::size_t>(at, kind == 0   ? size.width
                                                       : kind == 1 ? far
                                                                   : 1);
    const int longest = random.chance(0.8) ? 8 : 700;
    const std::size_t end = std::min(pixels.size(), at + random.integer(1, longest));
    for (; at < end; ++at) {
      Rgba8& pixel = pixels[at] = pixels[at - back];
      if (kind < 3) continue;
      for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b, &pixel.a}) {
        *channel += random.integer(0, kind == 3 ? 1 : 255);
      }
      if (channels == Channels::rgb) pixel.a = 255;
    }
  }
  return image;
}

void check_refused(const Bytes& file, const char* cause) {
  CHECK_THROWS_WITH_AS(decode_image(file), doctest::Contains(cause), Error);
}

}  // namespace

TEST_CASE("every kind of PNG decodes as in libpng, on every instruction set") {
  Random random(1);
  for (const int type : {0, 2, 3, 4, 6}) {
    for (const int depth : {1, 2, 4, 8, 16}) {
      if ((depth < 8 && type != 0 && type != 3) || (depth == 16 && type == 3)) continue;
      for (int round = 0; round < 16; ++round) {
        const PngKind kind{type, depth, round % 2 == 1, type < 4 && round % 4 >= 2};
        const Size size{random.integer(1, round < 8 ? 9 : 300), random.integer(1, 70)};
        const Bytes file = libpng_random_file(size, kind, random);
        for (const Simd simd : usable_simd()) {
          INFO("type ", type, ", depth ", depth, ", round ", round, ", ", simd_name(simd));
          CHECK(agrees_with_libpng(decode_png(split_png(file), simd), file));
        }
      }
    }
  }
}

TEST_CASE("rows that repeat themselves in stretches are unfiltered as in libpng") {
  Random random(3);
  for (int round = 0; round < 120; ++round) {
    const std::uint8_t depth = random.chance(0.5) ? 8 : 16;
    const std::uint8_t type = 2 * random.integer(0, 3);
    const int pixel_bytes = std::array{1, 3, 2, 4}[type / 2] * depth / 8;
    const Size size{random.integer(1, 900), random.integer(1, 70)};
    const int main_filter = random.integer(0, 4);
    const int ground = random.chance(0.7) ? 0 : 1;
    std::vector<std::uint8_t> rows;
    for (int y = 0; y < size.height; ++y) {
      rows.push_back(random.chance(0.8) ? main_filter : random.integer(0, 4));
      const std::size_t start = rows.size();
      rows.resize(start + static_cast<std::size_t>(size.width) * pixel_bytes, ground);
      if (random.chance(0.2)) rows[random.integer(start, rows.size() - 1)] = 1 + round;
    }
    const Bytes file =
        png_of({{"IHDR", header(size.width, size.height, depth, type)}, {"IDAT", zlib(rows)}});
    for (const Simd simd : usable_simd()) {
      INFO("round ", round, ", ", simd_name(simd));
      CHECK(agrees_with_libpng(decode_png(split_png(file), simd), file));
    }
  }
}

TEST_CASE("libpng reads back a picture with a palette, at any width") {
  Random random(4);
  std::vector<Rgba8> palette(256);
  for (std::uint8_t index = 0; Rgba8 & color : palette) color = {index++, 7, 200, 255};
  std::vector<Size> sizes{{16383, 40}, {1, 16384}, {641, 900}};
  for (int width = 1; width < 90; ++width) sizes.push_back({width, random.integer(1, 30)});
  for (const Size size : sizes) {
    const Image source = patchwork(size, Channels::rgb, random);
    IndexedImage image(size, palette);
    for (int y = 0; y < size.height; ++y) {
      std::ranges::transform(source.row(y), image.row(y).begin(), &Rgba8::r);
    }
    INFO(size.width, "x", size.height);
    CHECK(agrees_with_libpng({image.expanded()}, encode_indexed_png(image)));
  }
}

TEST_CASE("PngSuite decodes as in libpng" * needs_shared("data/pngsuite")) {
  const auto suite = shared_path("data/pngsuite");
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(suite)) {
    if (entry.path().extension() != ".png") continue;
    INFO(entry.path().string());
    CHECK(agrees_with_libpng(load_png(entry.path()), read_file(entry.path(), 1 << 20)));
    ++count;
  }
  CHECK(count > 100);
}

TEST_CASE("libpng reads back what was encoded, and the bytes never vary") {
  Random random(2);
  std::vector<Size> sizes{{1, 1}, {1, 500}, {16384, 9}, {87, 3}, {641, 400}, {640, 300}};
  while (sizes.size() < 60) sizes.push_back({random.integer(1, 400), random.integer(1, 40)});
  for (const Size size : sizes) {
    const Channels channels = random.chance(0.5) ? Channels::rgb : Channels::rgba;
    const Image image = patchwork(size, channels, random);
    const Bytes file = encode_png(image);
    INFO(size.width, "x", size.height);
    CHECK(agrees_with_libpng({image}, file));
    CHECK(decode_image(file) == image);
    for (const Simd simd : usable_simd()) {
      Bytes stream(png_stream_room(image));
      with_threads(1, [&] { stream.resize(compress_png_rows(image, simd, stream.data())); });
      CHECK(std::ranges::equal(stream, split_png(file)[1].data));
    }
  }
}

TEST_CASE("runs of every length survive being cut into matches") {
  for (int width = 1; width < 400; ++width) {
    for (const Channels channels : {Channels::rgb, Channels::rgba}) {
      const Image image({width, 3}, channels, {10, 20, 30, 255});
      CHECK(decode_image(encode_png(image)) == image);
    }
  }
}

TEST_CASE("images encoded at once do not disturb each other") {
  Random random(3);
  const std::array images{patchwork({500, 400}, Channels::rgb, random),
                          patchwork({300, 500}, Channels::rgba, random)};
  std::vector<Bytes> files(16);
  parallel_ranges(files.size(), 1, [&](auto i, auto) { files[i] = encode_png(images[i % 2]); });
  for (std::size_t i = 0; i < files.size(); ++i) CHECK(files[i] == encode_png(images[i % 2]));
}

TEST_CASE("a Huffman code stays complete and within its limit for the most skewed counts") {
  std::vector<std::uint32_t> counts{1, 1};
  while (counts.size() < 30) counts.push_back(counts.end()[-1] + counts.end()[-2]);
  for (const std::uint32_t limit : {5, 7, 14}) {
    std::vector<Code> codes(counts.size());
    build_huffman_code(counts, limit, codes);
    std::uint32_t kraft_sum = 0;
    for (const Code& code : codes) {
      REQUIRE(code.length <= limit);
      kraft_sum += 1 << (limit - code.length);
    }
    CHECK(kraft_sum == 1U << limit);
  }
}

TEST_CASE("a PNG that is cut short or has any byte changed is refused") {
  Random random(4);
  const Bytes file = encode_png(patchwork({9, 7}, Channels::rgb, random), {{{"key", "value"}}});
  for (std::size_t at = 0; at < file.size(); ++at) {
    CHECK_THROWS_AS(split_png(std::span(file).first(at)), Error);
    Bytes changed = file;
    changed[at] ^= 1 << at % 8;
    CHECK_THROWS_AS(split_png(changed), Error);
  }
}

TEST_CASE("a PNG that contradicts itself is refused with the cause") {
  const Bytes grey = header(2, 1, 8, 0);
  const Bytes row = zlib({0, 1, 2});
  CHECK(decode_image(png_of({{"IHDR", grey}, {"IDAT", row}})).at(1, 0) == Rgba8{2, 2, 2, 255});
  check_refused(png_of({{"IHDR", header(1 << 30, 1 << 30, 8, 0)}, {"IDAT", row}}), "1073741824x");
  check_refused(png_of({{"IHDR", header(16384, 16384, 8, 0)}, {"IDAT", row}}), "cannot hold");
  check_refused(png_of({{"IHDR", header(0, 1, 8, 0)}, {"IDAT", row}}), "0x1");
  check_refused(png_of({{"IHDR", header(2, 1, 3, 0)}, {"IDAT", row}}), "3 bits");
  check_refused(png_of({{"IHDR", header(2, 1, 8, 3)}, {"IDAT", row}}), "palette");
  check_refused(png_of({{"IHDR", grey}}), "0 bytes of image data");
  check_refused(png_of({{"IDAT", row}}), "IHDR");
  check_refused(png_of({{"IHDR", grey}, {"IDAT", zlib({0, 1})}}), "not that of 2x1");
  check_refused(png_of({{"IHDR", grey}, {"IDAT", zlib({0, 1, 2, 0, 1, 2})}}), "not that of 2x1");
  check_refused(png_of({{"IHDR", grey}, {"IDAT", zlib({5, 1, 2})}}), "filter 5");
  check_refused(png_of({{"IHDR", grey}, {"IDAT", grey}}), "decompress");
  check_refused(png_of({{"IHDR", grey}, {"CgBI", {}}, {"IDAT", row}}), "CgBI");
}

TEST_CASE("images are saved by extension, in any letter case") {
  const TemporaryFolder folder;
  Image image({16, 16}, Channels::rgba, {0, 0, 0, 0});
  std::ranges::fill(image.pixels().last(128), Rgba8{100, 100, 100, 51});

  const std::vector<PngText> text{{"one", "1"}, {"two", ""}};
  save_image(image, folder / "new/a.PNG", text);
  CHECK(load_image(folder / "new/a.PNG") == image);
  CHECK(read_png_text(folder / "new/a.PNG") == text);

  save_image(image, folder / "a.Jpg");
  const Image over_white = load_image(folder / "a.Jpg");
  CHECK(over_white.at(8, 2) == Rgba8{255, 255, 255, 255});
  CHECK(over_white.at(8, 13) == Rgba8{224, 224, 224, 255});
  const std::string jpeg = read_text(folder / "a.Jpg");
  CHECK_THROWS_AS(load_image(folder.write("cut.jpg", jpeg.substr(0, jpeg.size() - 9))), Error);

  // Both store the bottom row first, as blue, green, red and alpha.
  for (const char* name : {"a.bmp", "a.tga"}) {
    save_image(image, folder / name);
    CHECK(read_text(folder / name).find("\x64\x64\x64\x33") != std::string::npos);
  }
  CHECK_THROWS_AS(save_image(image, folder / "a.gif"), Error);
  CHECK_THROWS_AS(save_image(Image(), folder / "empty.png"), Error);
}

}  // namespace pinhole::test
