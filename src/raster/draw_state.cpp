#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/matrix.hpp>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "base/prefetch.hpp"
#include "raster/frame.hpp"
#include "raster/shade/srgb-inl.h"

namespace pinhole {
namespace {

std::array<std::uint32_t, 2> pack_wide_color(const Color& color, bool linear) {
  const auto channel = [](float value, bool decode) {
    const float wanted = decode ? HWY_NAMESPACE::decode_srgb(value) : value;
    return (static_cast<std::uint32_t>(wanted * (2 * 65535)) + 1) / 2;
  };
  return {channel(color.r, linear) | channel(color.g, linear) << 16,
          channel(color.b, linear) | channel(color.a, false) << 16};
}

/// Scaled to suit floats.
std::array<std::array<float, 3>, 3> normal_rows(const glm::dmat3& light_from_mesh) {
  const glm::dmat3 m = cofactors(light_from_mesh);
  const double size = largest(glm::max(glm::abs(m[0]), glm::max(glm::abs(m[1]), glm::abs(m[2]))));
  const glm::mat3 scaled(m * (1 / std::max(size, 1e-300)));
  return {{{scaled[0].x, scaled[1].x, scaled[2].x},
           {scaled[0].y, scaled[1].y, scaled[2].y},
           {scaled[0].z, scaled[1].z, scaled[2].z}}};
}

/// The change in depth over the length that one pixel has at the middle of a mesh.
double depth_per_pixel(const ClipRows<float>& rows, const Box& bounds, Size size) {
  const glm::dvec4 middle(bounds.center(), 1);
  const double w = glm::dot(as_vector(rows.w), middle);
  const double across = glm::length(glm::dvec3(as_vector(rows.x))) * size.width / 2;
  if (!(w > 0 && across > 0)) return 0;
  const double depth = glm::dot(as_vector(rows.depth), middle) / w;
  return glm::length(glm::dvec3(as_vector(rows.depth) - depth * as_vector(rows.w))) / across;
}

/// Without near and far planes nothing else keeps the slopes of depth within a float's range.
void check_unclipped_depth(const Draw& draw, const ClipRows<float>& rows) {
  constexpr double kLargest = 1e18;
  const Box& bounds = draw.mesh->bounds();
  const glm::dvec4 reach(glm::max(-bounds.min, bounds.max), 1);
  if (!bounds.empty() && glm::dot(glm::abs(as_vector(rows.depth)), reach) > kLargest) {
    fail("object '{}' has z beyond {:g}", draw.name, kLargest);
  }
}

}  // namespace

void Frame::settle(std::size_t index) {
  if (const std::size_t soon = index + 3; soon < states.size()) {
    prefetch_whole(list->draws[soon]);
    prefetch_whole(sources[soon]);
    prefetch_whole(states[soon]);
  }
  const Draw& draw = list->draws[index];
  DrawState& state = states[index];
  state = {clip_rows(clip_from_world_, draw)};
  if (!volume.clips_depth) check_unclipped_depth(draw, state.clip_from_mesh);
  if (sources[index].faces != DrawSources::kNoFaces) {
    settle_faces(draw, face_sources[sources[index].faces], state);
  }
  if (draw.points) {
    state.translucent_points =
        to_rgba8(draw.points->color).a != 255 ||
        (draw.points->uses_vertex_colors && draw.mesh->has_translucent_colors()) ||
        purpose == Purpose::probe;
    if (draw.points->shaded) settle_shaded_points(draw, state);
  }
  if (draw.depth_test == DepthTest::less_equal) return;
  if (draw.depth_test == DepthTest::less) {
    state.order_flip = ~0;
    return;
  }
  // What is translucent leaves no depth behind, so it only has to lie in front.
  state.overwrites = !state.translucent_faces;
  if (state.translucent_faces) state.face_lift = kOverEverything;
  if (shows_color()) state.point_lift = kOverEverything;
}

/// Points have no use for position rows, so the last becomes the share of the way from the cloud's
/// far side to its near one.
void Frame::settle_shaded_points(const Draw& draw, DrawState& state) const {
  if (!draw.mesh->data().triangles.empty()) return;
  const glm::dmat4 light_from_mesh = list->lighting.light_from_world * draw.world_from_mesh;
  state.normal_rows = normal_rows(light_from_mesh);
  const Box& bounds = draw.mesh->bounds();
  const glm::dvec3 toward = glm::transpose(light_from_mesh)[2];
  const double depth = glm::dot(glm::abs(toward), bounds.extent());
  const glm::dvec3 per_unit = depth > 1e-30 ? toward / depth : glm::dvec3(0);
  const glm::vec4 row(per_unit, (depth > 1e-30 ? 0.5 : 1) - glm::dot(per_unit, bounds.center()));
  state.position_rows[2] = {row.x, row.y, row.z, row.w};
}

void Frame::settle_faces(const Draw& draw, const FaceSource& faces, DrawState& state) const {
  const Shader& shader = shaders[faces.shader];
  state.only_hides = only_hides(draw);
  const Rgba8 flat = state.only_hides ? background : to_rgba8(draw.surface.color);
  state.color = faces.shader == kFlatShader
                    ? std::array{std::bit_cast<std::uint32_t>(flat), 0U}
                    : pack_wide_color(draw.surface.color, shader.lit || shader.is_linear);
  state.translucent_faces = !state.only_hides && (faces.has_alpha || flat.a != 255);
  state.translucent_faces |= purpose == Purpose::probe;
  const bool is_clockwise = draw.surface.front_face == FrontFace::cw;

  if (draw.surface.cull != Cull::none) {
    const bool mirrored =
        list->view.mirror_swaps_facing && glm::determinant(glm::dmat3(draw.world_from_mesh)) < 0;
    state.culled_winding = ((draw.surface.cull == Cull::back) != is_clockwise) != mirrored ? 1 : -1;
  }
  if (shader.lit) {
    const glm::dmat4& light_from_world = list->lighting.light_from_world;
    state.normal_rows =
        normal_rows(glm::dmat3(light_from_world) * glm::dmat3(draw.world_from_mesh));
    if (shader.has_positions) {
      const glm::mat4 m(light_from_world * draw.world_from_mesh);
      for (int row = 0; row < 3; ++row) state.position_rows[row] = matrix_row(m, row);
    }
    if (shader.is_linear) {
      const glm::dmat3 m(light_from_world * draw.world_from_mesh);
      state.handedness = (glm::determinant(m) < 0) != is_clockwise ? -1 : 1;
      state.scale =
          static_cast<float>((glm::length(m[0]) + glm::length(m[1]) + glm::length(m[2])) / 3);
    }
  }

  const Box& bounds = draw.mesh->bounds();
  // Keeps a stroke and points in front of their own faces. At one depth, order does that already.
  if ((!draw.stroke && !draw.points) || has_one_depth(state.clip_from_mesh, bounds)) return;
  if (draw.stroke && draw.stroke->hidden != Hidden::show) {
    constexpr double kSnapPixels = 1.0 / 32;
    state.sink_steps =
        static_cast<float>((draw.stroke->width / 2 + kSnapPixels) * (1 << kStepBits));
    state.sink_share = 0x1p-20F;
  }
  if (draw.points && shows_color()) {
    const double lift =
        draw.points->size * depth_per_pixel(state.clip_from_mesh, bounds, list->size);
    state.point_lift = static_cast<float>(std::min(lift, 1e18));
  }
}

}  // namespace pinhole
