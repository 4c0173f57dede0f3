#include "render/frame_sequence.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/fail.hpp"

namespace pinhole {
namespace {

/// Two for each thread, so that one slow frame holds up nobody. Where that would take too much
/// memory, the spare threads work within the frames.
std::size_t frames_in_flight(Size size, PassChoice passes) {
  constexpr std::size_t kMostFrames = 32;
  constexpr std::size_t kMostPixels = 128 << 20;
  // Counted in the four bytes of a colour.
  const std::size_t pixels =
      size.area() * (1 + (passes.depth ? 1 : 0) + (passes.normal ? 3 : 0) + (passes.id ? 1 : 0));
  return std::min(2 * static_cast<std::size_t>(usable_threads()),
                  std::clamp<std::size_t>(kMostPixels / pixels, 1, kMostFrames));
}

/// As many as keep their strokes within bounds, if each frame's take `mark_bytes`.
std::size_t frames_with_room_for(std::size_t mark_bytes) {
  constexpr std::size_t kMostMarkBytes = 160 << 20;
  return std::max<std::size_t>(kMostMarkBytes / (mark_bytes + 1), 1);
}

/// Whole frames keep every thread busy if there are enough of them. Threads that do not share a
/// frame do not share cache lines either, and need no working memory in each other's renderers.
bool has_frames_for_every_thread(std::size_t frames, std::size_t in_flight) {
  const std::size_t threads = usable_threads();
  return in_flight >= threads && frames >= 8 * threads;
}

/// What one frame is drawn with.
struct Workspace {
  explicit Workspace(Simd simd) : renderer(simd) {}

  FrameRenderer renderer;
  RenderedFrame frame;
  tbb::task_arena one_thread{1};
  std::thread::id user = std::this_thread::get_id();
};

/// Gives a thread the workspace that it had before, unless there are more threads than workspaces.
class WorkspacePool {
 public:
  WorkspacePool(Simd simd, std::size_t most) : simd_(simd), unmade_(most) {}

  std::unique_ptr<Workspace> take() {
    const std::lock_guard lock(mutex_);
    const auto own = std::ranges::find(idle_, std::this_thread::get_id(), &Workspace::user);
    if (own == idle_.end() && (unmade_ > 0 || idle_.empty())) {
      --unmade_;
      return std::make_unique<Workspace>(simd_);
    }
    if (own != idle_.end()) own->swap(idle_.back());
    std::unique_ptr<Workspace> workspace = std::move(idle_.back());
    idle_.pop_back();
    return workspace;
  }

  void give_back(std::unique_ptr<Workspace> workspace) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(workspace));
  }

 private:
  Simd simd_;
  std::ptrdiff_t unmade_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> idle_;
};

/// An exception must not reach TBB, which would cancel the loops within the other frames in flight
/// and let them go on half drawn.
class Pipeline {
 public:
  Pipeline(const PreparedScene& scene, Simd simd, const FrameSequence& sequence,
           std::size_t in_flight)
      : scene_(scene),
        sequence_(sequence),
        slots_(in_flight),
        workspaces_(simd, slots_.size()),
        is_one_thread_a_frame_(
            has_frames_for_every_thread(sequence.moments.size(), slots_.size())) {}

  /// The most that any frame's strokes have taken.
  std::size_t mark_bytes() const { return mark_bytes_; }

  /// Draws frames from `next` on, up to `end` or until far too many are in flight for their
  /// strokes. Returns the frame to go on with.
  std::size_t run(std::size_t next, std::size_t end) {
    using tbb::filter_mode;
    const auto start = [&](tbb::flow_control& control) {
      if (next < end && !is_stopping_ && slots_.size() < 2 * frames_with_room_for(mark_bytes_)) {
        return next++;
      }
      control.stop();
      return next;
    };
    tbb::parallel_pipeline(
        slots_.size(),
        tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, start) &
            tbb::make_filter<std::size_t, std::size_t>(
                filter_mode::parallel, [this](std::size_t index) { return produce(index); }) &
            tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order,
                                                [this](std::size_t index) { deliver(index); }));
    if (first_failure_) std::rethrow_exception(first_failure_);
    return next;
  }

 private:
  /// Where a frame waits for its turn.
  struct Slot {
    Buffer<std::uint8_t> encoded;
    std::size_t mark_bytes = 0;
    std::exception_ptr failure;
  };

  /// Frames leave in order, so those in flight have consecutive places.
  Slot& slot_of(std::size_t index) { return slots_[index % slots_.size()]; }

  void draw(Moment moment, Workspace& workspace) const {
    naming(fmt::format("{}: frame {:.10g}", sequence_.label, moment.frame), [&] {
      RenderedFrame& frame = workspace.frame;
      sequence_.evaluate ? sequence_.evaluate(moment, frame.list)
                         : scene_.evaluate(moment, frame.list);
      frame.report =
          workspace.renderer.render(frame.list, frame.image, sequence_.passes, frame.passes);
    });
  }

  std::size_t produce(std::size_t index) {
    try {
      std::unique_ptr<Workspace> workspace = workspaces_.take();
      workspace->frame.index = index;
      const auto work = [&] {
        draw(sequence_.moments[index], *workspace);
        sequence_.encode(workspace->frame, slot_of(index).encoded);
      };
      is_one_thread_a_frame_ ? workspace->one_thread.execute(work) : work();
      slot_of(index).mark_bytes = workspace->frame.report.mark_bytes;
      workspaces_.give_back(std::move(workspace));
    } catch (...) {
      slot_of(index).failure = std::current_exception();
      is_stopping_ = true;
    }
    return index;
  }

  void deliver(std::size_t index) {
    if (!first_failure_) first_failure_ = slot_of(index).failure;
    if (first_failure_) return;
    mark_bytes_ = std::max(mark_bytes_.load(), slot_of(index).mark_bytes);
    try {
      sequence_.deliver(slot_of(index).encoded);
    } catch (...) {
      first_failure_ = std::current_exception();
      is_stopping_ = true;
    }
  }

  const PreparedScene& scene_;
  const FrameSequence& sequence_;
  std::vector<Slot> slots_;
  WorkspacePool workspaces_;
  bool is_one_thread_a_frame_;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<std::size_t> mark_bytes_ = 0;
  std::exception_ptr first_failure_;
};

}  // namespace

int usable_threads() {
  const std::size_t allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(tbb::this_task_arena::max_concurrency(), static_cast<int>(allowed));
}

void render_sequence(const PreparedScene& scene, Simd simd, const FrameSequence& sequence) {
  const std::size_t count = sequence.moments.size();
  std::size_t in_flight =
      frames_in_flight(sequence.evaluate ? sequence.largest : scene.size(), sequence.passes);
  // Where many frames would start at once, the first goes alone to show what they will take.
  constexpr std::size_t kFewFrames = 4;
  bool goes_alone = std::min(in_flight, count) > kFewFrames;
  for (std::size_t next = 0; next < count; goes_alone = false) {
    Pipeline pipeline(scene, simd, sequence, goes_alone ? 1 : in_flight);
    next = pipeline.run(next, goes_alone ? 1 : count);
    in_flight = std::min(in_flight, frames_with_room_for(pipeline.mark_bytes()));
  }
}

}  // namespace pinhole
