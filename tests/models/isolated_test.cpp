#include "os/isolated.hpp"

#include <doctest/doctest.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "support/paths.hpp"

namespace pinhole::test {
namespace {

constexpr Allowance kAllowance{.cpu_seconds = 1, .memory_bytes = 256 << 20};

Bytes payload_of(std::string_view text) {
  return {text.begin(), text.end()};
}

/// The result, or the error.
std::string outcome(const std::function<Bytes(const Exchange&)>& work) {
  const auto answer = [](std::span<const std::uint8_t> question) {
    if (question.empty()) fail("no question");
    return Bytes(question.rbegin(), question.rend());
  };
  try {
    return std::string(as_text(run_isolated("It", kAllowance, work, answer)));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST_CASE("isolated work gives its result, its questions and its errors") {
  const std::string long_text = std::string(1 << 20, 'a') + "b";
  CHECK(outcome([&](const Exchange& ask) { return ask(as_bytes(long_text)); }).starts_with("ba"));
  CHECK(outcome([](const Exchange& ask) { return ask({}); }) == "no question");
  CHECK(outcome([](const Exchange&) -> Bytes { fail("bad input"); }) == "bad input");
  CHECK(outcome([](const Exchange&) -> Bytes {
          throw std::bad_alloc();
        }).starts_with("It ran out of memory"));
}

TEST_CASE("isolated work can open no file") {
  const std::string path = source_path("README.md").string();
  CHECK(outcome([&](const Exchange&) {
          return payload_of(std::ifstream(path) ? "open" : "shut");
        }) == "shut");
}

TEST_CASE("a crash fails only its own work, among several threads") {
  std::vector<std::string> outcomes(12);
  with_threads(4, [&] {
    parallel_tasks(outcomes.size(), [&](std::size_t k) {
      outcomes[k] = outcome([&](const Exchange&) {
        if (k % 3 == 1) std::raise(SIGSEGV);
        if (k % 3 == 2) std::abort();
        return payload_of("done");
      });
    });
  });
  const std::array expected{"done", "It crashed (Segmentation fault)", "It crashed (Aborted)"};
  for (std::size_t k = 0; k < outcomes.size(); ++k) CHECK(outcomes[k] == expected[k % 3]);
}

TEST_CASE("isolated work that never ends is ended") {
  CHECK(outcome([](const Exchange&) {
          const volatile bool is_done = false;
          while (!is_done) {
          }
          return Bytes();
        }) == "It did not finish in 1 second");
}

}  // namespace
}  // namespace pinhole::test
