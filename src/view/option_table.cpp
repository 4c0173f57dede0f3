#include "view/option_table.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "scene/prepared_scene.hpp"
#include "view/model_look.hpp"
#include "view/option_values.hpp"

namespace pinhole {
namespace {

using option_values::parse_choice;
using option_values::parse_integer;
using option_values::parse_number;
using option_values::split;
using Names = std::vector<std::string>;

// A member of ViewOptions or of its ModelOptions.
template <class Options, class T>
auto& field(Options& options, T ViewOptions::*member) {
  return options.*member;
}
template <class Options, class T>
auto& field(Options& options, T ModelOptions::*member) {
  return options.model.*member;
}

std::string text_of(bool flag) {
  return flag ? "true" : "";
}
std::string text_of(double number) {
  return fmt::format("{}", number);
}
std::string text_of(int number) {
  return std::to_string(number);
}
std::string text_of(const std::string& text) {
  return fmt::format("{}:{}", text.size(), text);
}
std::string text_of(const Color& color) {
  return fmt::format("{},{},{},{}", color.r, color.g, color.b, color.a);
}
std::string text_of(Size size) {
  return fmt::format("{}x{}", size.width, size.height);
}
template <class Enum>
requires std::is_enum_v<Enum> std::string text_of(Enum choice) {
  return text_of(static_cast<int>(choice));
}
template <class T>
std::string text_of(const std::optional<T>& value) {
  return value ? text_of(*value) : "";
}

template <class Member, class Parse>
ViewOption option(std::string name, std::string value_name, Member member, Parse parse,
                  std::string help) {
  return {std::move(name), std::move(value_name), std::move(help),
          [member, parse](ViewOptions& options, std::string_view text) {
            field(options, member) = parse(text);
          },
          [member](const ViewOptions& options) { return text_of(field(options, member)); }};
}

template <class Member>
ViewOption flag(std::string name, Member member, std::string help) {
  return option(
      std::move(name), "", member, [](std::string_view /*text*/) { return true; }, std::move(help));
}

/// `value_at` turns a place among the choices into the member's value.
template <class Member, class ValueAt>
ViewOption choice(std::string name, const Names& choices, Member member, ValueAt value_at,
                  std::string help) {
  std::string value_name;
  for (const std::string& word : choices) value_name += (value_name.empty() ? "" : "|") + word;
  const auto parse = [choices, value_at](std::string_view text) {
    return value_at(parse_choice(text, choices));
  };
  ViewOption row = option(std::move(name), value_name, member, parse, std::move(help));
  row.choices = choices;
  return row;
}

template <class Enum>
Enum enumerator(std::size_t place) {
  return static_cast<Enum>(place);
}

auto number_from(double low, double high) {
  return [low, high](std::string_view text) { return parse_number(text, low, high); };
}

std::string any_text(std::string_view text) {
  return std::string(text);
}

Size parse_size(std::string_view text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> sides = split(lower, 'x');
  if (sides.size() != 2) fail("expected a width and a height, as in 1920x1080, not '{}'", text);
  return {static_cast<int>(parse_integer(sides[0], 1, kMaxImageSide)),
          static_cast<int>(parse_integer(sides[1], 1, kMaxImageSide))};
}

void add_param(ViewOptions& options, std::string_view text) {
  constexpr double kLargest = 1e300;
  const std::vector<std::string_view> parts = split(text, '=');
  if (parts.size() < 2 || parts[0].empty()) fail("expected name=value, not '{}'", text);
  const std::string_view value = text.substr(text.find('=') + 1);
  const auto [param, is_new] = options.params.try_emplace(std::string(parts[0]));
  if (!is_new) fail("{} is given more than once", in_quotes(parts[0]));
  try {
    param->second = parse_number(value, -kLargest, kLargest);
  } catch (const Error&) {
    param->second = std::string(value);  // An expression, which the scene will check.
  }
}

std::string params_text(const ViewOptions& options) {
  std::string text;
  for (const auto& [name, value] : options.params) {
    text +=
        name + "=" +
        (value.expression() != nullptr ? text_of(*value.expression()) : text_of(value.plain())) +
        ";";
  }
  return text;
}

void add_views(ViewOptions& options, std::string_view text) {
  Names names = view_names();
  names.emplace_back("all");
  Names& views = options.model.views;
  for (const std::string_view part : split(text, ',')) {
    const std::string& name = names[parse_choice(part, names)];
    for (const std::string& view : name == "all" ? view_names() : Names{name}) {
      if (std::ranges::count(views, view) == 0) views.push_back(view);
    }
  }
}

std::string views_text(const ViewOptions& options) {
  std::string text;
  for (const std::string& view : options.model.views) text += view + ",";
  return text;
}

void add_allowed(ViewOptions& options, std::string_view folder) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored)) {
    fail("{} is not a folder", in_quotes(folder));
  }
  options.allow.emplace_back(folder);
}

void take_environment(ViewOptions& options, std::string_view text) {
  if (text.empty()) fail("expected a .hdr file, or studio");
  options.model.environment = lower_case(text) == kStudio ? kStudio : text;
}

/// A file counts by its contents, among those that were read.
std::string environment_text(const ViewOptions& options) {
  const std::optional<std::string>& name = options.model.environment;
  return !name ? "" : name == kStudio ? *name : "file";
}

std::vector<ViewOption> make_table() {
  using View = ViewOptions;
  using Model = ModelOptions;
  const auto sample_count = [](std::size_t place) { return 1 << (2 * place); };
  // What it lets a model read shows in the list of files.
  const auto no_text = [](const View& /*options*/) { return std::string(); };
  Names views = view_names();
  views.emplace_back("all");
  return {option("--size", "WxH", &View::size, parse_size,
                 "Image size in pixels (default: the scene's, or 800x600)"),
          option("--scale", "F", &View::scale, number_from(1e-4, kMaxImageSide),
                 "The same picture with F times the pixels each way"),
          choice("--samples", {"1", "4", "16"}, &View::samples, sample_count,
                 "Samples a pixel (default: the scene's, or 4)"),
          option("--background", "COLOR", &View::background, parse_color,
                 "#rrggbb, a CSS name or transparent"),
          choice("--renderer", {"pipeline", "canvas"}, &View::renderer, enumerator<RendererKind>,
                 "Draw as a GPU or as Canvas 2D does"),
          {"-D,--define", "NAME=VALUE",
           "Set one of the scene's params to a number or an expression; may repeat", add_param,
           params_text, true},
          option("--fps", "F", &View::fps, number_from(1e-3, kMaxFps),
                 "Frames a second (default: the scene's, or 30)"),
          option("--duration", "SECONDS", &View::duration, number_from(1e-6, kMaxSeconds),
                 "Length of the animation"),
          option("--clip", "NAME", &View::clip, any_text,
                 "Play this animation of a model: a name, a number from 0, or none"),
          flag("--turntable", &View::turntable,
               "Circle the contents once, in 4 s unless there is a duration"),
          {"--allow", "DIR", "Let models read textures and the like from here; may repeat",
           add_allowed, no_text, true},

          choice("--style", {"solid", "edges", "plain", "wire", "technical"}, &Model::style,
                 enumerator<ModelStyle>, "Model: how it is drawn"),
          option("--color", "COLOR", &Model::color, parse_color,
                 "Model: its colour, which multiplies any of its own"),
          option("--azimuth", "DEGREES", &Model::azimuth, number_from(-1e6, 1e6),
                 "Model: look from this side (default 30)"),
          option("--elevation", "DEGREES", &Model::elevation, number_from(-1e6, 1e6),
                 "Model: look from this height (default 20)"),
          option("--zoom", "F", &Model::zoom, number_from(1e-6, 1e6),
                 "Model: magnify the fitted view (default 1)"),
          choice("--up", {"x", "y", "z"}, &Model::up, enumerator<Axis>,
                 "Model: the upward axis (default z for STL and 3MF, else y)"),
          option("--fov", "DEGREES", &Model::fov, number_from(0.01, 179),
                 "Model: the vertical field of view (default 30 for solid and edges, else 45)"),
          option("--camera", "NAME|N", &Model::camera, any_text,
                 "Model: look through one of the file's own cameras"),
          flag("--orthographic", &Model::orthographic, "Model: no perspective"),
          {"--views", "LIST",
           "Model: one image each of front, back, left, right, top, bottom, iso; or all", add_views,
           views_text, true, views},
          flag("--sheet", &Model::sheet, "Model: the views, or all of them, in one labelled image"),
          {"--environment",
           "FILE.hdr|studio",
           "Model: the light from all round (default studio)",
           take_environment,
           environment_text,
           false,
           {std::string(kStudio)}},
          option("--exposure", "F", &Model::exposure, number_from(0, 1e6),
                 "Model: multiply the light (default 1)"),
          flag("--ground", &Model::ground, "Model: cast a soft shadow on an unseen floor"),
          option("--variant", "NAME", &Model::variant, any_text,
                 "Model: one of its material variants")};
}

}  // namespace

const std::vector<ViewOption>& view_option_table() {
  static const std::vector<ViewOption> table = make_table();
  return table;
}

void set_option(ViewOptions& options, std::string_view name, std::string_view value) {
  for (const ViewOption& row : view_option_table()) {
    if (std::ranges::count(split(row.names, ','), name) == 0) continue;
    if (row.value_name.empty() && !value.empty()) fail("{}: takes no value", name);
    return naming(name, [&] { row.set(options, value); });
  }
  fail("unknown option {}", in_quotes(name));
}

std::vector<std::string> model_options_given(const ModelOptions& model) {
  Names names;
  for (const ViewOption& row : view_option_table()) {
    if (row.text({.model = model}) != row.text({})) names.push_back(row.names);
  }
  return names;
}

std::string pixel_options_text(const ViewOptions& options) {
  std::string text;
  for (const ViewOption& row : view_option_table()) {
    text += row.names + "=" + row.text(options) + "\n";
  }
  return text;
}

}  // namespace pinhole
