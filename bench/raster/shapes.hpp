#pragma once

#include "pinhole/mesh.hpp"
#include "support/random.hpp"

// Seeded meshes, wound outward and about two units across.
namespace pinhole::bench {

using test::Random;

/// A closed, lumpy ball with normals and about that many triangles of even size.
MeshData lumpy_ball(std::size_t triangles, Random& random);
/// A rippled tube along a knot, likewise.
MeshData knot(std::size_t triangles, Random& random);

/// Adds six quads with their own normals and uvs; a texture repeats every two units.
void add_box(MeshData& mesh, glm::vec3 center, glm::vec3 half_extent, bool faces_inward);

/// Sets each normal to the mean of the triangles around its vertex.
void add_normals(MeshData& mesh);

}  // namespace pinhole::bench
