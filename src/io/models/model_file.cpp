#include "io/models/model_file.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/readers.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

struct Format {
  std::string_view extension;
  Model (*read)(std::span<const std::uint8_t>, References&) = nullptr;  ///< Null for Assimp's.
  std::uint64_t max_bytes = kMaxModelFileBytes;
};

// Of Assimp's formats, those that hold meshes and whose extension means nothing else.
constexpr std::array<Format, 22> kFormats{{{".obj", read_obj},
                                           {".stl", read_stl},
                                           {".ply", read_ply},
                                           {".gltf", read_gltf, kMaxGltfBytes},
                                           {".glb", read_gltf, kMaxGltfBytes},
                                           {".off", read_off},
                                           {".3mf"},
                                           {".fbx"},
                                           {".dae"},
                                           {".3ds"},
                                           {".amf"},
                                           {".x3d"},
                                           {".dxf"},
                                           {".ifc"},
                                           {".lwo"},
                                           {".lxo"},
                                           {".ms3d"},
                                           {".md2"},
                                           {".md3"},
                                           {".md5mesh"},
                                           {".b3d"},
                                           {".zae"}}};

const Format* format_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  const auto* const found = std::ranges::find(kFormats, extension, &Format::extension);
  return found == kFormats.end() ? nullptr : found;
}

Model read_model(const Format& format, const std::filesystem::path& path, const Bytes& bytes,
                 References& references) {
  if (bytes.empty()) fail("the file is empty");
  if (format.read != nullptr) return format.read(bytes, references);
  return read_with_assimp(bytes, path.filename().string(), references);
}

}  // namespace

bool is_model_file(const std::filesystem::path& path) {
  return format_of(path) != nullptr;
}

Model load_model(const std::filesystem::path& path) {
  const Format* const format = format_of(path);
  if (format == nullptr) {
    std::string known;
    for (const Format& other : kFormats) known += fmt::format(" {}", other.extension);
    fail("{}: the name of a model file must end in one of{}", path.string(), known);
  }
  References references(path.parent_path());
  const Bytes bytes = references.read(path, format->max_bytes);
  return naming(path.string(), [&] {
    Model model = read_model(*format, path, bytes, references);
    model.files = references.files();
    for (const std::string& warning : references.warnings()) {
      model.warnings.push_back(fmt::format("{}: {}", path.string(), warning));
    }
    return model;
  });
}

}  // namespace pinhole
