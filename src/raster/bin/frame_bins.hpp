#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "raster/bin/bin_marks.hpp"
#include "raster/bin/bins.hpp"

namespace pinhole {

/// All threads' shares of a frame's bins. Their memory follows the frame, not the thread count.
class FrameBins {
 public:
  void reset(const BinGrid& grid);
  const BinGrid& grid() const { return grid_; }

  /// The calling thread's.
  Bins& local() { return shares_.local().bins; }
  /// Any thread may call it. Marks outside `area` are left out.
  void add(Simd simd, const MarkBatch& batch, const PixelRect& area);
  void free_marks();

  std::size_t marks_offered() const { return marks_offered_; }
  std::vector<const Bins*> shares() const;

 private:
  struct Share {
    Bins bins;
    std::size_t marks_held = 0;
  };

  template <class Visit>
  void for_each_list_of_marks(const Visit& visit);
  void hand_over(Bins& own);

  BinGrid grid_;
  tbb::enumerable_thread_specific<Share> shares_{[this] { return Share{Bins(grid_)}; }};
  std::atomic<std::size_t> marks_offered_ = 0;
  /// Where threads leave their marks in a frame that has many.
  Bins common_{BinGrid()};
  std::mutex common_mutex_;
};

}  // namespace pinhole
