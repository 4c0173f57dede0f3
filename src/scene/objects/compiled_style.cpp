#include "scene/objects/compiled_style.hpp"

#include "base/fail.hpp"

namespace pinhole {
namespace {

constexpr Color kLightGrey{200 / 255.0F, 200 / 255.0F, 200 / 255.0F, 1};
constexpr double kMaxPixelWidth = 16384;
constexpr double kShortestDashPeriod = 0.05;
constexpr std::size_t kMaxDashes = 64;
constexpr Range kDashRange{0, 1e9};
constexpr Range kDashOffsetRange{-1e12, 1e12};
constexpr Range kStrengthRange{0, 1e6};

Range width_range(const Compiler& compiler) {
  return {0, kMaxPixelWidth / compiler.pixel_scale};
}

template <class Held, class T>
void replace(Held& held, const Setting<T>& setting) {
  if (!setting.is_inherited()) held = setting.get() != nullptr ? Held(*setting.get()) : Held();
}

template <class Program, class T, class... Arguments>
void recompile(std::shared_ptr<const Program>& held, const Setting<T>& setting,
               Arguments&&... arguments) {
  if (setting.is_inherited()) return;
  held =
      setting.get() != nullptr ? std::make_shared<Program>(*setting.get(), arguments...) : nullptr;
}

/// Calls `set` with each copy's draw and its value of `formula`.
template <class Set>
void assign(const Formula& formula, const CopyBatch& batch, std::span<Draw* const> draws,
            const Set& set) {
  Column values;
  formula.evaluate(batch, values);
  for (std::uint32_t k = 0; k < batch.size; ++k) set(*draws[k], values[k]);
}

template <class Set>
void assign(const PaintFormula& formula, const CopyBatch& batch, std::span<Draw* const> draws,
            const Set& set) {
  ColorColumn colors;
  formula.evaluate(batch, colors);
  for (std::uint32_t k = 0; k < batch.size; ++k) set(*draws[k], colors[k]);
}

}  // namespace

// Every draw that these two write to was made with a stroke or points by `style`.
// NOLINTBEGIN(bugprone-unchecked-optional-access)
struct CompiledStyle::CompiledStroke {
  CompiledStroke(const StrokeStyle& style, Compiler& compiler, const KeyPath& place)
      : fixed{.cap = style.cap, .join = style.join, .edges = style.edges, .hidden = style.hidden},
        pixel_scale(compiler.pixel_scale),
        width(style.width, compiler, place / "width", width_range(compiler)),
        miter_limit(style.miter_limit, compiler, place / "miter_limit", kPositive),
        crease(style.crease, compiler, place / "crease", {0, 180}),
        dash_offset(style.dash_offset, compiler, place / "dash_offset", kDashOffsetRange) {
    if (style.color) color.emplace(*style.color, compiler, place / "color");
    const KeyPath lengths = place / "dash";
    if (style.dash.size() > kMaxDashes) lengths.fail("holds at most {} lengths", kMaxDashes);
    for (const Number& length : style.dash) {
      dash.emplace_back(length, compiler, lengths[dash.size()], kDashRange);
    }
    fixed.dash.resize(dash.size());
    if (!dash.empty()) dash_place = lengths.text();
  }

  void evaluate(const CopyBatch& batch, std::span<Draw* const> draws) const {
    const auto number = [&](const Formula& formula, double Stroke::*member, double factor) {
      assign(formula, batch, draws,
             [&](Draw& draw, double value) { (*draw.stroke).*member = value * factor; });
    };
    number(width, &Stroke::width, pixel_scale);
    number(miter_limit, &Stroke::miter_limit, 1);
    number(crease, &Stroke::crease_degrees, 1);
    number(dash_offset, &Stroke::dash_offset, pixel_scale);
    if (color) {
      assign(*color, batch, draws, [](Draw& draw, Color value) { draw.stroke->color = value; });
    }
    for (std::size_t index = 0; index < dash.size(); ++index) {
      assign(dash[index], batch, draws,
             [&](Draw& draw, double value) { draw.stroke->dash[index] = value * pixel_scale; });
    }
    for (const Draw* draw : draws) {
      double period = 0;
      // An odd list runs twice before it repeats.
      for (const double length : draw->stroke->dash) period += length * (1 + dash.size() % 2);
      if (period > 0 && period < kShortestDashPeriod) {
        fail("{}: the pattern repeats every {:g} pixels {}; it must be 0 or at least {}",
             dash_place, period, when(batch.moment), kShortestDashPeriod);
      }
    }
  }

  Stroke fixed;
  double pixel_scale;
  Formula width;
  Formula miter_limit;
  Formula crease;
  Formula dash_offset;
  std::optional<PaintFormula> color;
  std::vector<Formula> dash;
  std::string dash_place;
};

struct CompiledStyle::CompiledPoints {
  CompiledPoints(const PointStyle& style, Compiler& compiler, const KeyPath& place)
      : pixel_scale(compiler.pixel_scale),
        size(style.size, compiler, place / "size", width_range(compiler)) {
    if (style.color) color.emplace(*style.color, compiler, place / "color");
  }

  void evaluate(const CopyBatch& batch, std::span<Draw* const> draws) const {
    assign(size, batch, draws,
           [&](Draw& draw, double value) { draw.points->size = value * pixel_scale; });
    if (color) {
      assign(*color, batch, draws, [](Draw& draw, Color value) { draw.points->color = value; });
    }
  }

  double pixel_scale;
  Formula size;
  std::optional<PaintFormula> color;
};
// NOLINTEND(bugprone-unchecked-optional-access)

CompiledStyle::CompiledStyle(CompiledStyle inherited, const Object& object, Compiler& compiler,
                             const KeyPath& place)
    : CompiledStyle(std::move(inherited)) {
  recompile(color_, object.color, compiler, place / "color");
  recompile(specular_, object.specular, compiler, place / "specular", kStrengthRange);
  recompile(shininess_, object.shininess, compiler, place / "shininess", kStrengthRange);
  recompile(stroke_, object.stroke, compiler, place / "stroke");
  recompile(points_, object.points, compiler, place / "points");
  replace(texture_, object.texture);
  replace(filter_, object.filter);
  replace(wrap_, object.wrap);
  replace(shading_, object.shading);
  replace(cull_, object.cull);
  replace(fill_, object.fill);
}

std::optional<TextureMap> CompiledStyle::texture_for(const Mesh& mesh, const Material& material,
                                                     const KeyPath& place) const {
  const TextureMap* own = material.map(MapSlot::color);
  if (mesh.data().triangles.empty() || (!texture_ && own == nullptr)) return std::nullopt;
  TextureMap map = texture_ ? TextureMap{texture_} : *own;
  if (mesh.data().uvs.at(map.uv_set).empty()) {
    if (texture_) place.fail("has a texture, but its mesh has no uvs");
    return std::nullopt;
  }
  if (filter_) {
    map.magnify = map.minify = *filter_;
    map.mip = *filter_ == Filter::linear ? MipFilter::linear : MipFilter::none;
  }
  if (wrap_) map.wrap_u = map.wrap_v = *wrap_;
  return map;
}

StyledPart CompiledStyle::style(const ModelPart& part, bool is_from_model,
                                const StyleDefaults& defaults, const KeyPath& place) const {
  const Material& material = part.material ? *part.material : plain_material();
  const MeshData& data = part.mesh->data();
  const std::optional<TextureMap> texture = texture_for(*part.mesh, material, place);
  const auto settled = std::make_shared<Material>(material);
  settled->maps.erase(MapSlot::color);
  if (texture) settled->maps[MapSlot::color] = *texture;
  if (texture_) settled->alpha_cutoff.reset();
  StyledPart styled{.material = settled};
  Draw& draw = styled.prototype;
  draw.mesh = part.mesh.get();
  draw.fill = fill_.value_or(true);

  const bool is_colored = color_ || texture || part.mesh->has_colors();
  draw.surface = {.color = material.color.value_or(is_colored ? kWhite : kLightGrey),
                  .shading = shading_.value_or(material.unlit ? Shading::unlit : defaults.shading),
                  .cull = cull_.value_or(material.single_sided ? Cull::back : Cull::none),
                  .material = settled.get()};

  // The white under a texture or face colours only multiplies them, and lines show neither.
  const bool is_white = material.color == kWhite;
  const bool material_gives_color = material.color && !(is_white && (texture || defaults.ink));
  if (!color_ && data.colors.empty() && !material_gives_color) {
    styled.ink = defaults.ink.value_or(kLightGrey);
  }

  const bool has_faces = !data.triangles.empty();
  const bool is_canvas = defaults.renderer == RendererKind::canvas;
  if (stroke_ || !data.lines.empty() || (has_faces && is_canvas)) {
    Stroke stroke = stroke_ ? stroke_->fixed : Stroke{.width = defaults.pixel_scale};
    if (!stroke_ && is_from_model && !is_canvas) stroke.edges = Edges::none;
    const bool outlines_faces = has_faces && draw.fill && !is_canvas && stroke.edges != Edges::none;
    styled.stroke_takes_object_color = !outlines_faces && !(stroke_ && stroke_->color);
    stroke.uses_vertex_colors = styled.stroke_takes_object_color && !data.colors.empty();
    draw.stroke = std::move(stroke);
  }

  const bool has_only_positions = !has_faces && data.lines.empty();
  if (points_ || has_only_positions || !data.points.empty()) {
    draw.points = {.uses_vertex_colors = !data.colors.empty() && !(points_ && points_->color),
                   .all_vertices = points_ || data.points.empty(),
                   .size = Points().size * defaults.pixel_scale};
  }
  return styled;
}

void CompiledStyle::evaluate(const CopyBatch& batch, const StyledPart& part, const Column& opacity,
                             std::span<Draw* const> draws, VariedMaterials& varied) const {
  if (color_) {
    assign(*color_, batch, draws,
           [](Draw& draw, Color value) { draw.surface.color = draw.surface.color * value; });
  }
  if (specular_ || shininess_) {
    for (Draw* draw : draws) {
      draw->surface.material = &varied.emplace_back(*part.material);
    }
  }
  const auto own = [](Draw& draw) -> Material& {
    return const_cast<Material&>(*draw.surface.material);
  };
  if (specular_) {
    assign(*specular_, batch, draws,
           [&](Draw& draw, double value) { own(draw).specular = static_cast<float>(value); });
  }
  if (shininess_) {
    assign(*shininess_, batch, draws,
           [&](Draw& draw, double value) { own(draw).shininess = static_cast<float>(value); });
  }
  for (Draw* draw : draws) {
    const Color color = part.ink.value_or(draw->surface.color);
    if (draw->stroke && part.stroke_takes_object_color) draw->stroke->color = color;
    if (draw->points) draw->points->color = color;
  }
  if (stroke_) stroke_->evaluate(batch, draws);
  if (points_) points_->evaluate(batch, draws);
  for (std::uint32_t k = 0; k < batch.size; ++k) {
    const auto fade = [&](Color& color) { color.a *= static_cast<float>(opacity[k]); };
    Draw& draw = *draws[k];
    fade(draw.surface.color);
    if (draw.stroke) fade(draw.stroke->color);
    if (draw.points) fade(draw.points->color);
  }
}

}  // namespace pinhole
