#include "options/configuration.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.hpp"
#include "options/config_keys.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

using Key = std::string_view;

/// Later values join the earlier ones.
constexpr auto kAddingUp = std::to_array<Key>({"allow", "exclude", "ignore", "define"});
/// Giving either key of a pair cancels any earlier value of the other.
constexpr auto kRivals = std::to_array<std::array<Key, 2>>({{"time", "frame"},
                                                            {"views", "azimuth"},
                                                            {"views", "elevation"},
                                                            {"sheet", "azimuth"},
                                                            {"sheet", "elevation"},
                                                            {"camera", "sheet"},
                                                            {"camera", "views"},
                                                            {"camera", "azimuth"},
                                                            {"camera", "elevation"},
                                                            {"camera", "zoom"},
                                                            {"camera", "fov"},
                                                            {"camera", "orthographic"},
                                                            {"fov", "orthographic"}});

bool has_rival(const GivenOptions& options, Key key) {
  return std::ranges::any_of(kRivals, [&](const std::array<Key, 2>& pair) {
    const GivenOption* rival = pair[0] == key   ? find_given(options, pair[1])
                               : pair[1] == key ? find_given(options, pair[0])
                                                : nullptr;
    return rival != nullptr && rival->is_on != false;
  });
}

/// Drops each "name=value" whose name is in `later`, and adds the others' names to that.
void drop_redefined(std::vector<std::string>& texts, std::set<std::string>& later) {
  const auto name_in = [](const std::string& text) {
    return std::string(split(text, '=').front());
  };
  std::erase_if(texts, [&](const std::string& text) { return later.contains(name_in(text)); });
  for (const std::string& text : texts) later.insert(name_in(text));
}

}  // namespace

const GivenOption* find_given(const GivenOptions& options, Key key) {
  const auto found = std::ranges::find(options, key, &GivenOption::key);
  return found == options.end() ? nullptr : &*found;
}

Configuration::Configuration(const std::string& command, const fs::path& file, GivenOptions typed)
    : typed_(std::move(typed)) {
  if (file.empty()) return;
  file_ = load_config(file);
  check_config_keys(file_);
  table_ = file_.commands[command];
}

void Configuration::apply(const Options& options) const {
  apply_layers(options, {&table_, &typed_});
}

void Configuration::apply(const Options& options, const fs::path& input) const {
  std::vector<const GivenOptions*> layers{&table_};
  for (const ConfigRule& rule : file_.rules) {
    if (file_.applies(rule, input)) layers.push_back(&rule.options);
  }
  layers.push_back(&typed_);
  apply_layers(options, std::move(layers));
}

void Configuration::apply_typed(const Options& options) const {
  apply_layers(options, {&typed_});
}

void Configuration::apply_layers(const Options& options,
                                 std::vector<const GivenOptions*> layers) const {
  std::ranges::reverse(layers);
  for (const Option& option : options) {
    const std::string key = option.key();
    std::set<std::string> defined;
    for (const GivenOptions* layer : layers) {
      if (const GivenOption* found = find_given(*layer, key)) {
        GivenOption given = *found;
        if (key == "define") drop_redefined(given.texts, defined);
        naming(given.place, [&] { give(option, given, layer != &typed_); });
        if (std::ranges::count(kAddingUp, key) == 0) break;
      } else if (has_rival(*layer, key)) {
        break;
      }
    }
  }
}

void Configuration::give(const Option& option, const GivenOption& given, bool is_from_file) const {
  if (option.is_flag()) {
    if (!given.is_on) fail("expected true or false");
    if (*given.is_on) option.take("");
    return;
  }
  if (given.is_on) {
    fail("expected {}, not true or false", option.is_positional() ? "a path" : option.value_name);
  }
  if (given.texts.size() != 1 && !option.repeats) {
    fail("{}", is_from_file ? "expected one value, as it would be typed" : "given more than once");
  }
  for (const std::string& text : given.texts) {
    if (!is_from_file || !option.takes_path() || std::ranges::count(option.choices, text) > 0) {
      option.take(text);
    } else {
      const fs::path path = file_.resolve(text);
      // A model's files are judged with links resolved, so those in an allowed folder do no harm.
      if (given.key != "allow") file_.refuse_links_out(path);
      option.take(path.string());
    }
    if (is_from_file && given.key == "exclude") {
      option.take((as_literal_glob(real_path(file_.folder()).native()) / fs::path(text))
                      .lexically_normal());
    }
  }
}

bool Configuration::is_typed(std::string_view key) const {
  return find_given(typed_, key) != nullptr;
}

bool Configuration::has_value(std::string_view key) const {
  const GivenOption* given = find_given(table_, key);
  return is_typed(key) || (given != nullptr && !given->texts.empty());
}

std::vector<fs::path> Configuration::file_inputs() const {
  std::vector<fs::path> paths;
  if (const GivenOption* given = find_given(table_, "inputs")) {
    for (const std::string& text : given->texts) {
      paths.push_back(naming(given->place, [&] { return file_.resolve(text); }));
    }
  }
  return paths;
}

}  // namespace pinhole
