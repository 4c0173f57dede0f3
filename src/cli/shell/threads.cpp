#include "cli/shell/threads.hpp"

#include "cli/options/values.hpp"
#include "os/threads.hpp"

namespace pinhole::cli {
namespace {

int chosen_threads = 0;

}  // namespace

Option threads_option() {
  constexpr int kMaxThreads = 1024;
  return {"--threads", "N", "Use N threads (default: one a core)", [](const std::string& n) {
            chosen_threads = static_cast<int>(parse_integer(n, 1, kMaxThreads));
          }};
}

void with_chosen_threads(const std::function<void()>& work) {
  run_on_threads(chosen_threads, work);
}

}  // namespace pinhole::cli
