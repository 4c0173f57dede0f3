#include "svg/draws.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "svg/elements.hpp"
#include "svg/fills.hpp"
#include "svg/line_parts.hpp"
#include "svg/markup.hpp"

namespace pinhole::svg {
namespace {

/// The depth of a draw whose vertices all have the same one.
std::optional<double> level_of(const Draw& draw, const ClipRows<float>& rows) {
  const Box& bounds = draw.mesh->bounds();
  if (bounds.empty()) return 0;
  if (!has_one_depth(rows, bounds)) return std::nullopt;
  const glm::dvec4 point(bounds.min, 1);
  const double w = glm::dot(as_vector(rows.w), point);
  return w > 0 ? static_cast<float>(glm::dot(as_vector(rows.depth), point) / w) : 0;
}

bool is_over_everything(const Draw& draw, const Stroke& stroke) {
  return stroke.hidden == Hidden::show || draw.depth_test == DepthTest::always;
}

/// Lines over everything, which only a later face that ignores depth can cover.
void write_raised(CentreLines lines, const Stroke& stroke, std::uint32_t draw,
                  const Occluders& occluders, std::string& out) {
  for (CentreLines::Piece& piece : lines.pieces) piece.from.z = piece.to.z = kOverEverything;
  for (CentreLines::Head& head : lines.heads) head.depth = kOverEverything;
  const LineParts parts = divide_lines(lines, stroke, draw, occluders);
  write_stroke(parts.veiled, stroke, out);
  write_stroke(parts.bare, stroke, out);
}

class DrawsWriter {
 public:
  DrawsWriter(const DrawList& list, std::string& out)
      : list_(list),
        out_(out),
        is_canvas_(list.renderer == RendererKind::canvas),
        clip_from_world_(reversed_clip_from_world(list.view)) {
    if (is_canvas_) return;
    frame_.begin(list);
    for (std::size_t draw = 0; draw < list.draws.size(); ++draw) frame_.settle(draw);
    faces_ = screen_faces(frame_);
    for (std::size_t draw = 0; draw < list.draws.size(); ++draw) {
      is_in_picture_.push_back(needs_picture(frame_, draw));
    }
    while (move_veiled_fills_to_picture()) {
    }
  }

  /// The background colour, or the embedded picture if anything needs one.
  void write_background(const PictureMaker& make_picture) {
    const std::string size =
        fmt::format(R"(width="{}" height="{}")", list_.size.width, list_.size.height);
    const Rgba8 background = to_rgba8(list_.background);
    if (const std::optional<DrawList> picture = picture_list()) {
      out_ += fmt::format("<image {} xlink:href=\"data:image/png;base64,{}\"/>\n", size,
                          base64(make_picture(*picture)));
    } else if (background.a != 0) {
      out_ += fmt::format("<rect {}{}/>\n", size, paint("fill", background));
    }
  }

  void write_contents() {
    const bool is_crisp = !is_canvas_ && list_.samples == 1;
    // The nudge gives a pixel's centre on an edge to the face to its right, or else below it.
    if (is_crisp) {
      out_ += "<g shape-rendering=\"crispEdges\" transform=\"translate(-0.016 -0.004)\">\n";
    }
    if (const std::optional<std::vector<std::uint32_t>> order = stacking_order()) {
      write_stacked(*order, !is_crisp);
    } else {
      write_by_depth(!is_crisp);
    }
    if (is_crisp) out_ += "</g>\n";
  }

 private:
  ClipRows<float> rows_of(const Draw& draw) const { return clip_rows(clip_from_world_, draw); }
  CentreLines lines_of(const Draw& draw, const Stroke& stroke) const {
    return centre_lines(list_, draw, stroke, rows_of(draw));
  }

  /// No fill can be painted beneath the picture, so what shows through it has to be part of it.
  bool move_veiled_fills_to_picture() {
    const auto is_veil = [&](const Face& face) { return !face.is_vector && !face.is_opaque(); };
    if (std::ranges::none_of(faces_, is_veil)) return false;
    const Occluders occluders(frame_, faces_);
    const auto veils = [&](std::uint32_t other) { return is_veil(faces_[other]); };
    bool moved = false;
    for (std::uint32_t index = 0; index < faces_.size(); ++index) {
      const Face& face = faces_[index];
      if (!face.is_vector || is_in_picture_[face.draw]) continue;
      if (!occluders.in_front_of(index, 1, veils).empty()) is_in_picture_[face.draw] = moved = true;
    }
    for (Face& face : faces_) face.is_vector &= !is_in_picture_[face.draw];
    return moved;
  }

  std::optional<DrawList> picture_list() const {
    if (is_canvas_) return std::nullopt;
    DrawList picture{.size = list_.size,
                     .samples = list_.samples,
                     .pixel_scale = list_.pixel_scale,
                     .background = list_.background,
                     .view = list_.view,
                     .lighting = list_.lighting};
    bool is_needed = list_.lighting.shows_environment || list_.lighting.backdrop;
    for (std::size_t index = 0; index < list_.draws.size(); ++index) {
      const Draw& draw = list_.draws[index];
      const bool has_faces = is_in_picture_[index];
      const bool has_points = draw.points && draw.points->shaded;
      is_needed |= has_faces || has_points;
      if (!has_faces && !has_points && !only_hides(draw)) continue;
      Draw& kept = picture.draws.emplace_back(draw);
      kept.fill = has_faces;
      if (!has_points) kept.points.reset();
      if (kept.stroke) kept.stroke->width = 0;
    }
    return is_needed ? std::optional(std::move(picture)) : std::nullopt;
  }

  /// For a canvas or a 2D scene, where each draw can simply be painted over those before it.
  std::optional<std::vector<std::uint32_t>> stacking_order() const {
    if (!std::ranges::all_of(faces_, &Face::is_vector)) return std::nullopt;
    std::vector<std::uint32_t> order;
    std::vector<double> levels;
    for (const Draw& draw : list_.draws) {
      const std::optional<double> level = is_canvas_ ? 0 : level_of(draw, rows_of(draw));
      const bool is_unusual = draw.depth_test != DepthTest::less_equal ||
                              (draw.stroke && draw.stroke->hidden == Hidden::dashed);
      if (!level || (is_unusual && !is_canvas_)) return std::nullopt;
      order.push_back(static_cast<std::uint32_t>(levels.size()));
      levels.push_back(*level);
    }
    std::ranges::stable_sort(order, {}, [&](std::uint32_t draw) { return levels[draw]; });
    return order;
  }

  void write_stacked(std::span<const std::uint32_t> order, bool hides_seams) {
    for (const std::uint32_t index : order) {
      const Draw& draw = list_.draws[index];
      write_fills_in_order({std::ranges::lower_bound(faces_, index, {}, &Face::draw),
                            std::ranges::upper_bound(faces_, index, {}, &Face::draw)},
                           hides_seams, out_);
      if (draw.stroke && (is_canvas_ || draw.stroke->hidden != Hidden::show)) {
        write_stroke(lines_of(draw, *draw.stroke), *draw.stroke, out_);
      }
      write_all_points(draw);
    }
    if (!is_canvas_) write_what_ignores_depth(Occluders(frame_, {}));
  }

  void write_by_depth(bool hides_seams) {
    const Occluders occluders(frame_, faces_);
    Layer veiled;
    Layer bare;
    std::string hidden_lines;
    for (std::uint32_t index = 0; index < list_.draws.size(); ++index) {
      const Draw& draw = list_.draws[index];
      if (draw.stroke && !is_over_everything(draw, *draw.stroke)) {
        const Stroke& stroke = *draw.stroke;
        LineParts parts = divide_lines(lines_of(draw, stroke), stroke, index, occluders);
        write_hidden_lines(index, parts.bare, occluders, hidden_lines);
        veiled.strokes.push_back({&stroke, std::move(parts.veiled)});
        bare.strokes.push_back({&stroke, std::move(parts.bare)});
      }
      if (draw.depth_test == DepthTest::always) continue;
      visit_points(draw, [&](StyledPoint point) {
        point.point.depth += frame_.states[index].point_lift;
        const glm::dvec3 at(point.point.position, point.point.depth);
        const Occluders::Occlusion occlusion = occluders.occlusion(at, at, index);
        if (occlusion.hidden.is_whole()) return;
        if (occlusion.veiled.is_whole()) {
          point.point.color = occluders.dimmed(point.point.color, at);
        }
        (occlusion.veiled.is_whole() ? veiled : bare).points.push_back(point);
      });
    }
    write_opaque_fills(faces_, occluders, hides_seams, out_);
    write_layer(veiled);
    write_translucent_fills(faces_, occluders, out_);
    write_layer(bare);
    out_ += hidden_lines;
    write_what_ignores_depth(occluders);
  }

  /// What lies behind the translucent faces, or what does not.
  struct Layer {
    std::vector<StrokedLines> strokes;
    std::vector<StyledPoint> points;
  };

  void write_layer(Layer& layer) {
    for (const auto& [stroke, lines] : layer.strokes) write_stroke(lines, *stroke, out_);
    const std::vector<CentreLines> again = overpasses(layer.strokes);
    for (std::size_t k = 0; k < again.size(); ++k) {
      write_stroke(again[k], *layer.strokes[k].stroke, out_);
    }
    std::ranges::stable_sort(layer.points, {},
                             [](const StyledPoint& styled) { return styled.point.depth; });
    write_points(layer.points, false, out_);
  }

  void write_what_ignores_depth(const Occluders& occluders) {
    for (std::uint32_t index = 0; index < list_.draws.size(); ++index) {
      const Draw& draw = list_.draws[index];
      if (draw.stroke && is_over_everything(draw, *draw.stroke)) {
        write_raised(lines_of(draw, *draw.stroke), *draw.stroke, index, occluders, out_);
      }
      if (draw.depth_test == DepthTest::always) write_all_points(draw);
    }
  }

  void write_hidden_lines(std::uint32_t index, const CentreLines& visible,
                          const Occluders& occluders, std::string& out) const {
    const Draw& draw = list_.draws[index];
    if (!draw.stroke || draw.stroke->hidden != Hidden::dashed) return;
    const Stroke dashed = stroke_where_hidden(*draw.stroke, list_.pixel_scale);
    CentreLines hidden = divide_lines(lines_of(draw, dashed), dashed, index, occluders).hidden;
    if (draw.stroke->dash.empty()) drop_doubled_lines(hidden, visible);
    write_raised(std::move(hidden), dashed, index, occluders, out);
  }

  void write_all_points(const Draw& draw) {
    std::vector<StyledPoint> points;
    visit_points(draw, [&](const StyledPoint& point) { points.push_back(point); });
    write_points(points, is_canvas_, out_);
  }

  template <class Visit>
  void visit_points(const Draw& draw, const Visit& visit) const {
    if (!draw.points || (draw.points->shaded && !is_canvas_)) return;
    const Points& style = *draw.points;
    const glm::dvec2 centre = glm::dvec2(list_.size.width, list_.size.height) / 2.0;
    for_each_point(list_, draw, style, rows_of(draw), [&](const PlacedPoint& point) {
      const glm::dvec2 outside = glm::abs(point.position - centre) - centre;
      if (std::max(outside.x, outside.y) < style.size / 2) visit(StyledPoint{point, &style});
    });
  }

  const DrawList& list_;
  std::string& out_;
  bool is_canvas_;
  glm::dmat4 clip_from_world_;
  Frame frame_;
  std::vector<Face> faces_;
  std::vector<bool> is_in_picture_;  ///< For each draw, its faces.
};

}  // namespace

void write_draws(const DrawList& list, const PictureMaker& make_picture, std::string& out) {
  DrawsWriter writer(list, out);
  writer.write_background(make_picture);
  writer.write_contents();
}

}  // namespace pinhole::svg
