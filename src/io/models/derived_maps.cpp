#include "io/models/derived_maps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace pinhole {
namespace {

std::uint8_t brightness(Rgba8 texel) {
  return static_cast<std::uint8_t>((texel.r + 2 * texel.g + texel.b + 2) / 4);
}

std::uint8_t rounded(float level) {
  return static_cast<std::uint8_t>(std::floor(level + 0.5F));
}

/// The pixel at (x, y) of the image once it is stretched to `size`.
Rgba8 stretched_at(const Image& image, Size size, int x, int y) {
  if (image.size() == size) return image.at(x, y);
  const glm::vec2 own(image.width(), image.height());
  const glm::vec2 place = glm::clamp(
      (glm::vec2(x, y) + 0.5F) * own / glm::vec2(size.width, size.height) - 0.5F, {}, own - 1.0F);
  const glm::ivec2 low(place);
  const glm::ivec2 high = glm::min(low + 1, glm::ivec2(own) - 1);
  const glm::vec2 share = place - glm::vec2(low);
  const auto along = [&](int row) {
    const Rgba8 left = image.at(low.x, row);
    const Rgba8 right = image.at(high.x, row);
    return glm::mix(glm::vec4(left.r, left.g, left.b, left.a),
                    glm::vec4(right.r, right.g, right.b, right.a), share.x);
  };
  const glm::vec4 mixed = glm::mix(along(low.y), along(high.y), share.y);
  return {rounded(mixed.r), rounded(mixed.g), rounded(mixed.b), rounded(mixed.a)};
}

}  // namespace

Size size_with_opacity(Size colors, Size opacity) {
  return {std::max(colors.width, opacity.width), std::max(colors.height, opacity.height)};
}

Image with_opacity(const Image* colors, const Texture& opacity) {
  const Size size = size_with_opacity(colors != nullptr ? colors->size() : Size(), opacity.size());
  const Image& covers = opacity.image();
  const bool has_alpha = opacity.is_translucent();
  Image merged(size, Channels::rgba);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      Rgba8 texel =
          colors != nullptr ? stretched_at(*colors, size, x, y) : Rgba8{255, 255, 255, 255};
      const Rgba8 cover = stretched_at(covers, size, x, y);
      texel.a = std::min(texel.a, has_alpha ? cover.a : brightness(cover));
      merged.at(x, y) = texel;
    }
  }
  return merged;
}

bool is_normal_map(const Image& image) {
  // Baked maps leave the unused parts of an atlas black, so those have no say.
  constexpr std::size_t kSamples = 4099;
  const std::span<const Rgba8> texels = image.pixels();
  int votes = 0;
  for (std::size_t k = 0; k < kSamples; ++k) {
    const Rgba8 texel = texels[k * texels.size() / kSamples];
    if (brightness(texel) < 8) continue;
    const glm::vec3 normal = glm::vec3(texel.r, texel.g, texel.b) / 127.5F - 1.0F;
    const bool is_grey = std::abs(texel.b - texel.r) + std::abs(texel.b - texel.g) < 16;
    votes += !is_grey && normal.z > 0.3F && std::abs(glm::length(normal) - 1) < 0.3F ? 1 : -1;
  }
  return votes > 0;
}

Image normal_map_of_heights(const Image& heights) {
  constexpr float kTexelsPerLevel = 4.0F / 255;
  const Size size = heights.size();
  const auto height = [&](int x, int y) {
    const Rgba8 texel = heights.at((x + size.width) % size.width, (y + size.height) % size.height);
    return kTexelsPerLevel * static_cast<float>(brightness(texel));
  };
  Image normals(size, Channels::rgb);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      // Green points to the top of the image.
      const glm::vec3 normal = glm::normalize(
          glm::vec3(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2));
      const glm::vec3 level = (normal + 1.0F) * 127.5F;
      normals.at(x, y) = {rounded(level.r), rounded(level.g), rounded(level.b), 255};
    }
  }
  return normals;
}

}  // namespace pinhole
