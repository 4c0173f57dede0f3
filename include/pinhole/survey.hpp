#pragma once

#include <string>
#include <vector>

#include "pinhole/compare.hpp"
#include "pinhole/render.hpp"
#include "pinhole/view.hpp"

// A model from every side, in one picture: its golden, and what `render --survey` draws.
namespace pinhole {

struct SurveyPanel {
  std::string label;
  ImageRegion region;
};

struct SurveySheet {
  Image image;
  std::vector<SurveyPanel> panels = {};
  bool is_blank = false;  ///< Whether the model can be seen from no side.
};

/// Draws the default view, the six sides, the normals, the inside, and each variant, camera and
/// clip. `model` is what `load_scene` made of a model file. `options.size` is that of the default
/// view; the other panels are about half as high. The cameras also frame `other`, if given, so that
/// two models which are given each other are seen alike. Throws Error.
SurveySheet draw_survey(const Scene& model, const ViewOptions& options = {},
                        const RenderOptions& render_options = {}, const Scene* other = nullptr);

}  // namespace pinhole
