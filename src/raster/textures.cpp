#include "raster/textures.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "raster/face_source.hpp"

namespace pinhole {
namespace {

/// If a frame's new textures have no more texels than this, all their levels are made ahead.
constexpr std::size_t kMostTexelsMadeWhole = std::size_t{48} << 20;

/// Beyond that, a level is made ahead only if it has at most this many for each pixel of the frame.
constexpr std::size_t kTexelsPerPixel = 16;
/// Textures that are larger than that are decoded about this many texels at a time.
constexpr std::size_t kMostTexelsAtOnce = std::size_t{32} << 20;

using MipmapUse = std::pair<const Mipmaps*, Mipmaps::Layout>;

std::vector<MipmapUse> unmade_mipmaps(const DrawList& list) {
  std::vector<MipmapUse> uses;
  const Surface* last = nullptr;
  for (const Draw& draw : list.draws) {
    const Surface& surface = draw.surface;
    if (last != nullptr && last->material == surface.material && last->shading == surface.shading) {
      continue;
    }
    if (!draw.fill || !has_faces(draw)) continue;
    last = &surface;
    if (surface.material->maps.empty()) continue;
    const Shader shader = shader_for(draw, Purpose::color, false);
    const auto layout = shader.is_linear ? Mipmaps::Layout::rows : Mipmaps::Layout::columns;
    for (const auto& [slot, map] : surface.material->maps) {
      const Mipmaps* const mipmaps = mipmaps_read(shader, slot, map);
      if (mipmaps != nullptr && mipmaps->finest_made(layout) == std::ssize(mipmaps->levels())) {
        uses.emplace_back(mipmaps, layout);
      }
    }
  }
  std::ranges::sort(uses);
  uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
  // The slowest start first, so that the threads end together.
  std::ranges::sort(uses, std::greater{}, [](const MipmapUse& use) {
    return std::pair{use.first->levels().front().area(), use.first->encoding() == Encoding::srgb};
  });
  return uses;
}

}  // namespace

const Mipmaps* mipmaps_read(const Shader& shader, MapSlot slot, const TextureMap& map) {
  const bool is_read = shader.is_linear ? shader.lit || slot == MapSlot::color
                       : slot == MapSlot::color
                           ? shader.has_texture
                           : slot == MapSlot::emissive && shader.has_emissive_texture;
  if (!is_read) return nullptr;
  return &mipmaps_of(*map.texture,
                     shader.is_linear && holds_color(slot) ? Encoding::srgb : Encoding::as_stored);
}

void prepare_textures(const DrawList& list, const std::function<void()>& other_work) {
  const std::vector<MipmapUse> uses = unmade_mipmaps(list);
  std::size_t total = 0;
  for (const MipmapUse& use : uses) total += use.first->levels().front().area();
  if (total <= kMostTexelsMadeWhole) {
    return parallel_tasks(uses.size() + 1, [&](std::size_t k) {
      k < uses.size() ? uses[k].first->need(uses[k].second, 0) : other_work();
    });
  }
  const std::size_t most = kTexelsPerPixel * list.size.area();

  // An image that is not kept still passes through memory whole, so only a few do at a time.
  for (std::size_t first = 0, end = 0; first < uses.size(); first = end) {
    for (std::size_t at_once = 0; end < uses.size() && at_once < kMostTexelsAtOnce; ++end) {
      const std::size_t texels = uses[end].first->levels().front().area();
      if (texels > most) at_once += texels;
    }
    parallel_tasks(end - first, [&](std::size_t k) {
      const auto [mipmaps, layout] = uses[first + k];
      int finest = 0;
      while (mipmaps->levels()[finest].area() > most) ++finest;
      mipmaps->need(layout, finest);
    });
  }
  other_work();
}

}  // namespace pinhole
