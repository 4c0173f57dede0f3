#include "scene/objects/builtin_meshes.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <mutex>
#include <vector>

#include "base/portable_math.hpp"
#include "mesh/polygon.hpp"

namespace pinhole {
namespace {

using Face = std::vector<VertexIndex>;

constexpr VertexIndex kSegments = 48;  ///< Around the y axis.
constexpr int kRings = 24;             ///< From pole to pole, and around a torus's tube.

constexpr std::array<std::array<float, 2>, 10> kOutlineOfF{{{0, 0},
                                                            {100, 0},
                                                            {100, 30},
                                                            {30, 30},
                                                            {30, 60},
                                                            {70, 60},
                                                            {70, 90},
                                                            {30, 90},
                                                            {30, 150},
                                                            {0, 150}}};

constexpr Rgba8 rgb(std::uint32_t hex) {
  return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
          static_cast<std::uint8_t>(hex), 255};
}

/// Returns the outline's indices, in the order whose normal is +z.
Face add_outline_of_f(MeshData& mesh, float z) {
  Face outline;
  for (const auto& point : kOutlineOfF) {
    outline.push_back(mesh.positions.size());
    mesh.positions.emplace_back(point[0], point[1], z);
    mesh.uvs[0].emplace_back(point[0] / 100, point[1] / 150);
  }
  return outline;
}

Face reversed(Face face) {
  std::reverse(face.begin() + 1, face.end());
  return face;
}

MeshData flat_f() {
  MeshData mesh;
  append_polygon(mesh, add_outline_of_f(mesh, 0));
  return mesh;
}

MeshData solid_f() {
  constexpr std::array<std::uint32_t, 10> kSideColors{0x46c8d2, 0xa0a0dc, 0x5a826e, 0xc8c846,
                                                      0xd26446, 0xd2a046, 0x46b4d2, 0x6446d2,
                                                      0x4cd264, 0x8cd250};
  MeshData mesh;
  const Face front = add_outline_of_f(mesh, 0);
  const Face back = add_outline_of_f(mesh, 30);
  const auto add = [&](const Face& face, std::uint32_t color) {
    append_polygon(mesh, face);
    mesh.triangle_colors.resize(mesh.triangles.size(), rgb(color));
  };
  add(reversed(front), 0xc84678);
  add(back, 0x5046c8);
  for (std::size_t side = 0; side < front.size(); ++side) {
    const std::size_t next = (side + 1) % front.size();
    add({front[side], front[next], back[next], back[side]}, kSideColors[side]);
  }
  return mesh;
}

/// A quad that shows a whole texture, from its bottom left corner counter-clockwise.
void add_picture(MeshData& mesh, const std::array<glm::vec3, 4>& corners) {
  const auto first = static_cast<VertexIndex>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), corners.begin(), corners.end());
  mesh.uvs[0].insert(mesh.uvs[0].end(), {{0, 1}, {1, 1}, {1, 0}, {0, 0}});
  append_polygon(mesh, Face{first, first + 1, first + 2, first + 3});
}

MeshData cube(bool for_texture) {
  constexpr std::array<std::array<VertexIndex, 4>, 6> kFaces{
      {{4, 5, 7, 6}, {1, 0, 2, 3}, {5, 1, 3, 7}, {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4}}};
  const auto corner = [](VertexIndex index) {
    return glm::vec3(Box{glm::dvec3(-0.5), glm::dvec3(0.5)}.corner(static_cast<int>(index)));
  };
  MeshData mesh;
  for (VertexIndex index = 0; index < 8 && !for_texture; ++index) {
    mesh.positions.push_back(corner(index));
  }
  for (const auto& face : kFaces) {
    if (for_texture) {
      add_picture(mesh, {corner(face[0]), corner(face[1]), corner(face[2]), corner(face[3])});
    } else {
      append_polygon(mesh, face);
    }
  }
  return mesh;
}

/// Its sides are too short to show until it is thousands of pixels across.
MeshData circle() {
  constexpr VertexIndex kSides = 192;
  MeshData mesh;
  Face outline;
  for (VertexIndex corner = 0; corner < kSides; ++corner) {
    const portable::SinCos angle = portable::sincos_degrees(360.0 * corner / kSides);
    outline.push_back(corner);
    mesh.positions.emplace_back(angle.cos / 2, angle.sin / 2, 0);
    mesh.uvs[0].emplace_back(0.5 + angle.cos / 2, 0.5 - angle.sin / 2);
  }
  append_polygon(mesh, outline);
  return mesh;
}

MeshData plane() {
  MeshData mesh;
  add_picture(mesh, {{{-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}, {-0.5, 0, -0.5}}});
  return mesh;
}

/// A point of the outline that is spun about the y axis. In both vectors x is the radial part.
struct ProfilePoint {
  glm::dvec2 position;
  glm::dvec2 normal;
};

/// The direction from the axis at a segment. The seam lies at −z, so a texture's middle faces +z.
glm::dvec3 radial(VertexIndex segment) {
  const portable::SinCos angle =
      portable::sincos_degrees(360.0 * (segment % kSegments) / kSegments);
  return {0 - angle.sin, 0, 0 - angle.cos};
}

/// The profile runs from the top down. Quads that touch the axis become triangles.
void add_revolved(MeshData& mesh, const std::vector<ProfilePoint>& profile) {
  for (std::size_t row = 0; row < profile.size(); ++row) {
    const ProfilePoint& point = profile[row];
    for (VertexIndex segment = 0; segment <= kSegments; ++segment) {
      const auto here = static_cast<VertexIndex>(mesh.positions.size());
      const glm::dvec3 out = radial(segment);
      mesh.positions.emplace_back(out * point.position.x + glm::dvec3(0, point.position.y, 0));
      mesh.normals.emplace_back(out * point.normal.x + glm::dvec3(0, point.normal.y, 0));
      mesh.uvs[0].emplace_back(1.0 * segment / kSegments, row / (profile.size() - 1.0));
      if (row == 0 || segment == 0) continue;
      const VertexIndex above = here - (kSegments + 1);
      append_polygon(mesh, Face{above - 1, here - 1, here, above});
    }
  }
}

/// A disc of radius 0.5 at y = ±0.5 that faces away from the origin.
void add_cap(MeshData& mesh, double y) {
  Face face;
  for (VertexIndex segment = 0; segment < kSegments; ++segment) {
    const glm::dvec3 out = radial(segment) * 0.5;
    face.push_back(mesh.positions.size());
    mesh.positions.emplace_back(out + glm::dvec3(0, y, 0));
    mesh.normals.emplace_back(0, 2 * y, 0);
    mesh.uvs[0].emplace_back(0.5 + out.x, 0.5 + 2 * y * out.z);
  }
  append_polygon(mesh, y > 0 ? face : reversed(face));
}

/// An arc of `degrees` from the top of a circle whose centre lies `offset` from the axis, spun.
MeshData spun_arc(double offset, double radius, double degrees) {
  std::vector<ProfilePoint> profile;
  for (int ring = 0; ring <= kRings; ++ring) {
    const portable::SinCos angle = portable::sincos_degrees(degrees * ring / kRings);
    const glm::dvec2 normal(angle.sin, angle.cos);
    profile.push_back({glm::dvec2(offset, 0) + radius * normal, normal});
  }
  MeshData mesh;
  add_revolved(mesh, profile);
  return mesh;
}

MeshData tapered_cylinder(double top_radius) {
  const glm::dvec2 normal = glm::normalize(glm::dvec2(1, 0.5 - top_radius));
  MeshData mesh;
  add_revolved(mesh, {{{top_radius, 0.5}, normal}, {{0.5, -0.5}, normal}});
  if (top_radius > 0) add_cap(mesh, 0.5);
  add_cap(mesh, -0.5);
  return mesh;
}

void add_line(MeshData& mesh, glm::vec3 from, glm::vec3 to) {
  const auto first = static_cast<VertexIndex>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), {from, to});
  mesh.lines.add(Face{first, first + 1});
}

MeshData grid() {
  constexpr int kCells = 10;
  MeshData mesh;
  for (int line = 0; line <= kCells; ++line) {
    const double at = 1.0 * line / kCells - 0.5;
    add_line(mesh, {at, 0, -0.5}, {at, 0, 0.5});
    add_line(mesh, {-0.5, 0, at}, {0.5, 0, at});
  }
  return mesh;
}

MeshData axes() {
  constexpr std::array<std::uint32_t, 3> kColors{0xdc3232, 0x32a032, 0x3264dc};
  MeshData mesh;
  for (int axis = 0; axis < 3; ++axis) {
    glm::vec3 tip(0);
    tip[axis] = 1;
    add_line(mesh, glm::vec3(0), tip);
    mesh.colors.resize(mesh.positions.size(), rgb(kColors[axis]));
  }
  return mesh;
}

MeshPtr build_named_mesh(std::string_view name, bool for_texture) {
  const auto share = [](MeshData data) { return std::make_shared<const Mesh>(std::move(data)); };
  if (name == "f") return share(flat_f());
  if (name == "f-solid") return share(solid_f());
  if (name == "cube") return share(cube(for_texture));
  if (name == "plane") return share(plane());
  if (name == "circle") return share(circle());
  if (name == "sphere") return share(spun_arc(0, 0.5, 180));
  if (name == "cylinder") return share(tapered_cylinder(0.5));
  if (name == "cone") return share(tapered_cylinder(0));
  if (name == "torus") return share(spun_arc(0.35, 0.15, 360));
  if (name == "grid") return share(grid());
  if (name == "axes") return share(axes());
  return nullptr;
}

}  // namespace

MeshPtr make_builtin_mesh(std::string_view name, bool for_texture) {
  // Scenes share them, and with them all that is derived from a mesh.
  struct Slot {
    std::once_flag once;
    MeshPtr mesh;
  };
  static std::array<Slot, 2 * kBuiltinMeshNames.size()> slots;
  const auto* const found = std::ranges::find(kBuiltinMeshNames, name);
  if (found == kBuiltinMeshNames.end()) return nullptr;
  Slot& slot = slots[2 * (found - kBuiltinMeshNames.begin()) + (for_texture ? 1 : 0)];
  std::call_once(slot.once, [&] { slot.mesh = build_named_mesh(name, for_texture); });
  return slot.mesh;
}

}  // namespace pinhole
