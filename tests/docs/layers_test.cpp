#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <sstream>

#include "support/paths.hpp"

namespace pinhole::test {
namespace fs = std::filesystem;
namespace {

/// The folders of src, as docs/architecture.md lists them.
constexpr std::array<std::string_view, 24> kLayers{
    "base", "os",    "simd",   "image",   "mesh",   "model",  "pipeline", "strokes",
    "text", "light", "raster", "canvas",  "svg",    "scene",  "render",   "diff",
    "io",   "view",  "batch",  "animate", "golden", "review", "options",  "cli"};

std::ptrdiff_t layer_of(const fs::path& below_src) {
  return std::ranges::find(kLayers, below_src.begin()->string()) - kLayers.begin();
}

/// Calls `visit(file, included)` for each #include that opens with `bracket` below `folder`.
template <class Visit>
void for_each_include(const fs::path& folder, char bracket, const Visit& visit) {
  const std::string lead = std::string("#include ") + bracket;
  int count = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    std::istringstream lines(read_text(entry.path()));
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(lead)) continue;
      const std::size_t end = line.find_first_of("\">", lead.size());
      INFO(entry.path().string(), ": ", line);
      visit(entry.path().lexically_relative(folder), line.substr(lead.size(), end - lead.size()));
      ++count;
    }
  }
  CHECK(count > 0);
}

/// The constants that a file defines at the start of a line.
std::set<std::string> constants_of(const fs::path& file) {
  std::set<std::string> names;
  std::istringstream lines(read_text(file));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("const") && !line.starts_with("inline const")) continue;
    const std::size_t end = line.find_first_of("={[(");
    if (end == std::string::npos || line[end] == '(') continue;
    line.resize(line.find_last_not_of(' ', end - 1) + 1);
    names.insert(line.substr(line.rfind(' ') + 1));
  }
  return names;
}

/// The folder of src with whose files those of `folder` are compiled.
fs::path batch_of(const fs::path& folder) {
  static const std::string rules = read_text(source_path("cmake/build_speed.cmake"));
  const std::string lead = "set(batch_of_src/" + folder.string() + " src/";
  const std::size_t rule = rules.find(lead);
  if (rule == std::string::npos) return folder;
  const std::size_t start = rule + lead.size();
  return rules.substr(start, rules.find(')', start) - start);
}

}  // namespace

// A batch's files are compiled as one, so one file's own constant would hide the header's from the
// files after it, with no warning.
TEST_CASE("no file's constant has the name of one in a header that its batch includes") {
  const fs::path src = source_path("src");
  std::map<fs::path, std::set<fs::path>> headers;
  for_each_include(src, '"', [&](const fs::path& file, const std::string& included) {
    const fs::path header =
        fs::exists(src / included) ? src / included : src / "../include" / included;
    if (fs::exists(header)) headers[batch_of(file.parent_path())].insert(header);
  });
  for (const auto& [batch, included] : headers) {
    std::set<std::string> shared;
    for (const fs::path& header : included) shared.merge(constants_of(header));
    for (const fs::path& file : fs::recursive_directory_iterator(src)) {
      if (file.extension() != ".cpp") continue;
      if (batch_of(file.parent_path().lexically_relative(src)) != batch) continue;
      for (const std::string& name : constants_of(file)) {
        CHECK_MESSAGE(!shared.contains(name), file.string(), ": ", name);
      }
    }
  }
}

TEST_CASE("a folder of src includes only those before it") {
  for_each_include(source_path("src"), '"', [](const fs::path& file, const std::string& included) {
    REQUIRE(layer_of(file) < std::ssize(kLayers));
    if (included.starts_with("pinhole/") || !fs::exists(source_path("src") / included)) return;
    CHECK(layer_of(included) <= layer_of(file));
  });
}

TEST_CASE("public headers include no private one") {
  for_each_include(source_path("include"), '"', [](const fs::path&, const std::string& included) {
    CHECK(included.starts_with("pinhole/"));
  });
}

TEST_CASE("only src/os includes the operating system's headers") {
  constexpr std::array<std::string_view, 10> kSystem{"unistd.h",  "fcntl.h",  "sched.h",  "spawn.h",
                                                     "poll.h",    "dlfcn.h",  "signal.h", "csignal",
                                                     "fnmatch.h", "pthread.h"};
  for_each_include(source_path("src"), '<', [&](const fs::path& file, const std::string& included) {
    if (*file.begin() == "os") return;
    CHECK(!included.starts_with("sys/"));
    CHECK(std::ranges::count(kSystem, included) == 0);
  });
}

}  // namespace pinhole::test
