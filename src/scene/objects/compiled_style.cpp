#include "scene/objects/compiled_style.hpp"

#include <algorithm>
#include <type_traits>

#include "image/linear_light.hpp"
#include "scene/objects/compiled_marks.hpp"
#include "scene/objects/style_keys.hpp"

namespace pinhole {
namespace {

constexpr Color kLightGrey{200 / 255.0F, 200 / 255.0F, 200 / 255.0F, 1};

// What each type of value is compiled to. Every result can also be empty, for a key that is unset.
template <class Choice>
std::optional<Choice> compile(const Choice& choice, Compiler&, const KeyPath&, Range) {
  return choice;
}
TexturePtr compile(const TexturePtr& texture, Compiler&, const KeyPath&, Range) {
  return texture;
}
auto compile(const Number& number, Compiler& compiler, const KeyPath& place, Range range) {
  return std::make_shared<const Formula>(number, compiler, place, range);
}
auto compile(const Paint& paint, Compiler& compiler, const KeyPath& place, Range) {
  return std::make_shared<const PaintFormula>(paint, compiler, place);
}
auto compile(const StrokeStyle& stroke, Compiler& compiler, const KeyPath& place, Range) {
  return std::make_shared<const CompiledStroke>(stroke, compiler, place);
}
auto compile(const PointStyle& points, Compiler& compiler, const KeyPath& place, Range) {
  return std::make_shared<const CompiledPoints>(points, compiler, place);
}

template <auto kSetting>
struct Held {
  decltype(compile(std::declval<StyleValue<kSetting>>(), std::declval<Compiler&>(), KeyPath(""),
                   {})) value;
};

template <class Keys>
struct AllHeld;
template <auto... kSettings>
struct AllHeld<const std::tuple<StyleKey<kSettings>...>> : Held<kSettings>... {};

}  // namespace

/// One compiled value for each of the style keys.
struct CompiledStyle::Values : AllHeld<decltype(kStyleKeys)> {
  template <auto kSetting>
  auto& at() {
    return Held<kSetting>::value;
  }
  template <auto kSetting>
  const auto& at() const {
    return Held<kSetting>::value;
  }

  /// Calls `visit(key, value)` for each key with values of type T that is set.
  template <class T, class Visit>
  void for_each_set(const Visit& visit) const {
    for_each_style_key([&]<auto kSetting>(const StyleKey<kSetting>& key) {
      if constexpr (std::is_same_v<StyleValue<kSetting>, T>) {
        if (this->at<kSetting>()) visit(key, this->at<kSetting>());
      }
    });
  }

  Shading shading_for(const Material& material, const StyleDefaults& defaults) const;
  /// With all that does not vary settled.
  Material material_for(const PartToStyle& part, MaterialStore& materials,
                        const KeyPath& place) const;
  void vary_materials(const CopyBatch& batch, std::span<Draw* const> draws,
                      MaterialStore& materials) const;

  bool material_varies = false;
};

Shading CompiledStyle::Values::shading_for(const Material& material,
                                           const StyleDefaults& defaults) const {
  if (const auto& chosen = at<&Object::shading>()) return *chosen;
  bool is_physical = false;
  const auto note = [&](const auto& key, const auto&) {
    is_physical = is_physical || key.is_physical;
  };
  for_each_set<Number>(note);
  for_each_set<TexturePtr>(note);
  if (is_physical) return Shading::physical;
  if (material.unlit || !defaults.is_lit) return Shading::unlit;
  return material.is_physical ? Shading::physical : Shading::smooth;
}

Material CompiledStyle::Values::material_for(const PartToStyle& part, MaterialStore& materials,
                                             const KeyPath& place) const {
  Material material = part.material != nullptr ? *part.material : plain_material();
  // These three are the Surface's, and would keep equal materials apart.
  material.color.reset();
  material.unlit = material.single_sided = false;

  for_each_set<TexturePtr>([&](const auto& key, const TexturePtr& texture) {
    if (part.mesh.has_faces && !part.mesh.has_uvs[0]) {
      place.fail("has a {}, but its mesh has no uvs", key.name);
    }
    if (key.slot) material.maps[*key.slot] = {texture};
  });
  if (at<&Object::texture>()) material.alpha_cutoff.reset();
  if (at<&Object::normal_texture>()) material.normal_scale = 1;
  std::erase_if(material.maps, [&](const auto& map) {
    return !part.mesh.has_faces || !part.mesh.has_uvs.at(map.second.uv_set);
  });
  for (auto& [slot, map] : material.maps) {
    if (slot == MapSlot::emissive && !material.is_physical) continue;
    if (const auto& filter = at<&Object::filter>()) {
      map.magnify = map.minify = *filter;
      map.mip = *filter == Filter::linear ? MipFilter::linear : MipFilter::none;
    }
    if (const auto& wrap = at<&Object::wrap>()) map.wrap_u = map.wrap_v = *wrap;
  }

  if (at<&Object::metallic>() && at<&Object::roughness>()) {
    material.maps.erase(MapSlot::metallic_roughness);
  }
  for_each_set<Number>([&](const auto& key, const auto& formula) {
    if (key.number != nullptr) {
      material.*key.number = static_cast<float>(formula->constant().value_or(0));
    }
    if (key.slot) materials.remove_map(material, *key.slot);
  });
  if (const auto& emissive = at<&Object::emissive>()) {
    material.emissive = linear_channels(emissive->constant().value_or(kBlack));
    materials.remove_map(material, MapSlot::emissive);
  }
  return material;
}

void CompiledStyle::Values::vary_materials(const CopyBatch& batch, std::span<Draw* const> draws,
                                           MaterialStore& materials) const {
  std::vector<Material> own(batch.size, *draws.front()->surface.material);
  for_each_set<Number>([&](const auto& key, const auto& formula) {
    if (key.number == nullptr) return;
    Column numbers;
    formula->evaluate(batch, numbers);
    for (std::uint32_t k = 0; k < batch.size; ++k) {
      own[k].*key.number = static_cast<float>(numbers[k]);
    }
  });
  if (const auto& emissive = at<&Object::emissive>()) {
    ColorColumn colors;
    emissive->evaluate(batch, colors);
    for (std::uint32_t k = 0; k < batch.size; ++k) own[k].emissive = linear_channels(colors[k]);
  }
  if (std::ranges::all_of(own, [&](const Material& one) { return one == own.front(); })) {
    const Material* shared = materials.intern(own.front());
    for (Draw* draw : draws) draw->surface.material = shared;
    return;
  }
  for (std::uint32_t k = 0; k < batch.size; ++k) draws[k]->surface.material = &own[k];
  materials.keep(std::move(own));
}

CompiledStyle::CompiledStyle() {
  static const auto unset = std::make_shared<const Values>();
  values_ = unset;
}

CompiledStyle::CompiledStyle(const CompiledStyle& inherited, const Object& object,
                             Compiler& compiler, const KeyPath& place)
    : values_(inherited.values_) {
  std::shared_ptr<Values> own;
  for_each_style_key([&]<auto kSetting>(const StyleKey<kSetting>& key) {
    const auto& setting = object.*kSetting;
    // Opacity multiplies instead, which is the object tree's work.
    if (setting.is_inherited() || std::is_same_v<StyleKey<kSetting>, StyleKey<&Object::opacity>>) {
      return;
    }
    if (!own) own = std::make_shared<Values>(*values_);
    auto& value = own->at<kSetting>();
    value = {};
    if (setting.get() != nullptr) {
      value = compile(*setting.get(), compiler, place / key.name, key.range);
    }
  });
  if (!own) return;
  const auto& emissive = own->at<&Object::emissive>();
  own->material_varies = emissive && !emissive->constant();
  own->for_each_set<Number>([&](const auto&, const auto& formula) {
    own->material_varies = own->material_varies || !formula->constant();
  });
  values_ = std::move(own);
}

CompiledStyle CompiledStyle::for_line(const StrokeStyle& stroke, Compiler& compiler,
                                      const KeyPath& place) const {
  const auto values = std::make_shared<Values>();
  values->at<&Object::color>() = values_->at<&Object::color>();
  values->at<&Object::depth_test>() = values_->at<&Object::depth_test>();
  values->at<&Object::stroke>() = compile(stroke, compiler, place, {});
  CompiledStyle style;
  style.values_ = values;
  return style;
}

bool CompiledStyle::has_texture() const {
  bool is_set = false;
  values_->for_each_set<TexturePtr>([&](const auto&, const auto&) { is_set = true; });
  return is_set;
}

const PaintFormula* CompiledStyle::color() const {
  return values_->at<&Object::color>().get();
}

StyledPart CompiledStyle::style(const PartToStyle& part, const StyleDefaults& defaults,
                                MaterialStore& materials, const KeyPath& place) const {
  const Values& values = *values_;
  const MeshTraits& mesh = part.mesh;
  const Material& given = part.material != nullptr ? *part.material : plain_material();
  const Material* settled = materials.intern(values.material_for(part, materials, place));
  const bool is_textured = settled->map(MapSlot::color) != nullptr;
  const bool is_colored =
      color() != nullptr || is_textured || mesh.has_vertex_colors || mesh.has_face_colors;

  StyledPart styled;
  Draw& draw = styled.prototype;
  draw.fill = values.at<&Object::fill>().value_or(true);
  draw.depth_test = values.at<&Object::depth_test>().value_or(DepthTest::less_equal);
  draw.surface = {
      .color = given.color.value_or(is_colored ? kWhite : kLightGrey),
      .shading = values.shading_for(given, defaults),
      .cull = values.at<&Object::cull>().value_or(given.single_sided ? Cull::back : Cull::none),
      .front_face = values.at<&Object::front_face>().value_or(FrontFace::ccw),
      .material = settled};

  // The white under a texture or face colours only multiplies them, and lines show neither.
  const bool is_white = given.color == kWhite;
  const bool material_gives_color = given.color && !(is_white && (is_textured || defaults.ink));
  if (color() == nullptr && !mesh.has_vertex_colors && !material_gives_color) {
    styled.ink = defaults.ink.value_or(kLightGrey);
  }

  const auto& lines = values.at<&Object::stroke>();
  const bool is_canvas = defaults.renderer == RendererKind::canvas;
  if (lines || mesh.has_lines || (mesh.has_faces && is_canvas)) {
    Stroke stroke = lines ? lines->fixed : Stroke{.width = defaults.pixel_scale};
    if (!lines && part.is_from_model && !is_canvas) stroke.edges = Edges::none;
    const bool outlines_faces =
        mesh.has_faces && draw.fill && !is_canvas && stroke.edges != Edges::none;
    styled.stroke_takes_object_color = !outlines_faces && !(lines && lines->color);
    stroke.uses_vertex_colors = styled.stroke_takes_object_color && mesh.has_vertex_colors;
    draw.stroke = std::move(stroke);
  }

  const auto& dots = values.at<&Object::points>();
  if (dots || mesh.has_points || (!mesh.has_faces && !mesh.has_lines)) {
    Points points = dots ? dots->fixed : Points();
    points.uses_vertex_colors = mesh.has_vertex_colors && !(dots && dots->color);
    points.all_vertices = dots || !mesh.has_points;
    points.size *= defaults.pixel_scale;
    draw.points = points;
  }
  return styled;
}

void CompiledStyle::evaluate(const CopyBatch& batch, const StyledPart& part, const Column& opacity,
                             std::span<Draw* const> draws, MaterialStore& materials) const {
  if (const PaintFormula* paint = color()) {
    ColorColumn colors;
    paint->evaluate(batch, colors);
    for (std::uint32_t k = 0; k < batch.size; ++k) {
      draws[k]->surface.color = draws[k]->surface.color * colors[k];
    }
  }
  if (values_->material_varies) values_->vary_materials(batch, draws, materials);
  for (Draw* draw : draws) {
    const Color ink = part.ink.value_or(draw->surface.color);
    if (draw->stroke && part.stroke_takes_object_color) draw->stroke->color = ink;
    if (draw->points) draw->points->color = ink;
  }
  if (const auto& stroke = values_->at<&Object::stroke>()) stroke->evaluate(batch, draws);
  if (const auto& points = values_->at<&Object::points>()) points->evaluate(batch, draws);
  for (std::uint32_t k = 0; k < batch.size; ++k) {
    const auto fade = [&](Color& faded) { faded.a *= static_cast<float>(opacity[k]); };
    Draw& draw = *draws[k];
    fade(draw.surface.color);
    if (draw.stroke) fade(draw.stroke->color);
    if (draw.points) fade(draw.points->color);
  }
}

}  // namespace pinhole
