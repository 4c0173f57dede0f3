#include "io/models/gltf/fixtures.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "base/portable_math.hpp"

namespace pinhole {
namespace {

constexpr double kPi = std::numbers::pi;
/// Finding a fault's place walks the whole file, so past this many the load fails.
constexpr int kMostFaults = 100;

std::optional<double> positive(const GltfObject& owner, std::string_view key) {
  const double value = owner.number(key, 0);
  return value > 0 ? std::optional(value) : std::nullopt;
}

ModelLight read_light(const GltfObject& source) {
  constexpr std::array<std::string_view, 3> kKinds{"directional", "point", "spot"};
  constexpr double kBrightest = 1e12;
  const std::vector<double> color = source.numbers("color", {1, 1, 1});
  ModelLight light{.kind = static_cast<ModelLight::Kind>(source.require("type").choice(kKinds)),
                   .color = glm::clamp(glm::dvec3(color[0], color[1], color[2]), 0.0, kBrightest),
                   .intensity = std::clamp(source.number("intensity", 1), 0.0, kBrightest),
                   .range = positive(source, "range")};
  if (light.kind != ModelLight::Kind::spot) return light;
  const GltfObject spot = source.object("spot");
  light.outer_cone = std::clamp(spot.number("outerConeAngle", kPi / 4), 0.0, kPi / 2);
  light.inner_cone = std::clamp(spot.number("innerConeAngle", 0), 0.0, light.outer_cone);
  return light;
}

ModelCamera read_camera(const GltfObject& source) {
  constexpr std::array<std::string_view, 2> kKinds{"perspective", "orthographic"};
  const std::size_t kind = source.require("type").choice(kKinds);
  const GltfObject lens(source.require(kKinds[kind]));
  ModelCamera camera{.name = source.name(),
                     .near = std::max(lens.number("znear", 0), 0.0),
                     .far = positive(lens, "zfar")};
  if (camera.far && *camera.far <= camera.near) lens.fail("zfar must lie beyond znear");
  if (kind == 0) {
    const double radians = lens.require("yfov").number();
    if (radians <= 0 || radians >= kPi) lens.fail("yfov must lie between 0 and pi");
    camera.fov = portable::degrees(radians);
  } else {
    camera.height = 2 * std::abs(lens.require("ymag").number());
    if (camera.height == 0) lens.fail("ymag must not be 0");
  }
  return camera;
}

}  // namespace

void read_fixtures(const GltfDocument& document, const std::vector<std::size_t>& nodes, Rig& rig) {
  int faults = 0;
  const auto or_warn = [&](std::string_view kind, const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      if (++faults > kMostFaults) throw;
      document.references.warn(fmt::format("{}: the {} is left out", error.what(), kind));
    }
  };
  std::multimap<std::size_t, std::pair<std::size_t, ModelCamera>> cameras;
  for (const std::size_t index : nodes) {
    const GltfObject& node = document.nodes[index];
    or_warn("light", [&] {
      const GltfObject light =
          document.lights.entry(node.extension("KHR_lights_punctual"), "light");
      if (light) rig.lights.emplace_back(index, read_light(light));
    });
    or_warn("camera", [&] {
      const std::optional<std::size_t> number = document.cameras.index(node, "camera");
      if (!number) return;
      ModelCamera camera = read_camera(document.cameras[*number]);
      if (camera.name.empty()) camera.name = node.name();
      cameras.emplace(*number, std::pair(index, std::move(camera)));
    });
  }
  for (auto& [number, placed] : cameras) rig.cameras.push_back(std::move(placed));
}

}  // namespace pinhole
