#pragma once

#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "pinhole/image.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/style.hpp"
#include "pinhole/texture.hpp"

// A scene at one moment, with every default, expression and inheritance settled. Numbers are
// finite, colours are clamped, and lengths are in the pixels of the final image.
namespace pinhole {

struct Surface {
  Color color = kWhite;  ///< Multiplies the mesh's colours and the texture. Alpha holds opacity.
  Shading shading = Shading::unlit;
  Cull cull = Cull::none;
  float specular = 0;
  float shininess = 32;
  /// If set, the alpha of the mesh's colours times the texture's becomes 1 from here up, else 0.
  std::optional<float> alpha_cutoff;
  const TextureMap* texture = nullptr;
  glm::vec3 emissive{0};  ///< Linear light, added to lit faces.
  const TextureMap* emissive_texture = nullptr;
};

struct Stroke {
  Color color = kBlack;
  bool uses_vertex_colors = false;  ///< Whether the mesh's vertex colours multiply `color`.
  Cap cap = Cap::butt;
  Join join = Join::miter;
  Edges edges = Edges::polygons;
  Hidden hidden = Hidden::by_painted_faces;
  double width = 1;
  double miter_limit = 10;
  double crease_degrees = 30;
  double dash_offset = 0;
  std::vector<double> dash;  ///< As written: none negative, the count may be odd.
};

struct Points {
  Color color = kBlack;
  bool uses_vertex_colors = false;
  bool all_vertices = true;  ///< Otherwise only those in the mesh's `points`.
  double size = 2;
};

/// One mesh in one place: its faces, then its stroke, then its points.
struct Draw {
  const Mesh* mesh = nullptr;
  /// Acts on the positions as stored: the mesh's `origin` is already part of it.
  glm::dmat4 world_from_mesh{1};
  bool fill = true;
  Surface surface;
  std::optional<Stroke> stroke;
  std::optional<Points> points;
  std::string_view name;
};

struct View {
  glm::dmat4 view_from_world{1};
  glm::dmat4 clip_from_view{1};     ///< To 0 ≤ z ≤ w.
  bool clips_depth = true;          ///< False under the `pixels` camera.
  bool mirror_swaps_facing = true;  ///< False under the `matrix` camera.
};

/// Light space is the camera's: +x right, +y up and +z toward the viewer.
struct Lighting {
  struct Lamp {
    glm::dvec3 vector{0, 0, 1};  ///< Its position, or the unit direction toward it.
    bool is_positional = false;
    glm::vec3 radiance{1};  ///< Linear colour times intensity.
  };

  glm::dmat4 light_from_world{1};
  glm::vec3 ambient{0};  ///< Linear.
  std::vector<Lamp> lamps;
};

struct DrawList {
  Size size{800, 600};
  int samples = 4;
  double pixel_scale = 1;  ///< `--scale`, already applied to every length here.
  Color background = kWhite;
  RendererKind renderer = RendererKind::pipeline;
  View view;
  Lighting lighting;
  std::vector<Draw> draws;
  /// Whatever the draws point to that the scene does not own, such as posed meshes.
  std::vector<std::shared_ptr<const void>> owned;
};

}  // namespace pinhole
