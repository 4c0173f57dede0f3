#include <algorithm>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "pinhole/scene.hpp"

namespace pinhole {

void set_param(Scene& scene, std::string_view name, const Number& value) {
  const std::string key(name);
  if (value.keyframes() != nullptr) fail("the param {} cannot be keyframes", in_quotes(name));
  if (scene.params.erase(key) + scene.derived_params.erase(key) == 0) {
    std::vector<std::string_view> names;
    for (const auto& param : scene.params) names.emplace_back(param.first);
    for (const auto& param : scene.derived_params) names.emplace_back(param.first);
    fail("unknown param {}; {}", in_quotes(name), suggestion(name, names));
  }
  if (value.expression() != nullptr) {
    scene.derived_params[key] = *value.expression();
  } else {
    scene.params[key] = value.plain();
  }
}

Scene with_variant(Scene scene, std::string_view name) {
  const std::vector<SceneVariant> variants = std::exchange(scene.variants, {});
  const auto variant = std::ranges::find(variants, name, &SceneVariant::name);
  if (variant == variants.end()) {
    std::vector<std::string_view> names;
    names.reserve(variants.size());
    for (const SceneVariant& known : variants) names.emplace_back(known.name);
    fail("the scene has no variant {}; {}", in_quotes(name), suggestion(name, names));
  }
  naming("variants." + variant->name, [&] {
    for (const auto& param : variant->params) set_param(scene, param.first, param.second);
  });
  return scene;
}

}  // namespace pinhole
