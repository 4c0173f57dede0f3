#include "options/common_options.hpp"

#include <utility>

#include "base/fail.hpp"
#include "scene/prepared_scene.hpp"
#include "view/option_table.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

using Text = const std::string&;

Option simd_option(Simd& chosen) {
  return {"--simd", "NAME", "An instruction set from `pinhole info` (default: the best)",
          [&chosen](Text text) {
            const std::vector<Simd> usable = usable_simd();
            std::vector<std::string> names;
            names.reserve(usable.size());
            for (const Simd simd : usable) names.emplace_back(simd_name(simd));
            chosen = usable[parse_choice(text, names)];
          }};
}

}  // namespace

Inputs CommonArguments::inputs() const {
  Inputs all{
      .paths = given.paths, .excludes = given.excludes, .roots = configuration.file_inputs()};
  // Only what was typed must make sense for this run's inputs; the file is there for every run.
  configuration.apply_typed(view_options(all.options));
  all.options_for = [told = configuration, for_all = given.options](const fs::path& input) {
    if (!told.has_rules()) return for_all;
    ViewOptions options;
    told.apply(view_options(options), input);
    return options;
  };
  return all;
}

Options with_common_options(CommonArguments& common, InputCount count, Options own) {
  const bool many = count == InputCount::many;
  Options all{{"INPUT", "",
               many ? "Scene files (- for standard input), model files or folders"
                    : "A scene file (- for standard input) or a model file",
               [&common](Text text) { common.given.paths.emplace_back(text); }, many}};
  add_options(all, std::move(own));
  if (many) all.push_back(exclude_option(common.given.excludes));
  add_options(all, view_options(common.given.options));
  add_options(all, config_options());
  add_options(all,
              {threads_option(common.run.threads), simd_option(common.run.simd),
               flag("--stats", "Print counts and times on standard error", common.stats),
               strict_option(common.run.strict),
               flag("-q,--quiet", "Print no progress, warnings or names of files", common.quiet)});
  return all;
}

Options view_options(ViewOptions& options) {
  Options list;
  list.reserve(view_option_table().size());
  for (const ViewOption& row : view_option_table()) {
    list.push_back({row.names, row.value_name, row.help,
                    [&row, &options](Text text) { row.set(options, text); }, row.repeats,
                    row.choices});
  }
  return list;
}

Options config_options() {
  const auto take_nothing = [](Text /*text*/) {};
  return {{"--config", "FILE", "Take options from this file (default: the nearest pinhole.toml)",
           take_nothing},
          {"--no-config", "", "Read no pinhole.toml", take_nothing}};
}

Option exclude_option(std::vector<std::string>& globs) {
  return glob_option("--exclude", "In folders, skip the files and folders that match", globs);
}

Option threads_option(int& threads) {
  constexpr int kMaxThreads = 1024;
  return {"--threads", "N", "Use N threads (default: one a core)",
          [&threads](Text n) { threads = static_cast<int>(parse_integer(n, 1, kMaxThreads)); }};
}

Option strict_option(bool& strict) {
  return flag("--strict", "Turn warnings into errors", strict);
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

}  // namespace pinhole
