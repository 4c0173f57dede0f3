#include "io/models/gltf/textures.hpp"

#include <algorithm>

#include "base/portable_math.hpp"
#include "io/models/gltf/uri.hpp"

namespace pinhole {
namespace {

// OpenGL's numbers.
constexpr std::size_t kNearest = 9728;
constexpr std::size_t kLinear = 9729;
constexpr std::size_t kNearestMipmapNearest = 9984;
constexpr std::size_t kLinearMipmapNearest = 9985;
constexpr std::size_t kNearestMipmapLinear = 9986;
constexpr std::size_t kClampToEdge = 33071;
constexpr std::size_t kMirroredRepeat = 33648;

void apply_sampler(const GltfObject& sampler, TextureMap& map) {
  const auto is = [&](std::string_view key, auto... codes) {
    return ((sampler.number(key, 0) == static_cast<double>(codes)) || ...);
  };
  const auto wrap = [&](std::string_view key) {
    if (is(key, kClampToEdge)) return Wrap::clamp;
    return is(key, kMirroredRepeat) ? Wrap::mirror : Wrap::repeat;
  };
  map.wrap_u = wrap("wrapS");
  map.wrap_v = wrap("wrapT");
  if (is("magFilter", kNearest)) map.magnify = Filter::nearest;
  if (is("minFilter", kNearest, kNearestMipmapNearest, kNearestMipmapLinear)) {
    map.minify = Filter::nearest;
  }
  if (is("minFilter", kNearest, kLinear)) map.mip = MipFilter::none;
  if (is("minFilter", kNearestMipmapNearest, kLinearMipmapNearest)) map.mip = MipFilter::nearest;
}

/// Scales, turns counter-clockwise as seen with v pointing down, then offsets.
glm::mat3x2 texture_from_uv(const GltfObject& transform) {
  const std::vector<double> offset = transform.numbers("offset", {0, 0});
  const std::vector<double> scale = transform.numbers("scale", {1, 1});
  const double radians = transform.number("rotation", 0);
  const double cos = portable::cos(radians);
  const double sin = portable::sin(radians);
  return {cos * scale[0], -sin * scale[0], sin * scale[1], cos * scale[1], offset[0], offset[1]};
}

GltfObject texture_of(const GltfDocument& document, const GltfObject& info) {
  return document.textures[document.textures.index(info.require("index"))];
}

void refuse_unread_formats(const GltfObject& texture) {
  constexpr std::pair<std::string_view, std::string_view> kFormats[] = {
      {"KHR_texture_basisu", "KTX2"}, {"EXT_texture_avif", "AVIF"}, {"MSFT_texture_dds", "DDS"}};
  for (const auto& [extension, format] : kFormats) {
    if (!texture.extension(extension)) continue;
    texture.fail("is only there as {} ({}), which is not read; export it as PNG, JPEG or WebP",
                 format, extension);
  }
}

}  // namespace

TextureMap read_texture_map(const GltfDocument& document, const GltfObject& info) {
  const GltfObject transform = info.extension("KHR_texture_transform");
  const std::size_t texcoord = transform.whole("texCoord", info.whole("texCoord", 0));
  TextureMap map{.uv_set = static_cast<int>(std::min<std::size_t>(texcoord, INT32_MAX)),
                 .texture_from_uv = texture_from_uv(transform)};
  apply_sampler(document.samplers.entry(texture_of(document, info), "sampler"), map);
  return map;
}

void GltfImages::want(const GltfObject& info, TextureSlot slot) {
  References& references = document_.references;
  const GltfObject texture = texture_of(document_, info);
  std::optional<std::size_t> source =
      document_.images.index(texture.extension("EXT_texture_webp"), "source");
  if (!source) source = document_.images.index(texture, "source");
  if (!source) {
    refuse_unread_formats(texture);
    references.warn(
        fmt::format("texture {} has no image: drawing without it", info.whole("index")));
    return drop_map(slot);
  }

  const GltfObject& image = document_.images[*source];
  const std::string name = fmt::format("image {}", *source);
  const std::string_view uri = image.text("uri");
  if (const auto view = document_.views.index(image, "bufferView")) {
    references.want_texture_bytes(slot, name, document_.view_bytes(*view));
  } else if (is_data_uri(uri)) {
    const auto [entry, is_new] = from_data_uris_.try_emplace(*source);
    if (is_new) entry->second = naming(image, [&] { return decode_data_uri(uri); });
    references.want_texture_bytes(slot, name, entry->second);
  } else {
    references.want_texture_file(slot, file_name_of_uri(uri, references));
  }
}

}  // namespace pinhole
