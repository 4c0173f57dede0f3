#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <deque>

#include "io/images/image_file.hpp"
#include "io/png_parts.hpp"
#include "pinhole/error.hpp"
#include "support/program.hpp"

// All that a file shows beside its first picture.
namespace pinhole::test {
namespace {

enum Disposal : std::uint8_t { kKeep, kClear, kRestore };

/// A frame of one row, in one colour.
struct Strip {
  std::uint32_t x, width;
  Rgba8 color;
  Disposal disposal = kKeep;
  bool blends = false;
};

Bytes apng_of(const std::vector<Strip>& strips, std::uint32_t claimed) {
  std::deque<Bytes> data{header(3, 1, 8, 6), numbers({claimed, 0})};
  std::vector<PngChunk> chunks{{"IHDR", data[0]}, {"acTL", data[1]}};
  std::uint32_t sequence = 0;
  for (const Strip& strip : strips) {
    const bool is_first = sequence == 0;
    Bytes& control =
        data.emplace_back(numbers({sequence++, strip.width, 1, strip.x, 0, 1 << 16 | 25}));
    append(control, std::array<std::uint8_t, 2>{strip.disposal, strip.blends});
    std::vector<std::uint8_t> row{0};
    for (std::uint32_t x = 0; x < strip.width; ++x) {
      for (const std::uint8_t sample :
           {strip.color.r, strip.color.g, strip.color.b, strip.color.a}) {
        row.push_back(sample);
      }
    }
    Bytes& pixels = data.emplace_back(is_first ? Bytes() : numbers({sequence++}));
    append(pixels, zlib(row));
    chunks.push_back({"fcTL", control});
    chunks.push_back({is_first ? "IDAT" : "fdAT", pixels});
  }
  return png_of(chunks);
}

Bytes fixed(std::initializer_list<double> values) {
  Bytes data;
  for (const double value : values) append(data, big_endian(std::lround(value * 65536)));
  return data;
}

/// A matrix profile with sRGB's green and blue, and one parametric curve.
std::vector<std::uint8_t> icc_profile(double red_x, double gamma, std::uint8_t year = 0) {
  const auto typed = [](std::string_view lead, const Bytes& rest) {
    return std::string(lead) + std::string(as_text(rest));
  };
  using namespace std::string_view_literals;
  const std::string curve =
      typed("para\0\0\0\0\0\3\0\0"sv, fixed({gamma, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045}));
  const std::vector<std::pair<std::string, std::string>> tags{
      {"desc", std::string("desc\0\0\0\0\0\0\0\5Wide\0"sv)},
      {"rXYZ", typed("XYZ \0\0\0\0"sv, fixed({red_x, 0.22249, 0.01392}))},
      {"gXYZ", typed("XYZ \0\0\0\0"sv, fixed({0.38515, 0.71687, 0.09708}))},
      {"bXYZ", typed("XYZ \0\0\0\0"sv, fixed({0.14307, 0.06061, 0.71410}))},
      {"rTRC", curve},
      {"gTRC", curve},
      {"bTRC", curve}};
  std::string table = typed(std::string(128, '\0'), numbers({7}));
  table[25] = static_cast<char>(year);
  std::string data;
  for (const auto& [name, contents] : tags) {
    table += typed(name, numbers({static_cast<std::uint32_t>(132 + 7 * 12 + data.size()),
                                  static_cast<std::uint32_t>(contents.size())}));
    data += contents;
  }
  table += data;
  return {table.begin(), table.end()};
}

ImageTags tags_with(const PngChunk& chunk) {
  const Bytes file = png_of({{"IHDR", header(1, 1, 8, 0)}, chunk, {"IDAT", zlib({0, 0})}});
  return ImageFile(file).tags();
}

ColorProfile embedded(const std::vector<std::uint8_t>& icc) {
  Bytes chunk{'a', 0, 0};
  append(chunk, zlib(icc));
  return tags_with({"iCCP", chunk}).profile;
}

}  // namespace

TEST_CASE("an APNG's frames are blended and disposed of as its specification says") {
  constexpr Rgba8 kRed{255, 0, 0, 255};
  constexpr Rgba8 kGreen{0, 255, 0, 255};
  constexpr Rgba8 kThinBlue{0, 0, 255, 51};
  const Bytes file = apng_of({{0, 3, kRed},
                              {1, 2, kThinBlue, kRestore, true},
                              {0, 1, kGreen, kClear},
                              {0, 1, kThinBlue, kKeep, true},
                              {2, 1, kThinBlue}},
                             5);
  ImageFile image(file);
  REQUIRE(image.frames() == 5);
  CHECK_FALSE(image.has_separate_still());
  for (const std::vector<Rgba8>& expected :
       std::vector<std::vector<Rgba8>>{{kRed, kRed, kRed},
                                       {kRed, {204, 0, 51, 255}, {204, 0, 51, 255}},
                                       {kGreen, kRed, kRed},
                                       {kThinBlue, kRed, kRed},
                                       {kThinBlue, kRed, kThinBlue}}) {
    CHECK(std::ranges::equal(image.next_frame().image.pixels(), expected));
    CHECK(image.seconds() == 0.04);
  }
}

TEST_CASE("an APNG that lacks a frame, or has one outside its picture, is refused") {
  CHECK_THROWS_WITH_AS(ImageFile(apng_of({{0, 3, {}}}, 2)), doctest::Contains("claims 2"), Error);
  CHECK_THROWS_WITH_AS(ImageFile(apng_of({{0, 3, {}}, {2, 2, {}}}, 2)),
                       doctest::Contains("outside"), Error);
}

TEST_CASE("ffmpeg's animations give back the frames that they were made of" *
          needs_program("ffmpeg")) {
  const TemporaryFolder folder;
  REQUIRE(run(folder, R"(set -e
    ffmpeg -v error -f lavfi -i testsrc=size=48x32:rate=5 -frames 4 -start_number 0 %d.png
    ffmpeg -v error -i %d.png -pix_fmt rgba a.apng -pix_fmt rgb48be deep.apng \
      -pix_fmt bgra -c:v libwebp_anim -lossless 1 a.webp)")
              .status == 0);
  for (const char* name : {"a.apng", "deep.apng", "a.webp"}) {
    const std::string file = read_text(folder / name);
    ImageFile image(as_bytes(file));
    REQUIRE(image.frames() == 4);
    for (int frame = 0; frame < 4; ++frame) {
      INFO(name, ", frame ", frame);
      const StoredImage& shown = image.next_frame();
      // ffmpeg widens samples to 16 bits by way of YUV.
      CHECK(compare_images(load_image(folder / fmt::format("{}.png", frame)), shown).max_delta <=
            (shown.deep.empty() ? 0 : 2));
    }
  }
}

TEST_CASE("sRGB is one profile however it is spelt, and others are told apart") {
  CHECK(tags_with({"sRGB", Bytes{0}}).is_plain());
  CHECK(tags_with({"gAMA", numbers({45455})}).is_plain());
  CHECK(tags_with({"cHRM", numbers({31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000})})
            .is_plain());
  CHECK(tags_with({"cICP", Bytes{1, 13, 0, 1}}).is_plain());
  CHECK(embedded(icc_profile(0.43607, 2.4)).definition.empty());

  CHECK(tags_with({"gAMA", numbers({100000})}).profile.name == "gamma 1");
  CHECK_FALSE(tags_with({"cHRM", numbers({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000})})
                  .is_plain());
  CHECK(tags_with({"cICP", Bytes{9, 16, 0, 1}}).profile.name == "cICP 9/16/0/1");
  CHECK_FALSE(tags_with({"iCCP", Bytes{'a', 0, 0, 1, 2}}).is_plain());
  CHECK_FALSE(embedded(icc_profile(0.43607, 2.3)).definition.empty());
  const ColorProfile wide = embedded(icc_profile(0.515, 2.4));
  CHECK(wide.name == "'Wide'");
  CHECK(wide.definition == embedded(icc_profile(0.515, 2.4, 99)).definition);
  CHECK(wide.definition != embedded(icc_profile(0.6, 2.4)).definition);
}

TEST_CASE("a profile is found in each format that ImageMagick puts it in" *
          needs_program("convert")) {
  const TemporaryFolder folder;
  std::vector<std::uint8_t> icc = icc_profile(0.515, 2.4);
  std::ranges::copy(big_endian(icc.size()), icc.begin());
  std::ranges::copy(std::string_view("mntrRGB XYZ "), icc.begin() + 12);
  std::ranges::copy(std::string_view("acsp"), icc.begin() + 36);
  folder.write("wide.icc", as_text(icc));
  for (const std::string name : {"a.jpg", "a.webp", "a.bmp", "a.png"}) {
    REQUIRE(run(folder, "convert rose: -profile wide.icc " + name).status == 0);
    CHECK_MESSAGE(ImageFile(as_bytes(read_text(folder / name))).tags().profile.name == "'Wide'",
                  name);
  }
}

TEST_CASE("Exif's orientation is read in either byte order") {
  const Bytes big{'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, 6, 0, 0};
  const Bytes little{'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, 3, 0, 0, 0};
  CHECK(tags_with({"eXIf", big}).orientation == 6);
  CHECK(tags_with({"eXIf", little}).orientation == 3);
  CHECK(tags_with({"eXIf", std::span(big).first(15)}).orientation == 1);
}

}  // namespace pinhole::test
