#include "review/image_pair.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/images/image_file.hpp"
#include "io/images/indexed_png.hpp"
#include "io/images/jpeg_changes.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// An image file whose faults carry its path.
struct OpenImage {
  explicit OpenImage(const fs::path& source)
      : path(source.string()),
        bytes(read_file(source, kMaxImageFileBytes)),
        file(naming(path, [this] { return ImageFile(bytes); })) {}

  bool is_jpeg() const { return file.format() == ImageFormat::jpeg; }

  /// Reads on until `frame` is the one of that number.
  void go_to(int number) {
    while (frames_read <= number) advance();
  }
  void advance() {
    frame = naming(path, [this] { return &file.next_frame(); });
    ++frames_read;
  }
  /// So that a fault in a frame that nothing is compared with is still found.
  void read_to_end() { go_to(file.frames() - 1); }
  StoredImage still() const {
    return naming(path, [this] { return file.still(); });
  }

  std::string path;
  Bytes bytes;
  ImageFile file;
  const StoredImage* frame = nullptr;
  int frames_read = 0;
};

std::string_view orientation_name(int orientation) {
  constexpr std::array<std::string_view, 8> kNames{"upright",     "mirrored",   "turned 180°",
                                                   "flipped",     "transposed", "turned right",
                                                   "transversed", "turned left"};
  return kNames.at(orientation - 1);
}

std::string plays_in_words(std::uint32_t plays) {
  return plays == 0 ? "for ever" : counted(plays, "time");
}

void compare_headers(const ImageFile& golden, const ImageFile& actual, const PairOptions& options,
                     PictureJudge& judge) {
  const ImageTags& before = golden.tags();
  const ImageTags& after = actual.tags();
  if (before.profile.definition != after.profile.definition && !options.ignore_profile) {
    judge.add_change(fmt::format("the colour profile changed from {} to {}{}", before.profile.name,
                                 before.profile.name == after.profile.name ? "another " : "",
                                 after.profile.name));
  }
  if (before.orientation != after.orientation) {
    judge.add_change(fmt::format("the Exif orientation changed from {} to {}",
                                 orientation_name(before.orientation),
                                 orientation_name(after.orientation)));
  }
  if (golden.frames() != actual.frames()) {
    judge.add_change(
        fmt::format("{} in place of {}", counted(actual.frames(), "frame"), golden.frames()));
  } else if (golden.frames() > 1 && golden.plays() != actual.plays()) {
    judge.add_change(fmt::format("it plays {}, not {}", plays_in_words(actual.plays()),
                                 plays_in_words(golden.plays())));
  }
}

void compare_frames(OpenImage& golden, OpenImage& actual, PictureJudge& judge) {
  const int common = std::min(golden.file.frames(), actual.file.frames());
  const bool is_animated = std::max(golden.file.frames(), actual.file.frames()) > 1;
  // WebP counts in whole milliseconds, and APNG in any fraction.
  const double slack = golden.file.format() == actual.file.format() ? 0 : 0.001;
  bool is_timed_alike = true;
  std::vector<std::int64_t> differing;
  for (int frame = 0; frame < common; ++frame) {
    if (std::min(golden.frames_read, actual.frames_read) <= frame) {
      parallel_tasks(2,
                     [&](std::size_t side) { (side == kGolden ? golden : actual).go_to(frame); });
    }
    const double before = golden.file.seconds();
    const double after = actual.file.seconds();
    if (common > 1 && is_timed_alike && std::abs(before - after) > slack) {
      is_timed_alike = false;
      judge.add_change(
          fmt::format("frame {} lasts {:.6g} ms, not {:.6g}", frame, 1000 * after, 1000 * before));
    }
    if (!judge.compare(*golden.frame, *actual.frame,
                       is_animated ? fmt::format("frame {}", frame) : "")) {
      differing.push_back(frame);
    }
  }
  if (is_animated && !differing.empty()) judge.add_change(differing_frames(differing));
  if (golden.file.has_separate_still() || actual.file.has_separate_still()) {
    judge.compare(golden.still(), actual.still(), "the picture for viewers that do not animate");
  }
}

/// Returns whether the few strips in which two JPEGs differ were enough.
bool settle_jpegs(const OpenImage& golden, const OpenImage& actual, PictureJudge& judge) {
  if (!golden.is_jpeg() || !actual.is_jpeg() || !judge.may_use_excerpts()) return false;
  const std::optional<JpegChanges> changes = jpeg_changes({golden.bytes, actual.bytes});
  return changes &&
         judge.settle_by_excerpts(changes->images[0], changes->images[1], changes->excerpt);
}

}  // namespace

void compare_image_pair(const Pair& pair, const PairOptions& options, PictureJudge& judge) {
  Sides<std::unique_ptr<OpenImage>> images;
  parallel_tasks(2, [&](std::size_t side) {
    if (pair.files[side].empty()) return;
    images[side] = std::make_unique<OpenImage>(pair.files[side]);
    if (!images[side]->is_jpeg()) images[side]->go_to(0);  // Most of a JPEG may need no decoding.
  });
  if (pair.has_both()) {
    compare_headers(images[kGolden]->file, images[kActual]->file, options, judge);
    if (settle_jpegs(*images[kGolden], *images[kActual], judge)) return;
    compare_frames(*images[kGolden], *images[kActual], judge);
  }
  for (std::size_t side = 0; side < images.size(); ++side) {
    if (!images[side]) continue;
    images[side]->go_to(0);
    if (!pair.has_both()) judge.show_alone(*images[side]->frame, side);
    images[side]->read_to_end();
  }
}

bool is_bad_image(const fs::path& path) {
  try {
    OpenImage(path).read_to_end();
    return false;
  } catch (const Error&) {
    return true;
  }
}

void update_golden_image(const fs::path& golden, const fs::path& actual,
                         const PairOptions& options) {
  OpenImage image(actual);
  image.read_to_end();
  const std::string extension = extension_of(golden);
  if (!has_image_extension(golden)) {
    fail("{}: --update replaces only a file that has an image's name", golden.string());
  }
  if (extension == extension_of(actual) && !options.flip_y) return write_file(golden, image.bytes);

  const bool is_png = extension == ".png";
  const bool is_lossless = can_save_image_as(golden) && !extension.starts_with(".jp");
  if (!is_lossless || image.file.frames() > 1 || image.file.has_separate_still() ||
      !image.file.tags().is_plain() || (!is_png && !image.frame->deep.empty())) {
    fail("{}: --update cannot {} {} without loss", golden.string(),
         options.flip_y ? "flip" : "convert", actual.string());
  }
  const StoredImage picture = options.flip_y ? flipped(*image.frame) : *image.frame;
  if (is_png) return write_file(golden, encode_stored_png(picture));
  save_image(picture.image, golden);
}

}  // namespace pinhole
