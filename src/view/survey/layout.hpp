#pragma once

#include <span>

#include "pinhole/sheet.hpp"
#include "pinhole/survey.hpp"

namespace pinhole {

/// Two rows of this many sides stand beside the default view.
inline constexpr int kSideColumns = 3;

/// The size of the default view if no option sets it: that of the six sides together.
inline constexpr Size kDefaultViewSize{522, 366};

/// The side of the square panels that go with a default view of this size.
int panel_side(Size default_view);

/// The default view, with the `sides` to its right. Each of `blocks` starts a new row below them,
/// and its pictures are of one size.
SurveySheet lay_out_survey(const SheetCell& default_view, std::span<const SheetCell> sides,
                           std::span<const std::vector<SheetCell>> blocks, double scale);

}  // namespace pinhole
