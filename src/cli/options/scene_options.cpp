#include "cli/options/scene_options.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/console.hpp"
#include "cli/shell/model_view.hpp"
#include "cli/shell/threads.hpp"

namespace pinhole::cli {
namespace {

using Text = const std::string&;

Option number_option(std::string name, std::string value_name, std::string help,
                     std::optional<double>& target, double low, double high) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&target, low, high](Text text) { target = parse_number(text, low, high); }};
}

/// `choices` are in the order of the enumeration.
template <class Enum>
Option choice_option(std::string name, const std::vector<std::string>& choices, std::string help,
                     std::optional<Enum>& target) {
  std::string value_name;
  for (Text choice : choices) value_name += (value_name.empty() ? "" : "|") + choice;
  return {
      std::move(name),
      value_name,
      std::move(help),
      [&target, choices](Text text) { target = static_cast<Enum>(parse_choice(text, choices)); },
      false,
      choices};
}

Option color_option(std::string name, std::string help, std::optional<Color>& target) {
  return {std::move(name), "COLOR", std::move(help),
          [&target](Text text) { target = parse_color(text); }};
}

Size parse_size(Text text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> sides = split(lower, 'x');
  if (sides.size() != 2) fail("expected a width and a height, as in 1920x1080, not '{}'", text);
  return {static_cast<int>(parse_integer(sides[0], 1, kMaxImageSide)),
          static_cast<int>(parse_integer(sides[1], 1, kMaxImageSide))};
}

void take_param(Text text, std::map<std::string, double>& params) {
  constexpr double kLargest = 1e300;
  const std::vector<std::string_view> parts = split(text, '=');
  if (parts.size() != 2 || parts[0].empty()) fail("expected name=value, not '{}'", text);
  params[std::string(parts[0])] = parse_number(parts[1], -kLargest, kLargest);
}

std::vector<Option> picture_options(SceneOptions& options) {
  const std::vector<std::string> counts{"1", "4", "16"};
  return {
      {"--size", "WxH", "Image size in pixels (default: the scene's, or 800x600)",
       [&options](Text text) { options.size = parse_size(text); }},
      {"--scale", "F", "The same picture with F times the pixels each way",
       [&options](Text text) { options.scale = parse_number(text, 1e-4, kMaxImageSide); }},
      {"--samples", "1|4|16", "Samples a pixel (default: the scene's, or 4)",
       [&options, counts](Text text) { options.samples = 1 << (2 * parse_choice(text, counts)); },
       false, counts},
      color_option("--background", "#rrggbb, a CSS name or transparent", options.background),
      choice_option("--renderer", {"pipeline", "canvas"}, "Draw as a GPU or as Canvas 2D does",
                    options.renderer),
      {"-D", "NAME=VALUE", "Override one of the scene's params; may repeat",
       [&options](Text text) { take_param(text, options.params); }, true},
      number_option("--fps", "F", "Frames a second (default: the scene's, or 30)", options.fps,
                    1e-3, kMaxFps),
      number_option("--duration", "SECONDS", "Length of the animation", options.duration, 1e-6,
                    kMaxSeconds),
      {"--clip", "NAME", "Play this animation of a model: a name, a number from 0, or none",
       [&options](Text text) { options.clip = text; }},
      flag("--turntable", "Circle the contents once, in 4 s unless there is a duration",
           options.turntable)};
}

std::vector<Option> model_options(ModelOptions& model) {
  const auto take_views = [&model](Text text) {
    const std::vector<std::string> names = view_names();
    for (const std::string_view part : split(text, ',')) {
      Text view = names[parse_choice(part, names)];
      if (std::ranges::count(model.views, view) == 0) model.views.push_back(view);
    }
  };
  return {
      number_option("--azimuth", "DEGREES", "Model: look from this side (default 30)",
                    model.azimuth, -1e6, 1e6),
      number_option("--elevation", "DEGREES", "Model: look from this height (default 20)",
                    model.elevation, -1e6, 1e6),
      number_option("--zoom", "F", "Model: magnify the fitted view (default 1)", model.zoom, 1e-6,
                    1e6),
      choice_option("--up", {"x", "y", "z"},
                    "Model: the upward axis (default z for STL and 3MF, else y)", model.up),
      flag("--orthographic", "Model: no perspective", model.orthographic),
      color_option("--color", "Model: its colour, which multiplies any of its own", model.color),
      choice_option("--style", {"solid", "wire", "technical"}, "Model: how it is drawn",
                    model.style),
      {"--views", "LIST", "Model: one image each of front, back, left, right, top, bottom, iso",
       take_views, true, view_names()}};
}

std::vector<Option> running_options(SceneOptions& options) {
  const auto take_simd = [&options](Text text) {
    const std::vector<Simd> usable = usable_simd();
    std::vector<std::string> names;
    names.reserve(usable.size());
    for (const Simd simd : usable) names.emplace_back(simd_name(simd));
    options.simd = usable[parse_choice(text, names)];
  };
  return {
      threads_option(),
      {"--simd", "NAME", "An instruction set from `pinhole info` (default: the best)", take_simd},
      flag("--stats", "Print counts and times on standard error", options.stats),
      flag("--strict", "Turn warnings into errors", options.strict),
      flag("-q,--quiet", "Print no progress, warnings or names of files", options.quiet)};
}

template <class T>
std::string text_of(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::to_string(static_cast<int>(value));
  } else if constexpr (std::is_same_v<T, Color>) {
    return fmt::format("{},{},{},{}", value.r, value.g, value.b, value.a);
  } else if constexpr (std::is_same_v<T, Size>) {
    return fmt::format("{}x{}", value.width, value.height);
  } else {
    return fmt::format("{}", value);
  }
}

}  // namespace

std::vector<Option> scene_options(SceneOptions& options, Inputs inputs, std::vector<Option> own) {
  const bool many = inputs == Inputs::many;
  std::vector<Option> all{{"INPUT", "",
                           many ? "Scene files (- for standard input), model files or folders"
                                : "A scene file (- for standard input) or a model file",
                           [&options](Text text) { options.inputs.push_back(text); }, many}};
  if (many) {
    own.push_back({"--exclude", "GLOB",
                   "In folders, skip the files and folders that match; may repeat",
                   [&options](Text text) { options.excludes.push_back(text); }, true});
  }
  for (const std::vector<Option>& group :
       {own, picture_options(options), model_options(options.model), running_options(options)}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

std::string pixel_options_text(const SceneOptions& options) {
  std::string text = fmt::format("scale={}\nturntable={}\northographic={}\n", options.scale,
                                 options.turntable, options.model.orthographic);
  const auto add = [&text](std::string_view name, const auto& value) {
    if (value) text += fmt::format("{}={}\n", name, text_of(*value));
  };
  add("size", options.size);
  add("samples", options.samples);
  add("background", options.background);
  add("renderer", options.renderer);
  add("fps", options.fps);
  add("duration", options.duration);
  add("clip", options.clip);
  add("azimuth", options.model.azimuth);
  add("elevation", options.model.elevation);
  add("zoom", options.model.zoom);
  add("up", options.model.up);
  add("color", options.model.color);
  add("style", options.model.style);
  for (const auto& [name, value] : options.params) text += fmt::format("-D {}={}\n", name, value);
  return text;
}

void warn(const SceneOptions& options, const std::string& message) {
  if (options.strict) throw Error(message);
  if (!options.quiet) print_warning(message);
}

}  // namespace pinhole::cli
