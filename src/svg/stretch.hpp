#pragma once

#include <algorithm>
#include <vector>

namespace pinhole::svg {

/// A part of a segment, in shares of its length.
struct Stretch {
  double begin = 0;
  double end = 1;

  bool empty() const { return !(begin < end); }
  /// Keeps the part where a linear function with these values at the segment's ends is above 0.
  void keep_positive(double at_start, double at_stop) {
    if (at_start > 0 && at_stop > 0) return;
    if (at_start <= 0 && at_stop <= 0) {
      end = begin;
    } else if (at_start > 0) {
      end = std::min(end, at_start / (at_start - at_stop));
    } else {
      begin = std::max(begin, at_start / (at_start - at_stop));
    }
  }
};

/// A union of stretches, in order and apart.
class Stretches {
 public:
  const std::vector<Stretch>& parts() const { return parts_; }
  bool is_whole() const { return parts_.size() == 1 && parts_[0].begin <= 0 && parts_[0].end >= 1; }

  void add(Stretch added) {
    if (added.empty()) return;
    const auto first = std::ranges::lower_bound(parts_, added.begin, {}, &Stretch::end);
    auto last = first;
    for (; last != parts_.end() && last->begin <= added.end; ++last) {
      added = {std::min(added.begin, last->begin), std::max(added.end, last->end)};
    }
    parts_.insert(parts_.erase(first, last), added);
  }

  /// What they leave of the segment.
  Stretches rest() const {
    Stretches gaps;
    double from = 0;
    for (const Stretch& part : parts_) {
      gaps.add({from, part.begin});
      from = part.end;
    }
    gaps.add({from, 1});
    return gaps;
  }

 private:
  std::vector<Stretch> parts_;
};

}  // namespace pinhole::svg
