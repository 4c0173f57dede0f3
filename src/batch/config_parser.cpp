// toml++ asserts on some malformed text that it goes on to refuse properly.
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#define TOML_HEADER_ONLY 1
#undef NDEBUG  // With it, toml++ would let the compiler assume what it asserts.
#include <toml++/toml.h>

#include <algorithm>

#include "base/fail.hpp"
#include "batch/config_file.hpp"

namespace pinhole {
namespace {

/// Each dot in a key can nest a table, and toml++ takes tables apart recursively.
constexpr std::ptrdiff_t kMaxDots = 4096;

std::string place_of(const ConfigFile& file, const toml::node& node, std::string_view key) {
  return fmt::format("{}: line {}: {}", file.path.string(), node.source().begin.line, key);
}

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  fail("expected a string or a number");
}

/// A table gives "name=value" for each member, as `define` takes them.
GivenOption read_option(const ConfigFile& file, std::string_view key, const toml::node& node) {
  GivenOption option{.key = std::string(key), .place = place_of(file, node, key)};
  std::ranges::replace(option.key, '_', '-');
  naming(option.place, [&] {
    if (const auto* flag = node.as_boolean()) {
      option.is_on = flag->get();
    } else if (const auto* list = node.as_array()) {
      for (const toml::node& entry : *list) option.texts.push_back(text_of(entry));
    } else if (const auto* table = node.as_table()) {
      for (const auto& [name, value] : *table) {
        option.texts.push_back(std::string(name.str()) + "=" + text_of(value));
      }
    } else {
      option.texts.push_back(text_of(node));
    }
  });
  return option;
}

GivenOptions read_options(const ConfigFile& file, const toml::table& table) {
  GivenOptions options;
  for (const auto& [key, node] : table) {
    GivenOption option = read_option(file, key.str(), node);
    if (std::ranges::count(options, option.key, &GivenOption::key) > 0) {
      fail("{}: given more than once", option.place);
    }
    options.push_back(std::move(option));
  }
  return options;
}

ConfigRule read_rule(const ConfigFile& file, const toml::table& table) {
  ConfigRule rule{.options = read_options(file, table)};
  const auto match = std::ranges::find(rule.options, "match", &GivenOption::key);
  if (match == rule.options.end() || match->texts.empty()) {
    fail("{}: needs a glob, as in match = \"*.stl\"", place_of(file, table, "[[rule]]"));
  }
  rule.globs = match->texts;
  rule.options.erase(match);
  return rule;
}

toml::table parse_toml(std::string_view text, const std::filesystem::path& path) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    fail("{}: the file is UTF-16; save it as UTF-8", path.string());
  }
  if (std::ranges::count(text, '.') > kMaxDots) {
    fail("{}: more than {} dots", path.string(), kMaxDots);
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail("{}: line {}, column {}: {}", path.string(), error.source().begin.line,
         error.source().begin.column, error.description());
  }
}

}  // namespace

ConfigFile parse_config(std::string_view text, const std::filesystem::path& path) {
  ConfigFile file{path};
  const toml::table root = parse_toml(text, path);
  for (const auto& [key, node] : root) {
    if (key == "rule") {
      if (!node.is_array_of_tables()) fail("{}: write each as [[rule]]", place_of(file, node, key));
      for (const toml::node& rule : *node.as_array()) {
        file.rules.push_back(read_rule(file, *rule.as_table()));
      }
    } else if (const auto* table = node.as_table()) {
      file.commands[std::string(key.str())] = read_options(file, *table);
    } else {
      fail("{}: belongs under a command, such as [render], or in a [[rule]]",
           place_of(file, node, key));
    }
  }
  return file;
}

}  // namespace pinhole
