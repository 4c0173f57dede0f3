#include "fuzzing.hpp"

#include "io/scene/scene_file.hpp"

namespace pinhole::fuzz {
namespace {

void limit_copies(std::vector<Object>& objects, int most) {
  for (Object& object : objects) {
    if (object.repeat &&
        (object.repeat->expression() != nullptr || object.repeat->plain() > most)) {
      object.repeat = most;
    }
    if (PlotPtr* plot = std::get_if<PlotPtr>(&object.shape)) {
      Plot coarse = **plot;
      for (Plot::Variable& range : coarse.over) range.steps = std::min(range.steps.plain(), 24.0);
      *plot = std::make_shared<const Plot>(std::move(coarse));
    }
    limit_copies(object.children,
                 most / std::max(static_cast<int>(object.repeat.value_or(1).plain()), 1));
  }
}

}  // namespace

int attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}

int read_and_draw(Model (*read)(std::span<const std::uint8_t>, References&),
                  std::span<const std::uint8_t> bytes) {
  return attempt([&] {
    References no_files;
    const ModelPtr model = std::make_shared<Model>(read(bytes, no_files));
    Scene scene{.size = {9, 7}, .samples = 1};
    Object& object = scene.objects.emplace_back(Object{.shape = model});
    if (!model->clips.empty()) object.clip = std::to_string(bytes.size() % model->clips.size());
    render(scene, 0.7, {.threads = 1});
  });
}

Scene small_scene(std::span<const std::uint8_t> json) {
  if (const auto files = scene_references(as_text(json), {})) {
    for (const std::filesystem::path& file : *files) {
      if (file.parent_path() != "models") throw Error("not in the fuzzer's folder");
    }
  } else {
    throw Error("no scene, so the files that it names went unchecked");
  }
  Scene scene = parse_scene(as_text(json));
  // The image shrinks with its contents, and still spans a few tiles.
  constexpr double kLongestSide = 72;
  scene.scale = std::min(1.0, kLongestSide / std::max(scene.size.width, scene.size.height));
  limit_copies(scene.objects, 24);
  for (ScenePanel& panel : scene.panels) {
    if (panel.objects) limit_copies(*panel.objects, 24);
  }
  return scene;
}

}  // namespace pinhole::fuzz
