#include <doctest/doctest.h>

#include <string>

#include "check/project.hpp"

namespace pinhole::test {

TEST_CASE("a golden is on the disk before it replaces the old one" * needs_program("strace")) {
  const Project project;
  project.write("s/a.json", cube());
  project.check("--update");
  const std::string before = read_text(project / "g/a.png");
  project.write("s/a.json", cube(R"("color": "#fc0000")"));
  const auto update = [&](const std::string& tracing) {
    // The leak checker cannot run in a process that is traced.
    return run(project, "ASAN_OPTIONS=detect_leaks=0 strace -f -y -o calls " + tracing +
                            " pinhole check s --golden g --update");
  };

  const Outcome failed = update("-e inject=fsync:error=EIO");
  CHECK(failed.status == 2);
  CHECK(contains(failed.err, "g/a.png: cannot write: Input/output error"));
  CHECK(read_text(project / "g/a.png") == before);
  CHECK(run(project, "ls -A g").out == "a.png\n");

  CHECK(update("-e 'trace=/^(write|fsync|rename.*)$'").status == 0);
  CHECK(read_text(project / "g/a.png") != before);
  const std::string calls_on_new_file =
      R"(grep -F /.pinhole- calls | grep -oE '(write|fsync|rename)\w*\(')";
  CHECK(run(project, calls_on_new_file + " | cut -c1-5 | uniq | xargs").out ==
        "write fsync renam\n");
}

}  // namespace pinhole::test
