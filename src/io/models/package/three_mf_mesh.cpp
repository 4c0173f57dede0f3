#include "io/models/package/three_mf_mesh.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "io/models/package/painted_faces.hpp"
#include "io/models/package/values.hpp"

namespace pinhole {
namespace {

constexpr std::uint32_t kInherited = ~std::uint32_t{0};

/// The triangles of one stretch of the file. The other arrays stop at the last that needs them.
struct Triangles {
  Buffer<Triangle> corners;
  std::vector<Properties> properties;
  std::vector<std::string> paintings;
};

constexpr Properties kNoProperties{kInherited, {kInherited, kInherited, kInherited}};

glm::dvec3 read_vertex(XmlNode node) {
  std::array<std::string_view, 3> texts;
  for (auto entry = node.first_attribute(); !entry.empty(); entry = entry.next_attribute()) {
    const char* const name = entry.name();
    if (name[0] >= 'x' && name[0] <= 'z' && name[1] == 0) texts[name[0] - 'x'] = entry.value();
  }
  return {to_number(texts[0], "a vertex's x"), to_number(texts[1], "a vertex's y"),
          to_number(texts[2], "a vertex's z")};
}

void read_triangle(XmlNode node, Triangles& triangles) {
  const std::size_t index = triangles.corners.size();
  std::array<std::string_view, 3> corners;
  const auto properties = [&]() -> Properties& {
    triangles.properties.resize(index + 1, kNoProperties);
    return triangles.properties.back();
  };
  for (auto entry = node.first_attribute(); !entry.empty(); entry = entry.next_attribute()) {
    const std::string_view name = entry.name();
    const std::string_view value = entry.value();
    const bool is_numbered = name.size() == 2 && name[1] >= '1' && name[1] <= '3';
    if (value.empty()) continue;
    if (is_numbered && name[0] == 'v') {
      corners[name[1] - '1'] = value;
    } else if (is_numbered && name[0] == 'p') {
      properties().indices[name[1] - '1'] = to_index(value, name);
    } else if (name == "pid") {
      properties().group = to_index(value, name);
    } else if (name == "paint_color" || local_name(name) == "mmu_segmentation") {
      triangles.paintings.resize(index + 1);
      triangles.paintings.back() = without_blanks(value);
    }
  }
  triangles.corners.push_back({to_index(corners[0], "a triangle's v1"),
                               to_index(corners[1], "a triangle's v2"),
                               to_index(corners[2], "a triangle's v3")});
}

class MeshReader {
 public:
  MeshReader(XmlNode mesh, const MeshSetting& setting, References& references)
      : mesh_(mesh), setting_(setting), references_(references) {}

  Parts read() {
    set_positions(vertices_, setting_.file.read_values<glm::dvec3>(child_of(mesh_, "vertices"),
                                                                   "vertex", read_vertex));
    const auto stretches =
        setting_.file.read_list<Triangles>(child_of(mesh_, "triangles"), "triangle", read_triangle);
    read_object_properties();
    is_painted_ = std::ranges::any_of(stretches, [](auto& s) { return !s.paintings.empty(); });
    for (const SlicerVolume& volume : setting_.volumes) {
      if (volume.first_triangle < volume.end_triangle) volumes_.push_back(&volume);
    }
    std::ranges::stable_sort(volumes_, std::greater(), &SlicerVolume::first_triangle);
    const std::size_t stated_vertices = vertices_.positions.size();
    std::size_t count = 0;
    for (const Triangles& stretch : stretches) {
      for (std::size_t k = 0; k < stretch.corners.size(); ++k, ++count) {
        const VertexIndex highest = std::ranges::max(stretch.corners[k]);
        if (highest >= stated_vertices) {
          fail("triangle {}: vertex {} is out of range: there are {}", count, highest,
               stated_vertices);
        }
        if (count == next_change_) change_volume(count);
        if (is_drawn_) add(stretch, k);
      }
    }
    // An object may be read again for another filament.
    references_.count_unpacked((count + stated_vertices) * sizeof(Triangle));
    for (const auto& [piece, color] : pieces_) {
      painted_.stitch(piece, [&, coat = Coat::of(color)](const Triangle& triangle) {
        builder_.add(triangle, coat);
      });
    }
    return builder_.finish(vertices_);
  }

 private:
  void read_object_properties() {
    const XmlNode object = mesh_.parent();
    if (attribute_of(object, "pid").empty()) return;
    const std::string_view text = attribute_of(object, "pindex");
    const std::uint32_t index = text.empty() ? 0 : to_index(text, "pindex");
    object_properties_ = {to_index(attribute_of(object, "pid"), "pid"), {index, index, index}};
  }

  /// Finds the volume that holds this triangle, and the next triangle at which that changes.
  void change_volume(std::size_t triangle) {
    while (!volumes_.empty() && volumes_.back()->end_triangle <= triangle) volumes_.pop_back();
    const SlicerVolume* const next = volumes_.empty() ? nullptr : volumes_.back();
    const bool is_inside = next != nullptr && next->first_triangle <= triangle;
    next_change_ = next == nullptr ? 0 : is_inside ? next->end_triangle : next->first_triangle;
    is_drawn_ = !is_inside || next->is_drawn(references_);
    plain_ = Coat::of(setting_.filaments.color(
        is_inside && next->filament != 0 ? next->filament : setting_.filament));
    object_coats_.clear();
  }

  /// Those of a triangle that has no properties of its own.
  const std::vector<Coat>& object_coats() {
    if (object_coats_.empty() && object_properties_.group != kInherited) {
      setting_.groups.find_coats(object_properties_, plain_, object_coats_);
    }
    if (object_coats_.empty()) object_coats_ = {plain_};
    return object_coats_;
  }

  const std::vector<Coat>& coats_of(Properties properties) {
    if (properties.group == kInherited) properties.group = object_properties_.group;
    auto& [first, second, third] = properties.indices;
    if (first == kInherited && properties.group != object_properties_.group) first = 0;
    if (first == kInherited || properties.group == kInherited) return object_coats();
    if (second == kInherited || third == kInherited) second = third = first;
    const Coat& lowest = object_coats().front();
    setting_.groups.find_coats(properties, lowest.uvs ? plain_ : lowest, coats_);
    return coats_;
  }

  void add(const Triangles& stretch, std::size_t k) {
    const Triangle& triangle = stretch.corners[k];
    const std::vector<Coat>& coats =
        k < stretch.properties.size() ? coats_of(stretch.properties[k]) : object_coats();
    const bool has_painting = k < stretch.paintings.size() && !stretch.paintings[k].empty();
    const std::optional<CornerColors>& colors = coats[0].colors;
    const bool is_plain = coats.size() == 1 && coats[0].material == nullptr &&
                          (!colors || std::ranges::count(*colors, (*colors)[0]) == 3);
    if (!has_painting && !(is_painted_ && is_plain)) {
      if (coats.size() > 1) references_.count_unpacked(coats.size() * 2 * sizeof(Coat));
      for (std::size_t layer = 0; layer < coats.size(); ++layer) {
        builder_.add(triangle, coats[layer], layer);
      }
      return;
    }
    const std::optional<Rgba8> own = colors ? std::optional((*colors)[0]) : std::nullopt;
    painted_.split(triangle, has_painting ? std::string_view(stretch.paintings[k]) : "0",
                   [&](const Triangle& piece, std::uint32_t filament) {
                     pieces_.emplace_back(piece, filament == 0 ? own : paint_color(filament));
                   });
  }

  std::optional<Rgba8> paint_color(std::uint32_t filament) {
    const std::optional<Rgba8> color = setting_.filaments.color(filament);
    if (!color && !std::exchange(has_warned_, true)) {
      references_.warn("painted areas are not shown, since the file has no filament colours");
    }
    return color;
  }

  XmlNode mesh_;
  const MeshSetting& setting_;
  References& references_;
  MeshData vertices_;
  PartBuilder builder_;
  Properties object_properties_ = kNoProperties;
  std::vector<Coat> object_coats_;
  std::vector<Coat> coats_;

  std::vector<const SlicerVolume*> volumes_;  ///< Those still to come, the next one last.
  std::size_t next_change_ = 0;
  bool is_drawn_ = true;
  Coat plain_;  ///< The filament of the current volume.

  bool is_painted_ = false;
  bool has_warned_ = false;
  PaintedFaces painted_{vertices_.positions, references_};
  std::vector<std::pair<Triangle, std::optional<Rgba8>>> pieces_;
};

}  // namespace

Parts read_3mf_mesh(XmlNode mesh, const MeshSetting& setting, References& references) {
  return MeshReader(mesh, setting, references).read();
}

}  // namespace pinhole
