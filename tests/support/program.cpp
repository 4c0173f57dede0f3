#include "support/program.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

namespace pinhole::test {
namespace {

std::string quoted(const std::filesystem::path& path) {
  std::string word = "'";
  for (const char letter : path.string()) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace

Outcome run(const TemporaryFolder& folder, std::string_view command_line) {
  const TemporaryFolder capture;
  const int status = std::system(
      fmt::format("cd {} && PATH={}:\"$PATH\" SOURCE={} bash {} </dev/null >{} 2>{}",
                  quoted(folder.path()), quoted(program_path().parent_path()),
                  quoted(source_path(".")), quoted(capture.write("script", command_line)),
                  quoted(capture / "out"), quoted(capture / "err"))
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(capture / "out"),
          read_text(capture / "err")};
}

}  // namespace pinhole::test
