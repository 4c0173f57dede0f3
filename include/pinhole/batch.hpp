#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pinhole/figure.hpp"
#include "pinhole/pass_files.hpp"
#include "pinhole/simd.hpp"
#include "pinhole/view.hpp"

// Finding scenes and models, and rendering many of them to files, as `pinhole render` does.
namespace pinhole {

/// A stretch of work starts with `done` at 0 and ends, even by an error, with `is_over`.
struct ProgressReport {
  std::size_t done = 0;
  std::size_t total = 0;
  std::string_view unit = {};  ///< A plural, such as "frames".
  bool is_over = false;
};

/// The library prints nothing; it calls these. Any may be left unset. They are called from several
/// threads at once, except `on_progress` and `on_stream`.
struct Callbacks {
  using Message = std::function<void(const std::string& message)>;

  Message on_note = {};
  Message on_warning = {};
  Message on_error = {};  ///< Of one input, while the batch goes on.
  Message on_stats = {};  ///< Counts and times.
  std::function<void(const std::filesystem::path& file)> on_written = {};
  std::function<void(const ProgressReport& progress)> on_progress = {};
  /// Takes, in order, the bytes for the output "-".
  std::function<void(std::span<const std::uint8_t> bytes)> on_stream = {};
  /// Asked between an animation's frames. True ends it with an Error, and leaves no partial file.
  std::function<bool()> should_stop = {};
};

/// None of these changes a pixel.
struct RunOptions {
  int threads = 0;  ///< At most this many; 0 for one a core.
  Simd simd = best_simd();
  bool strict = false;  ///< Throws each warning as an Error.
  Callbacks callbacks = {};
};

/// The `number`-th of `count` even shares, from 1.
struct Shard {
  std::int64_t number = 1;
  std::int64_t count = 1;
};

struct Inputs {
  std::vector<std::filesystem::path> paths = {};  ///< Files, folders, or "-" for standard input.
  ViewOptions options = {};
  std::vector<std::string> excludes = {};  ///< Globs for what a folder search passes over.
  /// If set, gives each input's options in place of `options`.
  std::function<ViewOptions(const std::filesystem::path& input)> options_for = {};
  /// An input in one of these folders is named as a search of that folder would name it.
  std::vector<std::filesystem::path> roots = {};
  /// Can claim, by its name, a JSON file in a folder that does not look like a scene.
  std::function<bool(const std::string& name)> was_a_scene = {};
  /// Can keep, by its name, a model in a folder as an input though a scene refers to it.
  std::function<bool(const std::string& name)> stands_alone = {};
};

/// One picture, or one animation, of one scene or model.
struct Job {
  std::filesystem::path input;  ///< "-" for standard input.
  std::string name = {};        ///< "parts/gear.stl@top": its output without folder or extension.
  ViewOptions options = {};
  std::string view = {};  ///< One of a model's views or of a scene's variants, or empty.
  std::shared_ptr<const std::string> piped_text = {};  ///< The scene, if from standard input.
  /// The files that a scene names; filled in only where there are several inputs.
  std::vector<std::filesystem::path> references = {};

  /// The input as messages name it.
  std::string label() const { return piped_text ? "standard input" : input.string(); }
};

/// In the order given, each folder sorted, the jobs of an input together. A bad input still gets a
/// job, which fails to load. Throws Error if there are none, or if two share a name.
std::vector<Job> find_jobs(const Inputs& inputs, const RunOptions& run = {});
/// For a command that takes one scene or model. Throws Error on a folder or on several views.
Job find_one_job(const Inputs& inputs, const RunOptions& run = {});
/// The jobs of every `count`-th input. There may be none.
std::vector<Job> jobs_of_shard(std::span<const Job> jobs, Shard shard);

/// The moment of a still picture: a time in seconds, or a frame, or else the start.
struct StillMoment {
  std::optional<double> time = {};
  std::optional<std::int64_t> frame = {};
};

struct RenderRequest {
  /// A folder, an image or SVG file, or "-" for a PNG to `Callbacks::on_stream`.
  std::filesystem::path output = "out/";
  StillMoment moment = {};
  Shard shard = {};
  PassRequest passes = {};
  std::optional<Magnification> magnification = {};
  bool survey = false;  ///< Draws each model as `check` sees it.
};

struct RenderResult {
  std::size_t images = 0;                ///< How many were tried.
  std::vector<std::string> errors = {};  ///< One for each that failed.
  std::vector<std::filesystem::path> files_read = {};
};

/// Goes on past a bad input. Throws Error, before it writes anything, if the output cannot take
/// the jobs or would replace one of their files.
RenderResult render_files(const std::vector<Job>& jobs, const RenderRequest& request = {},
                          const RunOptions& run = {});

}  // namespace pinhole
