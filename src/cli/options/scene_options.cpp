#include "cli/options/scene_options.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "batch/reporting.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/console.hpp"
#include "cli/shell/progress.hpp"
#include "cli/shell/threads.hpp"
#include "os/paths.hpp"
#include "os/signals.hpp"
#include "os/streams.hpp"
#include "scene/prepared_scene.hpp"
#include "view/option_table.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

using Text = const std::string&;

std::vector<Option> running_options(SceneOptions& options) {
  const auto take_simd = [&options](Text text) {
    const std::vector<Simd> usable = usable_simd();
    std::vector<std::string> names;
    names.reserve(usable.size());
    for (const Simd simd : usable) names.emplace_back(simd_name(simd));
    options.simd = usable[parse_choice(text, names)];
  };
  return {
      threads_option(),
      {"--simd", "NAME", "An instruction set from `pinhole info` (default: the best)", take_simd},
      flag("--stats", "Print counts and times on standard error", options.stats),
      flag("--strict", "Turn warnings into errors", options.strict),
      flag("-q,--quiet", "Print no progress, warnings or names of files", options.quiet)};
}

void refuse_both(const StillMoment& moment) {
  if (moment.time && moment.frame) fail("give --time or --frame, not both");
}

}  // namespace

Inputs SceneOptions::inputs() const {
  Inputs all{
      .paths = given.paths, .excludes = given.excludes, .roots = configuration.file_inputs()};
  // Only what was typed must make sense for this run's inputs; the file is there for every run.
  configuration.apply_typed(view_options(all.options));
  if (configuration.is_typed("exclude") && std::ranges::none_of(all.paths, is_folder)) {
    warn(run(), "--exclude has no effect: it skips files within folders, and no INPUT is one");
  }
  all.options_for = [this](const fs::path& input) {
    ViewOptions options;
    configuration.apply(view_options(options), input);
    return options;
  };
  return all;
}

RunOptions SceneOptions::run() const {
  Callbacks callbacks{
      .on_error = print_error, .on_stream = write_standard_output, .should_stop = is_interrupted};
  if (stats) callbacks.on_stats = print_note;
  if (quiet) return {0, simd, strict, std::move(callbacks)};
  callbacks.on_note = print_note;
  callbacks.on_warning = print_warning;
  callbacks.on_written = [](const fs::path& file) { fmt::print("{}\n", file.string()); };
  callbacks.on_progress =
      [bar = std::make_shared<std::optional<Progress>>()](const ProgressReport& progress) {
        if (progress.is_over) {
          bar->reset();
        } else if (progress.done == 0) {
          bar->emplace(progress.total, std::string(progress.unit), false);
        } else if (*bar) {
          (*bar)->advance();
        }
      };
  return {0, simd, strict, std::move(callbacks)};
}

std::vector<Option> view_options(ViewOptions& options) {
  std::vector<Option> list;
  list.reserve(view_option_table().size());
  for (const ViewOption& row : view_option_table()) {
    list.push_back({row.names, row.value_name, row.help,
                    [&row, &options](Text text) { row.set(options, text); }, row.repeats,
                    row.choices});
  }
  return list;
}

std::vector<Option> scene_options(SceneOptions& options, InputCount count,
                                  std::vector<Option> own) {
  const bool many = count == InputCount::many;
  std::vector<Option> all{{"INPUT", "",
                           many ? "Scene files (- for standard input), model files or folders"
                                : "A scene file (- for standard input) or a model file",
                           [&options](Text text) { options.given.paths.emplace_back(text); },
                           many}};
  if (many) {
    own.push_back({"--exclude", "GLOB",
                   "In folders, skip the files and folders that match; may repeat",
                   [&options](Text text) { options.given.excludes.push_back(text); }, true});
  }
  std::array groups{std::move(own), view_options(options.given.options),
                    Configuration::config_options(), running_options(options)};
  options.configuration.allow_in_rules(groups[1]);
  for (std::vector<Option>& group : groups) std::ranges::move(group, std::back_inserter(all));
  return all;
}

Option time_option(StillMoment& moment) {
  return {"--time", "SECONDS", "The moment to show (default 0)", [&moment](Text text) {
            moment.time = parse_number(text, -kMaxSeconds, kMaxSeconds);
            refuse_both(moment);
          }};
}

Option frame_option(StillMoment& moment) {
  return {"--frame", "N", "The frame to show, from 0", [&moment](Text text) {
            moment.frame = parse_integer(text, 0, kMaxFrames - 1);
            refuse_both(moment);
          }};
}

Option passes_option(PassRequest& passes) {
  const std::vector<std::string> names{"color", "depth", "normal", "id"};
  const auto take = [&passes, names, is_first = true](Text text) mutable {
    if (std::exchange(is_first, false)) passes.color = false;
    const std::array wanted{&passes.color, &passes.others.depth, &passes.others.normal,
                            &passes.others.id};
    for (const std::string_view name : split(text, ',')) {
      *wanted.at(parse_choice(name, names)) = true;
    }
  };
  return {"--passes", "LIST", "Which to write of color, depth, normal and id (default color)",
          take,       true,   names};
}

Option shard_option(const std::string& things, std::function<void(Shard)> take) {
  return {"--shard", "K/N", "Only the K-th of N even shares of the " + things + ", K from 1",
          [take = std::move(take)](Text text) {
            const std::vector<std::string_view> parts = split(text, '/');
            if (parts.size() != 2) fail("expected K/N, as in 1/4, not '{}'", text);
            const std::int64_t count = parse_integer(parts[1], 1, kMaxFrames);
            take({parse_integer(parts[0], 1, count), count});
          }};
}

}  // namespace pinhole::cli
