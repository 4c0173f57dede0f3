#include "cli/loaded_job.hpp"

#include <algorithm>
#include <mutex>

#include "cli/console.hpp"
#include "cli/model_view.hpp"
#include "cli/progress.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/spelling.hpp"
#include "io/models/model_file.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

/// Past either of these an input keeps every core busy by itself, and takes much memory.
constexpr std::uintmax_t kLargeBytes = 32 << 20;
constexpr std::size_t kLargePixels = 16 << 20;

Scene read_input(const Job& job, const SceneOptions& options) {
  Scene scene = job.piped_text ? naming_input(job, [&] { return parse_scene(*job.piped_text); })
                               : load_scene(job.input);
  for (const std::string& warning : scene.warnings) warn(options, warning);
  return scene;
}

/// Returns whether any of the objects or their children has a model with clips.
bool set_clips(std::vector<Object>& objects, const std::string& clip) {
  bool found = false;
  for (Object& object : objects) {
    const ModelPtr* model = std::get_if<ModelPtr>(&object.shape);
    if (model != nullptr && !(*model)->clips.empty()) {
      object.clip = clip;
      found = true;
    }
    found = set_clips(object.children, clip) || found;
  }
  return found;
}

void apply_options(Scene& scene, const SceneOptions& options) {
  scene.size = options.size.value_or(scene.size);
  scene.scale = options.scale;
  scene.samples = options.samples.value_or(scene.samples);
  scene.renderer = options.renderer.value_or(scene.renderer);
  scene.fps = options.fps.value_or(scene.fps);
  scene.camera.turntable = options.turntable;
  if (options.background) scene.background = *options.background;
  if (options.duration) scene.duration = options.duration;
  if (options.clip && !set_clips(scene.objects, *options.clip) && options.clip != "none") {
    fail("--clip: there is no model with animations");
  }
  for (const auto& [name, value] : options.params) {
    if (!scene.params.contains(name)) {
      std::vector<std::string_view> names;
      for (const auto& param : scene.params) names.emplace_back(param.first);
      fail("-D: unknown param {}; {}", in_quotes(name), suggestion(name, names));
    }
    scene.params[name] = value;
  }
}

LoadedJob prepare(Scene scene, const Job& job, const SceneOptions& options) {
  return naming_input(job, [&] {
    const bool is_model = is_model_file(job.input);
    // A model turns at rest unless a clip is asked for.
    if (is_model && options.turntable) scene.objects.front().clip.reset();
    apply_options(scene, options);
    if (is_model) show_model(scene, options.model, job.view);
    return LoadedJob{job, PreparedScene(scene), scene.files};
  });
}

bool has_large_files(const Job& job) {
  const auto size_of = [](const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    return error ? 0 : size;
  };
  std::uintmax_t bytes = size_of(job.input);
  for (const fs::path& path : job.references) bytes += size_of(path);
  return bytes > kLargeBytes;
}

/// Runs `work`, and prints and returns its error.
template <class Work>
std::string attempt(const Job& job, const Work& work) {
  std::string message;
  try {
    work();
    return message;
  } catch (const Error& error) {
    message = error.what();
  } catch (const std::bad_alloc&) {
    message = job.label() + ": out of memory";
  }
  print_error(message);
  return message;
}

}  // namespace

LoadedJob load_job(const Job& job, const SceneOptions& options) {
  return prepare(read_input(job, options), job, options);
}

std::vector<std::string> for_each_job(
    const std::vector<Job>& jobs, const SceneOptions& options,
    const std::function<void(std::size_t index, const LoadedJob& loaded)>& work) {
  struct Input {
    std::size_t first_job;
    std::size_t end_job;
  };
  std::vector<Input> inputs;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    if (index == 0 || jobs[index].input != jobs[index - 1].input) inputs.push_back({index, index});
    ++inputs.back().end_job;
  }

  std::vector<std::string> errors(jobs.size());
  Progress progress(jobs.size(), "images", options.quiet);
  std::mutex one_large_image;
  const auto run = [&](Input input) {
    const Job& first = jobs[input.first_job];
    Scene scene;
    const std::string error = attempt(first, [&] { scene = read_input(first, options); });
    for (std::size_t index = input.first_job; index < input.end_job; ++index) {
      errors[index] = !error.empty() ? error : attempt(jobs[index], [&] {
        const LoadedJob loaded = prepare(
            index + 1 < input.end_job ? Scene(scene) : std::move(scene), jobs[index], options);
        std::unique_lock lock(one_large_image, std::defer_lock);
        if (loaded.scene.size().area() > kLargePixels) lock.lock();
        work(index, loaded);
      });
      progress.advance();
    }
  };

  const auto large = std::stable_partition(inputs.begin(), inputs.end(), [&](Input input) {
    return !has_large_files(jobs[input.first_job]);
  });
  parallel_ranges(large - inputs.begin(), 1,
                  [&](std::size_t index, std::size_t /*end*/) { run(inputs[index]); });
  std::for_each(large, inputs.end(), run);
  return errors;
}

}  // namespace pinhole::cli
