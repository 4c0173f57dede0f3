#pragma once

#include <filesystem>
#include <vector>

#include "golden/golden_names.hpp"
#include "pinhole/check.hpp"

namespace pinhole {

/// The folders above the inputs that the goldens were made from, judging by their names: `assets`,
/// if the input is assets/cad/a.stl and the goldens are cad/a.stl and duck.glb. As `Inputs::roots`,
/// they give each input the golden that a whole run has for it. Throws Error if an update could
/// replace another input's golden.
std::vector<std::filesystem::path> infer_roots(const Inputs& inputs, const CheckRequest& request,
                                               const GoldenNames& goldens);

}  // namespace pinhole
