#include "io/models/assemble_parts.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "io/models/conventions.hpp"
#include "io/models/point_cloud.hpp"
#include "io/models/two_sided.hpp"

namespace pinhole {
namespace {

using Batches = std::vector<const FaceBatch*>;

template <class T>
bool any_has(const Batches& batches, Buffer<T> FaceBatch::*array) {
  return std::ranges::any_of(batches, [&](const FaceBatch* b) { return !(b->*array).empty(); });
}

/// One entry a triangle from all the batches, or none if no batch has any.
template <class T>
Buffer<T> joined(const Batches& batches, Buffer<T> FaceBatch::*array, T absent) {
  if (!any_has(batches, array)) return {};
  std::vector<std::size_t> starts{0};
  for (const FaceBatch* batch : batches) starts.push_back(starts.back() + batch->triangles.size());
  Buffer<T> all(starts.back());
  parallel_ranges(batches.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      T* const rest = std::ranges::copy(batches[k]->*array, all.data() + starts[k]).out;
      std::fill(rest, all.data() + starts[k + 1], absent);
    }
  });
  return all;
}

/// The faces, lines and points, with the pool's indices.
void join_into(MeshData& mesh, const Batches& batches) {
  mesh.triangles = joined(batches, &FaceBatch::triangles, kNoCorners);
  mesh.diagonals = joined(batches, &FaceBatch::diagonals, std::uint8_t{0});
  mesh.triangle_colors = joined(batches, &FaceBatch::colors, kOpaqueWhite);
  for (const FaceBatch* batch : batches) {
    for (std::size_t k = 0; k < batch->lines.size(); ++k) mesh.lines.add(batch->lines[k]);
    mesh.points.insert(mesh.points.end(), batch->points.begin(), batch->points.end());
  }
}

std::size_t count_unused(std::size_t vertices, const std::vector<FaceBatches>& stretches) {
  std::vector<std::uint8_t> used(vertices);
  std::uint8_t* const is_used = used.data();
  for (const FaceBatches& stretch : stretches) {
    for (const auto& [material, batch] : stretch) {
      for (const Triangle t : batch.triangles) is_used[t[0]] = is_used[t[1]] = is_used[t[2]] = 1;
      for (const VertexIndex index : batch.lines.indices) is_used[index] = 1;
      for (const VertexIndex index : batch.points) is_used[index] = 1;
    }
  }
  return std::ranges::count(used, 0);
}

/// Gives a mesh its own vertices: one for each pairing of a pool vertex with a UV and a normal.
class VertexGatherer {
 public:
  explicit VertexGatherer(const VertexPool& pool)
      : pool_(pool), latest_copy_(pool.vertices.positions.size(), kNoIndex) {}

  void gather(MeshData& mesh, const Batches& batches) {
    has_uvs_ = any_has(batches, &FaceBatch::uvs) || !pool_.vertices.uvs[0].empty();
    has_normals_ = any_has(batches, &FaceBatch::normals) || !pool_.vertices.normals.empty();
    copies_.reserve(std::min(latest_copy_.size() * 2, mesh.triangles.size() * 3));
    Triangle* triangle = mesh.triangles.data();
    for (const FaceBatch* batch : batches) {
      const Buffer<glm::vec2>& uv_list = batch->own_uvs.empty() ? pool_.corner_uvs : batch->own_uvs;
      for (std::size_t t = 0; t < batch->triangles.size(); ++t, ++triangle) {
        const Triangle& uvs = t < batch->uvs.size() ? batch->uvs[t] : kNoCorners;
        const Triangle& normals = t < batch->normals.size() ? batch->normals[t] : kNoCorners;
        for (int k = 0; k < 3; ++k) {
          Copy corner = plain_copy((*triangle)[k]);
          if (uvs[k] != kNoIndex) corner.uv = uv_list[uvs[k]];
          if (normals[k] != kNoIndex) corner.normal = pool_.corner_normals[normals[k]];
          (*triangle)[k] = index_of(corner);
        }
      }
    }
    for (VertexIndex& index : mesh.lines.indices) index = plain_index_of(index);
    for (VertexIndex& index : mesh.points) index = plain_index_of(index);
    move_copies_to(mesh);
  }

 private:
  struct Copy {
    VertexIndex source;
    VertexIndex earlier_copy;
    glm::vec2 uv;
    glm::vec3 normal;
  };

  Copy plain_copy(VertexIndex source) const {
    const MeshData& from = pool_.vertices;
    return {source, latest_copy_[source], from.uvs[0].empty() ? glm::vec2(0) : from.uvs[0][source],
            from.normals.empty() ? glm::vec3(0) : from.normals[source]};
  }

  VertexIndex plain_index_of(VertexIndex source) {
    return latest_copy_[source] != kNoIndex ? latest_copy_[source] : index_of(plain_copy(source));
  }

  VertexIndex index_of(const Copy& wanted) {
    // A longer search would be quadratic at the tip of a cone, and a spare copy does no harm.
    constexpr int kLongestSearch = 8;
    VertexIndex at = wanted.earlier_copy;
    for (int step = 0; step < kLongestSearch && at != kNoIndex; ++step) {
      if (copies_[at].uv == wanted.uv && copies_[at].normal == wanted.normal) return at;
      at = copies_[at].earlier_copy;
    }
    copies_.push_back(wanted);
    return latest_copy_[wanted.source] = static_cast<VertexIndex>(copies_.size() - 1);
  }

  void move_copies_to(MeshData& mesh) {
    const MeshData& from = pool_.vertices;
    mesh.origin = from.origin;
    mesh.positions.resize(copies_.size());
    mesh.colors.resize(from.colors.empty() ? 0 : copies_.size());
    mesh.uvs[0].resize(has_uvs_ ? copies_.size() : 0);
    mesh.normals.resize(has_normals_ ? copies_.size() : 0);
    for (std::size_t k = 0; k < copies_.size(); ++k) {
      const Copy& copy = copies_[k];
      mesh.positions[k] = from.positions[copy.source];
      if (!from.colors.empty()) mesh.colors[k] = from.colors[copy.source];
      if (has_uvs_) mesh.uvs[0][k] = copy.uv;
      if (has_normals_) mesh.normals[k] = copy.normal;
      latest_copy_[copy.source] = kNoIndex;
    }
    copies_.clear();
  }

  const VertexPool& pool_;
  Buffer<VertexIndex> latest_copy_;
  Buffer<Copy> copies_;
  bool has_uvs_ = false;
  bool has_normals_ = false;
};

}  // namespace

AssembledParts assemble_parts(VertexPool pool, std::vector<FaceBatches> stretches,
                              std::span<const std::shared_ptr<Material>> materials,
                              References& references) {
  std::map<int, Batches> by_material;
  for (const FaceBatches& stretch : stretches) {
    for (const auto& [material, batch] : stretch) {
      if (batch.triangles.empty() && batch.lines.empty() && batch.points.empty()) continue;
      by_material[material].push_back(&batch);
    }
  }
  AssembledParts result{{}, count_unused(pool.vertices.positions.size(), stretches)};
  const auto add_part = [&](MeshData& mesh, int material) {
    result.parts.push_back({.mesh = std::make_shared<Mesh>(std::move(mesh)),
                            .material = material == kNoMaterial ? nullptr : materials[material]});
  };
  if (by_material.empty()) {
    clean_point_cloud(pool.vertices, references);
    add_part(pool.vertices, kNoMaterial);
    return result;
  }

  const auto& [first_material, first_batches] = *by_material.begin();
  if (by_material.size() == 1 && result.unused_vertices == 0 &&
      !any_has(first_batches, &FaceBatch::uvs) && !any_has(first_batches, &FaceBatch::normals)) {
    join_into(pool.vertices, first_batches);
    stretches.clear();
    add_part(pool.vertices, first_material);
  } else {
    VertexGatherer gatherer(pool);
    for (const auto& [material, batches] : by_material) {
      MeshData mesh;
      join_into(mesh, batches);
      gatherer.gather(mesh, batches);
      add_part(mesh, material);
    }
  }
  split_two_sided_faces(result.parts);
  return result;
}

}  // namespace pinhole
