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
  read_bytes_ += bytes.size();
  return bytes;
}

void References::count_unpacked(std::uint64_t bytes) {
  constexpr std::uint64_t kAlwaysAllowed = std::uint64_t{512} << 20;
  constexpr std::uint64_t kMostGrowth = 200;
  const std::uint64_t limit = kAlwaysAllowed + kMostGrowth * read_bytes_;
  if (bytes > limit || (unpacked_bytes_ += bytes) > limit) {
    fail("the model unpacks to more than {} MiB; the limit is {} MiB plus {} times its files' size",
         limit >> 20, kAlwaysAllowed >> 20, kMostGrowth);
  }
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
  for (const std::string& failure : textures_.load(jpeg)) {
    warn(fmt::format("texture {}: drawing without it", failure));
  }
}

}  // namespace pinhole
