#pragma once

#include <cstddef>
#include <filesystem>

namespace pinhole::bench {

/// A bumpy torus of about that many triangles, as OBJ, 3MF, or binary STL or PLY by the extension.
void write_model(const std::filesystem::path& path, std::size_t triangles, unsigned seed);

}  // namespace pinhole::bench
