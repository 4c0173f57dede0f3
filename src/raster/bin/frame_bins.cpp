#include "raster/bin/frame_bins.hpp"

#include <utility>

namespace pinhole {
namespace {

/// In a frame with more marks than this, a thread keeps only a handful to itself.
constexpr std::size_t kManyMarks = 1 << 18;
constexpr std::size_t kHandfulOfMarks = 1 << 13;

}  // namespace

template <class Visit>
void FrameBins::for_each_list_of_marks(const Visit& visit) {
  const auto visit_all = [&](Bins& bins) {
    for (Bin& bin : bins.all()) {
      visit(bin.opaque_marks);
      visit(bin.translucent_marks);
    }
  };
  for (Share& share : shares_) visit_all(share.bins);
  visit_all(common_);
}

void FrameBins::reset(const BinGrid& grid) {
  // A list never shrinks, so as marks move about from frame to frame, the lists would keep growing.
  if (marks_offered_ > kManyMarks) {
    std::size_t room = 0;
    for_each_list_of_marks([&](const Buffer<Mark>& marks) { room += marks.capacity(); });
    if (room > marks_offered_ * 5 / 2) free_marks();
  }
  grid_ = grid;
  marks_offered_ = 0;
  for (Share& share : shares_) {
    share.bins.reset(grid);
    share.marks_held = 0;
  }
  if (!common_.all().empty()) common_.reset(grid);
}

void FrameBins::add(Simd simd, const MarkBatch& batch, const PixelRect& area) {
  Share& own = shares_.local();
  bin_marks(simd, batch, area, own.bins);
  own.marks_held += batch.marks.size();
  if ((marks_offered_ += batch.marks.size()) > kManyMarks && own.marks_held > kHandfulOfMarks &&
      shares_.size() > 2) {
    hand_over(own.bins);
    own.marks_held = 0;
  }
}

void FrameBins::hand_over(Bins& own) {
  const auto move = [](Buffer<Mark>& from, Buffer<Mark>& to) {
    to.insert(to.end(), from.begin(), from.end());
    Buffer<Mark>().swap(from);
  };
  const std::lock_guard lock(common_mutex_);
  if (common_.all().empty()) common_.reset(grid_);
  for (int bin = 0; bin < grid_.count(); ++bin) {
    move(own.all()[bin].opaque_marks, common_.all()[bin].opaque_marks);
    move(own.all()[bin].translucent_marks, common_.all()[bin].translucent_marks);
  }
}

void FrameBins::free_marks() {
  for_each_list_of_marks([](Buffer<Mark>& marks) { Buffer<Mark>().swap(marks); });
}

std::vector<const Bins*> FrameBins::shares() const {
  std::vector<const Bins*> all;
  for (const Share& share : shares_) all.push_back(&share.bins);
  if (common_.grid().count() > 0) all.push_back(&common_);
  return all;
}

}  // namespace pinhole
