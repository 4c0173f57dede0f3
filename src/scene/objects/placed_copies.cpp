#include "scene/objects/placed_copies.hpp"

#include <algorithm>

namespace pinhole {
namespace {

CopyBatch batch_of(const ObjectNode& node, const PlacedCopies& parents, std::uint32_t first,
                   std::uint32_t size) {
  return {parents.batch.moment, parents.batch.first * node.repeat + first, size, node.total};
}

/// For a chain, `copies` arrives holding the batch before.
void place(const ObjectNode& node, const PlacedCopies& parents, std::uint32_t first,
           std::uint32_t size, PlacedCopies& copies) {
  std::uint32_t last_link = copies.batch.size - 1;
  const CopyBatch batch = batch_of(node, parents, first, size);
  copies.batch = batch;
  Column opacity;
  node.opacity.evaluate(batch, opacity);
  std::array<glm::dmat4, kBatchSize> links;
  if (node.chain) {
    links.fill(glm::dmat4(1));
    node.transform.append_to(batch, std::span(links).first(size));
  }

  std::uint32_t parent = first / node.repeat;
  std::uint32_t index = first % node.repeat;
  for (std::uint32_t k = 0; k < size; last_link = k++) {
    const bool follows_link = node.chain && index > 0;
    const PlacedCopies& above = follows_link ? copies : parents;
    const std::uint32_t at = follows_link ? last_link : parent;
    if (node.resets_transform && !follows_link) {
      copies.world_from_object[k] = node.chain ? links[k] : glm::dmat4(1);
    } else {
      copies.world_from_object[k] =
          node.chain ? above.world_from_object[at] * links[k] : above.world_from_object[at];
    }
    copies.opacity[k] =
        node.resets_opacity ? 1 : above.opacity[at] * std::clamp(opacity[k], 0.0, 1.0);
    copies.first[k] = parents.first[parent] + node.first + node.per_copy * index;
    if (++index == node.repeat) {
      index = 0;
      ++parent;
    }
  }
  if (!node.chain) node.transform.append_to(batch, std::span(copies.world_from_object).first(size));
}

}  // namespace

void place_root(Moment moment, PlacedCopies& root) {
  root.batch = {moment};
  root.world_from_object[0] = glm::dmat4(1);
  root.opacity[0] = 1;
  root.first[0] = {};
}

void place_copies(const ObjectNode& node, const PlacedCopies& parents, std::size_t begin,
                  std::size_t end, const VisitCopies& visit) {
  PlacedCopies copies;
  bool hangs_from_hidden = false;
  for (auto first = static_cast<std::uint32_t>(begin); first < end; first += kBatchSize) {
    const auto size = static_cast<std::uint32_t>(std::min<std::size_t>(kBatchSize, end - first));
    const auto visit_run = [&](std::uint32_t from, std::uint32_t to) {
      if (from == to) return;
      place(node, parents, first + from, to - from, copies);
      visit(copies);
    };
    // Nothing of a hidden copy is worked out, so its numbers need not make sense.
    std::uint32_t run = 0;
    if (node.extras && node.extras->visible) {
      Column visible;
      node.extras->visible->evaluate(batch_of(node, parents, first, size), visible);
      for (std::uint32_t k = 0; k < size; ++k) {
        const bool follows_link = node.chain && (first + k) % node.repeat > 0;
        hangs_from_hidden = visible[k] == 0 || (follows_link && hangs_from_hidden);
        if (!hangs_from_hidden) continue;
        visit_run(run, k);
        run = k + 1;
      }
    }
    visit_run(run, size);
  }
}

void place_all_copies(const ObjectNode& node, Moment moment, const VisitCopies& visit) {
  if (node.parent == nullptr) {
    PlacedCopies root;
    place_root(moment, root);
    return visit(root);
  }
  place_all_copies(*node.parent, moment, [&](const PlacedCopies& parents) {
    place_copies(node, parents, 0, std::size_t{parents.batch.size} * node.repeat, visit);
  });
}

}  // namespace pinhole
