#pragma once

#include <string>
#include <vector>

#include "golden/record.hpp"
#include "pinhole/check.hpp"

namespace pinhole {

struct ContentChanges {
  std::vector<std::string> words;  ///< A phrase for each, whether or not it fails.
  bool fails = false;              ///< Whatever the pixels say.
};

/// Whether the options let any changed pixel through.
bool forgives_pixels(const CompareOptions& options);

/// Compares what both records have, but for their `frames`. Where the tolerances forgive pixels,
/// the pictures alone judge the surface and its materials.
ContentChanges content_changes(const Record& before, const Record& after,
                               const Tolerances& tolerances);

/// The frames that both have, and whose digests differ.
std::vector<std::int64_t> changed_frames(std::span<const FrameDigest> before,
                                         std::span<const FrameDigest> after);
/// "frame 7", or "frames 4–9, 12". There must be some, in order.
std::string frames_in_words(std::span<const std::int64_t> frames);

}  // namespace pinhole
