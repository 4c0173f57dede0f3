#include "io/models/texture_queue.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/models/derived_maps.hpp"
#include "io/models/encoded_texture.hpp"
#include "os/file.hpp"

namespace pinhole {
namespace {

using TexturePtr = std::shared_ptr<const Texture>;

constexpr std::uint64_t kMaxTextureFileBytes = std::uint64_t{3} << 30;

}  // namespace

class TextureQueue::Loader {
 public:
  Loader(const std::map<std::string, Wanted>& wanted, SharedLoads& shared) : shared_(shared) {
    for (const auto& [name, image] : wanted) images_.push_back({name, image});
  }

  std::vector<std::string> load(JpegDecoder jpeg) {
    for_each_good_image([&](Source& image) {
      if (!image.wanted.encoded) {
        const auto known = shared_.texture_files.find({real_path(image.name).string(), jpeg});
        if (known != shared_.texture_files.end()) image.texture = known->second;
        if (image.texture) return;
        image.file = read_file(image.name, kMaxTextureFileBytes);
      }
      image.size = encoded_texture_size(image.name, image.bytes());
    });
    std::uint64_t texels = 0;
    std::uint64_t encoded_bytes = 0;
    for (const Source& image : images_) {
      texels += image.size.area();
      encoded_bytes += image.bytes().size();
    }
    shared_.budget.count_texels(texels, encoded_bytes);
    for_each_good_image([&](Source& image) {
      if (!image.texture) image.texture = encoded_texture(image.name, image.bytes(), jpeg);
      image.file = Bytes();
      if (std::ranges::count(image.wanted.slots, TextureUse::bump, &TextureSlot::use) == 0) return;
      // It stays unset if decoding fails.
      const TexturePtr texture = std::move(image.texture);
      const Image& pixels = texture->image();
      image.normals = is_normal_map(pixels)
                          ? texture
                          : std::make_shared<Texture>(normal_map_of_heights(pixels));
      image.texture = texture;
    });
    set_maps();
    set_opacities();
    std::vector<std::string> failures;
    for (const Source& image : images_) {
      if (!image.failure.empty()) failures.push_back(image.failure);
      if (image.texture && !image.wanted.encoded) {
        shared_.texture_files[{real_path(image.name).string(), jpeg}] = image.texture;
      }
    }
    return failures;
  }

 private:
  struct Source {
    std::string name;
    Wanted wanted;
    Bytes file = {};
    Size size = {};
    TexturePtr texture = {};
    TexturePtr normals = {};
    std::string failure = {};

    std::span<const std::uint8_t> bytes() const { return wanted.encoded ? *wanted.encoded : file; }
  };

  /// Skips the images that have failed. An Error from `step` is recorded as that image's failure.
  template <class Step>
  void for_each_good_image(const Step& step) {
    parallel_tasks(images_.size(), [&](std::size_t k) {
      try {
        if (images_[k].failure.empty()) step(images_[k]);
      } catch (const Error& error) {
        images_[k].failure = error.what();
      }
    });
  }

  void set_maps() const {
    for (const Source& image : images_) {
      for (const TextureSlot slot : image.wanted.slots) {
        if (slot.use == TextureUse::opacity) continue;
        slot.material->maps[slot.map].texture =
            slot.use == TextureUse::bump ? image.normals : image.texture;
        if (!image.texture) drop_map(slot);
      }
    }
  }

  void set_opacities() {
    struct Merger {
      TexturePtr colors;
      TexturePtr opacity;
      std::vector<TextureMap*> maps = {};
    };
    std::vector<Merger> mergers;
    for (const Source& image : images_) {
      std::map<TexturePtr, std::size_t> by_colors;
      for (const TextureSlot slot : image.wanted.slots) {
        if (slot.use != TextureUse::opacity) continue;
        if (!image.texture) {
          drop_map(slot);
          continue;
        }
        TextureMap& map = slot.material->maps[slot.map];
        // Naming the colour map again asks for its own alpha, which it has anyway.
        if (map.texture == image.texture) continue;
        const auto [entry, is_new] = by_colors.try_emplace(map.texture, mergers.size());
        if (is_new) mergers.push_back({map.texture, image.texture});
        mergers[entry->second].maps.push_back(&map);
      }
    }
    const auto pixels_of = [](const TexturePtr& texture) {
      return texture ? &texture->image() : nullptr;
    };
    for (const Merger& merger : mergers) {
      const Size colors = merger.colors ? merger.colors->size() : Size();
      shared_.budget.count_texels(size_with_opacity(colors, merger.opacity->size()).area(), 0);
    }
    parallel_tasks(mergers.size(), [&](std::size_t k) {
      const Merger& merger = mergers[k];
      const auto merged =
          std::make_shared<Texture>(with_opacity(pixels_of(merger.colors), *merger.opacity));
      for (TextureMap* const map : merger.maps) map->texture = merged;
    });
  }

  SharedLoads& shared_;
  std::vector<Source> images_;
};

/// A factor beside a texture only scales it. Alone, white would vanish on a white background, an
/// emissive colour would light up the whole surface, and all of it would be metal.
void drop_map(TextureSlot slot) {
  Material& material = *slot.material;
  // Colour and opacity images share a slot, which stays if the other of the two has filled it.
  const TextureMap* const map = material.map(slot.map);
  if (map != nullptr && !map->texture) material.maps.erase(slot.map);
  if (slot.use == TextureUse::opacity) return;
  if (slot.map == MapSlot::emissive) material.emissive = glm::vec3(0);
  if (slot.map == MapSlot::color && material.color == kWhite) material.color.reset();
  if (slot.map == MapSlot::metallic || slot.map == MapSlot::metallic_roughness) {
    material.metallic = 0;
  }
}

void TextureQueue::add_file(TextureSlot slot, const std::filesystem::path& path) {
  wanted_[path.string()].slots.push_back(slot);
}

void TextureQueue::add_bytes(TextureSlot slot, const std::string& name,
                             std::span<const std::uint8_t> encoded) {
  Wanted& image = wanted_[name];
  image.encoded = encoded;
  image.slots.push_back(slot);
}

std::vector<std::string> TextureQueue::load(JpegDecoder jpeg, SharedLoads& shared) {
  std::vector<std::string> failures = Loader(std::exchange(wanted_, {}), shared).load(jpeg);
  drop_all();
  return failures;
}

void TextureQueue::drop_all() {
  for (const auto& [name, image] : std::exchange(wanted_, {})) {
    for (const TextureSlot slot : image.slots) drop_map(slot);
  }
  for (const TextureSlot slot : std::exchange(missing_, {})) drop_map(slot);
}

}  // namespace pinhole
