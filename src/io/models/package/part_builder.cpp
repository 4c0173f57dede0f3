#include "io/models/package/part_builder.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "io/models/conventions.hpp"

namespace pinhole {
namespace {

constexpr VertexIndex kUnused = ~VertexIndex{0};

bool is_one_color(const CornerColors& colors) {
  return colors[0] == colors[1] && colors[0] == colors[2];
}

}  // namespace

void PartBuilder::add(const Triangle& triangle, const Coat& coat, std::size_t layer) {
  const bool is_translucent =
      coat.colors && std::ranges::any_of(*coat.colors, [](Rgba8 color) { return color.a < 255; });
  const Key key{layer, coat.material, coat.uvs.has_value(), coat.colors.has_value(),
                is_translucent};
  if (last_batch_ == nullptr || key != last_key_) {
    const auto [entry, is_new] = batches_.try_emplace(key, Batch{coat.material});
    last_key_ = key;
    last_batch_ = &entry->second;
    if (is_new) layers_[layer].push_back(last_batch_);
  }
  last_batch_->triangles.push_back(triangle);
  if (coat.colors) last_batch_->colors.push_back(*coat.colors);
  if (coat.uvs) last_batch_->uvs.push_back(*coat.uvs);
}

Parts PartBuilder::finish(const MeshData& vertices) {
  new_indices_.assign(vertices.positions.size(), kUnused);
  Parts parts;
  for (const auto& [layer, batches] : layers_) {
    for (Batch* const batch : batches) parts.push_back(part_of(*batch, vertices));
  }
  return parts;
}

ModelPart PartBuilder::part_of(Batch& batch, const MeshData& vertices) {
  const bool has_gradients = !std::ranges::all_of(batch.colors, is_one_color);
  const bool shares_vertices = !has_gradients && batch.uvs.empty();
  MeshData mesh{.origin = vertices.origin, .triangles = std::move(batch.triangles)};
  Buffer<VertexIndex> sources;
  for (Triangle& triangle : mesh.triangles) {
    for (VertexIndex& index : triangle) {
      if (index >= new_indices_.size()) {
        fail("vertex {} is out of range: there are {}", index, new_indices_.size());
      }
      if (new_indices_[index] == kUnused || !shares_vertices) {
        new_indices_[index] = static_cast<VertexIndex>(sources.size());
        sources.push_back(index);
      }
      index = new_indices_[index];
    }
  }
  check_vertex_count(sources.size());
  mesh.positions.resize(sources.size());
  for (std::size_t k = 0; k < sources.size(); ++k) {
    mesh.positions[k] = vertices.positions[sources[k]];
    new_indices_[sources[k]] = kUnused;
  }
  for (const CornerUvs& uvs : batch.uvs) {
    for (const glm::vec2 uv : uvs) mesh.uvs[0].push_back(uv);
  }

  std::shared_ptr<Material> material;
  if (batch.material != nullptr) material = std::make_shared<Material>(*batch.material);
  if (has_gradients) {
    for (const CornerColors& colors : batch.colors) {
      for (const Rgba8 color : colors) mesh.colors.push_back(color);
    }
  } else if (std::ranges::adjacent_find(batch.colors, std::not_equal_to()) != batch.colors.end()) {
    for (const CornerColors& colors : batch.colors) mesh.triangle_colors.push_back(colors[0]);
  } else if (!batch.colors.empty()) {
    if (material == nullptr) material = std::make_shared<Material>();
    material->color = to_color(batch.colors[0][0]);
  }
  batch = {};
  return {.mesh = std::make_shared<Mesh>(std::move(mesh)), .material = std::move(material)};
}

}  // namespace pinhole
