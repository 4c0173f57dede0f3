#include "svg/box_tree.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace pinhole::svg {

BoxTree::BoxTree(std::span<const ScreenBox> boxes) : indices_(boxes.size()) {
  std::iota(indices_.begin(), indices_.end(), 0);
  if (!boxes.empty()) add_nodes(boxes, indices_, 0);
}

void BoxTree::add_nodes(std::span<const ScreenBox> boxes, std::span<std::uint32_t> indices,
                        int level) {
  constexpr std::size_t kLeafSize = 6;
  ScreenBox all;
  ScreenBox centres;
  for (const std::uint32_t index : indices) {
    all.add(boxes[index]);
    const glm::dvec3 centre = boxes[index].min + boxes[index].max;
    centres.add({centre, centre});
  }
  const std::size_t at = nodes_.size();
  nodes_.push_back({all, 0, static_cast<std::uint32_t>(indices.data() - indices_.data()), 0});
  if (indices.size() <= kLeafSize) {
    std::ranges::sort(indices);
    nodes_[at].count = static_cast<std::uint32_t>(indices.size());
  } else {
    // Depth has no length in pixels, so it simply takes its turn.
    const glm::dvec3 spread = centres.max - centres.min;
    const int axis = level % 4 == 3 && spread.z > 0 ? 2 : spread.x > spread.y ? 0 : 1;
    const std::size_t half = indices.size() / 2;
    std::ranges::nth_element(indices, indices.begin() + static_cast<std::ptrdiff_t>(half),
                             std::greater(), [&](std::uint32_t index) {
                               return std::pair(boxes[index].min[axis] + boxes[index].max[axis],
                                                index);
                             });
    add_nodes(boxes, indices.first(half), level + 1);
    add_nodes(boxes, indices.subspan(half), level + 1);
  }
  nodes_[at].next = static_cast<std::uint32_t>(nodes_.size());
}

}  // namespace pinhole::svg
