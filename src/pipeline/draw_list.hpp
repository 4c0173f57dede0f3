#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/annotation.hpp"
#include "pinhole/image.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/style.hpp"
#include "pipeline/lighting.hpp"
#include "pipeline/surface.hpp"

// A scene at one moment, with every default, expression and inheritance settled. Numbers are
// finite, colours are clamped, and lengths are in the pixels of the final image.
namespace pinhole {

struct Stroke {
  Color color = kBlack;
  bool uses_vertex_colors = false;  ///< Whether the mesh's vertex colours multiply `color`.
  Cap cap = Cap::butt;
  Join join = Join::miter;
  Edges edges = Edges::polygons;
  Hidden hidden = Hidden::by_painted_faces;
  Arrow arrow = Arrow::none;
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
  PointShape shape = PointShape::square;
  double size = 2;
  /// Lit by the mesh's normals, or without any, darker with distance, so that a cloud has a shape.
  bool shaded = false;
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
  DepthTest depth_test = DepthTest::less_equal;
  std::uint16_t id = 0;  ///< What the id pass shows.
};

struct View {
  glm::dmat4 view_from_world{1};
  glm::dmat4 clip_from_view{1};     ///< To 0 ≤ z ≤ w.
  bool clips_depth = true;          ///< False under the `pixels` camera.
  bool mirror_swaps_facing = true;  ///< False under the `matrix` camera.
};

/// Text that faces the viewer, over everything. It is left out if its place is behind the camera,
/// or beyond the near or the far plane.
struct Label {
  std::string text;
  glm::dvec3 at{0};      ///< In world space, or in that of the screen layer.
  glm::dvec2 offset{0};  ///< From there to the anchor, with +y down.
  TextStyle style = {};
  bool on_screen = false;
};

/// What `space: "screen"` draws: a picture of its own, under a `pixels` camera, over the rest.
struct ScreenLayer {
  View view;
  Lighting lighting;
  std::vector<Draw> draws;
};

struct Panel;

/// Painted in this order: `background`, `draws`, `panels`, `screen`, `labels`.
struct DrawList {
  Size size{800, 600};
  int samples = 4;
  double pixel_scale = 1;  ///< `--scale`, already applied to every length here.
  Color background = kWhite;
  RendererKind renderer = RendererKind::pipeline;
  View view;
  Lighting lighting;
  std::vector<Draw> draws;
  std::vector<Panel> panels;
  ScreenLayer screen;
  std::vector<Label> labels;
  /// Whatever the draws point to that the scene does not own, such as posed meshes.
  std::vector<std::shared_ptr<const void>> owned;
};

/// A picture within a picture, blended over it and cut off at its edges.
struct Panel {
  glm::ivec2 corner{0};  ///< Its top left, in the pixels of the picture around it.
  DrawList list;         ///< Has the panel's size.
};

}  // namespace pinhole
