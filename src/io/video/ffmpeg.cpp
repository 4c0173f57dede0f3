#include "io/video/ffmpeg.hpp"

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

namespace pinhole {
namespace {

[[noreturn]] void fail_to_start(int cause) {
  fail("cannot start ffmpeg: {}", std::generic_category().message(cause));
}

int memory_file() {
  return memfd_create("ffmpeg", MFD_CLOEXEC);
}

Bytes beginning_of(int descriptor, std::size_t max_bytes) {
  Bytes bytes(max_bytes);
  bytes.resize(std::max<ssize_t>(0, pread(descriptor, bytes.data(), bytes.size(), 0)));
  return bytes;
}

/// `descriptors` become the child's 0, 1, 2 and 3.
pid_t spawn(std::vector<std::string>& arguments, const std::array<int, 4>& descriptors) {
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
  if (error == ENOENT) {
    fail(
        "this format needs ffmpeg, which is not on PATH; install it, or write .apng or PNG frames");
  }
  if (error != 0) fail_to_start(error);
  return process;
}

}  // namespace

void Ffmpeg::Descriptor::reset(int number) {
  if (number < 0) fail_to_start(errno);
  close();
  number_ = number;
}

void Ffmpeg::Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

Ffmpeg::Ffmpeg(std::vector<std::string> arguments, std::span<const std::uint8_t> side_input)
    : output_(memory_file()), messages_(memory_file()) {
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

  // Without -xerror, a disk that fills as the file ends would count as success.
  arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror"});
  process_ =
      spawn(arguments, {far_end.number(), output_.number(), messages_.number(), side.number()});
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Ffmpeg::write(std::span<const std::uint8_t> bytes) {
  if (!write_all(input_.number(), bytes)) return;
  finish();
  fail("ffmpeg ended before it had read every frame");
}

Bytes Ffmpeg::finish() {
  constexpr std::size_t kMostOutput = 64 << 10;
  constexpr std::size_t kMostQuoted = 2000;
  input_.close();
  int status = 0;
  if (waitpid(process_, &status, 0) < 0) {
    fail("cannot wait for ffmpeg: {}", std::generic_category().message(errno));
  }
  process_ = 0;
  if (status == 0) return beginning_of(output_.number(), kMostOutput);

  std::string words(as_text(beginning_of(messages_.number(), kMostQuoted)));
  words.erase(words.find_last_not_of(" \r\n") + 1);
  fail("ffmpeg failed ({}){}{}",
       WIFEXITED(status) ? fmt::format("exit status {}", WEXITSTATUS(status))
                         : strsignal(WTERMSIG(status)),
       words.empty() ? "" : ": ", words);
}

void widen_pipe(int descriptor) {
  constexpr int kPipeBytes = 1 << 20;
  fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
}

}  // namespace pinhole
