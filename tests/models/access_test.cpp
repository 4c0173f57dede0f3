#include <fmt/core.h>

#include "models/gltf_builder.hpp"

namespace pinhole::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kObj =
    "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";

/// A model in upload/source, and an image that is none of its business.
struct Upload {
  TemporaryFolder folder;
  fs::path secret = folder.write("private/photo.png", png_of(kBlue));
  fs::path model = folder.write("upload/source/m.obj", kObj);

  Model with_texture(const std::string& name, const ModelAccess& access = {}) const {
    folder.write("upload/source/m.mtl", "newmtl m\nmap_Kd " + name);
    return load_model(model, access);
  }
  Rgba8 texel(const std::string& name, const ModelAccess& access = {}) const {
    const Model loaded = with_texture(name, access);
    return loaded.parts.at(0).material->maps.at(MapSlot::color).texture->image().at(0, 0);
  }
  void check_refused(const std::string& name, const ModelAccess& access = {}) const {
    INFO(name);
    CHECK_THROWS_WITH(with_texture(name, access), doctest::Contains("--allow"));
  }
};

TEST_CASE("a model cannot reach a file outside its folder, however it names it") {
  const Upload upload;
  fs::create_symlink(upload.secret, upload.folder / "upload/source/link.png");
  fs::create_directory_symlink(upload.folder / "private", upload.folder / "upload/source/maps");
  fs::create_directory_symlink(upload.folder / "private", upload.folder / "upload/textures");
  upload.folder.write("upload/source2/near.png", png_of(kBlue));
  for (const std::string& name :
       std::vector<std::string>{upload.secret.string(), "../../private/photo.png",
                                "..\\..\\PRIVATE\\Photo.png", "link.png", "maps/photo.png",
                                "../textures/photo.png", "photo.png", "../source2/near.png"}) {
    upload.check_refused(name);
  }
  upload.check_refused("link.png", {.folders = {upload.folder / "upload"}});
  CHECK(upload.texel("link.png", {.folders = {upload.folder / "private/"}}) == kBlue);
}

TEST_CASE("materials and buffers are confined like textures") {
  const Upload upload;
  upload.folder.write("upload/source/m.obj",
                      replaced(std::string(kObj), "m.mtl", upload.secret.string()));
  CHECK_THROWS_WITH(load_model(upload.model), doctest::Contains("--allow"));
  const std::string glb = Gltf().set("/buffers/0/uri", R"("..%2F..%2Fprivate/photo.png")").glb();
  CHECK_THROWS_WITH(load_model(upload.folder.write("upload/source/a.glb", glb)),
                    doctest::Contains("--allow"));
}

TEST_CASE("a model reads its own folder and `textures` beside it, before any other") {
  const Upload upload;
  upload.folder.write("upload/Textures/wood.png", png_of(kRed));
  CHECK(upload.texel("../Textures/wood.png") == kRed);
  CHECK(upload.texel("C:\\work\\wood.png") == kRed);
  upload.folder.write("upload/source/photo.png", png_of(kRed));
  CHECK(upload.texel(upload.secret.string()) == kRed);
}

TEST_CASE("textures can be listed without being read") {
  const Upload upload;
  const fs::path broken = upload.folder.write("upload/source/a.png", "no image");
  const Model model = upload.with_texture("a.png", {.reads_textures = false});
  CHECK(model.files.back() == broken);
  CHECK(model.warnings.empty());
  CHECK(model.parts.at(0).material->maps.empty());
}

TEST_CASE("other letter case is forgiven in a large folder too") {
  const Upload upload;
  for (int k = 0; k < 150; ++k) upload.folder.write(fmt::format("upload/source/{}.txt", k), "");
  upload.folder.write("upload/source/Wood.PNG", png_of(kRed));
  for (int k = 0; k < 2; ++k) CHECK(upload.texel("wood.png") == kRed);
}

TEST_CASE("textures that are too large together are refused by their headers") {
  // A run-length TGA's header for 16384 x 16384 pixels of 24 bits, with nothing after it.
  const std::string header("\0\0\x0a\0\0\0\0\0\0\0\0\0\0\x40\0\x40\x18\0", 18);
  const Upload upload;
  upload.folder.write("upload/source/a.tga", header);
  upload.folder.write("upload/source/b.tga", header);
  CHECK_THROWS_WITH(upload.with_texture("a.tga\nmap_Ke b.tga"),
                    doctest::Contains("the textures hold 536870912 pixels in all"));
}

TEST_CASE("3D formats that are not read are known by name") {
  CHECK(unread_model_format("a/Lid.STP") == "STEP");
  CHECK(unread_model_format("a.usdz") == "USD");
  for (const char* other : {"a.obj", "a.png", "step", "a.", "a.us"})
    CHECK(!unread_model_format(other));
  check_refused("a.blend", "BLENDER", "Blender files are not read");
}

}  // namespace
}  // namespace pinhole::test
