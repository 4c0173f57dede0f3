#include "render/magnifier.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "image/overlay.hpp"
#include "pipeline/screen_layer.hpp"
#include "raster/rasterizer.hpp"
#include "raster/screen_triangles.hpp"
#include "render/frame_renderer.hpp"
#include "render/one_moment.hpp"
#include "svg/face_color.hpp"
#include "svg/line_parts.hpp"

namespace pinhole {
namespace {

/// Lines are drawn from this factor on, and samples from where each has a square of this side.
constexpr int kLeastRoom = 4;
constexpr Color kGrid{0.5F, 0.5F, 0.5F, 0.55F};
constexpr Rgba8 kDark{32, 36, 44, 255};
constexpr Rgba8 kLight{255, 255, 255, 255};
constexpr Rgba8 kGrey{140, 140, 140, 255};

Crop shared_part(const Crop& first, const Crop& second) {
  const int left = std::max(first.x, second.x);
  const int top = std::max(first.y, second.y);
  return {left, top, std::min(first.x + first.width, second.x + second.width) - left,
          std::min(first.y + first.height, second.y + second.height) - top};
}

/// Adds a line whose ends are in pixels of `crop`'s image, as a line in squares of the crop.
void add_line(glm::dvec2 from, glm::dvec2 to, const Crop& crop, MeshData& lines) {
  const auto first = static_cast<VertexIndex>(lines.positions.size());
  lines.positions.emplace_back(from - glm::dvec2(crop.x, crop.y), 0);
  lines.positions.emplace_back(to - glm::dvec2(crop.x, crop.y), 0);
  lines.lines.add(std::array{first, first + 1});
}

/// The sides of a list's triangles, before any snapping, as far as they are in sight.
MeshData true_edges(const Frame& frame, const Crop& crop) {
  const DrawList& list = *frame.list;
  const std::vector<svg::Face> faces = svg::screen_faces(frame);
  const svg::Occluders occluders(frame, faces);
  const svg::ScreenBox box{{crop.x, crop.y, 0}, {crop.x + crop.width, crop.y + crop.height, 0}};
  const Stroke sides{.edges = Edges::triangles};
  MeshData edges;
  for (std::uint32_t draw = 0; draw < list.draws.size(); ++draw) {
    if (!has_faces(list.draws[draw])) continue;
    CentreLines lines =
        centre_lines(list, list.draws[draw], sides, frame.states[draw].clip_from_mesh);
    std::erase_if(lines.pieces, [&](const CentreLines::Piece& piece) {
      return !svg::ScreenBox::around(std::array{piece.from, piece.to}).meets(box);
    });
    const svg::LineParts parts = svg::divide_lines(lines, sides, draw, occluders);
    for (const CentreLines* part : {&parts.bare, &parts.veiled}) {
      for (const CentreLines::Piece& piece : part->pieces) {
        add_line(piece.from, piece.to, crop, edges);
      }
    }
  }
  return edges;
}

/// The colour that a primitive brings to a sample, leaving aside textures and smooth shading.
Rgba8 color_of(const Frame& frame, const PrimitiveId& owner, glm::dvec2 position) {
  const Draw& draw = frame.list->draws[owner.draw];
  const DrawState& state = frame.states[owner.draw];
  const MeshData& mesh = draw.mesh->data();
  if (owner.kind == PrimitiveId::Kind::stroke && draw.stroke) return to_rgba8(draw.stroke->color);
  if (owner.kind == PrimitiveId::Kind::point && draw.points) {
    const bool is_tinted = draw.points->uses_vertex_colors && !mesh.colors.empty();
    return to_rgba8(draw.points->color * (is_tinted ? to_color(mesh.colors[owner.index]) : kWhite));
  }
  if (state.only_hides) return frame.background;
  const ClipTriangle corners = clip_corners(state, mesh, owner.index);
  return svg::face_color(frame, owner.draw, owner.index, shown_winding(state, corners) > 0,
                         shares_at(corners, position, frame.list->size));
}

/// A disc's coverage, as a Stamp has it.
struct Disc {
  /// `centre` is within the pixel that the disc is put on.
  Disc(glm::dvec2 centre, double radius) : reach(static_cast<int>(radius) + 2) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const double inside = radius + 0.5 - glm::distance(glm::dvec2(x, y) + 0.5, centre);
        levels.push_back(static_cast<std::uint8_t>(255 * std::clamp(inside, 0.0, 1.0)));
      }
      levels.resize(levels.size() + Stamp::kPadding);
    }
  }
  Stamp on(glm::ivec2 pixel, Rgba8 color) const {
    return {levels.data(), pixel - reach, glm::ivec2(2 * reach + 1), color};
  }

  int reach;
  std::vector<std::uint8_t> levels;
};

class Magnifier {
 public:
  Magnifier(const Image& pixels, int factor, Simd simd)
      : pixels_(pixels), factor_(factor), simd_(simd) {}

  /// Explains the part of a picture in `crop`. The picture's corner is at `origin` in the image.
  Image explain(const DrawList& list, glm::ivec2 origin, const Crop& crop, bool is_whole) {
    Image out({crop.width * factor_, crop.height * factor_}, Channels::rgba, Rgba8{});
    const bool has_squares = is_whole || to_rgba8(list.background).a == 255;
    if (has_squares) draw_squares(origin, crop, out);
    if (factor_ < kLeastRoom) return out;

    if (has_squares) draw_grid(crop, out);
    if (list.renderer == RendererKind::pipeline && (!list.draws.empty() || list.panels.empty())) {
      const double width = std::clamp(factor_ / 20.0, 0.75, 8.0);
      const Stroke halo{.color = {1, 1, 1, 0.7F}, .cap = Cap::round, .width = 2 * width};
      const Stroke line{.color = to_color(kDark), .cap = Cap::round, .width = width};
      Frame frame;
      frame.begin(list);
      for (std::size_t draw = 0; draw < list.draws.size(); ++draw) frame.settle(draw);
      draw_lines(true_edges(frame, crop), {halo, line}, 0, out);
      draw_samples(frame, crop, has_squares, out);
    }
    const auto lay_over = [&](const DrawList& picture, glm::ivec2 corner) {
      Crop part = shared_part(crop, {corner.x, corner.y, picture.size.width, picture.size.height});
      if (part.width <= 0 || part.height <= 0) return;
      const glm::ivec2 place = glm::ivec2(part.x - crop.x, part.y - crop.y) * factor_;
      part.x -= corner.x;
      part.y -= corner.y;
      overlay_image(explain(picture, origin + corner, part, false), place, simd_, out);
    };
    for (const Panel& panel : list.panels) lay_over(panel.list, panel.corner);
    if (!list.screen.draws.empty()) lay_over(screen_picture(list), {0, 0});
    return out;
  }

 private:
  void draw_squares(glm::ivec2 origin, const Crop& crop, Image& out) const {
    out.reshape(out.size(), pixels_.channels());
    for (int y = 0; y < out.height(); ++y) {
      const auto row = pixels_.row(origin.y + crop.y + y / factor_).subspan(origin.x + crop.x);
      for (int x = 0; x < out.width(); ++x) out.at(x, y) = row[x / factor_];
    }
  }

  void draw_grid(const Crop& crop, Image& out) {
    MeshData grid;
    for (int x = 1; x < crop.width; ++x) add_line({x, -1}, {x, crop.height}, {}, grid);
    for (int y = 1; y < crop.height; ++y) add_line({-1, y}, {crop.width, y}, {}, grid);
    // Half a pixel on, each line fills the first row or column of a square.
    draw_lines(std::move(grid), {{.color = kGrid}}, 0.5, out);
  }

  void draw_lines(MeshData lines, std::initializer_list<Stroke> strokes, double shift, Image& out) {
    if (lines.lines.empty()) return;
    const Mesh mesh(std::move(lines));
    const glm::dvec2 per_pixel(2.0 / out.width(), -2.0 / out.height());
    DrawList list{.size = out.size(), .background = {0, 0, 0, 0}, .renderer = RendererKind::canvas};
    list.view.clip_from_view[0].x = per_pixel.x * factor_;
    list.view.clip_from_view[1].y = per_pixel.y * factor_;
    list.view.clip_from_view[3] = {per_pixel * shift + glm::dvec2(-1, 1), 0.5, 1};
    for (const Stroke& stroke : strokes) list.draws.push_back({.mesh = &mesh, .stroke = stroke});
    Image layer;
    FrameRenderer(simd_).render(list, layer);
    overlay_image(layer, {0, 0}, simd_, out);
  }

  /// A sample is a ringed disc of its owner's colour, or a small dot if it has none.
  void draw_samples(const Frame& frame, const Crop& crop, bool shows_unowned, Image& out) {
    const DrawList& list = *frame.list;
    const double room = factor_ / std::sqrt(list.samples);
    if (room < kLeastRoom) return;
    const double radius = std::max(1.0, std::min(factor_ / 7.0, room / 5));
    const double ring = std::max(0.5, radius / 4);
    const auto discs_at = [&](glm::dvec2 centre) {
      return std::array{Disc(centre, radius + 2 * ring), Disc(centre, radius + ring),
                        Disc(centre, radius), Disc(centre, radius / 2)};
    };
    std::map<std::pair<double, double>, std::array<Disc, 4>> discs;

    constexpr int kSamplesAtOnce = 1 << 20;
    const int rows = std::max(1, kSamplesAtOnce / (crop.width * list.samples));
    Rasterizer rasterizer(simd_);
    for (int top = 0; top < crop.height; top += rows) {
      const Size part{crop.width, std::min(rows, crop.height - top)};
      std::vector<Stamp> stamps;
      for (const SampleOwner& owner :
           rasterizer.sample_owners(list, {crop.x, crop.y + top}, part)) {
        const glm::dvec2 at =
            (owner.position - glm::dvec2(crop.x, crop.y)) * static_cast<double>(factor_);
        const glm::dvec2 within = glm::fract(at);
        const std::pair key(within.x, within.y);
        if (!discs.contains(key)) discs.emplace(key, discs_at(within));
        const auto& [halo, rim, middle, dot] = discs.at(key);
        if (owner.primitive) {
          stamps.insert(stamps.end(),
                        {halo.on(at, kLight), rim.on(at, kDark), middle.on(at, kLight),
                         middle.on(at, color_of(frame, *owner.primitive, owner.position))});
        } else if (shows_unowned) {
          stamps.push_back(dot.on(at, kGrey));
        }
      }
      overlay_stamps(stamps, simd_, out);
    }
  }

  const Image& pixels_;
  int factor_;
  Simd simd_;
};

}  // namespace

Image magnify(const DrawList& list, const Magnification& magnification, Simd simd) {
  const int factor = magnification.factor;
  const Size size = list.size;
  const Crop crop = magnification.crop.value_or(Crop{0, 0, size.width, size.height});
  if (factor < 1) fail("a pixel cannot be magnified {} times", factor);
  if (crop.x < 0 || crop.y < 0 || crop.width < 1 || crop.height < 1 ||
      crop.width > size.width - crop.x || crop.height > size.height - crop.y) {
    fail("the crop {},{},{},{} is no part of the {}x{} image", crop.x, crop.y, crop.width,
         crop.height, size.width, size.height);
  }
  if (std::max(crop.width, crop.height) > kMaxImageSide / factor) {
    fail("{}x{} pixels magnified {} times exceed {} a side: crop them, or magnify less", crop.width,
         crop.height, factor, kMaxImageSide);
  }
  Image pixels;
  FrameRenderer(simd).render(list, pixels);
  return Magnifier(pixels, factor, simd).explain(list, {0, 0}, crop, true);
}

Image render_magnified(const Scene& scene, const Magnification& magnification, double seconds,
                       const RenderOptions& options) {
  Image image;
  with_draw_list(scene, seconds, options.threads,
                 [&](const DrawList& list) { image = magnify(list, magnification, options.simd); });
  return image;
}

}  // namespace pinhole
