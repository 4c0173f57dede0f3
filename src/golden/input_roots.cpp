#include "golden/input_roots.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/jobs.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

fs::path full_path(const fs::path& path) {
  const fs::path full = fs::absolute(path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

class RootFinder {
 public:
  RootFinder(const CheckRequest& request, const GoldenNames& goldens)
      : request_(request), goldens_(goldens) {}

  /// Unset if the input is named as usual: from itself if it is a folder, else from its folder.
  std::optional<fs::path> root_of(const fs::path& typed) {
    const fs::path input = full_path(typed);
    const fs::path usual = is_folder(input) ? input : input.parent_path();
    const std::vector<std::string_view> usual_own = own_goldens(input, usual);
    if (usual_own.size() == goldens_.size() && input == usual) return std::nullopt;

    // The search ends at a folder that holds the goldens too, since a model may read below its
    // root.
    fs::path best = usual;
    std::optional<fs::path> rival;
    for (fs::path root = usual; !is_within(request_.golden, root) && root.has_relative_path();) {
      root = root.parent_path();
      const std::size_t count = explained_by(root).size();
      const std::size_t most = explained_by(best).size();
      if (count > most || (count == most && !own_goldens(input, root).empty())) best = root;
      if (count == most && !usual_own.empty() && explains(root, usual_own)) rival = root;
    }
    if (best == usual) {
      if (rival && request_.update && input != usual) refuse(typed, usual_own.front(), *rival);
      return std::nullopt;
    }
    // Goldens of several INPUTs can share a folder.
    if (own_goldens(input, best).empty() && !explains(best, usual_own)) return std::nullopt;
    return best;
  }

 private:
  /// From a golden's name to its input's.
  using Owners = std::map<std::string_view, std::string_view>;

  /// The goldens that have an input if they were made from `root`.
  const Owners& explained_by(const fs::path& root) {
    const auto [entry, is_new] = explained_.try_emplace(root);
    if (!is_new) return entry->second;
    InputNames names({root});
    for (const std::string& golden : goldens_) {
      if (const auto owner = names.owner_of(golden)) entry->second.emplace(golden, *owner);
    }
    return entry->second;
  }

  bool explains(const fs::path& root, const std::vector<std::string_view>& goldens) {
    const Owners& owners = explained_by(root);
    return std::ranges::all_of(goldens,
                               [&](std::string_view name) { return owners.contains(name); });
  }

  /// The goldens of `input`, or of the inputs in it, if they were made from `root`.
  std::vector<std::string_view> own_goldens(const fs::path& input, const fs::path& root) {
    fs::path below = input.lexically_relative(root);
    const bool is_file = !is_folder(input);
    if (is_file && has_extension(below.native(), ".json")) below.replace_extension();
    const std::string start = is_file ? below.native() : input == root ? "" : below.native() + '/';
    const Owners& owners = explained_by(root);
    std::vector<std::string_view> own;
    for (auto next = owners.lower_bound(start);
         next != owners.end() && next->first.starts_with(start); ++next) {
      if (!is_file || next->second == start) own.push_back(next->first);
    }
    return own;
  }

  [[noreturn]] void refuse(const fs::path& typed, std::string_view golden,
                           const fs::path& rival) const {
    fail(
        "--update: {}.png could be the golden of {} or of its namesake in {}; give the folder that "
        "the goldens were made from as INPUT, and choose with --only",
        (request_.golden / golden).string(), typed.string(), fs::proximate(rival).string());
  }

  const CheckRequest& request_;
  const GoldenNames& goldens_;
  std::map<fs::path, Owners> explained_;
};

}  // namespace

std::vector<fs::path> infer_roots(const Inputs& inputs, const CheckRequest& request,
                                  const GoldenNames& goldens) {
  std::vector<fs::path> roots;
  RootFinder finder(request, goldens);
  for (const fs::path& input : inputs.paths) {
    if (input == "-" || goldens.empty() || path_below(inputs.roots, input)) continue;
    const std::optional<fs::path> root = finder.root_of(input);
    if (root && std::ranges::count(roots, *root) == 0) roots.push_back(*root);
  }
  // An input takes the first root that holds it, so the inner ones come first.
  std::ranges::sort(roots, std::greater());
  return roots;
}

}  // namespace pinhole
