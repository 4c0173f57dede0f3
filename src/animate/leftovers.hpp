#pragma once

#include <filesystem>
#include <vector>

#include "animate/animation.hpp"
#include "animate/frame_names.hpp"

namespace pinhole {

/// What earlier runs left in the folder of an animation's frames.
class Leftovers {
 public:
  /// Throws Error if a frame or pass of this run would replace an input.
  Leftovers(const Animation& animation, const FrameNames& names);

  /// Strays fit the pattern but are no frame of this animation, so a glob would take them into the
  /// next video. Throws Error, and removes nothing, unless `prune` is set and pinhole stamped them
  /// all. Returns how many frames it removed.
  std::size_t remove_or_refuse_strays(bool prune) const;

  /// Removes those of this share's files that a killed run left half written.
  void remove_temporaries() const;

 private:
  /// A frame's image, or with a suffix one of its passes.
  struct FrameFile {
    std::filesystem::path image;
    std::string_view suffix;

    std::filesystem::path path() const;
    bool is_stamped() const;
  };

  std::filesystem::path pattern_;
  std::vector<FrameFile> strays_;
  std::vector<std::filesystem::path> temporaries_;
};

}  // namespace pinhole
