#include "raster/scalar_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/parallel.hpp"
#include "pipeline/projection-inl.h"
#include "raster/scalar_shading.hpp"
#include "strokes/stroke_marks.hpp"

namespace pinhole::test {
namespace {

using HWY_NAMESPACE::divide_by_w;
using HWY_NAMESPACE::map_to_screen;
using HWY_NAMESPACE::transform;

using Subpixel = glm::vec<2, std::int64_t>;
using Corners = std::array<Subpixel, 3>;

Subpixel snap(float x, float y) {
  return {std::llrint(x * 256), std::llrint(y * 256)};
}

glm::vec2 in_pixels(const Subpixel& point) {
  return glm::vec2(point) / 256.0F;
}

std::int64_t doubled_area(const Subpixel& a, const Subpixel& b, const Subpixel& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// For corners that run clockwise on the screen, left edges run up and top edges to the right.
bool covers(Corners corners, const Subpixel& sample) {
  if (doubled_area(corners[0], corners[1], corners[2]) < 0) std::swap(corners[1], corners[2]);
  for (int k = 0; k < 3; ++k) {
    const Subpixel from = corners[k];
    const Subpixel to = corners[(k + 1) % 3];
    const bool top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);
    if (doubled_area(from, to, sample) < (top_or_left ? 0 : 1)) return false;
  }
  return true;
}

struct DepthPlane {
  glm::vec2 anchor;
  float depth;
  glm::vec2 slopes;
  float nearest;
};

struct Fragment {
  float depth;
  Order order;
  Rgba8 color;
  bool opaque;
  Order stroke;  ///< Equal for the fragments of one stroke; 0 for others.
};

class ScalarRenderer {
 public:
  explicit ScalarRenderer(const DrawList& list)
      : list_(list), samples_(list.size.area() * list.samples) {
    frame_.begin(list);
    for (std::uint32_t draw = 0; draw < list.draws.size(); ++draw) {
      frame_.settle(draw);
      if (frame_.sources[draw].faces != DrawSources::kNoFaces) draw_faces(draw);
      if (list.draws[draw].stroke) draw_stroke(draw);
      if (list.draws[draw].points) draw_points(draw);
    }
  }

  Image resolve() {
    Image image(list_.size, frame_.background.a == 255 ? Channels::rgb : Channels::rgba);
    for (std::size_t pixel = 0; pixel < list_.size.area(); ++pixel) {
      glm::ivec4 sum(0);
      for (int s = 0; s < list_.samples; ++s) sum += blend(samples_[pixel * list_.samples + s]);
      const int whole = list_.samples * kWhole;
      const glm::ivec3 color =
          image.channels() == Channels::rgb
              ? (glm::ivec3(sum) + whole / 2) / whole
              : glm::ivec3(rounded(glm::vec4(sum) / static_cast<float>(std::max(sum.a, 1))));
      image.pixels()[pixel] = as_rgba8(glm::ivec4(color, (sum.a * 255 + whole / 2) / whole));
    }
    return image;
  }

 private:
  static constexpr int kWhole = 32768;

  /// The colours of a sample's fragments times their weights, and the sum of those weights.
  glm::ivec4 blend(std::vector<Fragment>& fragments) const {
    std::ranges::sort(fragments, std::greater{},
                      [](const Fragment& f) { return std::pair(f.depth, f.order); });
    fragments.push_back({0, 0, frame_.background, true, 0});
    std::set<Order> strokes;
    glm::ivec4 sum(0);
    for (const Fragment& fragment : fragments) {
      if (fragment.stroke != 0 && !strokes.insert(fragment.stroke).second) continue;
      const auto [r, g, b, a] = fragment.color;
      const int weight = ((kWhole - sum.a) * (a * 128 + (a + 1) / 2) + kWhole / 2) / kWhole;
      sum += glm::ivec4(r, g, b, 1) * weight;
      if (fragment.opaque) break;
    }
    return sum;
  }

  /// `shade(x, y)` gives the colour at a pixel's centre.
  template <class Shade>
  void fill(const Corners& corners, const DepthPlane& plane, Fragment fragment,
            const Shade& shade) {
    if (doubled_area(corners[0], corners[1], corners[2]) == 0) return;
    const glm::ivec2 low(glm::min(corners[0], glm::min(corners[1], corners[2])));
    const glm::ivec2 high(glm::max(corners[0], glm::max(corners[1], corners[2])));
    for (int y = std::max(low.y / 256, 0); y <= std::min(high.y / 256, list_.size.height - 1);
         ++y) {
      for (int x = std::max(low.x / 256, 0); x <= std::min(high.x / 256, list_.size.width - 1);
           ++x) {
        for (int s = 0; s < list_.samples; ++s) {
          const Subpixel sample(x * 256 + frame_.grid.x[s] * 16, y * 256 + frame_.grid.y[s] * 16);
          if (!covers(corners, sample)) continue;
          const glm::vec2 rise = plane.slopes * (in_pixels(sample) - plane.anchor);
          fragment.depth = std::min(plane.depth + (rise.x + rise.y), plane.nearest);
          fragment.color = shade(glm::vec2(x, y) + 0.5F);
          samples_[(y * list_.size.width + x) * list_.samples + s].push_back(fragment);
        }
      }
    }
  }

  void fill_quad(const std::array<Subpixel, 4>& quad, const DepthPlane& plane,
                 const Fragment& fragment) {
    const auto flat = [&](glm::vec2 /*center*/) { return fragment.color; };
    fill({quad[0], quad[1], quad[2]}, plane, fragment, flat);
    fill({quad[2], quad[3], quad[0]}, plane, fragment, flat);
  }

  void draw_faces(std::uint32_t draw) {
    const MeshData& mesh = list_.draws[draw].mesh->data();
    const FaceSource& faces = frame_.face_sources[frame_.sources[draw].faces];
    std::vector<ClippedTriangle> parts;
    for (std::size_t place = 0; place < faces.clusters->positions.size() * kPacketSize; ++place) {
      if (place > 0 && faces.triangles[place] == faces.triangles[place - 1]) continue;  // Padding.
      std::array<ClipPoint<float>, 3> clip{};
      for (int k = 0; k < 3; ++k) {
        const glm::vec3 position = mesh.positions[mesh.triangles[faces.triangles[place]][k]];
        clip[k] = transform(frame_.states[draw].clip_from_mesh, position.x, position.y, position.z);
      }
      clip_triangle(clip, frame_.volume, parts);
      for (const ClippedTriangle& part : parts) draw_triangle(draw, place, part);
    }
  }

  void draw_triangle(std::uint32_t draw, std::size_t place, const ClippedTriangle& part) {
    const DrawState& state = frame_.states[draw];
    ProjectedTriangle triangle{draw, place, part.weights};
    Corners corners{};
    for (int k = 0; k < 3; ++k) {
      const auto ndc = divide_by_w(part.corners[k]);
      const auto screen = map_to_screen(ndc, list_.size);
      corners[k] = snap(screen.x, screen.y);
      triangle.ndc[k] = {ndc.x, ndc.y, ndc.depth, ndc.inverse_w};
    }
    const std::int64_t exact_area = doubled_area(corners[0], corners[1], corners[2]);
    if (exact_area == 0 || static_cast<float>(exact_area) * state.culled_winding > 0) return;

    const glm::vec2 u(corners[1] - corners[0]);
    const glm::vec2 v(corners[2] - corners[0]);
    const float rounded_area = u.x * v.y - u.y * v.x;
    const float scale =
        256 / (std::abs(rounded_area) < 0x1p30F ? static_cast<float>(exact_area) : rounded_area);
    triangle.anchor = in_pixels(corners[0]);
    triangle.slopes_from_changes = {glm::vec2(v.y, -v.x) * scale, glm::vec2(-u.y, u.x) * scale};

    const glm::vec3 depths(triangle.ndc[0].z, triangle.ndc[1].z, triangle.ndc[2].z);
    const glm::vec2 slopes = triangle.slopes(depths[1] - depths[0], depths[2] - depths[0]);
    const float nearest = std::max({depths[0], depths[1], depths[2]});
    const float sink = (std::abs(slopes.x) + std::abs(slopes.y)) * (state.sink_steps / 16) +
                       std::abs(nearest) * state.sink_share;
    const DrawSources& sources = frame_.sources[draw];
    const auto order = static_cast<Order>(sources.first_face +
                                          frame_.face_sources[sources.faces].triangles[place]);
    fill(corners, {triangle.anchor, depths[0] - sink, slopes, nearest},
         {0, order, {}, !state.translucent_faces, 0},
         [&](glm::vec2 center) { return shade_scalar(frame_, triangle, center); });
  }

  void draw_stroke(std::uint32_t index) {
    const Draw& draw = list_.draws[index];
    const Order first = frame_.sources[index].first_segment;
    const auto draw_marks = [&](std::span<const Mark> marks) {
      for (const Mark& mark : marks) {
        std::array<Subpixel, 4> quad{};
        for (int k = 0; k < 4; ++k) quad[k] = snap(mark.x[k], mark.y[k]);
        DepthPlane plane{in_pixels(quad[0]),
                         mark.depth,
                         {mark.depth_per_x, mark.depth_per_y},
                         mark.nearest_depth};
        if (draw.stroke->hidden == Hidden::show) plane = {{0, 0}, 1e30F, {0, 0}, 1e30F};
        fill_quad(quad, plane,
                  {0, static_cast<Order>(first + mark.sequence), mark.color,
                   !stroke_is_translucent(draw, *draw.stroke), first});
      }
    };
    with_threads(1, [&] {
      stroke_marks(list_, draw, *draw.stroke, frame_.states[index].clip_from_mesh, best_simd(),
                   draw_marks);
    });
  }

  /// Of a mesh whose vertices are all distinct.
  void draw_points(std::uint32_t index) {
    const Points& style = *list_.draws[index].points;
    const MeshData& mesh = list_.draws[index].mesh->data();
    const DrawState& state = frame_.states[index];
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const glm::vec3 position = mesh.positions[vertex];
      const ClipPoint<float> clip =
          transform(state.clip_from_mesh, position.x, position.y, position.z);
      if (list_.view.clips_depth && !(clip.depth >= 0 && clip.depth <= clip.w)) continue;
      const auto ndc = divide_by_w(clip);
      const auto [x, y] = map_to_screen(ndc, list_.size);
      if (!(std::max(std::abs(x), std::abs(y)) < 4000)) continue;

      Rgba8 color = to_rgba8(style.color);
      if (style.uses_vertex_colors) {
        color = as_rgba8(
            rounded(as_levels(mesh.colors[vertex]) *
                    glm::vec4(style.color.r, style.color.g, style.color.b, style.color.a)));
      }
      const auto half = static_cast<float>(style.size / 2);
      const float depth = ndc.depth + state.point_lift;
      fill_quad({snap(x - half, y - half), snap(x + half, y - half), snap(x + half, y + half),
                 snap(x - half, y + half)},
                {{0, 0}, depth, {0, 0}, depth},
                {0, static_cast<Order>(frame_.sources[index].first_point + vertex), color,
                 !state.translucent_points, 0});
    }
  }

  const DrawList& list_;
  Frame frame_;
  std::vector<std::vector<Fragment>> samples_;
};

}  // namespace

Image render_scalar(const DrawList& list) {
  return ScalarRenderer(list).resolve();
}

}  // namespace pinhole::test
