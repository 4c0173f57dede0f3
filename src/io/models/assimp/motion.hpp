#pragma once

#include <map>
#include <string_view>

#include "io/models/assimp/imported_scene.hpp"
#include "io/models/references.hpp"
#include "io/models/rig.hpp"

// Assimp's bones, shapes and keyframes, in a Rig's terms.
namespace pinhole {

/// The nodes' indices. In COLLADA, the copies of a node share its name.
using NodesByName = std::multimap<std::string_view, std::size_t>;

/// For a mesh with bones. Its last joint is the mesh's own node, which holds the vertices that no
/// bone moves.
std::vector<Influences> influences_of(const ImportedMesh& mesh, References& references);
Rig::Skin skin_of(const ImportedMesh& mesh, std::size_t node, const NodesByName& nodes);

std::vector<MorphTarget> targets_of(const ImportedMesh& mesh);

/// The rig has the scene's nodes, each with a matrix. Those that move get a pose instead.
void add_animations(Rig& rig, const ImportedScene& scene, const NodesByName& nodes,
                    References& references);

}  // namespace pinhole
