#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/scene.hpp"

// From a file and the program's options to the Scene that the program draws. Members are named
// after those options; docs/commands.md and docs/viewing.md give their meanings and defaults.
namespace pinhole {

enum class ModelStyle : std::uint8_t { solid, edges, plain, wire, technical };

/// How a model file is shown. A scene file says these things itself, and takes no notice of them.
struct ModelOptions {
  std::optional<ModelStyle> style = {};
  std::optional<Color> color = {};
  std::optional<double> azimuth = {};
  std::optional<double> elevation = {};
  std::optional<double> zoom = {};
  std::optional<double> fov = {};
  std::optional<Axis> up = {};
  bool orthographic = false;
  std::optional<std::string> camera = {};  ///< The name or number of one of the file's own.
  std::vector<std::string> views = {};     ///< Of `view_names()`.
  bool sheet = false;
  std::optional<std::string> environment = {};  ///< "studio" or a .hdr file.
  EnvironmentPtr loaded_environment =
      {};  ///< If set, that file's contents, to share between models.
  std::optional<double> exposure = {};
  bool ground = false;
  std::optional<std::string> variant = {};

  bool operator==(const ModelOptions&) const = default;
};

/// All that can change a pixel of an input, beside its files.
struct ViewOptions {
  std::optional<Size> size = {};
  double scale = 1;
  std::optional<int> samples = {};
  std::optional<Color> background = {};
  std::optional<RendererKind> renderer = {};
  std::map<std::string, Number> params = {};  ///< `-D`
  std::optional<double> fps = {};
  std::optional<double> duration = {};
  std::optional<std::string> clip = {};
  bool turntable = false;
  ModelOptions model = {};
  std::vector<std::filesystem::path> allow = {};  ///< More folders that models may read from.
};

/// front, back, left, right, top, bottom and iso.
std::vector<std::string> view_names();

/// Sets an option from its text on the command line: `set_option(options, "--size", "640x480")`.
/// A flag takes no value. Throws Error with what was expected.
void set_option(ViewOptions& options, std::string_view name, std::string_view value = {});

/// Changes a scene as the options do. Throws Error for a param or a clip that it lacks.
void apply_options(Scene& scene, const ViewOptions& options);

/// The same for the scene that `load_scene` made of a model file, which also gets its camera,
/// lights and style. `view` is one of `view_names()`, or empty.
void show_model(Scene& scene, const ViewOptions& options, std::string_view view = {});

/// A scene file or a model file as `pinhole render` shows it. `view` may name a scene's variant.
Scene load_view(const std::filesystem::path& input, const ViewOptions& options = {},
                std::string_view view = {});

}  // namespace pinhole
