// A face's key is the sum over its edges of a hash that changes sign with the edge's direction.
// Diagonals cancel, so it does not matter how a polygon was cut, and the same face wound the other
// way has the negated key.
#include "io/models/two_sided.hpp"

#include <algorithm>
#include <bit>

#include "base/parallel.hpp"
#include "io/models/face_batch.hpp"
#include "io/models/vertex_selection.hpp"

namespace pinhole {
namespace {

using Hash = std::uint64_t;

Hash mixed(Hash value) {
  value = (value ^ value >> 32) * 0x9E3779B97F4A7C15;
  value = (value ^ value >> 29) * 0xBF58476D1CE4E5B9;
  return value ^ value >> 32;
}

/// Adding zero makes -0 the same as 0.
Hash hash_of(Hash seed, const glm::dvec3& point) {
  for (int k = 0; k < 3; ++k) seed = mixed(seed + std::bit_cast<Hash>(point[k] + 0.0));
  return seed;
}

Hash edge_hash(Hash from, Hash to) {
  return from * std::rotl(to, 29) - to * std::rotl(from, 29);
}

struct KeyedFace {
  Hash key;
  std::uint32_t first_triangle;
  std::uint32_t triangles;
};

Buffer<KeyedFace> faces_of(const ModelPart& part) {
  const MeshData& mesh = part.mesh->data();
  Hash space = hash_of(1, mesh.origin);
  for (int k = 0; k < 4; ++k) space = hash_of(space, part.model_from_mesh[k]);
  Buffer<Hash> vertices(mesh.positions.size());
  for (std::size_t k = 0; k < vertices.size(); ++k) vertices[k] = hash_of(space, mesh.positions[k]);

  Buffer<KeyedFace> faces;
  faces.reserve(mesh.triangles.size());
  Hash open_diagonals = 0;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const int diagonals = mesh.diagonals.empty() ? 0 : mesh.diagonals[t];
    if (diagonals == 0) open_diagonals = 0;
    if (open_diagonals == 0) faces.push_back({0, t, 0});
    ++faces.back().triangles;
    const Triangle& corners = mesh.triangles[t];
    for (int k = 0; k < 3; ++k) {
      const Hash edge = edge_hash(vertices[corners[k]], vertices[corners[(k + 1) % 3]]);
      ((diagonals >> k & 1) != 0 ? open_diagonals : faces.back().key) += edge;
    }
  }
  return faces;
}

bool is_patterned(const ModelPart& part) {
  return !part.mesh->data().triangle_colors.empty() ||
         (part.material != nullptr && !part.material->maps.empty());
}

bool may_differ(const ModelPart& one, const ModelPart& other) {
  return one.material != other.material || is_patterned(one);
}

struct Candidate {
  Hash key;
  std::size_t part;
  KeyedFace face;
};

/// Sorted by key. A table of one bit a key rules out nearly all the faces that have no twin.
std::vector<Candidate> candidates_of(const std::vector<Buffer<KeyedFace>>& faces) {
  std::size_t count = 1;
  for (const Buffer<KeyedFace>& own : faces) count += own.size();
  const int shift = std::countl_zero(Hash{count} * 16);
  std::vector<bool> is_seen(Hash{1} << (64 - shift));
  for (const Buffer<KeyedFace>& own : faces) {
    for (const KeyedFace& face : own) is_seen[face.key >> shift] = true;
  }
  std::vector<Candidate> candidates;
  for (std::size_t part = 0; part < faces.size(); ++part) {
    for (const KeyedFace& face : faces[part]) {
      if (face.key != 0 && is_seen[-face.key >> shift]) {
        candidates.push_back({face.key, part, face});
      }
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::key);
  return candidates;
}

enum class Selection { unmarked, marked };

/// Those triangles, with just their vertices. Lines and points go with the unmarked ones.
MeshPtr select_triangles(const MeshData& from, const std::vector<bool>& marks,
                         Selection selection) {
  const bool wants_marked = selection == Selection::marked;
  Buffer<VertexIndex> places;
  for (VertexIndex t = 0; t < marks.size(); ++t) {
    if (marks[t] == wants_marked) places.push_back(t);
  }
  Buffer<Triangle> triangles = select_entries(from.triangles, places);
  Polylines lines = wants_marked ? Polylines() : from.lines;
  Buffer<VertexIndex> points = wants_marked ? Buffer<VertexIndex>() : from.points;
  Buffer<VertexIndex> used;
  Buffer<VertexIndex> renumbered(from.positions.size(), kNoIndex);
  const auto renumber = [&](VertexIndex& index) {
    if (renumbered[index] == kNoIndex) {
      renumbered[index] = static_cast<VertexIndex>(used.size());
      used.push_back(index);
    }
    index = renumbered[index];
  };
  for (Triangle& triangle : triangles) std::ranges::for_each(triangle, renumber);
  std::ranges::for_each(lines.indices, renumber);
  std::ranges::for_each(points, renumber);
  if (used.empty()) return nullptr;
  MeshData mesh = select_vertices(from, used);
  mesh.triangles = std::move(triangles);
  mesh.triangle_colors = select_entries(from.triangle_colors, places);
  mesh.diagonals = select_entries(from.diagonals, places);
  mesh.lines = std::move(lines);
  mesh.points = std::move(points);
  return std::make_shared<Mesh>(std::move(mesh));
}

}  // namespace

void split_two_sided_faces(std::vector<ModelPart>& parts) {
  if (std::ranges::none_of(parts, [&](const ModelPart& p) { return may_differ(p, parts[0]); })) {
    return;
  }
  std::vector<Buffer<KeyedFace>> faces(parts.size());
  parallel_tasks(parts.size(), [&](std::size_t k) { faces[k] = faces_of(parts[k]); });
  const std::vector<Candidate> candidates = candidates_of(faces);
  std::vector<std::vector<bool>> marks(parts.size());
  for (const auto& [key, part, face] : candidates) {
    const auto twin = std::ranges::lower_bound(candidates, -key, {}, &Candidate::key);
    if (twin == candidates.end() || twin->key != -key) continue;
    if (!may_differ(parts[part], parts[twin->part])) continue;
    marks[part].resize(parts[part].mesh->data().triangles.size());
    std::fill_n(marks[part].begin() + face.first_triangle, face.triangles, true);
  }

  std::vector<ModelPart> split;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const ModelPart& part = parts[k];
    if (marks[k].empty()) {
      split.push_back(part);
      continue;
    }
    const MeshPtr rest = select_triangles(part.mesh->data(), marks[k], Selection::unmarked);
    if (rest != nullptr) split.push_back({rest, part.model_from_mesh, part.material});
    const auto front =
        std::make_shared<Material>(part.material ? *part.material : plain_material());
    front->single_sided = true;
    split.push_back({rest != nullptr
                         ? select_triangles(part.mesh->data(), marks[k], Selection::marked)
                         : part.mesh,
                     part.model_from_mesh, front});
  }
  parts = std::move(split);
}

}  // namespace pinhole
