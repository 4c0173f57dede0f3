// A Radiance file is lines of text, an empty line, the size, and then rows of pixels, each three
// mantissas and their shared exponent. stb reads it too, but takes a truncated file for a whole
// one.

#include "io/environments/radiance_file.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace pinhole {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

class RadianceReader {
 public:
  explicit RadianceReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

  RadianceImage read() {
    if (!as_text(rest_).starts_with("#?")) {
      fail("not a Radiance .hdr file, which starts with #?RADIANCE");
    }
    for (std::string_view text = line(); !text.empty(); text = line()) {
      if (text.starts_with("FORMAT=") && text.find("32-bit_rle_rgbe") == std::string_view::npos) {
        fail("{} is not read: save the file as RGB", in_quotes(text));
      }
    }
    const bool is_bottom_up = read_size();
    RadianceImage image{size_};
    std::vector<Rgbe> row(size_.width);
    // The pixels grow with the rows that are really there, whatever the header says.
    for (int y = 0; y < size_.height; ++y) {
      read_row(row);
      for (const Rgbe& pixel : row) {
        const float scale = pixel[3] == 0 ? 0 : std::ldexp(1.0F, pixel[3] - 136);
        image.pixels.push_back(glm::vec3(pixel[0], pixel[1], pixel[2]) * scale);
      }
    }
    for (int y = 0; is_bottom_up && y < size_.height / 2; ++y) {
      const auto start = [&](int at) { return image.pixels.begin() + at * size_.width; };
      std::swap_ranges(start(y), start(y + 1), start(size_.height - 1 - y));
    }
    return image;
  }

 private:
  std::span<const std::uint8_t> take(std::size_t count) {
    if (count > rest_.size()) fail("the file is truncated");
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  std::string_view line() {
    const std::size_t length = std::ranges::find(rest_, '\n') - rest_.begin();
    const std::string_view text = as_text(take(length + 1));
    return text.substr(0, text.find_last_not_of("\r\n") + 1);
  }

  /// Returns whether the rows run from the bottom up.
  bool read_size() {
    const std::string_view text = line();
    std::istringstream words{std::string(text)};
    std::string down;
    std::string across;
    std::int64_t width = 0;
    std::int64_t height = 0;
    words >> down >> height >> across >> width;
    if (!words || (down != "-Y" && down != "+Y") || across != "+X" || std::min(width, height) < 1) {
      fail("expected a size such as '-Y 512 +X 1024', not {}", in_quotes(text));
    }
    if (std::max(width, height) > kMaxImageSide ||
        static_cast<std::size_t>(width * height) > kMaxEnvironmentPixels) {
      fail("an environment of {}x{} pixels: the limit is 16384x8192", width, height);
    }
    size_ = {static_cast<int>(width), static_cast<int>(height)};
    return down == "+Y";
  }

  /// A compressed row starts 2, 2 and its width, and then holds one channel after another.
  void read_row(std::span<Rgbe> row) {
    if (row.size() < 8 || rest_.size() < 4 || rest_[0] != 2 || rest_[1] != 2 || rest_[2] >= 128) {
      for (Rgbe& pixel : row) std::ranges::copy(take(4), pixel.begin());
      return;
    }
    const auto start = take(4);
    if (start[2] * 256 + start[3] != size_.width) {
      fail("the file is corrupt: a row's width is wrong");
    }
    for (std::size_t channel = 0; channel < 4; ++channel) {
      for (std::size_t x = 0; x < row.size();) {
        const std::size_t code = take(1)[0];
        const bool repeats = code > 128;
        const std::size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > row.size() - x) fail("the file is corrupt: a run leaves its row");
        const auto values = take(repeats ? 1 : count);
        for (std::size_t k = 0; k < count; ++k) row[x++][channel] = values[repeats ? 0 : k];
      }
    }
  }

  std::span<const std::uint8_t> rest_;
  Size size_;
};

}  // namespace

RadianceImage decode_radiance(std::span<const std::uint8_t> bytes) {
  return RadianceReader(bytes).read();
}

EnvironmentPtr load_environment(const std::filesystem::path& path) {
  const Bytes bytes = read_file(path, 5 * kMaxEnvironmentPixels);
  return naming(path.string(),
                [&] { return std::make_shared<const Environment>(decode_radiance(bytes)); });
}

}  // namespace pinhole
