#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/program.hpp"

namespace pinhole::test {
namespace {

/// What bash is offered for the last of the words. "paths" stands for readline's own completion.
std::string offered_by_bash(std::string_view words) {
  return run(TemporaryFolder(), fmt::format(R"(
    source <(pinhole completion bash)
    compopt() {{ printf paths; }}
    COMP_WORDS=(pinhole {})
    COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
    _pinhole pinhole "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
    printf %s "${{COMPREPLY[*]}}")",
                                            words))
      .out;
}

}  // namespace

TEST_CASE("bash completes commands, options, choices and paths") {
  CHECK(offered_by_bash("in") == "inspect info");
  CHECK(offered_by_bash("render --sa") == "--samples");
  CHECK(offered_by_bash("info --sa").empty());
  CHECK(offered_by_bash("render --samples ''") == "1 4 16");
  CHECK(offered_by_bash("render --style = t") == "technical");
  CHECK(offered_by_bash("render --size ''").empty());
  CHECK(offered_by_bash("render --quiet ''") == "paths");
  CHECK(offered_by_bash("check scenes --report ''") == "paths");
  CHECK(offered_by_bash("completion z") == "zsh");
}

TEST_CASE("the man page and each shell's completion name every command and long option") {
  const Outcome outcome = run(TemporaryFolder(), R"(
    pinhole man | sed 's/\\f.//g; s/\\-/-/g' > man
    for shell in bash zsh fish; do pinhole completion $shell | sed 's/ -l / --/' > $shell; done
    commands=$(pinhole --help | sed -n '/^Subcommands/I,/^Examples/s/^  \([a-z][a-z]*\) .*/\1/p')
    options=$(for name in $commands; do pinhole $name --help; done | grep -oE -e '--[a-z-]+')
    for word in $(printf '%s\n' $commands $options | sort -u | grep -v -e --help); do
      grep -Lw -e $word man bash zsh fish | sed "s/$/ lacks $word/" >&2
      echo $word
    done)");
  CHECK(contains(outcome.out, "animate\n"));
  CHECK(contains(outcome.out, "--include-aa\n"));
  CHECK(outcome.err == "");
}

TEST_CASE("results and messages that share a pipe keep their lines whole") {
  const TemporaryFolder folder;
  // More than one buffer of results, with warnings among them.
  for (int index = 0; index < 60; ++index) {
    folder.write(fmt::format("in/{:0>150}.json", index),
                 index % 9 == 8 ? R"({"objects": []})" : R"({"objects": [{"mesh": "cube"}]})");
  }
  const Outcome outcome = run(folder, R"(
    pinhole render in --size 8x8 --stats > results 2> messages
    pinhole render in --size 8x8 --stats 2>&1 | cat > both
    names() { sed 's/; scene.*//' "$@" | sort; }
    diff <(names results messages) <(names both) && grep -c ^warning both)");
  CHECK(outcome.out == "6\n");
}

}  // namespace pinhole::test
