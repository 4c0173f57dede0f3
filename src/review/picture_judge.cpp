#include "review/picture_judge.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "diff/difference_image.hpp"
#include "diff/report.hpp"
#include "golden/record_changes.hpp"
#include "io/images/difference_files.hpp"
#include "io/images/indexed_png.hpp"

namespace pinhole {

PictureJudge::PictureJudge(std::string name, const PairOptions& options, WantedImages wanted)
    : options_(options), wanted_(wanted), finding_{std::move(name), Verdict::missing} {}

void PictureJudge::add_change(std::string change) {
  changes_.push_back(std::move(change));
}

bool PictureJudge::compare(ComparedImage golden, ComparedImage actual, const std::string& label) {
  const StoredImage turned = options_.flip_y ? flipped(actual) : StoredImage();
  const ComparedImage second = options_.flip_y ? ComparedImage(turned) : actual;
  const bool is_first = !finding_.comparison;
  // Most pairs pass, so unless it is wanted anyway the difference is drawn only after a failure.
  const bool draws_now = is_first && wanted_.difference && wanted_.even_if_same;
  IndexedImage difference;
  const Comparison comparison = naming(finding_.name, [&] {
    return compare_indexed(golden, second, options_.compare, draws_now ? &difference : nullptr);
  });
  if (!is_first && (comparison.same || finding_.failed())) return comparison.same;

  finding_ = finding_of(finding_.name, comparison);
  if (!label.empty() && !finding_.message.empty()) {
    finding_.message = label + ": " + finding_.message;
  }
  if (draws_now) finding_.difference_png = difference_png(difference);
  attach_images(golden, second);
  return comparison.same;
}

void PictureJudge::adopt(Finding finding, ComparedImage golden, ComparedImage actual) {
  finding_ = std::move(finding);
  attach_images(golden, actual);
}

void PictureJudge::attach_images(ComparedImage golden, ComparedImage actual) {
  const bool fails = finding_.failed() || !changes_.empty();
  if (wanted_.difference && (fails || wanted_.even_if_same) && finding_.difference_png.empty()) {
    finding_.difference_png = difference_png(golden, actual, options_.compare);
  }
  // Encoded anew, without the gamma or profile that a browser would apply.
  if (wanted_.both_sides && fails) {
    finding_.golden_png = encode_stored_png(golden);
    finding_.actual_png = encode_stored_png(actual);
  }
}

bool PictureJudge::settle_by_excerpts(const Image& golden, const Image& actual,
                                      const Excerpt& excerpt) {
  const Comparison comparison = naming(
      finding_.name, [&] { return compare_excerpts(golden, actual, excerpt, options_.compare); });
  const bool fails = !comparison.same || !changes_.empty();
  if (fails && (wanted_.difference || wanted_.both_sides)) return false;
  finding_ = finding_of(finding_.name, comparison);
  return true;
}

void PictureJudge::show_alone(ComparedImage picture, std::size_t side) {
  if (!wanted_.both_sides) return;
  (side == kGolden ? finding_.golden_png : finding_.actual_png) =
      side == kActual && options_.flip_y ? encode_stored_png(flipped(picture))
                                         : encode_stored_png(picture);
}

Finding PictureJudge::finish() {
  if (!changes_.empty() && finding_.verdict == Verdict::same) finding_.verdict = Verdict::different;
  finding_.changes.insert(finding_.changes.begin(), changes_.begin(), changes_.end());
  return std::move(finding_);
}

StoredImage flipped(ComparedImage picture) {
  const auto [width, height] = picture.image.size();
  StoredImage turned{Image({width, height}, picture.image.channels()),
                     Buffer<Rgba16>(picture.deep.size())};
  for (int y = 0; y < height; ++y) {
    const int from = height - 1 - y;
    std::ranges::copy(picture.image.row(from), turned.image.row(y).begin());
    if (picture.deep.empty()) continue;
    const auto row = static_cast<std::size_t>(width);
    std::copy_n(&picture.deep[from * row], row, &turned.deep[y * row]);
  }
  return turned;
}

std::string differing_frames(const std::vector<std::int64_t>& frames) {
  return frames_in_words(frames) + (frames.size() == 1 ? " differs" : " differ");
}

}  // namespace pinhole
