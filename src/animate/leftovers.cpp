#include "animate/leftovers.hpp"

#include <algorithm>
#include <set>

#include "animate/frame_stamp.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/protected_files.hpp"
#include "io/datasets/pass_files.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

void remove_file(const fs::path& path) {
  std::error_code error;
  fs::remove(path, error);
  if (error) fail("{}: cannot remove: {}", path.string(), error.message());
}

}  // namespace

fs::path Leftovers::FrameFile::path() const {
  return suffix.empty() ? image : pass_path(image, suffix);
}

bool Leftovers::FrameFile::is_stamped() const {
  if (suffix.empty()) return stamp_in(image).has_value();
  const auto lists_it = [&](const std::optional<FrameStamp>& stamp) {
    return stamp && is_as_listed(stamp->passes, image, suffix);
  };
  return lists_it(stamp_in(image)) || lists_it(loose_stamp_of(image));
}

Leftovers::Leftovers(const Animation& animation, const FrameNames& names)
    : pattern_(names.pattern()) {
  const std::vector<std::string_view> suffixes = pass_suffixes(kAllPasses);
  const std::string extension = pattern_.extension().string();
  const auto file_named = [&](const std::string& name) -> FrameFile {
    for (const std::string_view suffix : suffixes) {
      if (!name.ends_with(suffix) || names.number_in(name)) continue;
      return {names.folder() / (name.substr(0, name.size() - suffix.size()) + extension), suffix};
    }
    return {names.folder() / name, {}};
  };
  const ProtectedFiles inputs(animation.loaded().files);
  for_each_name(names.folder(), [&](const std::string& name) {
    const std::optional<std::string> meant = PendingFile::name_meant_for(name);
    FrameFile file = file_named(meant.value_or(name));
    const std::string image_name = file.image.filename().string();
    const std::optional<std::int64_t> frame = names.number_in(image_name);
    if (!frame) return;
    const bool is_stray =
        *frame >= animation.timeline.frame_count() || image_name != names.name(*frame);
    const bool is_in_share = !is_stray && std::ranges::binary_search(animation.frames, *frame);
    if (meant) {
      if (is_in_share) temporaries_.push_back(names.folder() / name);
      return;
    }
    if (is_stray || is_in_share) inputs.check(file.path());
    if (is_stray) strays_.push_back(std::move(file));
  });
}

std::size_t Leftovers::remove_or_refuse_strays(bool prune) const {
  std::set<fs::path> images;
  for (const FrameFile& file : strays_) {
    images.insert(file.image);
    // Another shard may have removed it just now.
    if (file.is_stamped() || is_absent(file.path())) continue;
    fail(
        "{} fits {} but is no frame of this animation, and bears no stamp of pinhole's that "
        "--prune could go by; move it away or choose another output",
        file.path().string(), pattern_.string());
  }
  if (!images.empty() && !prune) {
    const std::string first = images.begin()->filename().string();
    fail(
        "{}: {} left from an earlier run ({}) would pass for this animation's; --prune removes "
        "them",
        pattern_.string(), counted(images.size(), "frame"),
        images.size() == 1 ? first : first + " to " + images.rbegin()->filename().string());
  }
  // Passes go before the stamps that vouch for them.
  for (const FrameFile& file : strays_) {
    if (!file.suffix.empty()) remove_file(file.path());
  }
  for (const fs::path& image : images) {
    remove_file(image);
    remove_file(loose_stamp_path(image));
  }
  return images.size();
}

void Leftovers::remove_temporaries() const {
  std::ranges::for_each(temporaries_, remove_if_abandoned);
}

}  // namespace pinhole
