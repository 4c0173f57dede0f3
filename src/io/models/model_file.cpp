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
constexpr auto kFormats = std::to_array<Format>({{".obj", read_obj},
                                                 {".stl", read_stl},
                                                 {".ply", read_ply},
                                                 {".gltf", read_gltf, kMaxGltfBytes},
                                                 {".glb", read_gltf, kMaxGltfBytes},
                                                 {".off", read_off},
                                                 {".3mf", read_3mf},
                                                 {".fbx"},
                                                 {".dae"},
                                                 {".3ds"},
                                                 {".amf", read_amf},

                                                 {".dxf", read_dxf},
                                                 {".ifc"},
                                                 {".lwo"},
                                                 {".lxo"},
                                                 {".ms3d"},
                                                 {".md2"},
                                                 {".md3"},
                                                 {".md5mesh"},
                                                 {".b3d"},
                                                 {".zae"}});

struct UnreadFormat {
  std::string_view extensions;  ///< Each between spaces.
  std::string_view name;
};

constexpr std::array<UnreadFormat, 28> kUnreadFormats{
    {{" .step .stp .stpz ", "STEP"},
     {" .iges .igs ", "IGES"},
     {" .usd .usda .usdc .usdz ", "USD"},
     {" .blend ", "Blender"},
     {" .abc ", "Alembic"},
     {" .max ", "3ds Max"},
     {" .ma .mb ", "Maya"},
     {" .c4d ", "Cinema 4D"},
     {" .skp ", "SketchUp"},
     {" .3dm ", "Rhino"},
     {" .dwg ", "DWG"},
     {" .sldprt .sldasm ", "SolidWorks"},
     {" .ipt .iam ", "Inventor"},
     {" .f3d .f3z ", "Fusion"},
     {" .catpart .catproduct .3dxml ", "CATIA"},
     {" .x_t .x_b ", "Parasolid"},
     {" .jt ", "JT"},
     {" .fcstd ", "FreeCAD"},
     {" .brep ", "Open CASCADE"},
     {" .scad ", "OpenSCAD"},
     {" .wrl .vrml .x3d .x3dv .x3db .x3dz ", "VRML or X3D"},
     {" .vtk .vtp .vtu ", "VTK"},
     {" .las .laz .e57 .pcd .xyz .pts .ptx ", "point cloud"},
     {" .splat .ksplat .spz ", "Gaussian splat"},
     {" .drc ", "bare Draco"},
     {" .vox ", "MagicaVoxel"},
     {" .pmx .pmd ", "MikuMikuDance"},
     {" .ztl .zpr ", "ZBrush"}}};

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

std::optional<std::string_view> unread_model_format(const std::filesystem::path& path) {
  const std::string word = fmt::format(" {} ", extension_of(path));
  for (const UnreadFormat& format : kUnreadFormats) {
    if (format.extensions.find(word) != std::string_view::npos) return format.name;
  }
  return {};
}

Model load_model(const std::filesystem::path& path, const ModelAccess& access) {
  const Format* const format = format_of(path);
  if (const auto name = unread_model_format(path)) {
    fail("{}: {} files are not read; export the model as glTF, OBJ, STL, PLY or 3MF", path.string(),
         *name);
  }
  if (format == nullptr) {
    std::string known;
    for (const Format& other : kFormats) known += fmt::format(" {}", other.extension);
    fail("{}: the name of a model file must end in one of{}", path.string(), known);
  }
  References references(path, access);
  const Bytes bytes = references.read(path, format->max_bytes);
  return naming(path.string(), [&] {
    Model model = read_model(*format, path, bytes, references);
    model.files = references.files();
    for (const std::string& warning : references.warnings()) {
      model.warnings.push_back(fmt::format("{}: {}", path.string(), warning));
    }
    for (const std::string& note : references.notes()) {
      model.notes.push_back(fmt::format("{}: {}", path.string(), note));
    }
    return model;
  });
}

}  // namespace pinhole
