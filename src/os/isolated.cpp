#include "os/isolated.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace {

enum class Kind : std::uint64_t { question, answer, result, error, out_of_memory };

struct Header {
  Kind kind;
  std::uint64_t size;
};

struct Message {
  Kind kind;
  Bytes bytes;
};

/// One end of the connection between the two processes.
class Connection {
 public:
  explicit Connection(int descriptor) : descriptor_(descriptor) {}
  ~Connection() { hang_up(); }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  int descriptor() const { return descriptor_; }
  bool has_timed_out() const { return has_timed_out_; }

  void hang_up() {
    if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  }

  void wait_at_most(std::uint64_t seconds) const {
    const timeval limit{static_cast<time_t>(seconds), 0};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      setsockopt(descriptor_, SOL_SOCKET, option, &limit, sizeof limit);
    }
  }

  bool send(Kind kind, std::span<const std::uint8_t> bytes) {
    const auto write = [&](const void* from, std::size_t size) {
      return repeat(size, [&](std::size_t done) {
        return ::send(descriptor_, static_cast<const char*>(from) + done, size - done,
                      MSG_NOSIGNAL);
      });
    };
    const Header header{kind, bytes.size()};
    return write(&header, sizeof header) && write(bytes.data(), bytes.size());
  }

  /// Nothing once the other end is gone.
  std::optional<Message> receive(std::uint64_t most_bytes) {
    const auto read = [&](void* to, std::size_t size) {
      return repeat(size, [&](std::size_t done) {
        return recv(descriptor_, static_cast<char*>(to) + done, size - done, 0);
      });
    };
    Header header{};
    if (!read(&header, sizeof header) || header.size > most_bytes) return {};
    Message message{header.kind, Bytes(header.size)};
    if (!read(message.bytes.data(), header.size)) return {};
    return message;
  }

 private:
  template <class Move>
  bool repeat(std::size_t size, const Move& move) {
    for (std::size_t done = 0; done < size;) {
      const ssize_t moved = move(done);
      if (moved < 0 && errno == EINTR) continue;
      has_timed_out_ = moved < 0 && errno == EAGAIN;
      if (moved <= 0) return false;
      done += moved;
    }
    return true;
  }

  int descriptor_;
  bool has_timed_out_ = false;
};

class Child {
 public:
  explicit Child(pid_t id) : id_(id) {}
  ~Child() { finish(); }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Ends the process if it still runs, and returns the signal that ended it, or 0.
  int finish() {
    const pid_t id = std::exchange(id_, 0);
    int status = 0;
    // A host program may reap children itself, and the number could then be another's.
    if (id != 0 && waitpid(id, &status, WNOHANG) == 0) {
      kill(id, SIGKILL);
      while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
      }
    }
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

 private:
  pid_t id_;
};

std::uint64_t address_space_in_use() {
  std::array<char, 64> pages{};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  const bool is_known = read(file, pages.data(), pages.size() - 1) > 0;
  close(file);
  return is_known ? std::strtoull(pages.data(), nullptr, 10) * getpagesize() : UINT64_MAX / 2;
}

void lower_limit(decltype(RLIMIT_CPU) resource, std::uint64_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

void confine(const Allowance& allowance, int kept_descriptor) {
  // The parent's handlers would act on the parent's files.
  for (int number = 1; number < NSIG; ++number) {
    const bool was_ignored = std::signal(number, SIG_DFL) == SIG_IGN;
    if (was_ignored && number != SIGXCPU) std::signal(number, SIG_IGN);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  lower_limit(RLIMIT_AS, address_space_in_use() + allowance.memory_bytes);
  lower_limit(RLIMIT_CPU, allowance.cpu_seconds);
  prctl(PR_SET_DUMPABLE, 0);
  // A pipe that stayed open here would keep its reader waiting.
  if (kept_descriptor > 0) close_range(0, kept_descriptor - 1, 0);
  close_range(kept_descriptor + 1, ~0U, 0);
  lower_limit(RLIMIT_NOFILE, 0);
}

[[noreturn]] void serve(Connection& parent,
                        const std::function<Bytes(const Exchange&)>& work) noexcept {
  const Exchange ask = [&](std::span<const std::uint8_t> question) {
    parent.send(Kind::question, question);
    std::optional<Message> reply = parent.receive(UINT64_MAX);
    if (!reply) _exit(1);
    return std::move(reply->bytes);
  };
  try {
    parent.send(Kind::result, work(ask));
  } catch (const std::bad_alloc&) {
    parent.send(Kind::out_of_memory, {});
  } catch (const std::exception& error) {
    parent.send(Kind::error, as_bytes(error.what()));
  }
  _exit(0);
}

}  // namespace

Bytes run_isolated(std::string_view name, const Allowance& allowance,
                   const std::function<Bytes(const Exchange& ask)>& work, const Exchange& answer) {
  const auto fail_to_start = [&] {
    fail("cannot start a process for {}: {}", name, std::generic_category().message(errno));
  };
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start();
  Connection ours(ends[0]);
  Connection theirs(ends[1]);
  const pid_t id = fork();
  if (id < 0) fail_to_start();
  if (id == 0) {
    confine(allowance, theirs.descriptor());
    serve(theirs, work);
  }
  Child child(id);
  theirs.hang_up();
  ours.wait_at_most(10 * allowance.cpu_seconds);
  while (std::optional<Message> message = ours.receive(allowance.memory_bytes)) {
    if (message->kind == Kind::result) return std::move(message->bytes);
    if (message->kind == Kind::error) fail("{}", as_text(message->bytes));
    if (message->kind == Kind::out_of_memory) {
      fail("{} ran out of memory; it may use up to {} MiB", name, allowance.memory_bytes >> 20);
    }
    if (!ours.send(Kind::answer, answer(message->bytes))) break;
  }
  const int signal = child.finish();
  if (signal == SIGXCPU || ours.has_timed_out()) {
    fail("{} did not finish in {}", name, counted(allowance.cpu_seconds, "second"));
  }
  fail("{} crashed ({})", name, signal == 0 ? "no signal is known" : sigdescr_np(signal));
}

}  // namespace pinhole
