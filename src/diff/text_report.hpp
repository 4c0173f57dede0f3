#pragma once

#include <string>

#include "pinhole/report.hpp"

namespace pinhole {

/// For a run that compared two files, which needs neither a name nor totals.
std::string text_report(const Finding& finding, bool brief);

}  // namespace pinhole
