#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "animate/studio.hpp"
#include "pinhole/pinhole.hpp"
#include "view/option_table.hpp"

namespace pinhole::test {
namespace {

/// 4 wide, 1 high and 2 deep.
constexpr std::string_view kSlab =
    "v 0 0 0\nv 4 0 0\nv 0 1 0\nv 4 1 0\nv 0 0 2\nv 4 0 2\nv 0 1 2\nv 4 1 2\n"
    "f 5 6 8 7\nf 2 1 3 4\nf 6 2 4 8\nf 1 5 7 3\nf 7 8 4 3\nf 1 2 6 5\n";

/// A red triangle with a blue variant, and a camera that sees only its inside.
constexpr std::string_view kSign =
    R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
  "extensionsUsed": ["KHR_materials_variants"], "extensions": {"KHR_materials_variants": {"variants": [{"name": "sea"}]}},
  "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0.25, 0.25, 1]}],
  "cameras": [{"name": "close", "type": "perspective", "perspective": {"yfov": 0.2, "znear": 0.1}}],
  "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0, 0, 1], "metallicFactor": 0}},
                {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0.8, 1], "metallicFactor": 0}}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0,
    "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

struct Viewer : Studio {
  Viewer() {
    write("slab.obj", kSlab);
    write("sign.gltf", kSign);
  }

  Image show(const std::string& arguments) const {
    sh("pinhole render --strict --size 64x48 -o shown.png " + arguments);
    return load_image(*this / "shown.png");
  }
};

Rgba8 centre_of(const Image& image) {
  return image.at(image.width() / 2, image.height() / 2);
}

std::ptrdiff_t inked_in(std::span<const Rgba8> pixels) {
  return std::ranges::count_if(pixels, [](Rgba8 pixel) { return pixel.a >= 128; });
}

}  // namespace

TEST_CASE("plain is a scene's default look, and solid is physical under the studio at 30 degrees") {
  const Viewer viewer;
  viewer.write("plain.json", R"({"objects": [{"model": "slab.obj"}]})");
  CHECK(viewer.show("slab.obj --style plain") == viewer.show("plain.json"));
  viewer.write(
      "solid.json",
      R"({"camera": {"fov": 30}, "lights": [{"environment": "studio"}], "objects": [{"model": "sign.gltf"}]})");
  CHECK(viewer.show("sign.gltf") == viewer.show("solid.json"));
  CHECK(viewer.show("sign.gltf --fov 60") != viewer.show("solid.json"));

  const auto darkest = [](const Image& image) {
    return std::ranges::min(image.pixels(), {}, &Rgba8::r).r;
  };
  CHECK(darkest(viewer.show("slab.obj --style edges")) + 30 < darkest(viewer.show("slab.obj")));
}

TEST_CASE("a model's light, variant and camera follow the options") {
  const Viewer viewer;
  // Green light from all round: flat RGBE pixels.
  std::string green = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n";
  for (int pixel = 0; pixel < 8; ++pixel) green += "\x08\x80\x08\x81";
  viewer.write("green.hdr", green);
  const Rgba8 lit = centre_of(viewer.show("slab.obj --environment green.hdr"));
  CHECK(lit.g > lit.r + 80);
  CHECK(centre_of(viewer.show("slab.obj --environment green.hdr --exposure 0.25")).g < lit.g - 50);
  CHECK(viewer.show("slab.obj --environment Studio") == viewer.show("slab.obj"));

  const auto translucent = [](const Image& image) {
    return std::ranges::count_if(image.pixels(),
                                 [](Rgba8 pixel) { return pixel.a > 0 && pixel.a < 255; });
  };
  const std::string clear = "slab.obj --samples 1 --background transparent";
  CHECK(translucent(viewer.show(clear)) == 0);
  CHECK(translucent(viewer.show(clear + " --ground")) > 50);

  const Rgba8 corner = viewer.show("sign.gltf --camera close").at(0, 0);
  CHECK(corner.r > corner.b + 80);
  const Rgba8 sea = viewer.show("sign.gltf --camera 0 --variant sea").at(0, 0);
  CHECK(sea.b > sea.r + 80);

  viewer.write("bad.hdr", "#?RADIANCE\n");
  for (const auto& [arguments, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"--variant see", "sea"},
           {"--camera far", "close"},
           {"--camera 0 --zoom 2", "sets the whole view"},
           {"--environment bad.hdr", "bad.hdr"},
           {"--exposure -1", "--exposure"},
           {"--fov 180", "--fov"},
           {"--style wire --exposure 2", "solid and edges"},
           {"--sheet --size 9x9", "no room"}}) {
    viewer.refuses("pinhole render sign.gltf " + arguments, words);
  }
}

TEST_CASE("orthographic views share one scale, in files and on a sheet") {
  const Viewer viewer;
  const std::string render =
      "pinhole render slab.obj --style plain --orthographic --background transparent ";
  viewer.sh(render + "--size 200x200 --views all; " + render +
            "--size 400x200 --views front,right --sheet -o sheet.png");
  CHECK(viewer.sh("ls out | wc -l") == "7\n");
  const auto width_in = [&](const std::string& view) {
    return inked_in(load_image(viewer / ("out/slab.obj@" + view + ".png")).row(100));
  };
  CHECK(width_in("front") > 100);
  CHECK(width_in("top") == width_in("front"));
  CHECK(std::abs(2 * width_in("right") - width_in("front")) <= 2);

  const Image sheet = load_image(viewer / "sheet.png");
  REQUIRE(sheet.size() == Size{400, 200});
  CHECK(inked_in(sheet.row(92).first(200)) > 100);
  CHECK(std::abs(inked_in(sheet.row(92).first(200)) - 2 * inked_in(sheet.row(92).last(200))) <= 2);
  CHECK(inked_in(sheet.pixels().last(400 * 17)) > 20);  // The labels.
}

TEST_CASE("render --survey draws a model's golden") {
  const Viewer viewer;
  viewer.sh(R"(pinhole check slab.obj --size 64x48 --golden g --update
    pinhole render slab.obj --size 64x48 --survey; pinhole diff g out)");
  viewer.refuses("pinhole render spin.json --survey", "for model files");
  viewer.refuses("pinhole render slab.obj --survey --views top", "its own views");
}

TEST_CASE("every option that can change a pixel changes the text that --resume hashes") {
  const std::map<std::string, std::string> values{
      {"WxH", "3x2"}, {"COLOR", "red"}, {"NAME=VALUE", "a=2"}};
  std::set<std::string> texts{pixel_options_text({})};
  for (const ViewOption& row : view_option_table()) {
    if (row.names == "--allow") continue;
    ViewOptions options;
    const auto value = values.find(row.value_name);
    row.set(options, value != values.end() ? value->second
                     : row.choices.empty() ? "2"
                                           : row.choices.front());
    CHECK_MESSAGE(texts.insert(pixel_options_text(options)).second, row.names);
  }
}

}  // namespace pinhole::test
