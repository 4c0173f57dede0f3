#include "os/threads.hpp"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/task_scheduler_observer.h>

#ifdef PINHOLE_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "os/cgroup.hpp"

namespace pinhole {
namespace {

/// A kernel may leave a new thread on its parent's core for 20 ms, which is longer than most
/// commands take. So a thread that starts on another's core moves once; none stays pinned.
class CoreSpreader : public tbb::task_scheduler_observer {
 public:
  CoreSpreader() {
    sched_getaffinity(0, sizeof allowed_, &allowed_);
    unused_ = allowed_;
#ifdef PINHOLE_SANITIZE
    // oneTBB keeps its handle on us in memory of its own, where the leak checker does not look.
    const __lsan::ScopedDisabler not_a_leak;
#endif
    observe(true);
  }
  ~CoreSpreader() override {
    observe(false);
  }

  void on_scheduler_entry(bool /*is_worker*/) override {
    thread_local bool has_core = false;
    if (std::exchange(has_core, true)) return;
    const std::scoped_lock lock(mutex_);
    if (!CPU_ISSET(sched_getcpu(), &unused_) && CPU_COUNT(&unused_) > 0) {
      sched_setaffinity(0, sizeof unused_, &unused_);
      sched_setaffinity(0, sizeof allowed_, &allowed_);
    }
    CPU_CLR(sched_getcpu(), &unused_);
  }

 private:
  std::mutex mutex_;
  cpu_set_t allowed_{};
  cpu_set_t unused_{};
};

std::uint64_t limit_on(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

/// How many threads, this one included and up to `wanted`, can exist at once just now.
int threads_that_start(int wanted) {
  constexpr std::size_t kSmallStack = 1 << 20;
  const auto wait_at = [](void* mutex) -> void* {
    const std::scoped_lock lock(*static_cast<std::mutex*>(mutex));
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kSmallStack);
  std::vector<pthread_t> started;
  started.reserve(wanted);
  std::mutex gate;
  gate.lock();
  for (pthread_t thread{}; std::ssize(started) + 1 < wanted &&
                           pthread_create(&thread, &attributes, wait_at, &gate) == 0;) {
    started.push_back(thread);
  }
  gate.unlock();
  for (const pthread_t thread : started) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return static_cast<int>(started.size()) + 1;
}

/// oneTBB ends the process if a thread does not start, so it is never asked for too many.
int threads_with_room(int wanted, const CgroupLimits& cgroup) {
  constexpr std::uint64_t kBytesPerThread = 48 << 20;  // A 4 MiB stack, and room to work in.
  constexpr std::uint64_t kAmpleProcesses = 4096;
  const std::uint64_t memory = std::min(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA));
  if (memory != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, 1);  // Each further arena takes 64 MiB of addresses.
    wanted = static_cast<int>(std::clamp<std::uint64_t>(memory / kBytesPerThread, 1, wanted));
  }
  if (std::min(limit_on(RLIMIT_NPROC), cgroup.processes) >= kAmpleProcesses) return wanted;
  // Half of the room is left to ffmpeg and to the user's other programs.
  return std::max(1, threads_that_start(2 * wanted) / 2);
}

}  // namespace

void run_on_threads(int wanted, const std::function<void()>& work) {
  using tbb::global_control;
  const int cores =
      static_cast<int>(global_control::active_value(global_control::max_allowed_parallelism));
  const CgroupLimits cgroup = wanted == 1 ? CgroupLimits() : cgroup_limits();
  if (wanted == 0) wanted = static_cast<int>(std::min<std::uint64_t>(cores, cgroup.cores));
  const int threads = threads_with_room(wanted, cgroup);
  std::optional<global_control> limit;
  if (threads != cores) limit.emplace(global_control::max_allowed_parallelism, threads);
  with_threads(threads > cores ? threads : 0, [&] {
    const CoreSpreader spreader;
    work();
  });
}

}  // namespace pinhole
