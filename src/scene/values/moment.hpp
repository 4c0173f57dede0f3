#pragma once

namespace pinhole {

/// A time, and the `frame` that expressions see: exactly n for frame n, else seconds × fps.
struct Moment {
  double seconds = 0;
  double frame = 0;
};

}  // namespace pinhole
