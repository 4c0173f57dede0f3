#include "io/images/apng_reader.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "io/images/png_reader.hpp"

namespace pinhole {
namespace {

/// Both have straight alpha.
template <class Pixel>
Pixel over(Pixel top, Pixel bottom) {
  using Sample = decltype(Pixel::r);
  constexpr std::uint64_t kFull = std::numeric_limits<Sample>::max();
  if (top.a == 0) return bottom;
  const std::uint64_t top_weight = top.a * kFull;
  const std::uint64_t bottom_weight = (kFull - top.a) * bottom.a;
  const std::uint64_t total = top_weight + bottom_weight;
  const auto mixed = [&](Sample above, Sample below) -> Sample {
    return (above * top_weight + below * bottom_weight + total / 2) / total;
  };
  return {mixed(top.r, bottom.r), mixed(top.g, bottom.g), mixed(top.b, bottom.b),
          static_cast<Sample>((total + kFull / 2) / kFull)};
}

/// Calls `visit(pixel of the canvas, pixel of the part)` all over the region, at both depths.
template <class Visit>
void for_each_pair(StoredImage& canvas, const ImageRegion& region, StoredImage& part, Visit visit) {
  const auto visit_all = [&](auto whole, auto piece) {
    for (std::size_t at = 0, y = region.y; at < piece.size(); ++y) {
      for (auto& pixel : whole.subspan(y * canvas.image.width() + region.x, region.width)) {
        visit(pixel, piece[at++]);
      }
    }
  };
  visit_all(canvas.image.pixels(), part.image.pixels());
  visit_all(std::span(canvas.deep), std::span(part.deep));
}

StoredImage transparent(Size size, bool is_deep) {
  return {Image(size, Channels::rgba, Rgba8{}),
          Buffer<Rgba16>(is_deep ? size.area() : 0, Rgba16{})};
}

}  // namespace

bool is_apng(std::span<const PngChunk> chunks) {
  return std::ranges::count(chunks, "acTL", &PngChunk::type) > 0;
}

ApngReader::ApngReader(std::span<const PngChunk> chunks) : size_(png_size(chunks.front())) {
  std::uint32_t promised = 0;
  std::uint32_t sequence = 0;
  for (const auto& [type, data] : chunks) {
    if (type == "fcTL" || type == "fdAT") {
      if (data.size() < 4 || read_big_endian(data.data()) != sequence++) {
        fail("corrupt APNG: its frames are out of order");
      }
    }
    if (type == "IHDR" || type == "PLTE" || type == "tRNS") {
      common_.push_back({type, data});
    } else if (type == "acTL" && data.size() == 8) {
      promised = read_big_endian(&data[0]);
      plays_ = read_big_endian(&data[4]);
    } else if (type == "fcTL") {
      frames_.push_back(read_control(data));
    } else if (type == "IDAT" && frames_.empty()) {
      has_separate_still_ = true;
    } else if (type == "IDAT" || type == "fdAT") {
      if (frames_.empty()) fail("corrupt APNG: it has data of no frame");
      frames_.back().data.push_back({"IDAT", data.subspan(type == "fdAT" ? 4 : 0)});
    }
  }
  if (frames_.size() != promised || promised == 0) {
    fail("corrupt APNG: it claims {} frames and has {}", promised, frames_.size());
  }
}

ApngReader::Frame ApngReader::read_control(std::span<const std::uint8_t> data) const {
  if (data.size() != 26 || data[24] > 2 || data[25] > 1) fail("corrupt APNG: bad fcTL chunk");
  const auto number = [&](std::size_t at) -> std::int64_t { return read_big_endian(&data[at]); };
  if (number(4) + number(12) > size_.width || number(8) + number(16) > size_.height) {
    fail("corrupt APNG: frame {} lies outside the picture", frames_.size());
  }
  const Size size = checked_image_size(number(4), number(8));
  const int numerator = data[20] << 8 | data[21];
  const int denominator = data[22] << 8 | data[23];
  return {.region = {static_cast<int>(number(12)), static_cast<int>(number(16)), size.width,
                     size.height},
          .seconds = numerator / (denominator == 0 ? 100.0 : denominator),
          .disposal = static_cast<Disposal>(data[24]),
          .blends = data[25] == 1};
}

/// A frame is a PNG in all but its header's size and its chunks' names.
StoredImage ApngReader::decode(const Frame& frame) const {
  Bytes header;
  append(header, big_endian(frame.region.width));
  append(header, big_endian(frame.region.height));
  append(header, common_.front().data.subspan(8));
  std::vector<PngChunk> chunks = common_;
  chunks.front().data = header;
  chunks.insert(chunks.end(), frame.data.begin(), frame.data.end());
  return decode_png(chunks);
}

const StoredImage& ApngReader::next(double& seconds) {
  const Frame& frame = frames_.at(done_);
  StoredImage part = naming(fmt::format("frame {}", done_), [&] { return decode(frame); });
  const auto put = [](auto& shown, const auto& given) { shown = given; };
  if (done_ == 0) {
    canvas_ = transparent(size_, !part.deep.empty());
  } else if (const Frame& last = frames_[done_ - 1]; last.disposal != Disposal::keep) {
    for_each_pair(canvas_, last.region, covered_, put);
  }
  if (frame.disposal != Disposal::keep) {
    covered_ = transparent(part.image.size(), !part.deep.empty());
  }
  if (frame.disposal == Disposal::restore) {
    for_each_pair(canvas_, frame.region, covered_,
                  [](const auto& shown, auto& kept) { kept = shown; });
  }
  if (frame.blends) {
    for_each_pair(canvas_, frame.region, part,
                  [](auto& shown, const auto& given) { shown = over(given, shown); });
  } else {
    for_each_pair(canvas_, frame.region, part, put);
  }
  ++done_;
  seconds = frame.seconds;
  return canvas_;
}

}  // namespace pinhole
