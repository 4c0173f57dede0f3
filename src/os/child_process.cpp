#include "os/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/fail.hpp"
#include "os/streams.hpp"

namespace pinhole {
namespace {

[[noreturn]] void fail_to_start(int cause) {
  fail("cannot start a program: {}", std::generic_category().message(cause));
}

int memory_file() {
  return memfd_create("pinhole", MFD_CLOEXEC);
}

/// A reader that has gone is an error, and not a SIGPIPE that ends the library's user.
std::error_code write_without_signal(int descriptor, std::span<const std::uint8_t> bytes) {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const std::error_code error = write_all(descriptor, bytes);
  const timespec no_wait{};
  if (error) sigtimedwait(&broken_pipe, nullptr, &no_wait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

Bytes beginning_of(int descriptor, std::size_t max_bytes) {
  Bytes bytes(max_bytes);
  bytes.resize(std::max<ssize_t>(0, pread(descriptor, bytes.data(), bytes.size(), 0)));
  return bytes;
}

/// `descriptors` become the child's 0, 1, 2 and 3.
pid_t spawn(std::vector<std::string>& arguments, const std::array<int, 4>& descriptors,
            std::string_view if_missing) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& text) { return text.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < std::ssize(descriptors); ++target) {
    posix_spawn_file_actions_adddup2(&actions, descriptors[target], target);
  }
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) fail("{}", if_missing);
  if (error != 0) fail("cannot start {}: {}", arguments[0], std::generic_category().message(error));
  return process;
}

}  // namespace

void ChildProcess::Descriptor::reset(int number) {
  if (number < 0) fail_to_start(errno);
  close();
  number_ = number;
}

void ChildProcess::Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

ChildProcess::ChildProcess(std::vector<std::string> arguments,
                           std::span<const std::uint8_t> side_input, std::string_view if_missing)
    : name_(arguments.front()), output_(memory_file()), messages_(memory_file()) {
  const Descriptor side(memory_file());
  if (const std::error_code error = write_all(side.number(), side_input)) {
    fail_to_start(error.value());
  }
  lseek(side.number(), 0, SEEK_SET);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
  const Descriptor far_end(ends[0]);
  input_.reset(ends[1]);
  widen_pipe(input_.number());

  process_ =
      spawn(arguments, {far_end.number(), output_.number(), messages_.number(), side.number()},
            if_missing);
}

ChildProcess::~ChildProcess() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void ChildProcess::write(std::span<const std::uint8_t> bytes) {
  if (!write_without_signal(input_.number(), bytes)) return;
  finish();
  fail("{} ended before it had read every frame", name_);
}

Bytes ChildProcess::finish() {
  constexpr std::size_t kMostOutput = 64 << 10;
  constexpr std::size_t kMostQuoted = 2000;
  input_.close();
  int status = 0;
  if (waitpid(process_, &status, 0) < 0) {
    fail("cannot wait for {}: {}", name_, std::generic_category().message(errno));
  }
  process_ = 0;
  if (status == 0) return beginning_of(output_.number(), kMostOutput);

  std::string words(as_text(beginning_of(messages_.number(), kMostQuoted)));
  words.erase(words.find_last_not_of(" \r\n") + 1);
  fail("{} failed ({}){}{}", name_,
       WIFEXITED(status) ? fmt::format("exit status {}", WEXITSTATUS(status))
                         : strsignal(WTERMSIG(status)),
       words.empty() ? "" : ": ", words);
}

}  // namespace pinhole
