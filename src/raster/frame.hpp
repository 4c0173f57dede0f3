#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "pipeline/clipper.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/face_source.hpp"
#include "raster/lights.hpp"
#include "raster/sample_grid.hpp"

namespace pinhole {

/// A primitive's place in the scene, from 1. At equal depth the higher one wins. Under the depth
/// test `less` its bits are inverted, so that it loses to all that came before.
using Order = std::int32_t;

/// A depth in front of anything that has one of its own.
inline constexpr float kOverEverything = 1e30F;

/// Where a draw's primitives come from, and their orders. Settled one draw after another.
struct DrawSources {
  static constexpr std::uint32_t kNoFaces = ~0U;

  const PointClusters* points;
  std::uint32_t faces;  ///< In Frame::face_sources.
  Order first_face;
  Order first_segment;
  Order first_point;
};

/// A draw in the numbers that the kernels use.
struct DrawState {
  ClipRows<float> clip_from_mesh;
  std::array<std::array<float, 3>, 3> normal_rows;    ///< To light space; set if lit.
  std::array<std::array<float, 4>, 3> position_rows;  ///< Likewise, if the shader needs them.
  std::array<std::uint32_t, 2> color;                 ///< As in a record.
  /// +1 drops triangles that run clockwise on the screen, −1 the others, 0 none.
  float culled_winding;
  /// Faces sink by their slope over this many steps, plus a share of their depth for rounding, so
  /// that the draw's stroke stays in front of them across its width.
  float sink_steps;
  float sink_share;
  float face_lift;   ///< Depth added to faces: 0, or kOverEverything.
  float point_lift;  ///< Depth added to points, so that their own faces do not halve them.
  Order order_flip;  ///< The bits of its orders that are inverted: none or all.
  float handedness;  ///< For linear shaders: −1 where the mesh is mirrored, else 1.
  float scale;       ///< Likewise: a length of 1 in the mesh, in light space.
  bool translucent_faces;
  bool translucent_points;
  bool only_hides;  ///< The faces are not painted, but show the background.
  bool overwrites;  ///< The faces replace whatever came before them, however near.
};

/// What all threads read while one draw list is rasterized.
class Frame {
 public:
  /// Settles the lights and the sources, and builds whatever the meshes and textures do not have
  /// yet. The shadows must last as long as the frame is drawn.
  void begin(const DrawList& draw_list, Purpose drawn_for = Purpose::color,
             const ShadowViews* shadows = nullptr);
  /// Settles one draw's state. Different draws may be settled at once.
  void settle(std::size_t index);

  /// The draw that a primitive belongs to.
  std::size_t draw_of(Order order) const;
  bool shows_color() const { return purpose == Purpose::color || purpose == Purpose::probe; }
  /// From (x, y, depth, 1), with x and y in pixels.
  glm::dmat4 light_from_screen() const;

  const DrawList* list = nullptr;
  Purpose purpose = Purpose::color;
  SampleGrid grid{1};
  ClipVolume volume{{1, 1}, true};
  Rgba8 background{};
  Lights lights;
  bool has_eye = false;  ///< Otherwise all lines of sight are parallel.
  /// The sign that turns the normal of a clockwise triangle toward the viewer.
  float clockwise_normal_sign = -1;
  bool any_overwrites = false;

  /// Whether pixels are resolved in linear light, as linear shaders and backdrops need.
  bool is_linear = false;
  bool any_bends_light = false;
  // For physical surfaces. The first and the last are set only if any bends light.
  ClipRows<float> clip_from_light{};
  const LightLevels* albedo = nullptr;
  const BehindGlass* behind_glass = nullptr;  ///< Null while that itself is drawn.

  std::vector<Shader> shaders;
  std::vector<FaceSource> face_sources;
  Buffer<DrawSources> sources;
  Buffer<DrawState> states;

 private:
  void settle_view();
  void settle_sources();
  void bind_maps();
  void settle_linear_light();
  void settle_faces(const Draw& draw, const FaceSource& faces, DrawState& state) const;
  void settle_shaded_points(const Draw& draw, DrawState& state) const;

  glm::dmat4 clip_from_world_{1};
  std::deque<BoundMaps> bound_maps_;
};

}  // namespace pinhole
