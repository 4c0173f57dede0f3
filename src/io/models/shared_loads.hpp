#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "io/models/load_budget.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/texture.hpp"

namespace pinhole {

/// What the models of one scene have in common.
struct SharedLoads {
  LoadBudget budget;
  /// By path, so that an atlas that many models use is held and counted once.
  std::map<std::pair<std::string, JpegDecoder>, std::shared_ptr<const Texture>> texture_files;
};

}  // namespace pinhole
