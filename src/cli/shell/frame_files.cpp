#include "cli/shell/frame_files.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/shell/interruption.hpp"
#include "cli/shell/png_stamp.hpp"
#include "cli/shell/protected_files.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole::cli {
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

/// Refuses to replace an input, points out another run's frames, and returns the temporary files of
/// this share's frames. Those of other shares may be in use.
std::vector<fs::path> survey_folder(const Animation& animation, const FrameNames& names) {
  const auto is_in_share = [&](const std::string& name) {
    const std::optional<std::int64_t> frame = names.number_in(name);
    return frame && name == names.name(*frame) &&
           std::ranges::binary_search(animation.frames, *frame);
  };
  const ProtectedFiles inputs(animation.loaded.files);
  const std::int64_t frame_count = animation.loaded.scene.frame_count();
  std::vector<fs::path> temporaries;
  std::vector<std::string> strays;
  for_each_name(names.folder(), [&](const std::string& name) {
    if (is_in_share(name)) inputs.check(names.folder() / name);
    if (is_in_share(PendingFile::name_meant_for(name).value_or(""))) {
      temporaries.push_back(names.folder() / name);
    }
    const std::optional<std::int64_t> frame = names.number_in(name);
    if (frame && (*frame >= frame_count || name != names.name(*frame))) strays.push_back(name);
  });
  if (!strays.empty()) {
    const auto [first, last] = std::ranges::minmax(strays);
    warn(animation.options,
         fmt::format("{}: {} left from an earlier run ({}); this animation ends at {}",
                     names.pattern().string(), counted(strays.size(), "frame"),
                     first == last ? first : first + " to " + last, names.name(frame_count - 1)));
  }
  return temporaries;
}

/// With the number in it, a frame that was renamed does not pass for another.
PngText stamp(const FrameFiles& files, std::int64_t frame) {
  return {"pinhole frame", fmt::format("{} of {}", frame, files.fingerprint)};
}

void drop_finished(std::vector<std::int64_t>& frames, const FrameNames& names,
                   const FrameFiles& files) {
  constexpr std::int64_t kFinished = -1;
  parallel_ranges(frames.size(), 16, [&](std::size_t begin, std::size_t end) {
    stop_if_interrupted();
    for (std::int64_t& frame : std::span(frames).subspan(begin, end - begin)) {
      if (has_stamp(names.path(frame), stamp(files, frame))) frame = kFinished;
    }
  });
  std::erase(frames, kFinished);
}

}  // namespace

void write_frame_files(Animation animation, const FrameFiles& files) {
  const FrameNames names(files.pattern, animation.loaded.scene.frame_count());
  const std::vector<fs::path> temporaries = survey_folder(animation, names);
  const std::size_t share = animation.frames.size();
  if (files.resume) drop_finished(animation.frames, names, files);

  const auto save = [&](const RenderedFrame& rendered, Bytes& /*encoded*/) {
    const std::int64_t frame = animation.frames[rendered.index];
    save_image(rendered.image, names.path(frame), std::array{stamp(files, frame)});
  };
  const std::string why_blank = animation.play(animation.moments(), "frames", save, nullptr);
  // Only now: by this time a process that was still writing one has renamed it.
  std::error_code ignored;
  for (const fs::path& temporary : temporaries) fs::remove(temporary, ignored);

  const std::size_t skipped = share - animation.frames.size();
  if (skipped == 0) animation.warn_if_blank(why_blank);
  if (animation.options.quiet) return;
  fmt::print("{}: {} written{}\n", names.pattern().string(),
             counted(animation.frames.size(), "frame"),
             files.resume ? fmt::format(", {} up to date", skipped) : "");
}

}  // namespace pinhole::cli
