#include "scene/objects/compiled_text.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "pinhole/text.hpp"
#include "text/layout.hpp"

namespace pinhole {
namespace {

constexpr std::uint64_t kMaxTextInAll = 100'000'000;
constexpr Range kOffsetRange{-1e6, 1e6};

/// Its expressions can use the label's place in the world.
TextTemplate template_of(const std::string& text, Compiler& compiler, const KeyPath& place) {
  compiler.vocabulary.add_position_inputs();
  TextTemplate compiled(text, compiler, place);
  compiler.vocabulary.inputs.clear();
  const std::string missing = missing_glyphs(compiled.literals());
  if (!missing.empty()) place.fail("the font, DejaVu Sans, has no {}", missing);
  if (needs_right_to_left(compiled.literals())) {
    place.fail("right-to-left text, such as Hebrew or Arabic, cannot be set");
  }
  return compiled;
}

}  // namespace

CompiledText::CompiledText(const ObjectText& text, std::uint32_t copies, Compiler& compiler,
                           const KeyPath& place)
    : text_(template_of(text.text, compiler, place / "text")),
      at_(text.at, compiler, place / "at"),
      size_(text.size, compiler, place / "size", {0, kMaxTextSize / compiler.pixel_scale}),
      anchor_(text.anchor),
      pixel_scale_(compiler.pixel_scale),
      place_(place.text()) {
  const KeyPath offset = place / "offset";
  for (int axis = 0; axis < 2; ++axis) {
    offset_[axis] = {text.offset[axis], compiler, offset[axis], kOffsetRange};
  }
  compiler.expansion.text_bytes += std::uint64_t{copies} * text_.room();
  if (compiler.expansion.text_bytes > kMaxTextInAll) {
    place.fail("the scene's labels hold more than {} bytes in all", kMaxTextInAll);
  }
}

void CompiledText::evaluate(const CopyBatch& batch, std::span<const glm::dmat4> world_from_object,
                            std::span<Label* const> labels) const {
  std::array<Column, 3> at;
  std::array<Column, 2> offset;
  Column size;
  at_.evaluate(batch, at);
  size_.evaluate(batch, size);
  for (int axis = 0; axis < 2; ++axis) offset_[axis].evaluate(batch, offset[axis]);

  std::array<std::string*, kBatchSize> texts{};
  for (std::uint32_t k = 0; k < batch.size; ++k) {
    Label& label = *labels[k];
    const glm::dvec4 placed = world_from_object[k] * glm::dvec4(at[0][k], at[1][k], at[2][k], 1);
    label.at = glm::dvec3(placed) / placed.w;
    if (!std::isfinite(label.at.x + label.at.y + label.at.z)) {
      fail("{}: the label's place is not finite once transformed {}", place_, when(batch.moment));
    }
    label.offset = glm::dvec2(offset[0][k], offset[1][k]) * pixel_scale_;
    label.style.size = std::min(size[k] * pixel_scale_, kMaxTextSize);
    label.style.anchor = anchor_;
    for (int axis = 0; axis < 3; ++axis) at[axis][k] = label.at[axis];
    texts[k] = &label.text;
  }
  CopyBatch with_places = batch;
  with_places.inputs = at.data();
  text_.evaluate(with_places, std::span(texts).first(batch.size));
}

}  // namespace pinhole
