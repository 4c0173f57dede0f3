#pragma once

#include <functional>

#include "scene/objects/object_node.hpp"

// Where the copies of objects are at one moment.
namespace pinhole {

/// A batch of copies, with what each hands down to its children.
struct PlacedCopies {
  CopyBatch batch;
  std::array<glm::dmat4, kBatchSize> world_from_object;
  Column opacity;
  std::array<Slots, kBatchSize> first;
};

using VisitCopies = std::function<void(const PlacedCopies&)>;

/// The one copy of the tree's root.
void place_root(Moment moment, PlacedCopies& root);

/// Visits the visible ones of the node's copies from `begin` to `end`, counted from the first under
/// `parents`. A link of a chain needs the one before it, so a chain's range must hold all.
void place_copies(const ObjectNode& node, const PlacedCopies& parents, std::size_t begin,
                  std::size_t end, const VisitCopies& visit);

/// Visits all of a node's visible copies in order, and works out nothing beside it or below it.
void place_all_copies(const ObjectNode& node, Moment moment, const VisitCopies& visit);

}  // namespace pinhole
