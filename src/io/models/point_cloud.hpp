#pragma once

#include "io/models/references.hpp"

namespace pinhole {

/// Does nothing for a count of 0.
void warn_of_lost_points(std::size_t count, References& references);

/// For vertices that nothing joins. Scanners write NaN where they saw nothing: those are left out,
/// with a warning, and so are normals that are all zero. Throws Error if no point is left.
void clean_point_cloud(MeshData& cloud, References& references);

}  // namespace pinhole
