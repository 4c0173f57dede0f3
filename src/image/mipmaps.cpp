#include "image/mipmaps.hpp"

#include "base/parallel.hpp"
#include "image/texture_store.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kRowsPerTask = 128;

void store_columns(const Image& image, Mipmaps::Column* columns) {
  const int width = image.width();
  const int height = image.height();
  parallel_ranges(height + 1, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (int y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      const auto upper = image.row((y + height - 1) % height);
      const auto lower = image.row(y % height);
      Mipmaps::Column* row = columns + static_cast<std::size_t>(y) * (width + 2);
      for (int x = 0; x < width; ++x) row[x + 1] = {upper[x], lower[x]};
      row[0] = row[width];
      row[width + 1] = row[1];
    }
  });
}

}  // namespace

Mipmaps::Mipmaps(TextureStore& source, Size size, Encoding encoding)
    : source_(source), encoding_(encoding) {
  for (;; size = halved(size)) {
    first_columns_[levels_.size()] = static_cast<std::int32_t>(column_count_);
    levels_.push_back(size);
    column_count_ += Size{size.width + 2, size.height + 1}.area();
    if (size.area() <= 1) break;
  }
  for (std::atomic<int>& finest : finest_) finest = static_cast<int>(levels_.size());
}

void Mipmaps::make(Layout layout, int finest) const {
  const std::lock_guard lock(making_);
  const int end = finest_made(layout);
  if (finest >= end) return;

  Image scratch;
  const Image* image = finest == 0 ? &source_.image() : &source_.image_or_copy(scratch);
  // The pages of levels that are never written take no memory.
  if (layout == Layout::columns) columns_.resize(column_count_);
  for (int index = 0; index < end; ++index) {
    if (index > 0) {
      Image& half = layout == Layout::rows && index >= finest ? halves_[index] : scratch;
      half = halved(*image, encoding_);
      image = &half;
    }
    if (index < finest) continue;
    if (layout == Layout::rows) {
      rows_[index] = image;
    } else {
      store_columns(*image, &columns_[first_columns_[index]]);
    }
  }
  finest_[static_cast<int>(layout)].store(finest, std::memory_order_release);
}

const Mipmaps& mipmaps_of(const Texture& texture, Encoding encoding) {
  return texture.store().mipmaps(encoding);
}

std::span<const Rgba8> spread_texels(const Texture& texture) {
  return texture.store().summary().spread;
}

}  // namespace pinhole
