#include <cstdio>
#include <exception>
#include <new>

#include "base/fail.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shell/console.hpp"
#include "os/signals.hpp"

int main(int argc, char** argv) {
  using namespace pinhole::cli;
  pinhole::turn_signals_into_errors();
  try {
    std::vector<Command> commands{
        render_command(), compare_command(), inspect_command(), animate_command(),
        diff_command(),   check_command(),   schema_command(),  info_command(),
    };
    commands.push_back(completion_command(commands));
    commands.push_back(man_command(commands));
    const ExitStatus status = run_command_line(commands, argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      pinhole::fail("cannot write to standard output");
    }
    return static_cast<int>(status);
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return static_cast<int>(ExitStatus::error);
}
