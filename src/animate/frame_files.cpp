#include "animate/frame_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "animate/frame_names.hpp"
#include "animate/frame_stamp.hpp"
#include "animate/leftovers.hpp"
#include "base/parallel.hpp"
#include "batch/reporting.hpp"
#include "io/datasets/pass_files.hpp"
#include "os/file.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

bool is_finished(const fs::path& path, const std::string& origin, const PassRequest& passes) {
  const auto vouches = [&](const std::optional<FrameStamp>& stamp) {
    return stamp && stamp->origin == origin &&
           std::ranges::all_of(pass_suffixes(passes.others), [&](std::string_view suffix) {
             return is_as_listed(stamp->passes, path, suffix);
           });
  };
  return vouches(stamp_in(path)) || (!passes.color && vouches(loose_stamp_of(path)));
}

}  // namespace

AnimationResult write_frame_files(Animation animation, const AnimationRequest& request,
                                  const std::string& fingerprint) {
  const FrameNames names(request.output, animation.timeline.frame_count());
  const auto origin_of = [&](std::int64_t frame) {
    return fmt::format("{} of {}", frame, fingerprint);
  };
  const IdNames id_names = id_names_for(animation.loaded(), request.passes.others);
  const Leftovers leftovers(animation, names);
  const std::size_t removed = leftovers.remove_or_refuse_strays(request.prune);

  std::vector<std::int64_t>& frames = animation.frames;
  const std::size_t share = frames.size();
  if (request.resume) {
    constexpr std::int64_t kFinished = -1;
    parallel_ranges(share, 16, [&](std::size_t begin, std::size_t end) {
      stop_if_asked(animation.run);
      for (std::int64_t& frame : std::span(frames).subspan(begin, end - begin)) {
        if (is_finished(names.path(frame), origin_of(frame), request.passes)) frame = kFinished;
      }
    });
    std::erase(frames, kFinished);
  }

  const auto save = [&](const RenderedFrame& rendered, Bytes& /*encoded*/) {
    const std::int64_t frame = frames[rendered.index];
    const fs::path path = names.path(frame);
    const FrameStamp stamp{origin_of(frame), save_and_list_passes(rendered.passes, id_names, path)};
    request.passes.color ? save_stamped(rendered.image, path, stamp)
                         : save_loose_stamp(path, stamp);
  };
  const std::string why_blank = animation.play(animation.moments(), "frames", save, nullptr);
  // Only now, since not every network file system shares locks between machines.
  leftovers.remove_temporaries();

  if (frames.size() == share) animation.warn_if_blank(why_blank);
  return {names.pattern(), frames.size(), share - frames.size(), removed};
}

}  // namespace pinhole
