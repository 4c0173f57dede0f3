#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "pipeline/clipper.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/face_source.hpp"
#include "raster/sample_grid.hpp"

namespace pinhole {

/// A primitive's place in the scene, from 1. At equal depth the later one wins.
using Order = std::int32_t;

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
  float point_lift;  ///< Depth added to points, so that their own faces do not halve them.
  bool translucent_faces;
  bool translucent_points;
  bool only_hides;  ///< The faces are not painted, but show the background.
};

struct Lamp {
  std::array<float, 3> vector;
  std::array<float, 3> radiance;
  bool is_positional;
};

/// What all threads read while one draw list is rasterized.
class Frame {
 public:
  /// Settles the sources, and builds whatever the meshes do not have yet.
  void begin(const DrawList& draw_list);
  /// Settles one draw's state. Different draws may be settled at once.
  void settle(std::size_t index);

  const DrawList* list = nullptr;
  SampleGrid grid{1};
  ClipVolume volume{{1, 1}, true};
  Rgba8 background{};
  std::vector<Lamp> lamps;
  bool has_eye = false;  ///< Otherwise all lines of sight are parallel.
  /// The sign that turns the normal of a clockwise triangle toward the viewer.
  float clockwise_normal_sign = -1;

  std::vector<Shader> shaders;
  std::vector<FaceSource> face_sources;
  Buffer<DrawSources> sources;
  Buffer<DrawState> states;

 private:
  void settle_lights();
  void settle_sources();
  void settle_faces(const Draw& draw, const FaceSource& faces, DrawState& state) const;

  glm::dmat4 clip_from_world_{1};
};

}  // namespace pinhole
