#pragma once

#include <filesystem>

#include "pinhole/mesh.hpp"

namespace pinhole::bench {

/// A lumpy ball with normals and uvs.
MeshData sample_mesh(std::size_t triangles, int seed);

/// Writes it as a GLB with five JPEG maps of `side` pixels each way, about as hard to compress as
/// photographs: colour, metallic-roughness, normal, occlusion and emissive.
void write_textured_glb(const MeshData& mesh, int side, const std::filesystem::path& path);
void write_stl(const MeshData& mesh, const std::filesystem::path& path);

}  // namespace pinhole::bench
