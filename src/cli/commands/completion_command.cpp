#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <memory>

#include "cli/commands/commands.hpp"
#include "options/option.hpp"

namespace pinhole::cli {
namespace {

using Commands = std::vector<Command>;

/// With the one that the parser adds.
Options all_options(const Command& command) {
  Options options = command.options;
  options.push_back({"-h,--help", "", "Print help"});
  return options;
}

template <class Words>
std::string joined(const Words& words, std::string_view separator = " ") {
  return fmt::to_string(fmt::join(words, separator));
}

std::string with_backslashes(std::string_view text, std::string_view before) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '\\' || before.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

/// Leaves paths to readline, which knows how to quote them.
std::string bash_action(const Option& option) {
  if (option.takes_path()) return "compopt -o default";
  return fmt::format("words='{}'", joined(option.choices));
}

void print_bash(const Commands& commands) {
  fmt::print(R"(_pinhole() {{
  local word=$2 previous=$3 command=${{COMP_WORDS[1]}} words=
  ((COMP_CWORD > 1)) || command=
  # Bash splits --option=value into three words.
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $command in
)");
  std::vector<std::string> command_names;
  for (const Command& command : commands) {
    command_names.push_back(command.name);
    fmt::print("    {})\n      case $previous in\n", command.name);
    std::vector<std::string> names;
    std::string argument_action = ":";
    for (const Option& option : all_options(command)) {
      if (option.is_positional()) {
        argument_action = bash_action(option);
        continue;
      }
      const std::vector<std::string_view> spellings = split(option.names, ',');
      names.push_back(joined(spellings));
      if (option.is_flag()) continue;
      fmt::print("        {}) {} ;;\n", joined(spellings, " | "), bash_action(option));
    }
    fmt::print("        *) if [[ $word == -* ]]; then words='{}'; else {}; fi ;;\n      esac ;;\n",
               joined(names), argument_action);
  }
  fmt::print(R"(    '') words='{} --help --version' ;;
  esac
  # shellcheck disable=SC2207  # No word has a space, and macOS's bash has no mapfile.
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -F _pinhole pinhole
)",
             joined(command_names));
}

/// In double quotes.
std::string zsh_word(std::string_view text) {
  return '"' + with_backslashes(text, "\"$`") + '"';
}

/// An option's specifications for _arguments, each on a continued line.
void print_zsh_option(const Option& option) {
  const std::string action = option.takes_path()      ? "_files"
                             : option.choices.empty() ? " "
                                                      : '(' + joined(option.choices) + ')';
  const std::string_view repeats = option.repeats ? "*" : "";
  const auto print = [](const std::string& text) { fmt::print(" \\\n      {}", zsh_word(text)); };
  if (option.is_positional()) return print(fmt::format("{}:{}:{}", repeats, option.names, action));

  const std::string help = with_backslashes(option.help, "[]");
  for (const std::string_view name : split(option.names, ',')) {
    if (option.is_flag()) {
      print(fmt::format("{}[{}]", name, help));
    } else {
      const char joint = name.starts_with("--") ? '=' : '+';
      print(fmt::format("{}{}{}[{}]:{}:{}", repeats, name, joint, help, option.value_name, action));
    }
  }
}

void print_zsh(const Commands& commands) {
  fmt::print("#compdef pinhole\n\nlocal -a subcommands=(\n");
  for (const Command& command : commands) {
    fmt::print("  {}\n", zsh_word(command.name + ':' + command.summary));
  }
  fmt::print(R"()
if ((CURRENT == 2)); then
  [[ $PREFIX != -* ]] || subcommands=('--help:Print help' '--version:Print the version')
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
)");
  for (const Command& command : commands) {
    fmt::print("  {})\n    _arguments -S", command.name);
    for (const Option& option : all_options(command)) print_zsh_option(option);
    fmt::print(" ;;\n");
  }
  fmt::print("esac\n");
}

/// In single quotes.
std::string fish_word(std::string_view text) {
  return '\'' + with_backslashes(text, "'") + '\'';
}

void print_fish_option(const Command& command, const Option& option) {
  fmt::print("complete -c pinhole -n '__pinhole_runs {}'", command.name);
  if (!option.is_positional()) {
    for (const std::string_view name : split(option.names, ',')) {
      const bool is_long = name.starts_with("--");
      fmt::print(" {} {}", is_long ? "-l" : "-s", name.substr(is_long ? 2 : 1));
    }
    if (!option.is_flag()) fmt::print(" {}", option.takes_path() ? "-r" : "-x");
  }
  if (option.takes_path()) fmt::print(" -F");
  if (!option.choices.empty()) fmt::print(" -a {}", fish_word(joined(option.choices)));
  fmt::print(" -d {}\n", fish_word(option.help));
}

void print_fish(const Commands& commands) {
  fmt::print(R"(function __pinhole_runs
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end
complete -c pinhole -f
complete -c pinhole -n __pinhole_runs -l help -d 'Print help'
complete -c pinhole -n __pinhole_runs -l version -d 'Print the version'
)");
  for (const Command& command : commands) {
    fmt::print("complete -c pinhole -n __pinhole_runs -a {} -d {}\n", command.name,
               fish_word(command.summary));
    for (const Option& option : all_options(command)) print_fish_option(command, option);
  }
}

}  // namespace

Command completion_command(const Commands& commands) {
  const std::vector<std::string> shells{"bash", "zsh", "fish"};
  static constexpr std::array kPrinters{print_bash, print_zsh, print_fish};
  const auto shell = std::make_shared<std::size_t>();
  return {"completion",
          "Print a script that makes a shell complete pinhole's commands",
          {{"SHELL", "", "bash, zsh or fish",
            [shell, shells](const std::string& name) { *shell = parse_choice(name, shells); },
            false, shells}},
          {"source <(pinhole completion bash)", "pinhole completion fish | source"},
          [&commands, shell] {
            kPrinters[*shell](commands);
            return ExitStatus::success;
          }};
}

}  // namespace pinhole::cli
