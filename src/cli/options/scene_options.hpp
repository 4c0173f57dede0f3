#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/options/command.hpp"
#include "pinhole/scene.hpp"
#include "pinhole/simd.hpp"
#include "scene/prepared_scene.hpp"

// The options of every command that renders.
namespace pinhole::cli {

enum class ModelStyle : std::uint8_t { solid, wire, technical };

/// How a model file is shown. A scene file says these things itself.
struct ModelOptions {
  std::optional<double> azimuth;
  std::optional<double> elevation;
  std::optional<double> zoom;
  std::optional<Axis> up;
  bool orthographic = false;
  std::optional<Color> color;
  std::optional<ModelStyle> style;
  std::vector<std::string> views;

  bool operator==(const ModelOptions&) const = default;
};

struct SceneOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> excludes;

  std::optional<Size> size;
  double scale = 1;
  std::optional<int> samples;
  std::optional<Color> background;
  std::optional<RendererKind> renderer;
  std::map<std::string, double> params;
  std::optional<double> fps;
  std::optional<double> duration;
  std::optional<std::string> clip;
  bool turntable = false;
  ModelOptions model;

  Simd simd = best_simd();
  bool stats = false;
  bool strict = false;
  bool quiet = false;
};

enum class Inputs : std::uint8_t { one, many };

/// INPUT, then a command's `own` options, then the shared ones. They write into `options`.
std::vector<Option> scene_options(SceneOptions& options, Inputs inputs, std::vector<Option> own);

/// The same text for any two sets of options that ask for the same pixels of an input and view.
std::string pixel_options_text(const SceneOptions& options);

/// Prints a warning unless `--quiet`; throws it as an Error under `--strict`.
void warn(const SceneOptions& options, const std::string& message);

}  // namespace pinhole::cli
