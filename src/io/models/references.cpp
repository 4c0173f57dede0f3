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
  if (name.size() >= 2 && name.front() == '"' && name.back() == '"') {
    name = name.substr(1, name.size() - 2);
  }
  if (!folder_ || name.empty() || name.find('\0') != std::string_view::npos) return {};
  std::string with_slashes(name);
  std::ranges::replace(with_slashes, '\\', '/');
  const fs::path written = with_slashes;
  for (const fs::path& relative : {written, written.filename()}) {
    for (const fs::path& folder : {base.empty() ? *folder_ : base, *folder_}) {
      if (auto found = find_in_any_case(folder, relative)) return found;
    }
  }
  return {};
}

std::optional<fs::path> References::find_in_any_case(fs::path folder, const fs::path& relative) {
  std::error_code error;
  for (const fs::path& part : relative) {
    if (part == ".") continue;
    if (fs::exists(folder / part, error)) {
      folder /= part;
      continue;
    }
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (is_new) {
      for (fs::directory_iterator entry(folder / ".", error), end; !error && entry != end;
           entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        std::string& chosen = listing->second[lower_case(name)];
        chosen = std::max(chosen, name);  // Whatever order the folder lists them in.
      }
    }
    const auto match = listing->second.find(lower_case(part.string()));
    if (match == listing->second.end()) return {};
    folder /= match->second;
  }
  if (!fs::is_regular_file(folder, error)) return {};
  return folder;
}

void References::list_file(const fs::path& path) {
  if (listed_files_.insert(path).second) files_.push_back(path);
}

Bytes References::read(const fs::path& path, std::uint64_t max_bytes) {
  list_file(path);
  return read_file(path, max_bytes);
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
    try {
      textures[k] = std::make_shared<Texture>(image.encoded ? decode_image(*image.encoded)
                                                            : load_image(name));
    } catch (const Error& error) {
      failures[k] = (image.encoded ? name + ": " : "") + error.what();
    }
  });
  for (std::size_t k = 0; k < images.size(); ++k) {
    if (!textures[k]) warn(fmt::format("texture {}: drawing without it", failures[k]));
    for (const TextureSlot slot : images[k].second.slots) {
      slot.material->maps[slot.map].texture = textures[k];
      if (!textures[k]) drop(slot);
    }
  }
}

}  // namespace pinhole
