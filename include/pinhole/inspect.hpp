#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "pinhole/box.hpp"
#include "pinhole/render.hpp"

// The numbers behind a picture, as `pinhole inspect` and `pinhole compare` give them.
// docs/commands.md has their meanings.
namespace pinhole {

/// Each counts from 0, and is the first unless given.
struct InspectChoice {
  std::optional<std::string> object = {};  ///< A name, or a place such as "objects[2]".
  std::optional<std::size_t> copy = {};    ///< Of a repeated object, or a part of a model.
  std::optional<std::size_t> vertex = {};
  /// Unset, the top level if it has the object, or else the first panel that does.
  std::optional<std::size_t> panel = {};
};

/// One vertex, in each space on its way to the screen.
struct InspectedVertex {
  std::size_t index = 0;
  glm::dvec3 model{0};
  glm::dvec3 world{0};
  glm::dvec3 view{0};
  glm::dvec4 clip{0};
  std::optional<glm::dvec3> ndc = {};     ///< Unset behind the eye.
  std::optional<glm::dvec2> screen = {};  ///< Likewise.
  bool inside = false;                    ///< Whether it survives clipping.
};

struct InspectedObject {
  std::string name;
  std::size_t copy = 0;
  std::size_t copies = 0;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  glm::dmat4 world_from_model{1};
  std::optional<InspectedVertex> vertex = {};
};

/// Of the top level, or of one panel, within which screen positions then lie.
struct InspectedScene {
  double seconds = 0;
  std::int64_t frames = 0;
  std::optional<std::size_t> panel = {};
  Size size = {};
  std::size_t meshes = 0;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  std::size_t lines = 0;               ///< Polylines.
  Box bounds = {};                     ///< In the world.
  std::optional<glm::dvec3> eye = {};  ///< Unset for a `pixels` camera.
  glm::dmat4 view_from_world{1};
  glm::dmat4 clip_from_view{1};
  std::optional<InspectedObject> object = {};  ///< Unset if there is no mesh.
};

/// Throws Error if the scene lacks what is chosen.
InspectedScene inspect_scene(const Scene& scene, double seconds = 0,
                             const InspectChoice& choice = {});

/// A primitive at one sample.
struct InspectedFragment {
  enum class Kind : std::uint8_t { triangle, stroke, point };

  std::string object;
  std::size_t copy = 0;
  std::uint32_t id = 0;  ///< As in the id pass.
  Kind kind = Kind::triangle;
  std::uint32_t index = 0;     ///< The mesh's triangle or vertex, or the stroke's piece.
  Triangle vertices = {};      ///< Of a triangle.
  glm::dvec3 barycentrics{0};  ///< Their perspective-correct shares.
  double depth = 0;            ///< z / w, from 0 on the near plane to 1 on the far one.
  double distance = 0;         ///< Along the camera's axis.
  Rgba8 color = {};            ///< As shaded at the pixel's centre.
};

struct InspectedSample {
  glm::dvec2 position{0};                    ///< In pixels.
  std::vector<InspectedFragment> won = {};   ///< From front to back.
  std::vector<InspectedFragment> lost = {};  ///< Likewise.
};

struct InspectedPixel {
  Rgba8 color = {};  ///< In the finished image.
  bool under_screen_object = false;
  bool under_label = false;
  std::optional<std::size_t> panel = {};  ///< The one that the samples are of.
  std::vector<InspectedSample> samples = {};
};

/// `pixel` counts from the top left. Throws Error outside the image, and for the canvas renderer.
InspectedPixel inspect_pixel(const Scene& scene, glm::ivec2 pixel, double seconds = 0,
                             const RenderOptions& options = {});

/// How the two renderers differ on the same strokes and points. A pixel's difference is that of
/// its most different channel, premultiplied, in levels of 255.
struct RendererComparison {
  Image sheet;  ///< Three labelled panels: pipeline, canvas and difference.
  std::size_t pipeline_inked = 0;
  std::size_t canvas_inked = 0;
  std::size_t either_inked = 0;
  std::size_t differing = 0;
  double mean_difference = 0;  ///< Over the pixels that either inks.
  int largest_difference = 0;
};

/// Faces are neither painted nor hide anything.
RendererComparison compare_renderers(Scene scene, double seconds = 0,
                                     const RenderOptions& options = {});

}  // namespace pinhole
