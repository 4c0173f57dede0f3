#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "pinhole/view.hpp"
#include "view/model_look.hpp"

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

constexpr double kPhysicalFov = 30;
constexpr Size kSheetPanel{400, 320};  ///< Without `--size`, label included.
constexpr double kLabelSize = 14;

Camera::Direction direction_of(std::string_view view) {
  const auto* const named = std::ranges::find(kViews, view, &NamedView::name);
  if (named != kViews.end()) return {named->azimuth, named->elevation};
  std::array<std::string_view, kViews.size()> names;
  std::ranges::transform(kViews, names.begin(), &NamedView::name);
  fail("unknown view {}; {}", in_quotes(view), suggestion(view, names));
}

void aim(Camera& camera, std::string_view view, const std::vector<std::string>& all_views) {
  const Camera::Direction direction = direction_of(view);
  camera.azimuth = direction.azimuth;
  camera.elevation = direction.elevation;
  if (camera.type != Camera::Type::orthographic || all_views.size() < 2) return;
  for (const std::string& other : all_views) {
    camera.shares_scale_with.push_back(direction_of(other));
  }
}

void set_camera(Camera& camera, const ModelOptions& options) {
  if (options.orthographic) camera.type = Camera::Type::orthographic;
  if (is_physical_style(options)) camera.fov = kPhysicalFov;
  if (options.fov) camera.fov = *options.fov;
  if (options.azimuth) camera.azimuth = *options.azimuth;
  if (options.elevation) camera.elevation = *options.elevation;
  if (options.zoom) camera.zoom = *options.zoom;
  if (options.up) {
    camera.up = {};
    camera.up.at(static_cast<int>(*options.up)) = 1;
  }
  if (options.camera) {
    camera.type = Camera::Type::model;
    camera.name = *options.camera;
  }
}

/// The count that gives the largest panels in an image of this size.
int columns_for(int panels, Size size) {
  const auto panel_side = [&](int columns) {
    return std::min(size.width / columns, size.height / ((panels + columns - 1) / columns));
  };
  int best = 1;
  for (int columns = 2; columns <= panels; ++columns) {
    if (panel_side(columns) > panel_side(best)) best = columns;
  }
  return best;
}

/// Faint lines between the cells, which tell a label's picture from its neighbour.
Object rules_between(Size cell, int columns, int rows) {
  MeshData strips;
  const auto add = [&](glm::vec2 from, glm::vec2 to) {
    const auto first = static_cast<VertexIndex>(strips.positions.size());
    strips.positions.insert(strips.positions.end(),
                            {{from, 0}, {to.x, from.y, 0}, {to, 0}, {from.x, to.y, 0}});
    strips.triangles.insert(strips.triangles.end(),
                            {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  };
  for (int column = 1; column < columns; ++column) {
    add({column * cell.width - 1, 0}, {column * cell.width, rows * cell.height});
  }
  for (int row = 1; row < rows; ++row) {
    add({0, row * cell.height - 1}, {columns * cell.width, row * cell.height});
  }
  return {.name = "rules",
          .shape = std::make_shared<const Mesh>(std::move(strips)),
          .space = Object::Space::screen,
          .color = Color{0.5F, 0.5F, 0.5F, 0.3F},
          .shading = Shading::unlit};
}

/// Moves the model into a panel for each view, with the view's name under it.
void lay_out_views(Scene& scene, const std::vector<std::string>& views, std::optional<Size> size) {
  const int count = static_cast<int>(views.size());
  const int columns = size ? columns_for(count, *size) : count <= 3 ? count : (count + 1) / 2;
  const int rows = (count + columns - 1) / columns;
  scene.size = size.value_or(Size{columns * kSheetPanel.width, rows * kSheetPanel.height});
  const Size cell{scene.size.width / columns, scene.size.height / rows};
  if (std::min(cell.width, cell.height) < 8) {
    fail("--sheet: {}x{} has no room for {} views", scene.size.width, scene.size.height, count);
  }
  const double label_size = std::clamp(kLabelSize * cell.height / kSheetPanel.height,
                                       std::min(10.0, cell.height / 6.0), 4 * kLabelSize);
  const int strip = static_cast<int>(1.75 * label_size);

  const std::vector<Object> model = std::exchange(scene.objects, {});
  if (count > 1) scene.objects.push_back(rules_between(cell, columns, rows));
  for (int index = 0; index < count; ++index) {
    const int left = index % columns * cell.width;
    const int top = index / columns * cell.height;
    Camera camera = scene.camera;
    aim(camera, views[index], views);
    scene.panels.push_back(
        {.rect = {left, top, cell.width, cell.height - strip}, .camera = camera, .objects = model});
    const Vector label_at{left + cell.width / 2.0, top + cell.height - strip * 0.55, 0};
    scene.objects.push_back(
        {.name = views[index],
         .space = Object::Space::screen,
         .text = ObjectText{.text = views[index], .at = label_at, .size = label_size}});
  }
}

}  // namespace

std::vector<std::string> view_names() {
  std::vector<std::string> names;
  names.reserve(kViews.size());
  for (const NamedView& view : kViews) names.emplace_back(view.name);
  return names;
}

void check_model_options(const ModelOptions& options) {
  const bool has_views = !options.views.empty() || options.sheet;
  if (has_views && (options.azimuth || options.elevation)) {
    fail("--views and --sheet set the direction themselves; leave out --azimuth and --elevation");
  }
  if (options.camera && (has_views || options.azimuth || options.elevation || options.zoom ||
                         options.fov || options.orthographic)) {
    fail(
        "--camera sets the whole view; leave out --views, --sheet, --azimuth, --elevation, --zoom, "
        "--fov and --orthographic");
  }
  if (options.fov && options.orthographic) fail("--fov has no effect with --orthographic");
  if (!is_physical_style(options) && (options.environment || options.exposure)) {
    fail("--environment and --exposure are for --style solid and edges");
  }
}

void show_model(Scene& scene, const ViewOptions& options, std::string_view view) {
  if (scene.objects.size() != 1 || !std::holds_alternative<ModelPtr>(scene.objects.front().shape)) {
    fail("this is not the scene of a model file");
  }
  // A model turns at rest unless a clip is asked for.
  if (options.turntable) scene.objects.front().clip.reset();
  apply_options(scene, options);
  const ModelOptions& model = options.model;
  set_camera(scene.camera, model);
  set_model_look(scene, model);
  if (!view.empty()) {
    aim(scene.camera, view, model.views);
  } else if (model.sheet) {
    lay_out_views(scene, model.views.empty() ? view_names() : model.views, options.size);
  }
}

}  // namespace pinhole
