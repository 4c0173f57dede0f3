#include "cli/shell/command.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "io/models/model_file.hpp"
#include "os/paths.hpp"
#include "os/threads.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

using Words = std::span<const std::string_view>;

[[noreturn]] void refuse_word(std::string_view kind, std::string_view word, Words valid) {
  if (const auto name = nearest_name(word, valid)) {
    fail("unknown {} {}; did you mean {}?", kind, word, *name);
  }
  fail("unknown {} {} (see --help)", kind, word);
}

/// "-", "-3" and "-.5" are not.
bool is_option(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !is_digit(word[1]) && word[1] != '.';
}

bool is_help(std::string_view word) {
  return word == "-h" || word == "--help";
}

/// Sorts a command's words by option: `--name value`, `--name=value`, `-n value`, `-nvalue`, flags
/// run together as in `-qo FILE`, and only positional arguments after `--`.
class WordReader {
 public:
  WordReader(const Command& command, Words words) : command_(command), words_(words) {}

  GivenOptions read() {
    for (bool has_options = true; !words_.empty();) {
      const std::string_view word = next_word();
      if (!has_options || !is_option(word)) {
        read_positional(word);
      } else if (word == "--") {
        has_options = false;
      } else if (word.starts_with("--")) {
        read_long(word);
      } else {
        read_short(word.substr(1));
      }
    }
    return std::move(given_);
  }

 private:
  std::string_view next_word() {
    const std::string_view word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  const Option& option_named(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const Option& option : command_.options) {
      if (option.is_positional()) continue;
      const std::vector<std::string_view> spellings = split(option.names, ',');
      if (std::ranges::count(spellings, name) > 0) return option;
      names.push_back(spellings.back());
    }
    refuse_word("option", name, names);
  }

  void add(const Option& option, std::string_view name, std::optional<std::string_view> value) {
    auto entry = std::ranges::find(given_, option.key(), &GivenOption::key);
    if (entry == given_.end()) {
      entry = given_.insert(entry, {.key = option.key(), .place = std::string(name)});
    }
    if (option.is_flag()) {
      if (value && value != "true") fail("{}: takes no value", name);
      entry->is_on = true;
      return;
    }
    if (!value && words_.empty()) fail("{}: {} is missing (see --help)", name, option.value_name);
    entry->texts.emplace_back(value ? *value : next_word());
  }

  void read_positional(std::string_view word) {
    for (const Option& option : command_.options) {
      if (option.is_positional() &&
          (option.repeats || std::ranges::count(given_, option.key(), &GivenOption::key) == 0)) {
        return add(option, option.names, word);
      }
    }
    fail("{} is one argument too many (see --help)", in_quotes(word));
  }

  void read_long(std::string_view word) {
    const std::size_t equals = word.find('=');
    const std::string_view name = word.substr(0, equals);
    add(option_named(name), name,
        equals == std::string_view::npos ? std::nullopt : std::optional(word.substr(equals + 1)));
  }

  void read_short(std::string_view letters) {
    while (!letters.empty()) {
      const std::string name{'-', letters.front()};
      const Option& option = option_named(name);
      letters.remove_prefix(1);
      if (!option.is_flag() && !letters.empty()) return add(option, name, letters);
      add(option, name, std::nullopt);
    }
  }

  const Command& command_;
  Words words_;
  GivenOptions given_;
};

/// The pinhole.toml of the typed inputs, which must agree, or else that of the working directory.
/// Empty for none.
fs::path config_for(const Command& command, const GivenOptions& typed) {
  const GivenOption* named = find_given(typed, "config");
  if (find_given(typed, "no-config") != nullptr) {
    if (named != nullptr) fail("give --config or --no-config, not both");
    return {};
  }
  if (named != nullptr) return named->texts.front();

  const GivenOption* inputs = find_given(typed, command.options.front().key());
  if (inputs == nullptr) return find_config(".").value_or("");
  std::set<fs::path> folders;
  for (const fs::path input : inputs->texts) {
    folders.insert(is_folder(input) ? input : input.parent_path() / ".");
  }
  const std::optional<fs::path> first = find_config(*folders.begin());
  for (auto folder = std::next(folders.begin()); folder != folders.end(); ++folder) {
    const std::optional<fs::path> other = find_config(*folder);
    if (other == first) continue;
    fail("some inputs lie under {} and others do not; choose with --config or --no-config",
         first.value_or(other.value_or("")).string());
  }
  return first.value_or("");
}

ExitStatus run_command(const Command& command, const GivenOptions& typed) {
  CommonArguments unused;
  CommonArguments& common = command.common != nullptr ? *command.common : unused;
  const fs::path file = command.common != nullptr ? config_for(command, typed) : "";
  common.configuration = Configuration(command.name, file, typed);
  for (const Option& option : command.options) {
    if (option.is_positional() && !common.configuration.has_value(option.key())) {
      fail("{} is required (see --help)", option.names);
    }
  }
  common.configuration.apply(command.options);

  // The count holds for the whole process, even if there are fewer cores.
  ExitStatus status{};
  run_on_threads(std::exchange(common.run.threads, 0), [&] { status = command.run(); });
  return status;
}

ExitStatus print_success(const std::string& text) {
  fmt::print("{}", text);
  return ExitStatus::success;
}

}  // namespace

ExitStatus run_command_line(const std::vector<Command>& commands, int argc, char** argv) {
  if (argc < 2) {
    fmt::print(stderr, "{}", help_text(commands));
    return ExitStatus::error;
  }
  const std::string_view name = argv[1];
  if (is_help(name)) return print_success(help_text(commands));
  if (name == "--version") return print_success("pinhole " PINHOLE_VERSION "\n");
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    if (is_model_file(name) || has_extension(name, ".json")) {
      fail("a command must come first, as in: pinhole render {}", name);
    }
    std::vector<std::string_view> names{"--help", "--version"};
    for (const Command& other : commands) names.emplace_back(other.name);
    refuse_word(is_option(name) ? "option" : "command", name, names);
  }

  const std::vector<std::string_view> words(argv + 2, argv + argc);
  if (std::any_of(words.begin(), std::ranges::find(words, "--"), is_help)) {
    return print_success(help_text(*command));
  }
  return run_command(*command, WordReader(*command, words).read());
}

}  // namespace pinhole::cli
