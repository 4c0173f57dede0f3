#pragma once

#include <span>

#include "pinhole/object.hpp"
#include "pipeline/draw_list.hpp"
#include "scene/values/text_template.hpp"

namespace pinhole {

/// An object's label, compiled.
class CompiledText {
 public:
  /// The scene has that many `copies` of the object.
  CompiledText(const ObjectText& text, std::uint32_t copies, Compiler& compiler,
               const KeyPath& place);

  /// Sets all of each copy's label but its colour and `on_screen`.
  void evaluate(const CopyBatch& batch, std::span<const glm::dmat4> world_from_object,
                std::span<Label* const> labels) const;

 private:
  TextTemplate text_;
  VectorFormula at_;
  Formula size_;
  std::array<Formula, 2> offset_;
  Anchor anchor_;
  double pixel_scale_;
  std::string place_;
};

}  // namespace pinhole
