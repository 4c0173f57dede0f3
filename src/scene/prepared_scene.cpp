#include "scene/prepared_scene.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/fail.hpp"
#include "scene/objects/clips.hpp"
#include "scene/panels.hpp"
#include "scene/params.hpp"
#include "scene/picture.hpp"

namespace pinhole {
namespace {

constexpr double kTurntableSeconds = 4;

Size scaled_size(const Scene& scene) {
  const auto side = [&](int pixels) {
    const double scaled = std::round(pixels * scene.scale);
    if (pixels < 1 || !(scaled >= 1 && scaled <= kMaxImageSide)) {
      fail("size: {}x{}{}: each side must be from 1 to {} pixels", scene.size.width,
           scene.size.height, scene.scale == 1 ? "" : fmt::format(" scaled by {:g}", scene.scale),
           kMaxImageSide);
    }
    return static_cast<int>(scaled);
  };
  return {side(scene.size.width), side(scene.size.height)};
}

std::string panel_name(std::size_t index) {
  return fmt::format("panels[{}]", index);
}

std::optional<double> longest_clip_in(const Scene& scene) {
  std::optional<double> longest = longest_clip(scene.objects, KeyPath("objects"));
  for (std::size_t index = 0; index < scene.panels.size(); ++index) {
    if (const auto& objects = scene.panels[index].objects) {
      longest = std::max(longest, naming(panel_name(index), [&] {
                           return longest_clip(*objects, KeyPath("objects"));
                         }));
    }
  }
  return longest;
}

std::optional<double> duration_of(const Scene& scene) {
  if (!(scene.fps > 0 && scene.fps <= kMaxFps)) {
    fail("animation.fps: must be above 0 and at most {:g}, not {:g}", kMaxFps, scene.fps);
  }
  std::optional<double> duration = scene.duration;
  if (!duration) duration = longest_clip_in(scene);
  if (!duration && scene.camera.turntable) duration = kTurntableSeconds;
  if (duration && !(*duration > 0)) {
    fail("animation.duration: must be above 0, not {:g}", *duration);
  }
  if (duration && *duration * scene.fps > kMaxFrames) {
    fail("animation: {:g} seconds at {:g} fps is more than the limit of {} frames", *duration,
         scene.fps, kMaxFrames);
  }
  return duration;
}

Compiler compiler_for(const Scene& scene, std::optional<double> duration, Expansion so_far) {
  Compiler compiler{{{}, scene.size, duration, {}}, scene.scale, scene.fps, so_far};
  add_params(scene, compiler.vocabulary);
  return compiler;
}

}  // namespace

struct PreparedScene::Parts {
  struct CompiledPanel {
    glm::ivec2 corner;
    bool has_own_objects;
    bool has_own_background;
  };

  /// The pictures are not framed yet.
  explicit Parts(const Scene& scene) : fps(scene.fps) {
    const Size image_size = scaled_size(scene);
    if (scene.panels.size() > kMaxPanels) fail("panels: a scene has at most {}", kMaxPanels);
    duration = duration_of(scene);
    Compiler compiler = compiler_for(scene, duration, {});
    // Objects that a panel takes are shown there, and not beneath it too.
    const bool are_taken =
        std::ranges::any_of(scene.panels, [](const ScenePanel& panel) { return !panel.objects; });
    if (are_taken) {
      pictures.emplace_back(settings_of({.camera = Camera()}, scene.size, scene),
                            std::span<const Object>(), image_size, 1, compiler);
    } else {
      pictures.emplace_back(scene, scene.objects, image_size, 1, compiler);
    }

    // Panels that take the scene's objects give them the same numbers.
    std::uint32_t next_number = 1 + pictures.front().objects().counts().numbers;
    std::optional<std::uint32_t> first_taken;
    for (const ScenePanel& panel : scene.panels) {
      naming(panel_name(panels.size()), [&] {
        const PanelPlace place = place_of(panel, compiler);
        const Scene settings = settings_of(panel, place.unscaled_size, scene);
        Compiler own = compiler_for(settings, duration, compiler.expansion);
        if (!panel.objects && !first_taken) first_taken = next_number;
        const std::uint32_t first = panel.objects ? next_number : first_taken.value_or(1);
        const Picture& picture = pictures.emplace_back(
            settings, panel.objects ? *panel.objects : scene.objects, place.size, first, own);
        next_number = std::max(next_number, first + picture.objects().counts().numbers);
        compiler.expansion = own.expansion;
        panels.push_back({place.corner, panel.objects.has_value(), panel.background.has_value()});
      });
    }
  }

  /// Each picture frames its counterparts in `framed`, or itself if there are none.
  void frame(const std::deque<Parts>& framed) {
    std::vector<Picture*> all;
    for (Picture& picture : pictures) {
      const std::size_t index = all.size();
      std::vector<Subject> subjects;
      for (const Parts& other : framed) {
        if (index < other.pictures.size()) subjects.push_back(other.pictures[index].subject());
      }
      if (subjects.empty()) subjects.push_back(picture.subject());
      in_picture(index, [&] { picture.frame(std::move(subjects)); });
      all.push_back(&picture);
    }
    share_scales(std::span(all).subspan(1));
  }

  template <class Work>
  static void in_picture(std::size_t index, const Work& work) {
    return index == 0 ? work() : naming(panel_name(index - 1), work);
  }

  double fps;
  std::optional<double> duration;
  std::deque<Picture> pictures;  ///< The scene's own, then that of each panel.
  std::vector<CompiledPanel> panels;
};

PreparedScene::PreparedScene(const Scene& scene) : PreparedScene(scene, {}) {}

PreparedScene::PreparedScene(const Scene& scene, std::span<const Scene* const> framed) {
  const auto parts = std::make_shared<Parts>(scene);
  std::deque<Parts> others;
  for (const Scene* other : framed) others.emplace_back(*other);
  parts->frame(others);
  parts_ = parts;
}

Size PreparedScene::size() const {
  return parts_->pictures.front().size();
}

double PreparedScene::fps() const {
  return parts_->fps;
}

std::optional<double> PreparedScene::duration() const {
  return parts_->duration;
}

std::int64_t PreparedScene::frame_count() const {
  const std::optional<double> seconds = duration();
  return seconds ? std::max<std::int64_t>(1, std::llround(*seconds * fps())) : 0;
}

bool PreparedScene::is_animated() const {
  return parts_->duration && moves();
}

bool PreparedScene::moves() const {
  return std::ranges::any_of(parts_->pictures, &Picture::uses_time);
}

Color PreparedScene::background(Moment moment) const {
  return parts_->pictures.front().background(moment);
}

bool PreparedScene::is_framed_automatically() const {
  return std::ranges::any_of(parts_->pictures, [&](const Picture& picture) {
    const bool is_bare = !parts_->panels.empty() && picture.objects().counts().draws == 0;
    return picture.camera().follows_contents() && !is_bare;
  });
}

Box PreparedScene::content_bounds() const {
  Box bounds;
  for (const Picture& picture : parts_->pictures) bounds.add(picture.content_bounds());
  return bounds;
}

std::map<std::uint16_t, std::string> PreparedScene::id_names() const {
  std::map<std::uint16_t, ObjectTree::Named> named;
  for (std::size_t index = 0; index < parts_->pictures.size(); ++index) {
    const bool is_panels_own = index > 0 && parts_->panels[index - 1].has_own_objects;
    parts_->pictures[index].objects().add_id_names(is_panels_own ? panel_name(index - 1) + "." : "",
                                                   named);
  }
  std::map<std::uint16_t, std::string> names;
  for (auto& entry : named) names.emplace(entry.first, std::move(entry.second.name));
  return names;
}

std::vector<std::string> PreparedScene::warnings(const DrawList& list) const {
  std::vector<std::string> lines;
  parts_->pictures.front().add_warnings(list, lines);
  for (std::size_t index = 0; index < std::min(list.panels.size(), parts_->panels.size());
       ++index) {
    parts_->pictures[index + 1].add_warnings(list.panels[index].list, lines);
  }
  return lines;
}

void PreparedScene::evaluate(Moment moment, DrawList& list) const {
  if (!std::isfinite(moment.seconds)) fail("the time is not finite");
  const Parts& parts = *parts_;
  parts.pictures.front().evaluate(moment, kWhite, list);
  list.panels.resize(parts.panels.size());
  for (std::size_t index = 0; index < parts.panels.size(); ++index) {
    Panel& panel = list.panels[index];
    panel.corner = parts.panels[index].corner;
    Parts::in_picture(index + 1, [&] {
      parts.pictures[index + 1].evaluate(moment, list.background, panel.list);
    });
    // A background that lets light through is there already, and would grow denser.
    if (!parts.panels[index].has_own_background && panel.list.background.a < 1) {
      panel.list.background = {0, 0, 0, 0};
    }
  }
}

}  // namespace pinhole
