#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "diff/difference_image.hpp"
#include "pinhole/diff.hpp"
#include "review/pairs.hpp"

namespace pinhole {

/// Which of a Finding's PNGs to make.
struct WantedImages {
  bool both_sides = false;
  bool difference = false;
  bool even_if_same = false;
};

/// Compares the pictures of one pair in turn, such as the frames of two animations. The finding has
/// the figures and images of the first that differs.
class PictureJudge {
 public:
  PictureJudge(std::string name, const PairOptions& options, WantedImages wanted);

  /// Adds a change that is not one of pixels. Those known before the first picture get its images.
  void add_change(std::string change);
  /// Returns whether they pass. `label` is "frame 4", or empty for a pair's only picture.
  bool compare(ComparedImage golden, ComparedImage actual, const std::string& label = {});
  /// Compares a pair's only pictures by the parts in which they may differ. Returns false, and
  /// settles nothing, if they fail and the finding needs the whole images.
  bool settle_by_excerpts(const Image& golden, const Image& actual, const Excerpt& excerpt);
  bool may_use_excerpts() const { return !options_.flip_y && !wanted_.even_if_same; }
  /// Takes the finding that another judge made of a pair's only pictures.
  void adopt(Finding finding, ComparedImage golden, ComparedImage actual);
  /// For a pair that has one side only: kGolden or kActual.
  void show_alone(ComparedImage picture, std::size_t side);

  Finding finish();

 private:
  void attach_images(ComparedImage golden, ComparedImage actual);

  const PairOptions& options_;
  WantedImages wanted_;
  Finding finding_;
  std::vector<std::string> changes_;
};

/// With the top row last.
StoredImage flipped(ComparedImage picture);

/// "frame 4 differs", "frames 4–9, 12 differ". The numbers ascend.
std::string differing_frames(const std::vector<std::int64_t>& frames);

}  // namespace pinhole
