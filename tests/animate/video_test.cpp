#include <fmt/core.h>

#include <algorithm>

#include "animate/studio.hpp"
#include "io/images/png_chunks.hpp"
#include "support/libpng.hpp"

namespace pinhole::test {
namespace {

/// "width,height,rate,frames".
std::string probe(const Studio& studio, const std::string& file) {
  return studio.sh(
      "ffprobe -v error -count_frames -of csv=p=0 -show_entries "
      "stream=width,height,avg_frame_rate,nb_read_frames file:" +
      file);
}

/// Every frame as RGBA, by the colour tags in the file.
std::string decode(const Studio& studio, const std::string& file) {
  return studio.sh(
      fmt::format("ffmpeg -v error {} -i {} -sws_flags accurate_rnd+full_chroma_int "
                  "-vsync 0 -f rawvideo -pix_fmt rgba -",
                  file.ends_with(".webm") ? "-c:v libvpx-vp9" : "", file));
}

std::string stream(const Studio& studio, const std::string& arguments) {
  return studio.sh("pinhole animate -o - --format rgba " + arguments);
}

/// Of the pixel at `index`, from `expected`.
int distance(std::string_view pixels, std::size_t index, Rgba8 expected) {
  const auto found = as_bytes(pixels.substr(4 * index, 4));
  REQUIRE(found.size() == 4);
  return std::max({std::abs(found[0] - expected.r), std::abs(found[1] - expected.g),
                   std::abs(found[2] - expected.b), std::abs(found[3] - expected.a)});
}

}  // namespace

TEST_CASE("streams hold the frames in order") {
  const Studio studio;
  studio.sh("pinhole animate spin.json -o f");
  std::string pixels;
  std::string files;
  for (int frame = 0; frame < 12; ++frame) {
    const Image image = load_image(studio / fmt::format("f/{:04}.png", frame));
    pixels += as_text({&image.pixels().front().r, image.pixels().size_bytes()});
    files += as_text(encode_png(image));
  }
  CHECK((stream(studio, "spin.json") == pixels));
  CHECK((studio.sh("pinhole animate spin.json -o - --format png") == files));

  // BT.601's published values for red.
  studio.write("red.json", R"({"size": [1, 1], "background": "red"})");
  CHECK(studio.sh("pinhole animate red.json --duration 0.08 --fps 25 -o - --format y4m") ==
        "YUV4MPEG2 W1 H1 F25:1 Ip A1:1 C444 XCOLORRANGE=LIMITED\nFRAME\n\x51\x5a\xf0"
        "FRAME\n\x51\x5a\xf0");
}

TEST_CASE("an APNG loops, numbers its chunks, and shows its first frame to plain readers") {
  const Studio studio;
  studio.sh(
      "pinhole animate spin.json --frames 4..6 -o a.apng; pinhole render spin.json --frame 4 -o "
      "4.png");
  const std::string file = read_text(studio / "a.apng");
  std::string outline;
  for (const PngChunk& chunk : split_png(as_bytes(file))) {
    outline += chunk.type;
    if (chunk.type[0] >= 'a') outline += std::to_string(read_big_endian(chunk.data.data()));
    if (chunk.type == "acTL") CHECK(read_big_endian(&chunk.data[4]) == 0);
    outline += ' ';
  }
  CHECK(outline == "IHDR acTL3 fcTL0 IDAT fcTL1 fdAT2 fcTL3 fdAT4 IEND ");
  CHECK((libpng_samples(as_bytes(file)) == libpng_samples(as_bytes(read_text(studio / "4.png")))));
}

TEST_CASE("an APNG is lossless, even where only later frames have alpha" *
          needs_program("ffmpeg")) {
  const Studio studio;
  studio.write(
      "fade.json",
      R"({"size": [33, 21], "background": [1, 0, 0, "1 - t"], "objects": [{"mesh": "cube"}]})");
  for (const std::string input : {"spin.json", "fade.json --turntable --fps 2"}) {
    studio.sh("pinhole animate -o a.apng " + input);
    CHECK((decode(studio, "a.apng") == stream(studio, input)));
  }
}

TEST_CASE("ffprobe reads every container's size, rate and count, under any name" *
          needs_program("ffmpeg")) {
  const Studio studio;
  for (const std::string extension : {"apng", "y4m", "gif", "MP4", "webm"}) {
    const std::string name = "'-a:b %03d $(x);." + extension + "'";
    studio.sh("pinhole animate spin.json --fps 12.5 --duration 0.8 --output=" + name);
    CHECK(probe(studio, name) == (extension == "MP4" ? "34,22,25/2,10\n" : "33,21,25/2,10\n"));
  }
  CHECK(studio.sh("ls -A | wc -l") == "6\n");

  studio.sh("pinhole animate spin.json --fps 60 -o fast.gif");
  CHECK(probe(studio, "fast.gif") == "33,21,50/1,50\n");
  studio.sh("pinhole animate spin.json --fps 100 -o fast.apng");
  CHECK(probe(studio, "fast.apng").ends_with(",90\n"));
  CHECK(contains(read_text(studio / "fast.apng"), std::string("\0\1\0\x5a", 4)));  // 1/90 s each.
  studio.sh("pinhole animate spin.json --fps 30 --strict -o odd.mp4");
  CHECK(studio.sh(
            "ffprobe -v error -of csv=p=0 -show_entries stream=pix_fmt,color_range,color_space,"
            "color_transfer,color_primaries odd.mp4") == "yuv420p,tv,bt709,iec61966-2-1,bt709\n");
  // The padding continues the picture.
  studio.write("green.json", R"({"size": [15, 9], "background": "#20c040"})");
  studio.sh("pinhole animate green.json --duration 0.1 -o green.mp4");
  CHECK(distance(decode(studio, "green.mp4"), 16 * 10 - 1, {0x20, 0xc0, 0x40, 255}) <= 3);
}

TEST_CASE("videos keep colours, and show transparency or lay it over white" *
          needs_program("ffmpeg")) {
  const Studio studio;
  // Three bars, 16 pixels each: opaque, translucent and empty. After frame 0 the first one is gone.
  studio.write("bars.json", R"json({"size": [48, 16], "background": "transparent",
    "camera": {"type": "pixels"}, "animation": {"fps": 10, "duration": 0.2},
    "meshes": {"bar": {"positions": [[0, 0], [16, 0], [16, 16], [0, 16]], "faces": [[0, 1, 2, 3]]}},
    "objects": [{"mesh": "bar", "color": "#20c040", "transform": [{"translate": ["-99 * frame", 0]}]},
      {"mesh": "bar", "color": "#0000ff40", "transform": [{"translate": [16, 0]}]}]})json");
  constexpr Rgba8 kOpaqueWhite{255, 255, 255, 255};
  for (const std::string file : {"a.y4m", "a.mp4", "a.gif", "a.webm"}) {
    INFO(file);
    studio.sh("pinhole animate bars.json -o " + file);
    const std::string pixels = decode(studio, file);
    constexpr int kRow = 8 * 48;
    CHECK(distance(pixels, kRow + 8, {0x20, 0xc0, 0x40, 255}) <= 3);
    CHECK(distance(pixels, kRow + 24,
                   file == "a.webm" ? Rgba8{0, 0, 255, 64} : Rgba8{191, 191, 255, 255}) <= 3);
    for (const int empty : {kRow + 40, 16 * 48 + kRow + 8}) {
      if (file == "a.gif" || file == "a.webm") {
        CHECK(as_bytes(pixels)[4 * empty + 3] <= 3);
      } else {
        CHECK(distance(pixels, empty, kOpaqueWhite) <= 3);
      }
    }
  }
}

TEST_CASE("a transparent GIF loses no pixel, and no frame shows through a later one" *
          needs_program("ffmpeg")) {
  const Studio studio;
  // A small shape jumps about, and in frame 20 another covers everything.
  studio.write("jump.json", R"json({"size": [24, 16], "samples": 1, "background": "transparent",
    "camera": {"type": "pixels"}, "animation": {"fps": 10, "duration": 4}, "objects": [
    {"mesh": "f", "color": "red", "transform": [
      {"translate": ["30 * random(frame) - 3", "20 * random(frame + 99) - 3"]},
      {"rotate": "37 * frame"}, {"scale": 0.08}]},
    {"mesh": "f", "color": "blue", "transform": [{"translate": ["frame == 20 ? 0 : 99", 0]}]}]})json");
  studio.sh("pinhole animate jump.json -o a.gif");
  const std::string expected = stream(studio, "jump.json");
  const std::string found = decode(studio, "a.gif");
  REQUIRE(found.size() == expected.size());
  std::vector<std::size_t> changed;
  for (std::size_t pixel = 0; pixel < found.size() / 4; ++pixel) {
    if (found[4 * pixel + 3] != expected[4 * pixel + 3]) changed.push_back(pixel);
  }
  CHECK(changed == std::vector<std::size_t>{21 * 24 * 16 - 1});  // The covered frame's last pixel.
}

TEST_CASE("a GIF's palette holds a colour that a single frame shows" * needs_program("ffmpeg")) {
  const Studio studio;
  studio.write(
      "flash.json",
      R"json({"size": [8, 8], "background": ["frame == 77 ? 0.8 : 0", 0.2, "frame / 100"]})json");
  studio.sh("pinhole animate flash.json --duration 3 -o a.gif");
  CHECK((decode(studio, "a.gif") == stream(studio, "flash.json --duration 3")));
}

TEST_CASE("an ffmpeg that is absent or fails gives an error and spares the earlier file") {
  const Studio studio;
  studio.write("f/a.mp4", "earlier");
  const std::string animate =
      "PATH=$PWD/bin $(command -v pinhole) animate spin.json --size 400x400 -o f/a.mp4";
  studio.refuses(animate, "ffmpeg, which is not on PATH");
  for (const auto& [body, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"echo no such encoder >&2; exit 3", "(exit status 3): no such encoder"},
           {"kill -9 $$", "ffmpeg failed (Killed)"},
           {"exit 0", "before it had read every frame"},
           {"/bin/cat > /dev/null", "ffmpeg wrote nothing"}}) {
    std::filesystem::permissions(studio.write("bin/ffmpeg", "#!/bin/sh\n" + body),
                                 std::filesystem::perms::owner_all);
    studio.refuses(animate, words);
  }
  CHECK(studio.files("f") == "a.mp4");
  CHECK(read_text(studio / "f/a.mp4") == "earlier");
}

TEST_CASE("a failure of the real ffmpeg is reported" * needs_program("ffmpeg")) {
  const Studio studio;
  studio.write("f/a.mp4", "earlier");
  studio.refuses("ulimit -f 2; pinhole animate spin.json --size 200x200 -o f/a.mp4",
                 "ffmpeg failed");
  CHECK(studio.files("f") == "a.mp4");
  CHECK(read_text(studio / "f/a.mp4") == "earlier");
}

}  // namespace pinhole::test
