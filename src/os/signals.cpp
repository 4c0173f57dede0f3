#include "os/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace pinhole {
namespace {

constexpr unsigned kGraceSeconds = 2;

std::atomic<int> pending_signal = 0;

void end_if_interrupted(int /*alarm*/ = 0) {
  const int number = pending_signal;
  if (number == 0) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void note_signal(int number) {
  if (pending_signal.exchange(number) == 0) alarm(kGraceSeconds);
}

/// A signal that is ignored, as under nohup, stays so. Without SA_RESTART, a wait ends at once.
void handle(int number, void (*handler)(int)) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  sigaction(number, &action, nullptr);
}

}  // namespace

void turn_signals_into_errors() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

void with_orderly_interruption(const std::function<void()>& work) {
  handle(SIGALRM, end_if_interrupted);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) handle(number, note_signal);
  try {
    work();
  } catch (...) {
    end_if_interrupted();
    throw;
  }
  end_if_interrupted();
}

bool is_interrupted() {
  return pending_signal != 0;
}

}  // namespace pinhole
