// Times pinhole's PNG writer against stock stb_image_write and against ISA-L, on the given images.
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "pinhole/image_io.hpp"
#include "stopwatch.hpp"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace {
using namespace pinhole;
using Bytes = std::vector<std::uint8_t>;

long page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

struct Measure {
  double ms = 0;
  double bytes = 0;
};

Measure stock_stb(const Bytes& rgb, Size size) {
  Measure measure;
  const auto count = [](void* total, void*, int bytes) { *static_cast<double*>(total) = bytes; };
  measure.ms = bench::best_milliseconds(3, [&] {
    stbi_write_png_to_func(count, &measure.bytes, size.width, size.height, 3, rgb.data(), 0);
  });
  return measure;
}

/// The Up filter and level 1, into buffers that are already there: the fastest way with a library.
Measure isal(const Bytes& rgb, Size size) {
  const std::size_t row = 3 * size.width;
  Bytes filtered((row + 1) * size.height, 2);
  Bytes out(2 * filtered.size() + 1024);
  Bytes state(ISAL_DEF_LVL1_DEFAULT);
  isal_zstream stream;
  const double ms = bench::best_milliseconds(10, [&] {
    std::copy_n(rgb.data(), row, &filtered[1]);
    for (int y = 1; y < size.height; ++y) {
      const std::uint8_t* now = &rgb[y * row];
      std::transform(now, now + row, now - row, &filtered[y * (row + 1) + 1], std::minus());
    }
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = state.data();
    stream.level_buf_size = state.size();
    stream.gzip_flag = IGZIP_ZLIB;
    stream.next_in = filtered.data();
    stream.avail_in = filtered.size();
    stream.next_out = out.data();
    stream.avail_out = out.size();
    stream.end_of_stream = 1;
    if (isal_deflate_stateless(&stream) != COMP_OK) fail("ISA-L failed");
  });
  return {ms, static_cast<double>(stream.total_out)};
}

void print_row(const std::filesystem::path& path) {
  const Image image = load_image(path);
  if (image.channels() != Channels::rgb) fail("{}: expected an RGB image", path.string());
  if (decode_image(encode_png(image)) != image) fail("{}: the pixels changed", path.string());
  Bytes rgb;
  for (const Rgba8 pixel : image.pixels()) rgb.insert(rgb.end(), {pixel.r, pixel.g, pixel.b});

  Measure ours;
  const auto encode = [&] { ours.bytes = encode_png(image).size(); };
  with_threads(1, [&] { ours.ms = bench::best_milliseconds(20, encode); });
  const double all_cores_ms = bench::best_milliseconds(20, encode);
  constexpr int kFrames = 40;
  const auto encode_many = [&] {
    parallel_ranges(kFrames, 1, [&](std::size_t, std::size_t) { encode_png(image); });
  };
  encode_many();
  const long faults_before = page_faults();
  const double batch_ms = bench::best_milliseconds(2, encode_many) / kFrames;
  const double faults = (page_faults() - faults_before) / (2.0 * kFrames);

  const Measure stb = stock_stb(rgb, image.size());
  const Measure library = isal(rgb, image.size());
  fmt::print("{:<12}{:7.2f}{:8.0f}x{:7.2f}{:8.1f}x{:7.2f}{:8.2f}x{:8.2f}x{:8.1f}\n",
             path.stem().string(), ours.ms, stb.ms / ours.ms, ours.bytes / stb.bytes,
             library.ms / ours.ms, ours.bytes / library.bytes, ours.ms / all_cores_ms,
             ours.ms / batch_ms, faults);
}

}  // namespace

int main(int argc, char** argv) try {
  fmt::print(
      "           one core   against stb   against ISA-L   speed-up, all cores  faults\n"
      "frame            ms    speed   size    speed   size  1 image    batch  a frame\n");
  for (int i = 1; i < argc; ++i) print_row(argv[i]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
