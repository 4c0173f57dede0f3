#include "io/models/assimp/materials.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "image/linear_light.hpp"
#include "io/models/conventions.hpp"
#include "io/models/package/values.hpp"

namespace pinhole {
namespace {

/// The numbers of Assimp's aiTextureType, which its binary interface fixes.
enum class Use : std::uint8_t {
  diffuse = 1,
  specular,
  ambient,
  emissive,
  height,
  normals,
  shininess,
  opacity,
  displacement,
  lightmap,
  reflection,
  base_color,
  camera_normals,
  emission_color,
  metalness,
  roughness,
  occlusion,
  raw,
};
constexpr int kNoShading = 9;  // aiShadingMode_NoShading

using Keys = std::initializer_list<std::string_view>;
using MaterialKey = ImportedProperty;

std::string_view last_part(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

// Keys that start with $raw are an FBX file's own, for the physical materials of Maya (Stingray,
// Standard Surface) and 3ds Max (Physical, PBR).
class MaterialMapper {
 public:
  MaterialMapper(const ImportedScene& scene, const ImportedMaterial& source,
                 std::string_view extension, References& references)
      : scene_(scene),
        source_(source),
        references_(references),
        is_fbx_(extension == ".fbx"),
        is_collada_(extension == ".dae" || extension == ".zae") {}

  MappedMaterial map() {
    const MaterialKey* const name = find("?mat.name");
    if (name != nullptr && (name->text == "DefaultMaterial" || name->text == "%%%DEFAULT")) {
      return {};
    }
    if (is_collada_ && number({"$mat.shadingm"}) == kNoShading) {
      map_constant();
    } else {
      map_color();
      map_emission();
      map_finish();
      map_relief();
    }
    map_opacity();
    warn_of_unused_textures();
    if (!material_->color && material_->maps.empty() && material_->emissive == glm::vec3(0)) {
      return {};
    }
    return {material_, uv_sets_, has_glossiness_map_};
  }

 private:
  const MaterialKey* find(std::string_view key, std::uint32_t type = 0,
                          std::uint32_t index = 0) const {
    const auto found = std::ranges::find_if(source_, [&](const MaterialKey& p) {
      return p.texture_type == type && p.texture_index == index && p.key == key;
    });
    return found == source_.end() ? nullptr : &*found;
  }

  /// Under the first of the keys that the material has.
  std::optional<float> number(Keys keys) const {
    for (const std::string_view key : keys) {
      const MaterialKey* const found = find(key);
      if (found != nullptr && !found->numbers.empty()) return found->numbers[0];
    }
    return {};
  }

  std::optional<Color> color(Keys keys) const {
    for (const std::string_view key : keys) {
      const MaterialKey* const found = find(key);
      if (found == nullptr || found->numbers.size() < 3) continue;
      const std::vector<float>& c = found->numbers;
      return Color{unit_clamped(c[0]), unit_clamped(c[1]), unit_clamped(c[2]),
                   c.size() > 3 ? unit_clamped(c[3]) : 1};
    }
    return {};
  }

  /// For the first of the uses that has one. A Stingray material can turn it off by `flag`.
  const MaterialKey* texture(std::initializer_list<Use> uses, std::string_view flag = {}) {
    const MaterialKey* first = nullptr;
    for (const Use use : uses) {
      const MaterialKey* const found = find("$tex.file", static_cast<std::uint32_t>(use));
      if (found == nullptr || found->text.empty()) continue;
      used_.insert(found->text);
      if (first == nullptr) first = found;
    }
    return number({flag}) == 0 ? nullptr : first;
  }

  const MaterialKey* raw_texture(std::string_view key) const {
    return find(key, static_cast<std::uint32_t>(Use::raw));
  }

  void map_constant() {
    const MaterialKey* const image = texture({Use::emissive, Use::diffuse});
    const Color emission = color({"$clr.emissive"}).value_or(kBlack);
    const Color diffuse = color({"$clr.diffuse"}).value_or(kBlack);
    // Some programs write a diffuse colour here too. Without one, Assimp gives this grey.
    const bool has_diffuse =
        diffuse != Color{0.6F, 0.6F, 0.6F} && linear_channels(emission) == glm::dvec3(0);
    material_->unlit = true;
    material_->color = image != nullptr ? kWhite : has_diffuse ? diffuse : emission;
    want(image, MapSlot::color);
  }

  void map_color() {
    const std::optional<Color> base =
        color({"$clr.base", "$raw.Maya|baseColor", "$raw.3dsMax|Parameters|base_color",
               "$raw.3dsMax|main|basecolor"});
    material_->color =
        base ? color_from_linear({base->r, base->g, base->b}) : color({"$clr.diffuse"});
    color_image_ = texture({Use::base_color, Use::diffuse}, "$mat.useColorMap");
    // In these formats a texture takes the colour's place.
    if (color_image_ != nullptr) material_->color = kWhite;
    want(color_image_, MapSlot::color);
  }

  void map_opacity() {
    const MaterialKey* const image = texture({Use::opacity});
    if (image != nullptr) {
      if (!material_->color) material_->color = kUnstatedColor;
      want(image, MapSlot::color, TextureUse::opacity);
    }
    if (!material_->color) return;
    // Exporters disagree on whether 0 or 1 is opaque, and nobody means a part to be invisible.
    float& alpha = material_->color->a;
    alpha *= unit_clamped(number({"$mat.opacity"}).value_or(1));
    if (alpha == 0) alpha = 1;
  }

  void map_emission() {
    const MaterialKey* image = texture({Use::emission_color, Use::emissive}, "$mat.useEmissiveMap");
    glm::vec3 light = image != nullptr ? glm::dvec3(1)
                                       : linear_channels(color({"$clr.emissive"}).value_or(kBlack));
    const std::optional<float> strength =
        number({"$mat.emissiveIntensity", "$raw.Maya|emission", "$raw.3dsMax|Parameters|emission"});
    const std::optional<Color> own =
        color({"$raw.Maya|emissionColor", "$raw.3dsMax|Parameters|emit_color"});
    if (own && image == nullptr) light = {own->r, own->g, own->b};
    material_->emissive = light * unit_clamped(strength.value_or(own ? 0 : 1));
    if (material_->emissive == glm::vec3(0)) return;
    // The older formats follow OpenGL, where a texture tints emitted light too.
    if (image == nullptr && !is_fbx_ && !is_collada_) image = color_image_;
    want(image, MapSlot::emissive);
  }

  void map_finish() {
    Material& material = *material_;
    const Color specular = color({"$clr.specular"}).value_or(kBlack);
    set_phong_highlight(material, std::max({specular.r, specular.g, specular.b}),
                        number({"$mat.shininess"}).value_or(0));
    if (want(texture({Use::specular}), MapSlot::specular_color)) material.specular_weight = 1;

    std::optional<float> metallic =
        number({"$mat.metallicFactor", "$raw.Maya|metalness", "$raw.3dsMax|Parameters|metalness",
                "$raw.3dsMax|main|metalness"});
    std::optional<float> roughness =
        number({"$raw.Maya|specularRoughness", "$raw.3dsMax|Parameters|roughness",
                "$raw.3dsMax|main|roughness", "$raw.3dsMax|main|glossiness"});
    if (roughness && (number({"$raw.3dsMax|main|useGlossiness"}) == 1 ||
                      number({"$raw.3dsMax|Parameters|roughness_inv"}) == 1)) {
      roughness = 1 - *roughness;
    }
    // Blender keeps both in Phong's reflection and shininess, from which Assimp has the roughness.
    const bool is_from_blender = is_fbx_ && scene_.generator.starts_with("Blender");
    if (is_from_blender) metallic = number({"$mat.reflectivity"});
    if (metallic && !roughness) roughness = number({"$mat.roughnessFactor"});
    material.metallic = unit_clamped(metallic.value_or(0));
    if (roughness) {
      material.roughness = unit_clamped(*roughness);
      material.specular_weight = 1;
    }

    if (want(texture({Use::metalness}, "$mat.useMetallicMap"), MapSlot::metallic)) {
      material.metallic = 1;
    }
    const MaterialKey* rough = texture({Use::roughness}, "$mat.useRoughnessMap");
    const MaterialKey* const shiny = texture({Use::shininess});
    if (const MaterialKey* const own = raw_texture("$raw.Maya|specularRoughness|file")) rough = own;
    has_glossiness_map_ = rough == nullptr && shiny != nullptr && !is_from_blender;
    if (want(rough != nullptr ? rough : shiny, MapSlot::roughness)) material.roughness = 1;
    material.transmission = unit_clamped(
        number({"$raw.Maya|transmission", "$raw.3dsMax|Parameters|transparency"}).value_or(0));
    material.clearcoat =
        unit_clamped(number({"$raw.Maya|coat", "$raw.3dsMax|Parameters|coating"}).value_or(0));
  }

  void map_relief() {
    want(texture({Use::camera_normals, Use::normals, Use::height}, "$raw.Maya|use_normal_map"),
         MapSlot::normal, TextureUse::bump);
    // Exporters often repeat the colour's texture as the ambient one.
    const MaterialKey* const shade =
        texture({Use::occlusion, Use::lightmap, Use::ambient}, "$mat.useAOMap");
    if (shade != nullptr && (color_image_ == nullptr || shade->text != color_image_->text)) {
      want(shade, MapSlot::occlusion);
    }
  }

  /// Returns whether there is an image to ask for.
  bool want(const MaterialKey* image, MapSlot slot, TextureUse use = TextureUse::map) {
    if (image == nullptr) return false;
    const auto setting = [&](std::string_view key) {
      const MaterialKey* const found = find(key, image->texture_type, image->texture_index);
      const bool is_given = found != nullptr && !found->numbers.empty() && found->numbers[0] > 0;
      return is_given ? static_cast<std::uint32_t>(std::min(found->numbers[0], 255.0F)) : 0;
    };
    const auto wrap = [&](std::string_view key) {  // By aiTextureMapMode.
      return setting(key) == 0 ? Wrap::repeat : setting(key) == 2 ? Wrap::mirror : Wrap::clamp;
    };
    const std::uint32_t set = setting("$tex.uvwsrc");
    const auto place = static_cast<int>(std::ranges::find(uv_sets_, set) - uv_sets_.begin());
    if (place == 2) {
      references_.warn(fmt::format("texture {} needs a third UV set: drawing without it",
                                   in_quotes(shown_name(*image))));
      return false;
    }
    if (place == std::ssize(uv_sets_)) uv_sets_.push_back(set);
    material_->maps.try_emplace(slot, TextureMap{.wrap_u = wrap("$tex.mapmodeu"),
                                                 .wrap_v = wrap("$tex.mapmodev"),
                                                 .uv_set = place});
    if (const ImportedImage* const held = embedded(image->text)) {
      const std::string name =
          fmt::format("{} ({})", held - scene_.images.data(), in_quotes(shown_name(*image)));
      references_.want_texture_bytes({material_.get(), slot, use}, name, held->file);
    } else {
      references_.want_texture_file({material_.get(), slot, use}, image->text);
    }
    return true;
  }

  /// By `*INDEX`, else by its path, else by the last part of that.
  const ImportedImage* embedded(std::string_view name) const {
    const std::vector<ImportedImage>& images = scene_.images;
    const double index = name.starts_with('*') ? try_number(name.substr(1)).value_or(-1) : -1;
    if (index >= 0 && index < static_cast<double>(images.size())) {
      return &images[static_cast<std::size_t>(index)];
    }
    auto found = std::ranges::find(images, name, &ImportedImage::name);
    if (found != images.end()) return &*found;
    found = std::ranges::find(images, last_part(name),
                              [](const ImportedImage& image) { return last_part(image.name); });
    return found == images.end() ? nullptr : &*found;
  }

  std::string_view shown_name(const MaterialKey& image) const {
    const ImportedImage* const held = embedded(image.text);
    return last_part(held != nullptr ? held->name : image.text);
  }

  void warn_of_unused_textures() {
    for (const MaterialKey& image : source_) {
      if (image.key != "$tex.file" || image.text.empty() || used_.contains(image.text)) continue;
      const auto use = static_cast<Use>(image.texture_type);
      const char* const kind = image.texture_index > 0 ? "texture layer"

                               : use == Use::displacement ? "displacement map"
                               : use == Use::reflection   ? "reflection map"

                                                        : "texture";
      references_.warn(fmt::format("the {} {} is not drawn", kind, in_quotes(shown_name(image))));
    }
  }

  const ImportedScene& scene_;
  const ImportedMaterial& source_;
  References& references_;
  bool is_fbx_;
  bool is_collada_;
  std::shared_ptr<Material> material_ = std::make_shared<Material>();
  const MaterialKey* color_image_ = nullptr;
  std::set<std::string> used_;  ///< The images that are accounted for.
  std::vector<std::uint32_t> uv_sets_;
  bool has_glossiness_map_ = false;
};

}  // namespace

MappedMaterial map_material(const ImportedScene& scene, const ImportedMaterial& source,
                            std::string_view extension, References& references) {
  return MaterialMapper(scene, source, extension, references).map();
}

}  // namespace pinhole
