#include "io/models/package/assembly.hpp"

#include <utility>

#include "base/matrices.hpp"
#include "io/models/conventions.hpp"
#include "io/models/origin.hpp"
#include "io/models/rig.hpp"

namespace pinhole {

void set_positions(MeshData& mesh, std::span<const glm::dvec3> positions) {
  check_vertex_count(positions.size());
  mesh.positions.resize(positions.size());
  read_near_origin(mesh, [&] {
    for (std::size_t k = 0; k < positions.size(); ++k) {
      mesh.positions[k] = positions[k] - mesh.origin;
    }
    return positions.empty() ? glm::dvec3(0) : positions.front();
  });
}

void place_parts(Parts& assembly, const Parts& parts, const glm::dmat4& assembly_from_parts,
                 References& references) {
  check_room_for_parts(assembly.size(), parts.size());
  for (const ModelPart& part : parts) {
    // A byte a vertex stands for the work of drawing the mesh once more.
    references.count_unpacked(2 * sizeof part + part.mesh->data().positions.size());
    glm::dmat4& matrix = assembly.emplace_back(part).model_from_mesh;
    matrix = assembly_from_parts * matrix;
    if (!is_finite(matrix)) fail("a transform is not finite");
  }
}

Model model_of(Parts parts, Axis up, const References& references) {
  if (!parts.empty()) return {.parts = std::move(parts), .up = up};
  const auto& causes = references.warnings().empty() ? references.notes() : references.warnings();
  if (causes.empty()) fail("the file has no geometry");
  fail("the file has no geometry that can be drawn: {}", causes.back());
}

}  // namespace pinhole
