#include "svg/faces.hpp"

#include <algorithm>
#include <cmath>

#include "raster/screen_triangles.hpp"
#include "svg/box_tree.hpp"
#include "svg/face_color.hpp"
#include "svg/occluders.hpp"

namespace pinhole::svg {
namespace {

/// A triangle is cut in n × n until the colours of the parts are about this close, or they are
/// this small, or there are this many.
constexpr int kLevelsPerPart = 8;
constexpr double kLeastPartPixels = 3;
constexpr int kMostPartsAlong = 32;
constexpr double kPartsPerFigure = 200'000;

const FaceSource& faces_of(const Frame& frame, std::size_t draw) {
  return frame.face_sources[frame.sources[draw].faces];
}

bool color_varies(const Frame& frame, std::size_t draw) {
  return !frame.list->draws[draw].mesh->data().colors.empty() ||
         frame.shaders[faces_of(frame, draw).shader].has_positions;
}

/// A guess where a texture or the mesh's colours have a say.
float opacity_in_picture(const Frame& frame, std::size_t draw) {
  if (frame.states[draw].only_hides) return 1;
  const Surface& surface = frame.list->draws[draw].surface;
  const bool is_glass = surface.shading == Shading::physical && surface.material->transmission > 0;
  return surface.color.a * (faces_of(frame, draw).has_alpha || is_glass ? 0.6F : 1);
}

class FaceCollector {
 public:
  explicit FaceCollector(const Frame& frame) : frame_(frame) {
    double varying = 1;
    for (std::size_t draw = 0; draw < frame.list->draws.size(); ++draw) {
      if (frame.sources[draw].faces == DrawSources::kNoFaces) continue;
      if (needs_picture(frame, draw) || !color_varies(frame, draw)) continue;
      varying += static_cast<double>(frame.list->draws[draw].mesh->data().triangles.size());
    }
    most_along_ =
        std::clamp(static_cast<int>(std::sqrt(kPartsPerFigure / varying)), 1, kMostPartsAlong);
  }

  std::vector<Face> faces;

  void add_draw(std::uint32_t draw) {
    const DrawState& state = frame_.states[draw];
    const MeshData& mesh = frame_.list->draws[draw].mesh->data();
    draw_ = draw;
    is_vector_ = !state.only_hides && !needs_picture(frame_, draw);
    for (triangle_ = 0; triangle_ < mesh.triangles.size(); ++triangle_) {
      corners_ = clip_corners(state, mesh, triangle_);
      const int winding = shown_winding(state, corners_);
      if (winding == 0) continue;
      is_clockwise_ = winding > 0;
      if (is_vector_) {
        add_parts(color_varies(frame_, draw) ? parts_along() : 1);
      } else {
        add(corners_, to_rgba8({0, 0, 0, opacity_in_picture(frame_, draw)}));
      }
    }
  }

 private:
  Rgba8 color_at(glm::vec3 shares) const {
    return face_color(frame_, draw_, triangle_, is_clockwise_, shares);
  }

  int parts_along() const {
    glm::ivec4 low(255);
    glm::ivec4 high(0);
    for (const glm::vec3 shares :
         {glm::vec3(1, 0, 0), glm::vec3(0, 1, 0), glm::vec3(0, 0, 1), glm::vec3(1.0F / 3)}) {
      const Rgba8 color = color_at(shares);
      low = glm::min(low, {color.r, color.g, color.b, color.a});
      high = glm::max(high, {color.r, color.g, color.b, color.a});
    }
    const glm::ivec4 range = high - low;
    double along = 1 + std::max({range.r, range.g, range.b, range.a}) / double{kLevelsPerPart};
    if (std::ranges::all_of(corners_, [](const ClipPoint<float>& at) { return at.w > 0; })) {
      const Size size = frame_.list->size;
      const ScreenBox box = ScreenBox::around(std::array{screen_point(corners_[0], size),
                                                         screen_point(corners_[1], size),
                                                         screen_point(corners_[2], size)});
      const glm::dvec3 extent = box.max - box.min;
      along = std::min(along, 1 + std::max(extent.x, extent.y) / kLeastPartPixels);
    }
    return std::min(static_cast<int>(along), most_along_);
  }

  /// Even steps in clip space, where colour is linear.
  void add_parts(int along) {
    const auto shares_at = [&](glm::ivec2 step) {
      return glm::vec3(along - step.x - step.y, step.x, step.y) / static_cast<float>(along);
    };
    const auto corner_at = [&](glm::ivec2 step) {
      const glm::dvec3 shares(shares_at(step));
      const auto mix = [&](float ClipPoint<float>::*part) {
        const glm::dvec3 values(corners_[0].*part, corners_[1].*part, corners_[2].*part);
        return static_cast<float>(glm::dot(values, shares) / (shares.x + shares.y + shares.z));
      };
      using C = ClipPoint<float>;
      return C{mix(&C::x), mix(&C::y), mix(&C::depth), mix(&C::w)};
    };
    const auto add_part = [&](glm::ivec2 a, glm::ivec2 b, glm::ivec2 c) {
      add({corner_at(a), corner_at(b), corner_at(c)},
          color_at((shares_at(a) + shares_at(b) + shares_at(c)) / 3.0F));
    };
    for (int i = 0; i < along; ++i) {
      for (int j = 0; i + j < along; ++j) {
        add_part({i, j}, {i + 1, j}, {i, j + 1});
        if (i + j + 1 < along) add_part({i + 1, j}, {i + 1, j + 1}, {i, j + 1});
      }
    }
  }

  void add(const ClipTriangle& triangle, Rgba8 color) {
    if (color.a == 0) return;
    const Size size = frame_.list->size;
    clip_triangle(triangle, frame_.volume, clipped_);
    for (const ClippedTriangle& part : clipped_) {
      std::array<glm::dvec3, 3> at{};
      for (std::size_t k = 0; k < at.size(); ++k) at[k] = screen_point(part.corners[k], size);
      if (!ScreenBox::around(at).meets({{0, 0, 0}, {size.width, size.height, 0}})) continue;
      const glm::dvec3 normal = glm::cross(at[1] - at[0], at[2] - at[0]);
      if (normal.z == 0) continue;
      if (normal.z < 0) std::swap(at[1], at[2]);
      faces.push_back({at, glm::dvec2(normal) / -normal.z, draw_, color, is_vector_});
    }
  }

  const Frame& frame_;
  int most_along_;
  std::vector<ClippedTriangle> clipped_;
  // The triangle at hand.
  std::uint32_t draw_ = 0;
  std::size_t triangle_ = 0;
  ClipTriangle corners_{};
  bool is_vector_ = false;
  bool is_clockwise_ = false;
};

}  // namespace

bool needs_picture(const Frame& frame, std::size_t draw) {
  if (frame.sources[draw].faces == DrawSources::kNoFaces || frame.states[draw].only_hides) {
    return false;
  }
  // Whatever casts or takes a shadow has to be in one picture with it.
  const Lighting& lighting = frame.list->lighting;
  if (lighting.ground_up || std::ranges::any_of(lighting.lamps, &Lighting::Lamp::casts_shadow)) {
    return true;
  }
  const Draw& drawn = frame.list->draws[draw];
  const Shading shading = drawn.surface.shading;
  return shading == Shading::physical || frame.shaders[faces_of(frame, draw).shader].has_uvs ||
         (shading == Shading::smooth && !corner_normals(*drawn.mesh, shading).faceted);
}

std::vector<Face> screen_faces(const Frame& frame) {
  FaceCollector collector(frame);
  for (std::uint32_t draw = 0; draw < frame.list->draws.size(); ++draw) {
    if (frame.sources[draw].faces != DrawSources::kNoFaces) collector.add_draw(draw);
  }
  remove_replaced_parts(frame, collector.faces);
  return std::move(collector.faces);
}

}  // namespace pinhole::svg
