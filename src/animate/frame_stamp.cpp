#include "animate/frame_stamp.hpp"

#include <algorithm>
#include <vector>

#include "os/file.hpp"
#include "os/paths.hpp"
#include "pinhole/error.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

constexpr const char* kOriginKeyword = "pinhole frame";
constexpr const char* kPassesKeyword = "pinhole passes";

}  // namespace

void save_stamped(const Image& image, const fs::path& path, const FrameStamp& stamp) {
  std::vector<PngText> text{{kOriginKeyword, stamp.origin}};
  if (!stamp.passes.empty()) text.push_back({kPassesKeyword, stamp.passes});
  save_image(image, path, text);
}

std::optional<FrameStamp> stamp_in(const fs::path& path) {
  if (is_absent(path)) return std::nullopt;
  try {
    const std::vector<PngText> text = read_png_text(path);
    const auto origin = std::ranges::find(text, kOriginKeyword, &PngText::keyword);
    const auto passes = std::ranges::find(text, kPassesKeyword, &PngText::keyword);
    if (origin == text.end()) return std::nullopt;
    return FrameStamp{origin->text, passes == text.end() ? "" : passes->text};
  } catch (const Error&) {
    return std::nullopt;
  }
}

fs::path loose_stamp_path(const fs::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".stamp");
}

void save_loose_stamp(const fs::path& path, const FrameStamp& stamp) {
  write_file(loose_stamp_path(path), as_bytes(stamp.origin + "\n" + stamp.passes));
}

std::optional<FrameStamp> loose_stamp_of(const fs::path& path) {
  constexpr std::uint64_t kLongest = 4096;
  if (is_absent(loose_stamp_path(path))) return std::nullopt;
  try {
    const std::string text(as_text(read_file(loose_stamp_path(path), kLongest)));
    const std::size_t end = text.find('\n');
    return FrameStamp{text.substr(0, end), text.substr(end + 1)};
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace pinhole
