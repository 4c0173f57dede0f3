#include <doctest/doctest.h>

#include <sstream>

#include "support/program.hpp"

// The commands of examples/ci, with an archive that holds a link to the program. Stand-ins for gh
// and curl keep what they were to post in `posted`.
namespace pinhole::test {
namespace {

constexpr std::string_view kProject = R"sh(set -e
  mkdir -p scenes tools top/bin stand-ins temporary
  echo '{"objects": [{"mesh": "cube"}]}' >scenes/a.json
  pinhole check scenes --golden tests/golden --update
  ln -s "$(command -v pinhole)" top/bin
  tar -czf tools/pinhole.tar.gz top
  echo 'while [ "$1" != --body-file ]; do shift; done; cp "$2" posted' >stand-ins/gh
  echo 'while [ "$1" != --data-urlencode ]; do shift; done; cp "${2#body@}" posted' >stand-ins/curl
  echo 'exit 9' >stand-ins/pinhole
  chmod +x stand-ins/*)sh";

constexpr std::string_view kGitHubRunner = R"sh(
  export RUNNER_TEMP=$PWD/temporary GITHUB_PATH=$PWD/path GITHUB_STEP_SUMMARY=$PWD/page
  mapfile -t steps < <(sed -n 's/^[ -]*run: //p' "$SOURCE/examples/ci/github.yml")
  step() { PATH=$(tail -n 1 path 2>/dev/null):$PWD/stand-ins:$PATH bash -ec "${steps[$1]}"; }
  step 0 && step 1
  status=$?
  step 2 && grep -q . page || exit 9
  ((status == 0)) || step 3
  exit $status)sh";

constexpr std::string_view kGitLabRunner = R"sh(
  export PATH=$PWD/stand-ins:$PATH TMPDIR=$PWD/temporary CI_MERGE_REQUEST_IID=1 NOTES_TOKEN=token
  section() { sed -n "/^  $1:/,/^  [a-z]/{s/^    - |//; s/^    [- ] //p}" "$SOURCE/examples/ci/gitlab.yml"; }
  sh -ec "$(section script)"
  status=$?
  CI_JOB_STATUS=$( ((status == 0)) && echo success || echo failed) sh -ec "$(section after_script)"
  exit $status)sh";

void check_recipe(std::string_view file, std::string_view runner) {
  const TemporaryFolder folder;
  REQUIRE(run(folder, kProject).status == 0);
  CHECK(run(folder, runner).status == 0);
  CHECK_FALSE(std::filesystem::exists(folder / "posted"));

  run(folder, "rm -r out");
  folder.write("scenes/a.json", R"({"objects": [{"mesh": "cube", "color": "red"}]})");
  CHECK(run(folder, runner).status == 1);
  CHECK(contains(read_text(folder / "posted"), "**different** `a`"));
  CHECK(std::filesystem::exists(folder / "out/check/a.diff.png"));
  std::istringstream words(read_text(source_path(file)));
  for (std::string word; words >> word;) {
    if (word.starts_with("out/")) CHECK_MESSAGE(std::filesystem::exists(folder / word), word);
  }
}

}  // namespace

TEST_CASE("each CI recipe passes, and on a change fails, posts its summary and keeps its report") {
  check_recipe("examples/ci/github.yml", kGitHubRunner);
  check_recipe("examples/ci/gitlab.yml", kGitLabRunner);
}

}  // namespace pinhole::test
