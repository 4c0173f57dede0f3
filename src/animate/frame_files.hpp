#pragma once

#include <string>

#include "animate/animation.hpp"

namespace pinhole {

/// Writes numbered image files to the pattern in `request.output`, stamped with `fingerprint`.
AnimationResult write_frame_files(Animation animation, const AnimationRequest& request,
                                  const std::string& fingerprint);

}  // namespace pinhole
