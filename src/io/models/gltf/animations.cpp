#include "io/models/gltf/animations.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "io/models/gltf/accessors.hpp"

namespace pinhole {
namespace {

using Property = Channel::Property;
using Interpolation = Channel::Interpolation;

std::optional<Property> property_named(std::string_view path) {
  if (path == "translation") return Property::translation;
  if (path == "rotation") return Property::rotation;
  if (path == "scale") return Property::scale;
  if (path == "weights") return Property::morph_weights;
  return {};
}

/// A channel without its keys, from a JSON pointer such as "/nodes/3/scale".
std::optional<Channel> channel_at_pointer(const GltfDocument& document, std::string_view pointer) {
  constexpr std::string_view kNodes = "/nodes/";
  if (!pointer.starts_with(kNodes)) return {};
  std::size_t node = document.nodes.size();
  const char* const end = pointer.data() + pointer.size();
  const std::string_view rest(std::from_chars(pointer.data() + kNodes.size(), end, node).ptr, end);
  if (node >= document.nodes.size() || !rest.starts_with('/')) return {};
  const std::optional<Property> property = property_named(rest.substr(1));
  return property ? std::optional(Channel{node, *property}) : std::nullopt;
}

/// A channel without its keys; unset if it drives nothing that we move.
std::optional<Channel> channel_for(const GltfDocument& document, const GltfObject& target) {
  const std::string_view pointer = target.extension("KHR_animation_pointer").text("pointer");
  if (!pointer.empty()) {
    std::optional<Channel> channel = channel_at_pointer(document, pointer);
    if (!channel) {
      document.references.warn(fmt::format(
          "KHR_animation_pointer is played only for the poses of nodes, so {} stays as it is",
          in_quotes(pointer.substr(pointer.rfind('/') + 1))));
    }
    return channel;
  }
  const std::optional<std::size_t> node = document.nodes.index(target, "node");
  const std::optional<Property> property = property_named(target.text("path"));
  if (node && !property) {
    document.references.warn(
        fmt::format("the animation of {} is not played", in_quotes(target.text("path"))));
  }
  return node && property ? std::optional(Channel{*node, *property}) : std::nullopt;
}

void read_keys(const GltfDocument& document, const GltfObject& sampler, Channel& channel) {
  const std::string_view interpolation = sampler.text("interpolation");
  if (interpolation == "STEP") channel.interpolation = Interpolation::step;
  if (interpolation == "CUBICSPLINE") channel.interpolation = Interpolation::cubic_spline;
  const std::size_t input = document.accessors.index(sampler.require("input"));
  const std::size_t output = document.accessors.index(sampler.require("output"));
  const int components = components_of(channel.property);
  naming(sampler, [&] {
    channel.times = Accessor(document, input).read_numbers(1);
    channel.values = Accessor(document, output).read_numbers(components);
  });
  if (channel.times.empty() || !std::ranges::is_sorted(channel.times)) {
    sampler.fail("accessor {}: expected keyframe times in order", input);
  }
  const std::size_t entries =
      channel.times.size() * (channel.interpolation == Interpolation::cubic_spline ? 3 : 1);
  if (channel.property == Property::morph_weights ? channel.values.size() % entries != 0
                                                  : channel.values.size() != entries * components) {
    sampler.fail("accessor {}: the values do not match the {} keyframes", output,
                 channel.times.size());
  }
}

}  // namespace

Rig::Animation read_animation(const GltfDocument& document, std::size_t index) {
  const GltfObject& source = document.animations[index];
  const GltfList samplers(source, "samplers", "sampler");
  Rig::Animation animation{source.name()};
  for (const Json entry : source.list("channels")) {
    const GltfObject driver(entry);
    std::optional<Channel> channel = channel_for(document, driver.object("target"));
    if (!channel) continue;
    read_keys(document, samplers[samplers.index(driver.require("sampler"))], *channel);
    animation.channels.push_back(std::move(*channel));
  }
  return animation;
}

}  // namespace pinhole
