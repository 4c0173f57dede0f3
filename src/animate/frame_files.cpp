#include "animate/frame_files.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "batch/protected_files.hpp"
#include "batch/reporting.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

class FrameNames {
 public:
  /// The width depends on the whole animation's last frame, so that every shard agrees on it.
  FrameNames(const fs::path& pattern, std::int64_t frame_count) : folder_(pattern.parent_path()) {
    const std::string name = pattern.filename().string();
    const std::size_t last_hash = name.rfind('#');
    prefix_ = name.substr(0, name.find_last_not_of('#', last_hash) + 1);
    suffix_ = name.substr(last_hash + 1);
    digits_ = std::max(last_hash + 1 - prefix_.size(), std::to_string(frame_count - 1).size());
  }

  const fs::path& folder() const { return folder_; }
  std::string name(std::int64_t frame) const {
    return fmt::format("{}{:0{}}{}", prefix_, frame, digits_, suffix_);
  }
  fs::path path(std::int64_t frame) const { return folder_ / name(frame); }
  fs::path pattern() const { return folder_ / (prefix_ + std::string(digits_, '#') + suffix_); }

  /// The number in a name that fits the pattern with any count of digits.
  std::optional<std::int64_t> number_in(std::string_view name) const {
    if (!name.starts_with(prefix_)) return std::nullopt;
    name.remove_prefix(prefix_.size());
    if (!name.ends_with(suffix_)) return std::nullopt;
    name.remove_suffix(suffix_.size());
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
    if (error != std::errc{} || end != name.end()) return std::nullopt;
    return number;
  }

 private:
  fs::path folder_;
  std::string prefix_;
  std::string suffix_;
  std::size_t digits_ = 0;
};

constexpr std::string_view kStampKeyword = "pinhole frame";

/// With the number in it, a frame that was renamed does not pass for another.
PngText stamp(const FrameFiles& files, std::int64_t frame) {
  return {std::string(kStampKeyword), fmt::format("{} of {}", frame, files.fingerprint)};
}

/// A missing or damaged file has none.
std::optional<PngText> stamp_in(const fs::path& path) {
  if (is_absent(path)) return std::nullopt;
  try {
    for (const PngText& text : read_png_text(path)) {
      if (text.keyword == kStampKeyword) return text;
    }
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

struct Leftovers {
  std::vector<fs::path> temporaries;  ///< Of this share's frames.
  std::vector<std::string> strays;    ///< Names that fit the pattern but are no frame of ours.
};

/// Refuses to replace an input.
Leftovers survey_folder(const Animation& animation, const FrameNames& names) {
  const auto is_in_share = [&](const std::string& name) {
    const std::optional<std::int64_t> frame = names.number_in(name);
    return frame && name == names.name(*frame) &&
           std::ranges::binary_search(animation.frames, *frame);
  };
  const ProtectedFiles inputs(animation.loaded.files);
  const std::int64_t frame_count = animation.loaded.scene.frame_count();
  Leftovers leftovers;
  for_each_name(names.folder(), [&](const std::string& name) {
    const std::optional<std::int64_t> frame = names.number_in(name);
    const bool is_stray = frame && (*frame >= frame_count || name != names.name(*frame));
    if (is_stray || is_in_share(name)) inputs.check(names.folder() / name);
    if (is_stray) leftovers.strays.push_back(name);
    if (is_in_share(PendingFile::name_meant_for(name).value_or(""))) {
      leftovers.temporaries.push_back(names.folder() / name);
    }
  });
  std::ranges::sort(leftovers.strays);
  return leftovers;
}

/// A glob would take them into the next video. Removes all of them or none.
void remove_or_refuse(const std::vector<std::string>& strays, const FrameNames& names, bool prune) {
  if (strays.empty()) return;
  for (const std::string& name : strays) {
    const fs::path path = names.folder() / name;
    // Another shard may have removed it just now.
    if (stamp_in(path) || is_absent(path)) continue;
    fail(
        "{} fits {} but is no frame of this animation, and bears no stamp of pinhole's that "
        "--prune could go by; move it away or choose another output",
        path.string(), names.pattern().string());
  }
  if (!prune) {
    fail(
        "{}: {} left from an earlier run ({}) would pass for this animation's; --prune removes "
        "them",
        names.pattern().string(), counted(strays.size(), "frame"),
        strays.size() == 1 ? strays.front() : strays.front() + " to " + strays.back());
  }
  for (const std::string& name : strays) {
    std::error_code error;
    fs::remove(names.folder() / name, error);
    if (error) fail("{}: cannot remove: {}", (names.folder() / name).string(), error.message());
  }
}

void drop_finished(Animation& animation, const FrameNames& names, const FrameFiles& files) {
  constexpr std::int64_t kFinished = -1;
  std::vector<std::int64_t>& frames = animation.frames;
  parallel_ranges(frames.size(), 16, [&](std::size_t begin, std::size_t end) {
    stop_if_asked(animation.run);
    for (std::int64_t& frame : std::span(frames).subspan(begin, end - begin)) {
      if (stamp_in(names.path(frame)) == stamp(files, frame)) frame = kFinished;
    }
  });
  std::erase(frames, kFinished);
}

}  // namespace

AnimationResult write_frame_files(Animation animation, const FrameFiles& files) {
  const FrameNames names(files.pattern, animation.loaded.scene.frame_count());
  const Leftovers leftovers = survey_folder(animation, names);
  remove_or_refuse(leftovers.strays, names, files.prune);
  const std::size_t share = animation.frames.size();
  if (files.resume) drop_finished(animation, names, files);

  const auto save = [&](const RenderedFrame& rendered, Bytes& /*encoded*/) {
    const std::int64_t frame = animation.frames[rendered.index];
    save_image(rendered.image, names.path(frame), std::array{stamp(files, frame)});
  };
  const std::string why_blank = animation.play(animation.moments(), "frames", save, nullptr);
  // Only now, since not every network file system shares locks between machines.
  std::ranges::for_each(leftovers.temporaries, remove_if_abandoned);

  const std::size_t written = animation.frames.size();
  if (written == share) animation.warn_if_blank(why_blank);
  return {names.pattern(), written, share - written, leftovers.strays.size()};
}

}  // namespace pinhole
