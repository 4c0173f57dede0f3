#include "io/models/gltf_materials.hpp"

#include <charconv>

#include "base/fail.hpp"
#include "base/portable_math.hpp"
#include "io/models/conventions.hpp"

namespace pinhole {
namespace {

constexpr const char* kTransform = "KHR_texture_transform";

std::string decode_percents(std::string_view uri) {
  std::string name;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const char* const digits = uri.data() + at + 1;
    std::uint8_t code = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += is_escape ? static_cast<char>(code) : uri[at];
    at += is_escape ? 2 : 0;
  }
  return name;
}

Wrap wrap_of(int code) {
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

void apply_sampler(const tinygltf::Sampler& sampler, TextureMap& map) {
  map.wrap_u = wrap_of(sampler.wrapS);
  map.wrap_v = wrap_of(sampler.wrapT);
  if (sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) map.magnify = Filter::nearest;
  const auto minifies = [&](auto... codes) { return ((sampler.minFilter == codes) || ...); };
  if (minifies(TINYGLTF_TEXTURE_FILTER_NEAREST, TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST,
               TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR)) {
    map.minify = Filter::nearest;
  }
  if (minifies(TINYGLTF_TEXTURE_FILTER_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR)) {
    map.mip = MipFilter::none;
  }
  if (minifies(TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST,
               TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST)) {
    map.mip = MipFilter::nearest;
  }
}

/// Scales, turns counter-clockwise as seen with v pointing down, then offsets.
glm::mat3x2 texture_from_uv(const tinygltf::Value* transform) {
  const std::vector<double> offset = numbers_or(transform, "offset", {0, 0});
  const std::vector<double> scale = numbers_or(transform, "scale", {1, 1});
  const double radians = numbers_or(transform, "rotation", {0})[0];
  const double cos = portable::cos(radians);
  const double sin = portable::sin(radians);
  return {cos * scale[0], -sin * scale[0], sin * scale[1], cos * scale[1], offset[0], offset[1]};
}

float encoded(double linear) {
  return linear >= 1 ? 1 : unit_clamped(srgb_from_linear(linear));
}

void apply_alpha_mode(const tinygltf::Material& source, Color color, Material& material) {
  if (source.alphaMode == "MASK") {
    // alpha × texture ≥ cutoff is texture ≥ cutoff / alpha; nothing reaches 2.
    const double cutoff = source.alphaCutoff;
    material.alpha_cutoff = cutoff <= 0        ? 0
                            : cutoff > color.a ? 2
                                               : static_cast<float>(cutoff / color.a);
  } else if (source.alphaMode != "BLEND") {
    material.alpha_cutoff = 0;
  }
  if (material.alpha_cutoff) color.a = 1;
  material.color = color;
}

/// The exponent whose lobe is about as wide as that of a microfacet surface so rough.
void set_highlight(Material& material, double roughness) {
  constexpr float kStrongest = 0.3F;
  const double slope = std::max(roughness * roughness, 0.01);
  material.specular = kStrongest * unit_clamped(1 - roughness);
  material.shininess = static_cast<float>(std::clamp(2 / (slope * slope) - 2, 8.0, 256.0));
}

}  // namespace

const GltfMaterial& GltfMaterials::operator[](int index) {
  if (!converted_.contains(index)) {
    converted_[index] = convert(item_at(document_.materials, index, "material"));
  }
  return converted_[index];
}

GltfMaterial GltfMaterials::convert(const tinygltf::Material& source) {
  const auto use_of = [](const tinygltf::TextureInfo& info) {
    return TextureUse{info.index, info.texCoord, find_extension(info.extensions, kTransform)};
  };
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  std::vector<double> base = pbr.baseColorFactor;
  double roughness = pbr.roughnessFactor;
  TextureUse base_texture = use_of(pbr.baseColorTexture);
  if (const auto* older =
          find_extension(source.extensions, "KHR_materials_pbrSpecularGlossiness")) {
    base = numbers_or(older, "diffuseFactor", {1, 1, 1, 1});
    roughness = 1 - numbers_or(older, "glossinessFactor", {1})[0];
    const tinygltf::Value* const info = find_member(older, "diffuseTexture");
    base_texture = {index_or(info, "index", -1), index_or(info, "texCoord", 0),
                    find_member(find_member(info, "extensions"), kTransform)};
  }
  if (base.size() != 4 || (!source.emissiveFactor.empty() && source.emissiveFactor.size() != 3)) {
    fail("a material's colour has the wrong number of channels");
  }

  GltfMaterial result{std::make_shared<Material>()};
  Material& material = *result.material;
  material.single_sided = !source.doubleSided;
  material.unlit = source.extensions.contains("KHR_materials_unlit");
  apply_alpha_mode(source,
                   {encoded(base[0]), encoded(base[1]), encoded(base[2]), unit_clamped(base[3])},
                   material);
  if (base_texture.index != -1) {
    result.texcoords[0] = index_or(base_texture.transform, "texCoord", base_texture.texcoord);
    want_texture(base_texture, 0, {&material, MapSlot::color});
  }
  if (material.unlit) return result;

  set_highlight(material, roughness);
  const double strength =
      numbers_or(find_extension(source.extensions, "KHR_materials_emissive_strength"),
                 "emissiveStrength", {1})[0];
  for (int c = 0; c < std::ssize(source.emissiveFactor); ++c) {
    material.emissive[c] =
        static_cast<float>(unit_clamped(source.emissiveFactor[c]) * std::clamp(strength, 0.0, 1e6));
  }
  const TextureUse glow = use_of(source.emissiveTexture);
  if (glow.index != -1 && material.emissive != glm::vec3(0)) {
    const int texcoord = index_or(glow.transform, "texCoord", glow.texcoord);
    const int uv_set = texcoord == result.texcoords[0] ? 0 : 1;
    result.texcoords[uv_set] = texcoord;
    want_texture(glow, uv_set, {&material, MapSlot::emissive});
  }
  return result;
}

void GltfMaterials::want_texture(const TextureUse& use, int uv_set, TextureSlot slot) {
  const tinygltf::Texture& texture = item_at(document_.textures, use.index, "texture");
  TextureMap& map = slot.material->maps[slot.map];
  map.uv_set = uv_set;
  map.texture_from_uv = texture_from_uv(use.transform);
  if (texture.sampler != -1) {
    apply_sampler(item_at(document_.samplers, texture.sampler, "sampler"), map);
  }
  if (texture.source == -1) {
    return references_.want_texture_bytes(slot, fmt::format("{}", use.index), {});
  }
  const tinygltf::Image& image = item_at(document_.images, texture.source, "image");
  const std::string name = fmt::format("image {}", texture.source);
  if (image.bufferView != -1) {
    references_.want_texture_bytes(slot, name, view_bytes(document_, image.bufferView));
  } else if (!image.image.empty()) {
    references_.want_texture_bytes(slot, name, image.image);
  } else {
    references_.want_texture_file(slot, decode_percents(image.uri));
  }
}

}  // namespace pinhole
