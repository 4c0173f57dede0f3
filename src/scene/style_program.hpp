#pragma once

#include <span>

#include "core/draw_list.hpp"
#include "core/model.hpp"
#include "pinhole/scene.hpp"
#include "scene/formula.hpp"

namespace pinhole {

/// What the rest of the scene decides about the defaults of styles.
struct StyleDefaults {
  Shading shading = Shading::smooth;
  RendererKind renderer = RendererKind::pipeline;
  double pixel_scale = 1;
  std::optional<Color> ink = {};
};

/// One mesh of an object, with all of its style that is the same for every copy and moment.
struct StyledPart {
  Draw prototype;  ///< Its matrix leads from the mesh to the object.
  bool stroke_takes_object_color = false;
  /// Stands in for the object's colour in strokes and points, where nothing gives them one.
  std::optional<Color> ink = {};
  std::shared_ptr<const TextureMap> texture = {};  ///< What the prototype points to.
};

/// An object's style keys, inherited ones included, but for `opacity`. Each number keeps the
/// `repeat` of the place where it was written.
class StyleProgram {
 public:
  StyleProgram() = default;
  StyleProgram(StyleProgram inherited, const Object& object, Compiler& compiler,
               const Place& place);

  bool has_texture() const { return texture_ != nullptr; }

  /// Settles the defaults, which depend on the mesh and its material.
  StyledPart style(const ModelPart& part, bool is_from_model, const StyleDefaults& defaults,
                   const Place& place) const;

  /// Gives each copy's draw of `part`, which holds the prototype, its colours and numbers.
  void evaluate(const Batch& batch, const StyledPart& part, const Column& opacity,
                std::span<Draw* const> draws) const;

 private:
  struct StrokeProgram;
  struct PointProgram;

  std::shared_ptr<const TextureMap> texture_for(const Mesh& mesh, const Material& material,
                                                const Place& place) const;

  std::shared_ptr<const PaintFormula> color_;
  std::shared_ptr<const Formula> specular_;
  std::shared_ptr<const Formula> shininess_;
  std::shared_ptr<const StrokeProgram> stroke_;
  std::shared_ptr<const PointProgram> points_;
  TexturePtr texture_;
  std::optional<Filter> filter_;
  std::optional<Wrap> wrap_;
  std::optional<Shading> shading_;
  std::optional<Cull> cull_;
  std::optional<bool> fill_;
};

}  // namespace pinhole
