#pragma once

#include <span>

#include "pinhole/object.hpp"
#include "pipeline/draw_list.hpp"
#include "scene/objects/materials.hpp"
#include "scene/objects/mesh_traits.hpp"
#include "scene/values/formula.hpp"

namespace pinhole {

/// What the rest of the scene decides about the defaults of styles.
struct StyleDefaults {
  bool is_lit = true;
  RendererKind renderer = RendererKind::pipeline;
  double pixel_scale = 1;
  std::optional<Color> ink = {};
};

/// A mesh to be styled.
struct PartToStyle {
  MeshTraits mesh;
  const Material* material = nullptr;  ///< The model's, if it gives one.
  bool is_from_model = false;
};

/// One mesh of an object, with all of its style that is the same for every copy and moment.
struct StyledPart {
  Draw prototype;  ///< Its matrix leads from the mesh to the object.
  bool stroke_takes_object_color = false;
  /// Stands in for the object's colour in strokes and points, where nothing gives them one.
  std::optional<Color> ink = {};
};

/// An object's style keys, inherited ones included, but for `opacity`. Each number keeps the
/// `repeat` of the place where it was written.
class CompiledStyle {
 public:
  CompiledStyle();
  CompiledStyle(const CompiledStyle& inherited, const Object& object, Compiler& compiler,
                const KeyPath& place);

  /// The style of a line that has this one's colour and depth test, and that stroke.
  CompiledStyle for_line(const StrokeStyle& stroke, Compiler& compiler, const KeyPath& place) const;

  bool has_texture() const;
  /// Null unless the object or one above it sets `color`.
  const PaintFormula* color() const;

  /// Settles the defaults, which depend on the mesh and its material. The prototype has no mesh.
  StyledPart style(const PartToStyle& part, const StyleDefaults& defaults, MaterialStore& materials,
                   const KeyPath& place) const;

  /// Gives each copy's draw of `part`, which holds the prototype, its colours and numbers.
  void evaluate(const CopyBatch& batch, const StyledPart& part, const Column& opacity,
                std::span<Draw* const> draws, MaterialStore& materials) const;

 private:
  struct Values;
  std::shared_ptr<const Values> values_;  ///< Never null. Its parent's, if an object sets nothing.
};

}  // namespace pinhole
