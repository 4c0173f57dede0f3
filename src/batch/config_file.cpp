#include "batch/config_file.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/folder_search.hpp"
#include "batch/jobs.hpp"
#include "io/models/model_file.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;

fs::path ConfigFile::folder() const {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool ConfigFile::applies(const ConfigRule& rule, const fs::path& input) const {
  const fs::path root = folder();
  const fs::path below = path_below({&root, 1}, input).value_or(input.filename());
  return std::ranges::any_of(rule.globs, [&](const std::string& written) {
    const std::string glob = trimmed_glob(written);
    return matches_glob(glob, input.filename()) || matches_glob(glob, below) ||
           matches_glob(glob + "/*", below);
  });
}

fs::path ConfigFile::resolve(std::string_view text) const {
  if (text.empty() || text.find('\0') != std::string_view::npos) {
    fail("{} is no path", in_quotes(text));
  }
  std::string portable(text);
  std::ranges::replace(portable, '\\', '/');
  // With no ".." left, the path means the same whether or not its folders exist yet.
  const fs::path relative = fs::path(portable).lexically_normal();
  fs::path resolved = path.parent_path() / relative;
  if (resolved == "-") resolved = "./-";
  std::error_code error;
  const fs::path real = fs::weakly_canonical(resolved, error);
  if (error) fail("{}: {}", in_quotes(text), error.message());
  if (relative.is_absolute() || *relative.begin() == ".." || !is_within(real, folder())) {
    fail("{} must be a path within this file's folder; give any other on the command line",
         in_quotes(text));
  }
  return resolved;
}

void ConfigFile::refuse_links_out(const fs::path& inner) const {
  // A link to another part of the folder can lead to one that leaves it.
  std::set<fs::path> seen;
  std::vector<fs::path> waiting{inner};
  while (!waiting.empty()) {
    const fs::path next = std::move(waiting.back());
    waiting.pop_back();
    if (!is_folder(next) || !seen.insert(real_path(next)).second) continue;
    std::error_code error;
    for (fs::directory_iterator entry(next, error), end; !error && entry != end;
         entry.increment(error)) {
      const fs::path& file = entry->path();
      std::error_code unknown;
      if (file.filename().native().starts_with('.')) continue;
      const bool is_directory = entry->is_directory(unknown);
      if (is_directory) waiting.push_back(file);
      if (!entry->is_symlink(unknown) || !entry->exists(unknown) || is_within(file, folder())) {
        continue;
      }
      if (is_directory || is_model_file(file) || extension_of(file) == ".json" ||
          extension_of(file) == ".png") {
        fail(
            "the link {} leads out of this file's folder; to follow it, give {} on the command "
            "line",
            file.string(), inner.string());
      }
    }
  }
}

std::optional<fs::path> find_config(const fs::path& folder) {
  std::error_code error;
  for (fs::path above = fs::canonical(folder, error); !error; above = above.parent_path()) {
    if (std::error_code absent; fs::is_regular_file(above / "pinhole.toml", absent)) {
      return (fs::proximate(above) / "pinhole.toml").lexically_normal();
    }
    if (!above.has_relative_path()) break;
  }
  return std::nullopt;
}

ConfigFile load_config(const fs::path& path) {
  return parse_config(as_text(read_file(path, kMaxConfigBytes)), path);
}

}  // namespace pinhole
