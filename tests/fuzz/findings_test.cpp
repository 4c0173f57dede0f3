#include <doctest/doctest.h>
#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>

#include "io/images/png_reader.hpp"
#include "io/models/readers.hpp"
#include "pinhole/error.hpp"
#include "pinhole/render.hpp"

// What the fuzzers found, cut down. Some of these faults show only under PINHOLE_SANITIZE.
namespace pinhole {
namespace {

/// The middle pixel of a scene with this one object, 9 pixels across.
Rgba8 middle_of(std::string_view object, std::string_view other_keys = "") {
  const std::string json =
      fmt::format(R"({{"size": [9, 9], {} "objects": [{}]}})", other_keys, object);
  return render(parse_scene(json)).at(4, 4);
}

}  // namespace

TEST_CASE("a run of zeros under the Paeth filter reads nothing past a narrow PNG's rows") {
  constexpr std::array<std::uint8_t, 13> kOneByFiveGrey{0, 0, 0, 1, 0, 0, 0, 5, 8, 0, 0, 0, 0};
  constexpr std::array<std::uint8_t, 10> kRows{4, 0, 4, 0, 4, 0, 4, 7, 4, 0};
  Bytes stream(64);
  libdeflate_compressor* const compressor = libdeflate_alloc_compressor(1);
  stream.resize(
      libdeflate_zlib_compress(compressor, kRows.data(), kRows.size(), stream.data(), 64));
  libdeflate_free_compressor(compressor);
  const std::vector<PngChunk> chunks{{"IHDR", kOneByFiveGrey}, {"IDAT", stream}, {"IEND", {}}};
  for (const Simd simd : usable_simd()) {
    CHECK(decode_png(chunks, simd).image.at(0, 4) == Rgba8{7, 7, 7, 255});
  }
}

TEST_CASE("a glTF image that starts past the end of its buffer is an error") {
  constexpr std::string_view kGltf = R"({"asset": {"version": "2.0"},
      "buffers": [{"byteLength": 3, "uri": "data:application/octet-stream;base64,AAAA"}],
      "bufferViews": [{"buffer": 0, "byteOffset": 4294967295, "byteLength": 1}],
      "images": [{"bufferView": 0, "mimeType": "image/png"}]})";
  References no_files;
  CHECK_THROWS_AS(read_gltf(as_bytes(kGltf), no_files), Error);
}

TEST_CASE("a triangle that is far smaller than its mesh gets a normal of unit length") {
  const auto lit = [](double far_away) {
    return middle_of(fmt::format(R"({{"mesh": {{"faces": [[0, 1, 2]],
        "positions": [[-9, -9, 0], [9, -9, 0], [0, 9, 0], [0, 0, {}]]}}}})",
                                 -far_away),
                     R"("camera": {"eye": [0, 0, 5], "target": [0, 0, 0], "near": 1, "far": 9},)");
  };
  for (const double far_away : {1e6, 1e9, 1e11, 1e12, 1e13}) CHECK(lit(far_away) == lit(1));
}

TEST_CASE("a triangle whose sides overflow a float is drawn") {
  MeshData data;
  data.positions = {{-3e38F, -3e38F, 0}, {3e38F, -3e38F, 0}, {0, 3e38F, 0}};
  data.triangles = {{0, 1, 2}};
  Scene scene = parse_scene(R"({"size": [9, 9], "objects": [{"transform": [{"scale": 1e-9}]}]})");
  scene.objects[0].shape = MeshPtr(std::make_shared<Mesh>(std::move(data)));
  CHECK(render(scene).at(4, 4) != Rgba8{255, 255, 255, 255});
}

}  // namespace pinhole
