#include "raster/targets/probe_target.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "raster/screen_triangles.hpp"
#include "raster/targets/color_target.hpp"
#include "raster/targets/pass_target.hpp"

namespace pinhole {

ProbeTarget::ProbeTarget(Simd simd, const Frame& frame, const PixelRect& area,
                         std::span<std::vector<ProbedFragment>> samples, Image* scratch)
    : simd_(simd),
      frame_(frame),
      area_(area),
      samples_(samples),
      scratch_(scratch),
      light_from_screen_(frame.light_from_screen()) {}

void ProbeTarget::take(Tile& tile) const {
  const PixelRect inside = area_ & tile.rect;
  const int count = frame_.grid.samples;
  std::vector<RecordId> records;
  for (int y = inside.top; y <= inside.bottom; ++y) {
    for (int x = inside.left; x <= inside.right; ++x) {
      const std::size_t pixel = std::size_t{1} * (y - area_.top) * area_.width() + x - area_.left;
      for (int sample = 0; sample < count; ++sample) {
        for (const SampleEntry& entry :
             entries_at(simd_, tile, x - tile.rect.left, y - tile.rect.top, sample)) {
          samples_[pixel * count + sample].push_back(
              describe(std::bit_cast<Order>(tile.records[entry.record]), entry.depth,
                       sample_position(frame_.grid, {x, y}, sample)));
          records.push_back(entry.record);
        }
      }
    }
  }
  if (scratch_ == nullptr || records.empty()) return;
  std::map<RecordId, Rgba8> colors;
  auto record = records.begin();
  for (std::vector<ProbedFragment>& fragments : samples_) {
    for (ProbedFragment& fragment : fragments) {
      if (!colors.contains(*record)) colors[*record] = color_of(*record, tile);
      fragment.color = colors[*record++];
    }
  }
}

ProbedFragment ProbeTarget::describe(Order order, float depth, glm::dvec2 position) const {
  using Kind = PrimitiveId::Kind;
  const std::size_t index = frame_.draw_of(order);
  const DrawSources& sources = frame_.sources[index];
  if (order < 0) order = ~order;
  const auto from = [&](Kind kind, Order first) {
    return PrimitiveId{index, kind, static_cast<std::uint32_t>(order - first)};
  };
  ProbedFragment fragment{order >= sources.first_point ? from(Kind::point, sources.first_point)
                          : order >= sources.first_segment
                              ? from(Kind::stroke, sources.first_segment)
                              : from(Kind::triangle, sources.first_face)};
  double reversed = depth;
  if (fragment.primitive.kind == Kind::triangle) {
    const ClipTriangle corners = clip_corners(
        frame_.states[index], frame_.list->draws[index].mesh->data(), fragment.primitive.index);
    fragment.barycentrics = shares_at(corners, position, frame_.list->size);
    if (depth >= kOverEverything) {
      glm::dvec2 sum(0);
      for (int k = 0; k < 3; ++k) {
        sum += glm::dvec2(corners[k].depth, corners[k].w) * fragment.barycentrics[k];
      }
      reversed = sum.x / sum.y;
    }
  }
  // A stroke that ignores depth is given as lying on the near plane.
  if (reversed >= kOverEverything) reversed = 1;
  const glm::dvec4 point = light_from_screen_ * glm::dvec4(position, reversed, 1);
  fragment.depth = 1 - reversed;
  fragment.distance = -point.z / point.w;
  return fragment;
}

/// Resolves the tile as if that record alone covered the pixel, over nothing.
Rgba8 ProbeTarget::color_of(RecordId record, Tile& tile) const {
  const int column = (area_.left - tile.rect.left) >> frame_.grid.cell_width_bits;
  const int row = (area_.top - tile.rect.top) >> frame_.grid.cell_height_bits;
  for (auto& covers : tile.translucent_covers) covers.clear();
  for (LayerStack& stack : tile.layers) stack.clear();
  tile.opaque.cover.fill(kBackgroundCover);
  const int block = block_of(column, row);
  tile.opaque.cover[block] = kOpenBlock;
  for (int sample = 0; sample < kBlockSamples; ++sample) {
    tile.opaque.record[offset_in_block(block, sample)] = record;
  }
  Frame bare = frame_;
  bare.background = {};
  ColorTarget(simd_, bare, *scratch_).take(tile);
  return scratch_->at(area_.left, area_.top);
}

glm::dvec2 sample_position(const SampleGrid& grid, glm::ivec2 pixel, int sample) {
  return glm::dvec2(pixel) + glm::dvec2(grid.x[sample], grid.y[sample]) / double{1 << kStepBits};
}

std::vector<ProbedFragment> shown_first(std::vector<ProbedFragment> all,
                                        std::span<const ProbedFragment> shown) {
  auto rest = all.begin();
  for (const ProbedFragment& fragment : shown) {
    const auto found =
        std::ranges::find(rest, all.end(), fragment.primitive, &ProbedFragment::primitive);
    if (found == all.end()) continue;
    found->shows = true;
    std::rotate(rest++, found, found + 1);
  }
  return all;
}

}  // namespace pinhole
