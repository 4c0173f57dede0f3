#include "io/models/references.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/models/text_cursor.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// The colour beside a texture only tints it: alone, white would vanish on a white background,
/// and an emissive colour would light up the whole surface.
void drop(TextureSlot slot) {
  Material& material = *slot.material;
  material.maps.erase(slot.map);
  if (slot.map == MapSlot::emissive) {
    material.emissive = glm::vec3(0);
  } else if (slot.map == MapSlot::color && material.color == kWhite) {
    material.color.reset();
  }
}

}  // namespace

std::optional<fs::path> References::find(std::string_view name, const fs::path& base) {
  return finder_ ? finder_->find(name, base) : std::nullopt;
}

void References::list_file(const fs::path& path) {
  if (listed_files_.insert(path).second) files_.push_back(path);
}

Bytes References::read(const fs::path& path, std::uint64_t max_bytes) {
  list_file(path);
  Bytes bytes = read_file(path, max_bytes);
  read_bytes_ += bytes.size();
  return bytes;
}

void References::count_unpacked(std::uint64_t bytes) {
  constexpr std::uint64_t kAlwaysAllowed = std::uint64_t{512} << 20;
  constexpr std::uint64_t kMostGrowth = 200;
  const std::uint64_t limit = kAlwaysAllowed + kMostGrowth * read_bytes_;
  if (bytes > limit - unpacked_bytes_) {
    fail("the model unpacks to more than {} MiB; the limit is {} MiB plus {} times its files' size",
         limit >> 20, kAlwaysAllowed >> 20, kMostGrowth);
  }
  unpacked_bytes_ += bytes;
}

void References::warn(const std::string& message) {
  constexpr std::size_t kMostWarnings = 100;
  if (warnings_.size() > kMostWarnings || std::ranges::count(warnings_, message) > 0) return;
  warnings_.push_back(warnings_.size() < kMostWarnings ? message : "more warnings are left out");
}

void References::want_texture_file(TextureSlot slot, std::string_view name, const fs::path& base) {
  if (const auto path = find(name, base)) {
    list_file(*path);
    wanted_[path->string()].slots.push_back(slot);
  } else {
    warn(fmt::format("texture {} was not found: drawing without it", in_quotes(name)));
    drop(slot);
  }
}

void References::want_texture_bytes(TextureSlot slot, const std::string& name,
                                    std::span<const std::uint8_t> encoded) {
  WantedImage& image = wanted_[name];
  image.encoded = encoded;
  image.slots.push_back(slot);
}

void References::load_textures() {
  const std::vector<std::pair<std::string, WantedImage>> images(wanted_.begin(), wanted_.end());
  wanted_.clear();
  std::vector<std::shared_ptr<const Texture>> textures(images.size());
  std::vector<std::string> failures(images.size());
  parallel_tasks(images.size(), [&](std::size_t k) {
    const auto& [name, image] = images[k];
    if (!reads_textures_) return;
    try {
      textures[k] = std::make_shared<Texture>(image.encoded ? decode_image(*image.encoded)
                                                            : load_image(name));
    } catch (const Error& error) {
      failures[k] = (image.encoded ? name + ": " : "") + error.what();
    }
  });
  for (std::size_t k = 0; k < images.size(); ++k) {
    if (!failures[k].empty()) warn(fmt::format("texture {}: drawing without it", failures[k]));
    for (const TextureSlot slot : images[k].second.slots) {
      slot.material->maps[slot.map].texture = textures[k];
      if (!textures[k]) drop(slot);
    }
  }
}

}  // namespace pinhole
