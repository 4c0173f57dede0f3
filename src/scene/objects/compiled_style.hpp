#pragma once

#include <deque>
#include <mutex>
#include <span>

#include "model/model.hpp"
#include "pinhole/scene.hpp"
#include "pipeline/draw_list.hpp"
#include "scene/values/formula.hpp"

namespace pinhole {

/// What the rest of the scene decides about the defaults of styles.
struct StyleDefaults {
  Shading shading = Shading::smooth;
  RendererKind renderer = RendererKind::pipeline;
  double pixel_scale = 1;
  std::optional<Color> ink = {};
};

/// The materials of copies whose numbers differ. Several threads may add to it.
class VariedMaterials {
 public:
  Material& emplace_back(const Material& material) {
    const std::lock_guard lock(adding_);
    return materials_.emplace_back(material);
  }

 private:
  std::mutex adding_;
  std::deque<Material> materials_;
};

/// One mesh of an object, with all of its style that is the same for every copy and moment.
struct StyledPart {
  Draw prototype;  ///< Its matrix leads from the mesh to the object.
  bool stroke_takes_object_color = false;
  /// Stands in for the object's colour in strokes and points, where nothing gives them one.
  std::optional<Color> ink = {};
  std::shared_ptr<const Material> material = {};  ///< What the prototype points to.
};

/// An object's style keys, inherited ones included, but for `opacity`. Each number keeps the
/// `repeat` of the place where it was written.
class CompiledStyle {
 public:
  CompiledStyle() = default;
  CompiledStyle(CompiledStyle inherited, const Object& object, Compiler& compiler,
                const KeyPath& place);

  bool has_texture() const { return texture_ != nullptr; }

  /// Settles the defaults, which depend on the mesh and its material.
  StyledPart style(const ModelPart& part, bool is_from_model, const StyleDefaults& defaults,
                   const KeyPath& place) const;

  /// Gives each copy's draw of `part`, which holds the prototype, its colours and numbers.
  void evaluate(const CopyBatch& batch, const StyledPart& part, const Column& opacity,
                std::span<Draw* const> draws, VariedMaterials& varied) const;

 private:
  struct CompiledStroke;
  struct CompiledPoints;

  std::optional<TextureMap> texture_for(const Mesh& mesh, const Material& material,
                                        const KeyPath& place) const;

  std::shared_ptr<const PaintFormula> color_;
  std::shared_ptr<const Formula> specular_;
  std::shared_ptr<const Formula> shininess_;
  std::shared_ptr<const CompiledStroke> stroke_;
  std::shared_ptr<const CompiledPoints> points_;
  TexturePtr texture_;
  std::optional<Filter> filter_;
  std::optional<Wrap> wrap_;
  std::optional<Shading> shading_;
  std::optional<Cull> cull_;
  std::optional<bool> fill_;
};

}  // namespace pinhole
