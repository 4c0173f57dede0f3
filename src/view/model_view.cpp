#include <algorithm>

#include "image/linear_light.hpp"
#include "model/model.hpp"
#include "pinhole/view.hpp"

namespace pinhole {
namespace {

struct NamedView {
  std::string_view name;
  double azimuth;
  double elevation;
};

/// The isometric view looks along a cube's diagonal: its elevation is atan(1 / √2).
constexpr std::array<NamedView, 7> kViews{{{"front", 0, 0},
                                           {"back", 180, 0},
                                           {"left", -90, 0},
                                           {"right", 90, 0},
                                           {"top", 0, 90},
                                           {"bottom", 0, -90},
                                           {"iso", 45, 35.264389682754654}}};

constexpr double kTechnicalLineWidth = 1.5;

/// Black, or white on a dark background.
Color ink_for(const Paint& background) {
  const auto channel = [&](int index) { return background.channels[index].plain(); };
  const double brightness = 0.3 * channel(0) + 0.6 * channel(1) + 0.1 * channel(2);
  return channel(3) > 0.5 && brightness < 0.4 ? kWhite : kBlack;
}

/// The model with every face one flat colour, and its loose lines and points in `ink`. A black
/// surface that glows shows neither the mesh's own colours nor any lighting.
ModelPtr in_two_colors(Model model, Color paper, Color ink) {
  const auto faces = std::make_shared<const Material>(
      Material{.color = kBlack, .alpha_cutoff = 0, .emissive = linear_channels(paper)});
  const auto lines = std::make_shared<const Material>(Material{.color = ink});
  for (ModelPart& part : model.parts) {
    part.material = part.mesh->data().triangles.empty() ? lines : faces;
  }
  return std::make_shared<Model>(std::move(model));
}

}  // namespace

std::vector<std::string> view_names() {
  std::vector<std::string> names;
  names.reserve(kViews.size());
  for (const NamedView& view : kViews) names.emplace_back(view.name);
  return names;
}

void show_model(Scene& scene, const ViewOptions& all_options, std::string_view view) {
  // A model turns at rest unless a clip is asked for.
  if (all_options.turntable) scene.objects.front().clip.reset();
  apply_options(scene, all_options);
  const ModelOptions& options = all_options.model;
  Camera& camera = scene.camera;
  if (options.orthographic) camera.type = Camera::Type::orthographic;
  if (options.azimuth) camera.azimuth = *options.azimuth;
  if (options.elevation) camera.elevation = *options.elevation;
  if (options.zoom) camera.zoom = *options.zoom;
  if (options.up) {
    camera.up = {};
    camera.up.at(static_cast<int>(*options.up)) = 1;
  }
  if (const auto* named = std::ranges::find(kViews, view, &NamedView::name);
      named != kViews.end()) {
    camera.azimuth = named->azimuth;
    camera.elevation = named->elevation;
  }

  Object& object = scene.objects.front();
  const Color ink = ink_for(scene.background);
  scene.ink = ink;
  if (options.style == ModelStyle::technical) {
    object.shape =
        in_two_colors(*std::get<ModelPtr>(object.shape), options.color.value_or(kWhite), ink);
    object.shading = Shading::flat;
    StrokeStyle stroke{.width = kTechnicalLineWidth,
                       .cap = Cap::round,
                       .join = Join::round,
                       .edges = Edges::features,
                       .hidden = Hidden::dashed};
    // With no faces painted, the lines lie on the background and are all there is to colour.
    if (scene.renderer == RendererKind::canvas) stroke.color = options.color.value_or(ink);
    object.stroke = std::move(stroke);
    return;
  }
  if (options.color) object.color = *options.color;
  if (options.style == ModelStyle::wire) {
    object.fill = false;
    object.stroke = StrokeStyle{.color = options.color.value_or(ink)};
  }
}

}  // namespace pinhole
