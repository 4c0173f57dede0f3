#include "io/images/difference_files.hpp"

#include <array>

#include "base/fail.hpp"
#include "diff/difference_image.hpp"
#include "io/images/indexed_png.hpp"
#include "io/images/png_stamp.hpp"

namespace pinhole {
namespace {

PngText mark() {
  return {"pinhole:kind", "difference"};
}

}  // namespace

Bytes difference_png(const IndexedImage& difference) {
  return encode_indexed_png(difference, std::array{mark()});
}

Bytes difference_png(ComparedImage golden, ComparedImage actual, const CompareOptions& options) {
  IndexedImage difference;
  compare_indexed(golden, actual, options, &difference);
  return difference_png(difference);
}

void remove_difference_image(const std::filesystem::path& path) {
  std::error_code error;
  if (has_stamp(path, mark())) std::filesystem::remove(path, error);
  if (error) fail("{}: cannot remove: {}", path.string(), error.message());
}

}  // namespace pinhole
