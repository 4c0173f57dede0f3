#include "view/model_look.hpp"

#include <algorithm>
#include <map>

#include "image/linear_light.hpp"
#include "io/models/model_file.hpp"
#include "scene/draw_summary.hpp"
#include "view/point_cloud.hpp"

namespace pinhole {
namespace {

using MaterialPtr = std::shared_ptr<const Material>;

// What a part without a material is made of.
constexpr Color kMatteColor{0.72F, 0.74F, 0.77F, 1};
constexpr float kMatteRoughness = 0.55F;

constexpr Color kEdgeColor{0.13F, 0.14F, 0.16F, 1};
constexpr double kEdgeWidth = 1.25;
constexpr double kTechnicalLineWidth = 1.5;

Color ink_for(const Paint& background) {
  const auto channel = [&](int index) {
    return static_cast<float>(background.channels[index].plain());
  };
  return ink_on({channel(0), channel(1), channel(2), channel(3)});
}

/// Makes every lit material physical, or makes none of them so.
void set_physical(Model& model, bool is_physical) {
  std::map<MaterialPtr, MaterialPtr> changed;
  const auto change = [&](MaterialPtr& material) {
    if (!material || (material->unlit && is_physical) || material->is_physical == is_physical) {
      return;
    }
    MaterialPtr& twin = changed[material];
    if (!twin) {
      Material copy = *material;
      copy.is_physical = is_physical;
      twin = std::make_shared<const Material>(std::move(copy));
    }
    material = twin;
  };
  for (ModelPart& part : model.parts) {
    change(part.material);
    for (MaterialPtr& variant : part.variant_materials) change(variant);
  }
}

/// The matte's own colour gives way to any other: the mesh's, `--color`, or the ink of its lines.
void give_bare_parts_a_matte(Model& model, bool has_color) {
  Material matte{.is_physical = true, .roughness = kMatteRoughness};
  const auto colorless = std::make_shared<const Material>(matte);
  matte.color = kMatteColor;
  const auto colored = std::make_shared<const Material>(matte);
  for (ModelPart& part : model.parts) {
    const MeshData& data = part.mesh->data();
    if (part.material || data.triangles.empty()) continue;
    const bool keeps_color =
        has_color || part.mesh->has_colors() || !data.lines.empty() || !data.points.empty();
    part.material = keeps_color ? colorless : colored;
  }
}

/// Every face gets one flat colour, and loose lines and points `ink`. A black surface that glows
/// shows neither the mesh's own colours nor any lighting.
void paint_in_two_colors(Model& model, Color paper, Color ink) {
  const auto faces = std::make_shared<const Material>(
      Material{.color = kBlack, .alpha_cutoff = 0, .emissive = linear_channels(paper)});
  const auto lines = std::make_shared<const Material>(Material{.color = ink});
  for (ModelPart& part : model.parts) {
    part.material = part.mesh->data().triangles.empty() ? lines : faces;
    part.variant_materials.assign(part.variant_materials.size(), nullptr);
  }
}

void set_environment(Scene& scene, const ModelOptions& options) {
  if (!options.environment || options.environment == kStudio) return;
  scene.lights = {Light{.kind = Light::Kind::environment,
                        .environment = options.loaded_environment
                                           ? options.loaded_environment
                                           : load_environment(*options.environment)}};
  scene.files.emplace_back(*options.environment);
}

StrokeStyle feature_edges(double width) {
  return {.width = width, .cap = Cap::round, .join = Join::round, .edges = Edges::features};
}

}  // namespace

bool is_physical_style(const ModelOptions& options) {
  return !options.style || options.style == ModelStyle::solid || options.style == ModelStyle::edges;
}

void set_model_look(Scene& scene, const ModelOptions& options) {
  Object& object = scene.objects.front();
  Model model = *std::get<ModelPtr>(object.shape);
  const Color ink = ink_for(scene.background);
  const bool paints_faces = scene.renderer != RendererKind::canvas;
  scene.ink = ink;
  scene.ground = options.ground;
  if (options.exposure) scene.exposure = *options.exposure;
  if (options.variant) object.variant = *options.variant;
  if (options.color && options.style != ModelStyle::technical) object.color = *options.color;

  const bool is_physical = is_physical_style(options) && paints_faces;
  // glTF's default, a rough metal, is for a file that has materials and leaves some part without.
  if (!is_physical || std::ranges::none_of(model.parts, has_own_material)) {
    for (ModelPart& part : model.parts) {
      if (!has_own_material(part)) part.material = nullptr;
    }
  }
  set_physical(model, is_physical);
  if (is_physical) {
    give_bare_parts_a_matte(model, options.color.has_value());
    set_environment(scene, options);
  }

  if (options.style == ModelStyle::edges && !is_point_cloud(model)) {
    // A part with no faces has only lines of its own, which keep their colours.
    StrokeStyle stroke = feature_edges(kEdgeWidth);
    const auto has_faces = [](const ModelPart& part) {
      return !part.mesh->data().triangles.empty();
    };
    if (paints_faces && std::ranges::all_of(model.parts, has_faces)) stroke.color = kEdgeColor;
    object.stroke = std::move(stroke);
  } else if (options.style == ModelStyle::wire) {
    object.fill = false;
    object.stroke = StrokeStyle{.color = options.color.value_or(ink)};
  } else if (options.style == ModelStyle::technical) {
    paint_in_two_colors(model, options.color.value_or(kWhite), ink);
    object.shading = Shading::flat;
    StrokeStyle stroke = feature_edges(kTechnicalLineWidth);
    stroke.hidden = Hidden::dashed;
    // With no faces painted, the lines lie on the background and are all there is to colour.
    if (!paints_faces) stroke.color = options.color.value_or(ink);
    object.stroke = std::move(stroke);
  }
  object.shape = std::make_shared<const Model>(std::move(model));
  if (is_physical_style(options) || options.style == ModelStyle::plain) show_point_cloud(scene);
}

}  // namespace pinhole
