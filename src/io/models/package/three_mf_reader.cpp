#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/package/three_mf_mesh.hpp"
#include "io/models/package/values.hpp"
#include "io/models/readers.hpp"

namespace pinhole {
namespace {

constexpr std::array<XmlList, 5> kLists{{{"vertices", "vertex"},
                                         {"triangles", "triangle"},
                                         {"colorgroup", "color"},
                                         {"texture2dgroup", "tex2coord"},
                                         {"multiproperties", "multi"}}};

/// One of the package's model files.
struct ModelFile {
  ModelFile(Bytes contents, const ZipArchive& archive, References& references)
      : bytes(std::move(contents)),
        xml(bytes, references, kLists),
        groups(xml, archive, references),
        millimetres(millimetres_per(attribute_of(xml.root(), "unit"))) {
    if (name_of(xml.root()) != "model") fail("it is not a 3MF model");
    for (const XmlNode object : children_of(child_of(xml.root(), "resources"), "object")) {
      const std::uint32_t id = to_index(attribute_of(object, "id"), "an object's id");
      if (!objects.try_emplace(id, object).second) fail("two objects have the id {}", id);
    }
  }

  Bytes bytes;
  XmlFile xml;
  PropertyGroups groups;
  double millimetres;  ///< In its unit.
  std::map<std::uint32_t, XmlNode> objects;
};

/// Twelve numbers: where the three axes go, and then the origin.
glm::dmat4 transform_of(XmlNode node) {
  const std::vector<std::string_view> words = words_of(attribute_of(node, "transform"));
  if (!words.empty() && words.size() != 12) {
    fail("a transform has {} numbers instead of 12", words.size());
  }
  glm::dmat4 matrix(1);
  for (int k = 0; k < std::ssize(words); ++k) {
    matrix[k / 3][k % 3] = to_number(words[k], "a number of a transform");
  }
  return matrix;
}

glm::dmat4 scaling(double factor) {
  return glm::scale(glm::dmat4(1), glm::dvec3(factor));
}

/// Cura keeps its settings in the object; older versions, under other names.
void read_cura_settings(XmlNode object, SlicerVolume& volume) {
  for (const auto& [list, key] : {std::pair{"metadatagroup", "name"}, {"settings", "key"}}) {
    for (const XmlNode entry : child_of(object, list)) {
      volume.set(local_name(attribute_of(entry, key)), entry.text().get());
    }
  }
}

class PackageReader {
 public:
  PackageReader(std::span<const std::uint8_t> bytes, References& references)
      : references_(references), archive_(bytes, references) {}

  Model read() {
    const std::vector<std::string> names = archive_.names();
    const auto has_part = [&](std::string_view ending) {
      return std::ranges::any_of(names, [&](const auto& name) { return name.ends_with(ending); });
    };
    if (has_part("/keystore.xml")) fail("the model is encrypted (3MF secure content)");
    main_ = &model_file(main_path());
    project_ = read_slicer_project(archive_, references_);
    const XmlNode root = main_->xml.root();
    Parts parts;
    const std::vector<XmlNode> items = children_of(child_of(root, "build"), "item");
    for (const XmlNode item : items) place(parts, item, *main_, 0, scaling(main_->millimetres));
    if (items.empty() && has_part(".gcode")) fail("the file holds sliced G-code, but no model");
    if (items.empty()) fail("the file has no geometry: its build is empty");
    return model_of(std::move(parts), Axis::z, references_);
  }

 private:
  std::string main_path() const {
    std::string path = "3D/3dmodel.model";
    const std::optional<Bytes> bytes = archive_.unpack("_rels/.rels");
    if (!bytes) return path;
    naming("_rels/.rels", [&] {
      const XmlFile links(*bytes, references_);
      for (const XmlNode link : children_of(links.root(), "Relationship")) {
        if (attribute_of(link, "Type").ends_with("/3dmodel")) {
          path = attribute_of(link, "Target");
          return;
        }
      }
    });
    return path;
  }

  const ModelFile& model_file(std::string_view path) {
    const std::string name = ZipArchive::plain_name(path);
    if (const auto known = files_.find(name); known != files_.end()) return known->second;
    std::optional<Bytes> bytes = archive_.unpack(path);
    if (!bytes) fail("the model {} is not in the archive", in_quotes(path));
    const ModelFile* const file = naming(in_quotes(path), [&] {
      return &files_.try_emplace(name, std::move(*bytes), archive_, references_).first->second;
    });
    check_extensions(file->xml.root());
    return *file;
  }

  /// Warns of unknown extensions. What is not drawn of the standard ones warns where it occurs.
  void check_extensions(XmlNode root) {
    constexpr std::array<std::string_view, 9> kKnown{
        "/core/",         "/material/",          "/production",    "/slice/",     "/beamlattice/",
        "/trianglesets/", "/booleanoperations/", "/displacement/", "/volumetric/"};
    for (const std::string_view prefix : words_of(attribute_of(root, "requiredextensions"))) {
      const std::string_view address = attribute_of(root, fmt::format("xmlns:{}", prefix));
      const auto is_named = [&](auto part) { return address.find(part) != std::string_view::npos; };
      if (std::ranges::any_of(kKnown, is_named)) continue;
      references_.warn(fmt::format("the required extension {} is ignored",
                                   in_quotes(address.empty() ? prefix : address)));
    }
  }

  /// For a build item or a component, which `file` holds.
  void place(Parts& parts, XmlNode node, const ModelFile& file, std::uint32_t filament,
             const glm::dmat4& parts_from_file) {
    const std::string_view path = attribute_of(node, "path");
    const ModelFile& home = path.empty() ? file : model_file(path);
    const std::uint32_t id = to_index(attribute_of(node, "objectid"), "objectid");
    const Parts* const placed = naming(fmt::format("object {}", id), [&] {
      return &objects_.get({&home, id, filament}, [&] { return read_object(home, id, filament); });
    });
    place_parts(parts, *placed,
                parts_from_file * transform_of(node) * scaling(home.millimetres / file.millimetres),
                references_);
  }

  Parts read_object(const ModelFile& file, std::uint32_t id, std::uint32_t filament) {
    const auto found = file.objects.find(id);
    if (found == file.objects.end()) fail("there is no such object");
    const XmlNode object = found->second;
    SlicerObject slicer{.whole = {.name = std::string(attribute_of(object, "name"))}};
    if (&file == main_ && project_.objects.contains(id)) slicer = project_.objects[id];
    read_cura_settings(object, slicer.whole);
    if (!slicer.whole.is_drawn(references_)) return {};
    if (slicer.whole.filament != 0) filament = slicer.whole.filament;

    Parts parts;
    for (const XmlNode shape : object) {
      const std::string_view kind = name_of(shape);
      if (kind == "components") {
        place_components(parts, shape, file, filament, slicer.volumes);
      } else if (kind == "mesh" || kind == "displacementmesh") {
        const MeshSetting setting{file.xml, file.groups, project_.filaments, filament,
                                  slicer.volumes};
        for (ModelPart& part : read_3mf_mesh(shape, setting, references_)) {
          parts.push_back(std::move(part));
        }
      } else if (kind == "booleanshape") {
        place(parts, shape, file, filament, glm::dmat4(1));
      }
      warn_of_what_is_not_drawn(shape, id);
    }
    return parts;
  }

  void place_components(Parts& parts, XmlNode list, const ModelFile& file, std::uint32_t filament,
                        std::span<const SlicerVolume> volumes) {
    // Parts that share a mesh have the same id, and come in the order of their components.
    std::multimap<std::uint32_t, const SlicerVolume*> unmatched;
    for (const SlicerVolume& volume : volumes) {
      if (volume.component) unmatched.emplace(*volume.component, &volume);
    }
    for (const XmlNode component : children_of(list, "component")) {
      references_.count_unpacked(sizeof(ModelPart));
      const std::uint32_t id = to_index(attribute_of(component, "objectid"), "objectid");
      std::uint32_t own = filament;
      if (const auto at = unmatched.lower_bound(id); at != unmatched.end() && at->first == id) {
        const SlicerVolume& volume = *unmatched.extract(at).mapped();
        if (!volume.is_drawn(references_)) continue;
        if (volume.filament != 0) own = volume.filament;
      }
      place(parts, component, file, own, glm::dmat4(1));
    }
  }

  void warn_of_what_is_not_drawn(XmlNode shape, std::uint32_t id) {
    const auto warn = [&](std::string_view what) {
      references_.warn(fmt::format("the {} of object {} is not drawn", what, id));
    };
    const std::string_view kind = name_of(shape);
    if (kind == "displacementmesh") warn("displacement");
    if (kind == "booleanshape") warn("Boolean operation");
    if (kind == "levelset") warn("implicit surface");
    if (kind != "mesh") return;
    if (!attribute_of(shape, "volumeid").empty()) warn("volume data");
    if (attribute_of(shape.parent(), "meshresolution") == "lowres") warn("stack of slices");
    if (!child_of(shape, "beamlattice").empty()) warn("beam lattice");
    if (!child_of(shape, "mirrormesh").empty()) warn("mirrored mesh");
  }

  References& references_;
  ZipArchive archive_;
  std::map<std::string, ModelFile> files_;
  const ModelFile* main_ = nullptr;
  SlicerProject project_;
  /// By file, id and the filament that it inherits.
  Assemblies<std::tuple<const ModelFile*, std::uint32_t, std::uint32_t>> objects_;
};

}  // namespace

Model read_3mf(std::span<const std::uint8_t> bytes, References& references) {
  return PackageReader(bytes, references).read();
}

}  // namespace pinhole
