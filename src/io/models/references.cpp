#include "io/models/references.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace fs = std::filesystem;

std::optional<fs::path> References::find(std::string_view name, const fs::path& base) {
  return finder_ ? finder_->find(name, base) : std::nullopt;
}

void References::list_file(const fs::path& path) {
  if (listed_files_.insert(path).second) files_.push_back(path);
}

Bytes References::read(const fs::path& path, std::uint64_t max_bytes) {
  list_file(path);
  Bytes bytes = read_file(path, max_bytes);
  shared_->budget.note_read(bytes.size());
  return bytes;
}

static void add_once(std::vector<std::string>& messages, const std::string& message,
                     const std::string& kind) {
  constexpr std::size_t kMost = 100;
  if (messages.size() > kMost || std::ranges::count(messages, message) > 0) return;
  messages.push_back(messages.size() < kMost ? message : "more " + kind + " are left out");
}

void References::warn(const std::string& message) {
  add_once(warnings_, message, "warnings");
}

void References::note(const std::string& message) {
  add_once(notes_, message, "notes");
}

void References::want_texture_file(TextureSlot slot, std::string_view name, const fs::path& base) {
  if (const auto path = find(name, base)) {
    list_file(*path);
    textures_.add_file(slot, *path);
  } else {
    warn(fmt::format("texture {} was not found: drawing without it", in_quotes(name)));
    textures_.add_missing(slot);
  }
}

void References::want_texture_bytes(TextureSlot slot, const std::string& name,
                                    std::span<const std::uint8_t> encoded) {
  textures_.add_bytes(slot, name, encoded);
}

void References::load_textures(JpegDecoder jpeg) {
  if (!reads_textures_) return textures_.drop_all();
  for (const std::string& failure : textures_.load(jpeg, *shared_)) {
    warn(fmt::format("texture {}: drawing without it", failure));
  }
}

}  // namespace pinhole
