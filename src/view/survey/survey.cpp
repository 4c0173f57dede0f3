#include "pinhole/survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/frame_renderer.hpp"
#include "scene/camera/extents.hpp"
#include "scene/camera/projections.hpp"
#include "scene/prepared_scene.hpp"
#include "view/survey/layout.hpp"
#include "view/survey/moments.hpp"
#include "view/survey/revealing_views.hpp"

namespace pinhole {
namespace {

using Cells = std::vector<SheetCell>;
using Direction = Camera::Direction;

struct Side {
  std::string_view name;
  Direction direction;
};

/// Each is a little off its axis: square on, a pocket's floor looks just like the face around it.
constexpr std::array<Side, 6> kSides{{{"front", {-12, 9}},
                                      {"right", {78, 9}},
                                      {"top", {0, 78}},
                                      {"back", {168, 9}},
                                      {"left", {-102, 9}},
                                      {"bottom", {0, -78}}}};

// From these two, all six sides are in sight.
constexpr Direction kFromAbove{35, 28};
constexpr Direction kFromBelow{215, -28};

/// Past this many variants, cameras and moments, their panels shrink to share the same room.
constexpr double kMostFullPanels = 36;

Scene with_model(Scene scene, Model model) {
  scene.objects.front().shape = std::make_shared<const Model>(std::move(model));
  return scene;
}

/// The scene of a model that is shown at rest, as it stands at a time in one of its clips.
Scene posed(const Scene& shown, const ModelClip& clip, double seconds) {
  Model model = model_in(shown);
  const std::vector<ModelPart> pose = clip.pose(seconds);
  for (std::size_t part = 0; part < model.parts.size(); ++part) {
    model.parts[part].mesh = pose.at(part).mesh;
    model.parts[part].model_from_mesh = pose.at(part).model_from_mesh;
  }
  if (clip.fixtures) model.fixtures = clip.fixtures(seconds);
  return with_model(shown, std::move(model));
}

/// For framing. The parts have no materials, and so no variants.
Scene with_parts_of(Scene scene, const Model& framed) {
  scene.objects.front().variant = {};
  return with_model(std::move(scene), framed);
}

void add_parts(Model& to, const std::vector<ModelPart>& parts) {
  for (const ModelPart& part : parts) to.parts.push_back({part.mesh, part.model_from_mesh, {}});
}

class Surveyor {
 public:
  Surveyor(const Scene& model, const ViewOptions& options, Simd simd, const Scene* other)
      : model_(model),
        options_(options),
        clips_(surveyed_clips(model, options)),
        other_(other),
        has_faces_(std::ranges::any_of(
            model_in(model).parts,
            [](const ModelPart& part) { return !part.mesh->data().triangles.empty(); })),
        renderer_(simd),
        rasterizer_(simd) {
    options_.size = options.size.value_or(kDefaultViewSize);
    options_.clip.reset();
    options_.duration.reset();
    options_.turntable = false;
    options_.model.views.clear();
    options_.model.sheet = false;
    if (other == nullptr) return;
    add_parts(both_.emplace(), model_in(model).parts);
    add_parts(*both_, model_in(*other).parts);
  }

  SurveySheet draw() {
    const SheetCell default_view{paint(list_of(shown(options_), both_)), "default view"};
    const int side = panel_side(options_.size.value_or(kDefaultViewSize));
    const Scene small = shown_small(side);
    Cells sides;
    for (const auto& [name, direction] : kSides) {
      sides.push_back({paint(list_of(seen_from(small, direction), both_)), std::string(name)});
    }
    const bool is_blank = !has_seen_anything_;

    const Model& model = model_in(model_);
    const int moments = clips_.size() <= 3 ? 6 : 3;
    const std::size_t further =
        model.variants.size() + model.fixtures.cameras.size() + clips_.size() * moments;
    const double share = std::sqrt(kMostFullPanels / std::max<double>(further, kMostFullPanels));
    const Scene smaller =
        share < 1 ? shown_small(std::max(16, static_cast<int>(side * share))) : small;
    const std::array blocks{normals_and_inside(small), variants_and_cameras(smaller),
                            clip_moments(smaller, moments)};
    SurveySheet sheet = lay_out_survey(default_view, sides, blocks, options_.scale);
    sheet.is_blank = is_blank;
    return sheet;
  }

 private:
  Scene shown(const ViewOptions& options) const {
    Scene scene = model_;
    scene.objects.front().clip.reset();
    show_model(scene, options);
    return scene;
  }

  /// Without what only the default view has: the options' own direction, and the slow shadows.
  Scene shown_small(int side) const {
    ViewOptions options = options_;
    options.size = {side, side};
    ModelOptions& look = options.model;
    look.azimuth = look.elevation = look.zoom = std::nullopt;
    look.camera.reset();
    look.ground = false;
    Scene scene = shown(options);
    scene.occlusion = false;
    return scene;
  }

  static Scene seen_from(Scene scene, Direction direction) {
    scene.camera.azimuth = direction.azimuth;
    scene.camera.elevation = direction.elevation;
    return scene;
  }

  /// The camera frames `framed`, if there is one, in place of the scene's own model.
  static DrawList list_of(const Scene& scene, const std::optional<Model>& framed) {
    const auto prepare = [&] {
      if (!framed) return PreparedScene(scene);
      const Scene frame = with_parts_of(scene, *framed);
      return PreparedScene(scene, std::array<const Scene*, 1>{&frame});
    };
    const auto prepared = std::make_shared<const PreparedScene>(prepare());
    DrawList list;
    prepared->evaluate({}, list);
    list.owned.push_back(prepared);
    return list;
  }

  Image paint(const DrawList& list) {
    Image image;
    has_seen_anything_ |= renderer_.render(list, image).anything_visible;
    return image;
  }

  Cells normals_and_inside(Scene scene) {
    scene.camera.type = Camera::Type::orthographic;
    const DrawList above = list_of(seen_from(scene, kFromAbove), both_);
    DrawList list = above;
    Cells cells;
    if (has_faces_) {
      const DrawList below = list_of(seen_from(scene, kFromBelow), both_);
      cells.push_back({draw_normals(above, rasterizer_), "normals, above"});
      cells.push_back({draw_normals(below, rasterizer_), "normals, below"});
      see_through(list);
      cells.push_back({paint(list), "inside"});
    }

    const Box bounds = both_ ? PreparedScene(with_parts_of(scene, *both_)).content_bounds()
                             : world_bounds(above.draws);
    const Vector& axis = scene.camera.up;
    const glm::dvec3 up =
        glm::normalize(glm::dvec3(axis[0].plain(), axis[1].plain(), axis[2].plain()));
    const auto add_cut = [&](const DrawList& view, const glm::dvec3& toward, const char* label) {
      list = view;
      cut_open(list, bounds, toward);
      cells.push_back({paint(list), label});
    };
    add_cut(above, front_for(up), "inside, front cut away");
    if (!has_faces_) return cells;
    add_cut(list_of(seen_from(scene, {-125, 20}), both_), glm::cross(front_for(up), up),
            "inside, left cut away");
    add_cut(list_of(seen_from(scene, {35, 55}), both_), up, "inside, top cut away");
    return cells;
  }

  Cells variants_and_cameras(const Scene& small) {
    const Model& model = model_in(model_);
    Cells cells;
    for (const std::string& variant : model.variants) {
      Scene scene = small;
      scene.objects.front().variant = variant;
      cells.push_back({paint(list_of(scene, both_)), "variant " + variant});
    }
    for (std::size_t index = 0; index < model.fixtures.cameras.size(); ++index) {
      const std::string& name = model.fixtures.cameras[index].name;
      Scene scene = small;
      scene.camera.type = Camera::Type::model;
      scene.camera.name = std::to_string(index);
      cells.push_back(
          {paint(list_of(scene, {})), "camera " + (name.empty() ? scene.camera.name : name)});
    }
    return cells;
  }

  Cells clip_moments(const Scene& small, int moments) {
    const std::vector<SurveyedClip> others =
        other_ != nullptr ? surveyed_clips(*other_, options_) : std::vector<SurveyedClip>();
    Cells cells;
    for (const SurveyedClip& clip : clips_) {
      const std::vector<std::int64_t> frames = uneven_frames(clip.frame_count, moments);
      std::vector<Scene> poses;
      std::optional<Model> framed(std::in_place);
      for (const std::int64_t frame : frames) {
        poses.push_back(posed(small, *clip.clip, frame / clip.fps));
        add_parts(*framed, model_in(poses.back()).parts);
      }
      if (const auto twin = std::ranges::find(others, clip.name, &SurveyedClip::name);
          twin != others.end()) {
        for (const std::int64_t frame : uneven_frames(twin->frame_count, moments)) {
          add_parts(*framed, twin->clip->pose(frame / twin->fps));
        }
      }
      for (std::size_t k = 0; k < frames.size(); ++k) {
        cells.push_back({paint(list_of(poses[k], framed)),
                         fmt::format("clip {}, frame {}", clip.name, frames[k])});
      }
    }
    return cells;
  }

  const Scene& model_;
  ViewOptions options_;
  std::vector<SurveyedClip> clips_;
  const Scene* other_;
  bool has_faces_;
  std::optional<Model> both_;  ///< The parts of this model and of the other, if there is one.
  FrameRenderer renderer_;
  Rasterizer rasterizer_;
  bool has_seen_anything_ = false;
};

}  // namespace

SurveySheet draw_survey(const Scene& model, const ViewOptions& options,
                        const RenderOptions& render_options, const Scene* other) {
  SurveySheet sheet;
  with_threads(render_options.threads,
               [&] { sheet = Surveyor(model, options, render_options.simd, other).draw(); });
  return sheet;
}

}  // namespace pinhole
