#include "cli/shell/threads.hpp"

#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/task_scheduler_observer.h>

#ifdef PINHOLE_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "base/parallel.hpp"
#include "cli/options/values.hpp"

namespace pinhole::cli {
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

}  // namespace

Option threads_option() {
  constexpr int kMaxThreads = 1024;
  return {"--threads", "N", "Use N threads (default: one a core)",
          [limit = std::make_shared<std::optional<tbb::global_control>>()](const std::string& n) {
            limit->emplace(tbb::global_control::max_allowed_parallelism,
                           parse_integer(n, 1, kMaxThreads));
          }};
}

void with_chosen_threads(const std::function<void()>& work) {
  const auto allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  with_threads(allowed > std::thread::hardware_concurrency() ? static_cast<int>(allowed) : 0, [&] {
    const CoreSpreader spreader;
    work();
  });
}

}  // namespace pinhole::cli
