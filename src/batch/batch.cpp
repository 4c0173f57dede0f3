#include "batch/batch.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "batch/reporting.hpp"
#include "pinhole/error.hpp"
#include "view/model_look.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// Past either of these an input keeps every core busy by itself, and takes much memory.
constexpr std::uintmax_t kLargeBytes = 32 << 20;
constexpr std::size_t kLargePixels = 16 << 20;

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

/// Preparing an environment's light takes longer than drawing most models, so they share it.
class Environments {
 public:
  Job given_to(Job job) {
    ModelOptions& model = job.options.model;
    if (!model.environment || model.environment == kStudio || model.loaded_environment) return job;
    const std::scoped_lock lock(mutex_);
    EnvironmentPtr& shared = by_file_[*model.environment];
    if (!shared) shared = load_environment(*model.environment);
    model.loaded_environment = shared;
    return job;
  }

 private:
  std::map<std::string, EnvironmentPtr> by_file_;
  std::mutex mutex_;
};

/// Runs `work`, and reports and returns its error.
template <class Work>
std::string attempt(const Job& job, const RunOptions& run, const Work& work) {
  std::string message;
  try {
    work();
    return message;
  } catch (const Error& error) {
    message = error.what();
  } catch (const std::bad_alloc&) {
    message = job.label() + ": out of memory";
  }
  report_error(run, message);
  return message;
}

}  // namespace

std::vector<std::string> for_each_job(
    const std::vector<Job>& jobs, const RunOptions& run,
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
  ProgressCount progress(run, jobs.size(), "images");
  Environments environments;
  std::mutex one_large_image;
  const auto run_input = [&](Input input) {
    const Job& first = jobs[input.first_job];
    Scene scene;
    const std::string error = attempt(first, run, [&] { scene = read_input(first, run); });
    for (std::size_t index = input.first_job; index < input.end_job; ++index) {
      errors[index] = !error.empty() ? error : attempt(jobs[index], run, [&] {
        const LoadedJob loaded =
            prepare_job(index + 1 < input.end_job ? Scene(scene) : std::move(scene),
                        environments.given_to(jobs[index]), run);
        std::unique_lock lock(one_large_image, std::defer_lock);
        if (loaded.scene.size().area() > kLargePixels) lock.lock();
        work(index, loaded);
      });
      progress.advance();
    }
  };

  Buffer<std::uint8_t> is_large(inputs.size());
  with_threads(run.threads, [&] {
    parallel_ranges(inputs.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
      is_large[index] = has_large_files(jobs[inputs[index].first_job]) ? 1 : 0;
      if (is_large[index] == 0) run_input(inputs[index]);
    });
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (is_large[index] != 0) run_input(inputs[index]);
    }
  });
  return errors;
}

}  // namespace pinhole
