#include "models/gltf_builder.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace pinhole::test {

Gltf& Gltf::add_view(const std::string& bytes) {
  set(fmt::format("/bufferViews/{}", views_++),
      fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", buffer_.size(),
                  bytes.size()));
  buffer_ += bytes + std::string(3 - (bytes.size() + 3) % 4, '\0');
  return set("/buffers/0/byteLength", std::to_string(buffer_.size()));
}

Gltf& Gltf::add_accessor(const char* type, int count, int code) {
  return set(fmt::format("/accessors/{}", accessors_++),
             fmt::format(R"({{"bufferView": {}, "type": "{}", "count": {}, "componentType": {}}})",
                         views_ - 1, type, count, code));
}

Gltf& Gltf::set(std::string place, std::string_view value) {
  if (place.starts_with('@')) place.replace(0, 1, "/meshes/0/primitives/0");
  settings_.emplace_back(std::move(place), value);
  return *this;
}

std::string Gltf::glb() const {
  using Json = nlohmann::json;
  Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  for (const auto& [place, value] : settings_) json[Json::json_pointer(place)] = Json::parse(value);
  std::string text = json.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t n) { return bytes_of({static_cast<std::uint32_t>(n)}); };
  return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" +
         text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
}

ModelClip Gltf::clip(int node, std::string_view path, std::string_view interpolation) {
  const int output = accessors_ - 1;
  add<float>("SCALAR", 2, {1, 3})
      .set("/animations/0",
           fmt::format(R"({{"samplers": [{{"input": {}, "output": {}, "interpolation": "{}"}}],
               "channels": [{{"sampler": 0, "target": {{"node": {}, "path": "{}"}}}}]}})",
                       output + 1, output, interpolation, node, path));
  return load().clips.at(0);
}

}  // namespace pinhole::test
