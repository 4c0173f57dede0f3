#include "os/streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/fail.hpp"
#include "os/file.hpp"

namespace pinhole {

bool output_is_terminal() {
  return isatty(STDOUT_FILENO) != 0;
}

bool errors_go_to_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void write_standard_output(std::span<const std::uint8_t> bytes) {
  if (const std::error_code error = write_all(STDOUT_FILENO, bytes)) {
    fail("cannot write to standard output: {}", error.message());
  }
}

void write_standard_error(std::string_view text) {
  flockfile(stdout);
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
  funlockfile(stdout);
}

void widen_pipe(int descriptor) {
  constexpr int kPipeBytes = 1 << 20;
  fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
}

void widen_standard_output() {
  widen_pipe(STDOUT_FILENO);
}

}  // namespace pinhole
