#include "scene/params.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kMaxDerivedParams = 1024;

/// Adds the params that it uses first. `waiting` holds those that need this one.
void derive(const std::string& name, const Scene& scene, std::vector<std::string_view>& waiting,
            Vocabulary& vocabulary) {
  if (vocabulary.has_param(name)) return;
  if (std::ranges::count(waiting, name) > 0) {
    fail("params.{}: is worked out from itself{}", name,
         waiting.back() == name ? "" : ", by way of " + in_quotes(waiting.back()));
  }
  const std::string& text = scene.derived_params.at(name);
  waiting.emplace_back(name);
  for (const std::string_view used : variables_in(text)) {
    const auto other = scene.derived_params.find(used);
    if (other != scene.derived_params.end()) derive(other->first, scene, waiting, vocabulary);
  }
  waiting.pop_back();

  const auto expression = naming(
      "params." + name, [&] { return std::make_shared<const Expression>(text, vocabulary); });
  if (const std::optional<double> value = expression->constant()) {
    if (!std::isfinite(*value)) fail("params.{}: the value is not finite", name);
    vocabulary.params[name] = *value;
  } else {
    vocabulary.timed_params[name] = expression;
  }
}

}  // namespace

void add_params(const Scene& scene, Vocabulary& vocabulary) {
  for (const auto& param : scene.params) {
    naming("params", [&] { check_param_name(param.first); });
    if (!std::isfinite(param.second)) fail("params.{}: the value is not finite", param.first);
  }
  vocabulary.params = scene.params;
  if (scene.derived_params.size() > kMaxDerivedParams) {
    fail("params: at most {} may be expressions", kMaxDerivedParams);
  }
  for (const auto& param : scene.derived_params) {
    naming("params", [&] { check_param_name(param.first); });
  }
  std::vector<std::string_view> waiting;
  for (const auto& param : scene.derived_params) derive(param.first, scene, waiting, vocabulary);
}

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
