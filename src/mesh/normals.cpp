#include "mesh/normals.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "mesh/mesh_cache.hpp"
#include "mesh/morton_order.hpp"
#include "mesh/weld.hpp"

namespace pinhole {
namespace {

/// cos 30.05°: rounding must not decide about an edge of exactly 30°, as a twelve-sided prism has.
constexpr float kSmoothCosine = 0.865589F;
/// cos 15°: triangles this close to their mean are all within 30° of each other.
constexpr float kHalfSmoothCosine = 0.965926F;
/// At a crease, a corner is compared with this many others each way, so that the tip of a cone of
/// a million triangles takes linear time.
constexpr std::size_t kNeighbours = 64;
constexpr std::size_t kTrianglesPerNormalTask = 4096;

/// 4 · triangle + which of its corners.
using Corner = std::uint32_t;

/// For a vector of any magnitude. One that is zero, or has overflowed, gives zero.
glm::vec3 direction_of(const glm::vec3& vector) {
  const double length = glm::length(glm::dvec3(vector));
  if (!(length > 0 && length < 1e300)) return glm::vec3(0);
  return glm::dvec3(vector) * (1 / length);
}

/// What triangles give to the normals at their corners. Each row is one component of many corners,
/// so that the square roots and divisions run in vectors.
class Shares {
 public:
  void resize(std::size_t corners) {
    for (Buffer<float>& row : rows_) row.resize(corners);
  }
  /// The two sides that leave a corner.
  void set_sides(std::size_t corner, const glm::vec3& next, const glm::vec3& previous) {
    for (int axis = 0; axis < 3; ++axis) {
      rows_[axis][corner] = next[axis];
      rows_[3 + axis][corner] = previous[axis];
    }
  }
  void compute() {
    from_sides(rows_[0].size(), rows_[0].data(), rows_[1].data(), rows_[2].data(), rows_[3].data(),
               rows_[4].data(), rows_[5].data());
  }

  glm::vec3 normal(std::size_t corner) const {
    return {rows_[0][corner], rows_[1][corner], rows_[2][corner]};
  }
  glm::vec3 weighted(std::size_t corner) const { return normal(corner) * rows_[3][corner]; }

 private:
  /// Overwrites u with the unit normal and vx with the weight, area × sin(angle / 2). With that,
  /// large faces stay flat next to small ones, and how a polygon was cut up hardly matters.
  static void from_sides(std::size_t count, float* __restrict ux, float* __restrict uy,
                         float* __restrict uz, float* __restrict vx, const float* __restrict vy,
                         const float* __restrict vz) {
    constexpr float kTiny = 1e-30F;
    for (std::size_t i = 0; i < count; ++i) {
      const glm::vec3 u(ux[i], uy[i], uz[i]);
      const glm::vec3 v(vx[i], vy[i], vz[i]);
      const glm::vec3 cross = glm::cross(u, v);
      const float area = glm::length(cross);
      const float cosine = glm::dot(u, v) / (std::sqrt(glm::dot(u, u) * glm::dot(v, v)) + kTiny);
      const float to_unit = 1 / (area + kTiny);
      ux[i] = cross.x * to_unit;
      uy[i] = cross.y * to_unit;
      uz[i] = cross.z * to_unit;
      vx[i] = area * std::sqrt(std::abs(1 - cosine) + 1e-6F);
    }
  }

  std::array<Buffer<float>, 6> rows_;
};

class NormalMaker {
 public:
  explicit NormalMaker(const Mesh& mesh)
      : mesh_(mesh), data_(mesh.data()), slot_of_(data_.triangles.size()) {
    // Sides are scaled so that products of four of them stay in a float's range.
    const glm::dvec3 extent = mesh.bounds().extent();
    side_scale_ = static_cast<float>(1e6 / std::max({extent.x, extent.y, extent.z, 1e-30}));

    const MortonOrder& order = triangle_order(mesh);
    packets_.resize(order.slots.size() / kPacketSize);
    parallel_ranges(
        order.clusters.size(), kTrianglesPerNormalTask / 16,
        [&](std::size_t begin, std::size_t end) {
          for (const auto& [first, count] : std::span(order.clusters).subspan(begin, end - begin)) {
            packets_[(first + count - 1) / kPacketSize] = {};
            for (std::uint32_t slot = first; slot < first + count; ++slot) {
              slot_of_[order.slots[slot]] = slot;
            }
          }
        });
  }

  Buffer<NormalPacket> make(Shading shading) && {
    const bool given = !data_.normals.empty();
    if (shading == Shading::smooth &&
        (!given || std::ranges::find(data_.normals, glm::vec3(0)) != data_.normals.end())) {
      generate();
    }
    if (shading == Shading::flat || given) {
      parallel_ranges(data_.triangles.size(), kTrianglesPerNormalTask,
                      [&](std::size_t begin, std::size_t end) {
                        for (Corner first = 4 * begin; first < 4 * end; first += 4) {
                          shading == Shading::flat ? store_flat(first) : store_given(first);
                        }
                      });
    }
    return std::move(packets_);
  }

 private:
  using Stored = glm::vec<3, std::int16_t>;

  static Stored stored(const glm::vec3& vector) { return direction_of(vector) * 32767.0F; }

  VertexIndex vertex(Corner corner, int ahead = 0) const {
    constexpr std::array<std::uint8_t, 5> kAround{0, 1, 2, 0, 1};
    return data_.triangles[corner / 4][kAround[corner % 4 + ahead]];
  }

  glm::vec3 side(Corner corner, int ahead) const {
    return (data_.positions[vertex(corner, ahead)] - data_.positions[vertex(corner)]) * side_scale_;
  }

  void store(Corner corner, const Stored& normal) {
    const std::uint32_t slot = slot_of_[corner / 4];
    auto& rows = packets_[slot / kPacketSize].corners[corner % 4];
    for (int axis = 0; axis < 3; ++axis) rows[axis][slot % kPacketSize] = normal[axis];
  }

  void store_flat(Corner first) {
    const Stored normal = stored(glm::cross(side(first, 1), side(first, 2)));
    for (Corner corner = first; corner < first + 3; ++corner) store(corner, normal);
  }

  /// Files disagree about which way normals point, so they are turned to agree with the winding.
  void store_given(Corner first) {
    std::array<Stored, 3> normals{};
    for (int k = 0; k < 3; ++k) normals[k] = stored(data_.normals[vertex(first, k)]);
    const float agreement =
        glm::dot(glm::vec3(normals[0]) + glm::vec3(normals[1]) + glm::vec3(normals[2]),
                 glm::cross(side(first, 1), side(first, 2)));
    for (int k = 0; k < 3; ++k) {
      if (normals[k] != Stored(0)) store(first + k, agreement < 0 ? -normals[k] : normals[k]);
    }
  }

  /// The corners at one position, whose shares start at `first`.
  void smooth_around(std::span<const Corner> corners, const Shares& shares, std::size_t first) {
    const std::size_t end = first + corners.size();
    glm::vec3 sum(0);
    for (std::size_t i = first; i < end; ++i) sum += shares.weighted(i);
    const glm::vec3 mean = direction_of(sum);
    const Stored stored_mean = mean * 32767.0F;
    bool has_crease = false;
    for (std::size_t i = first; i < end; ++i) {
      has_crease |= glm::dot(shares.normal(i), mean) < kHalfSmoothCosine;
    }

    for (std::size_t i = first; i < end; ++i) {
      // A triangle without area can still cover a sample once snapped; it takes the mean.
      if (!has_crease || shares.normal(i) == glm::vec3(0)) {
        store(corners[i - first], stored_mean);
        continue;
      }
      sum = glm::vec3(0);
      for (std::size_t j = i - std::min(i - first, kNeighbours);
           j < std::min(end, i + kNeighbours + 1); ++j) {
        if (glm::dot(shares.normal(i), shares.normal(j)) >= kSmoothCosine) {
          sum += shares.weighted(j);
        }
      }
      store(corners[i - first], stored(sum));
    }
  }

  void generate() {
    // A counting sort by position. Afterwards vertex v has the corners from starts[v] to the next.
    const Buffer<VertexIndex>& welded = welded_vertices(mesh_);
    Buffer<std::uint32_t> starts(welded.size() + 1, 0);
    for (const Triangle& triangle : data_.triangles) {
      for (const VertexIndex at : triangle) ++starts[welded[at]];
    }
    std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
    Buffer<Corner> corners(starts.back());
    for (Corner triangle = 0; triangle < data_.triangles.size(); ++triangle) {
      for (int k = 0; k < 3; ++k) {
        corners[--starts[welded[data_.triangles[triangle][k]]]] = 4 * triangle + k;
      }
    }

    parallel_ranges(
        welded.size(), kTrianglesPerNormalTask / 4, [&](std::size_t begin, std::size_t end) {
          const std::span here =
              std::span(corners).subspan(starts[begin], starts[end] - starts[begin]);
          Shares shares;
          shares.resize(here.size());
          for (std::size_t i = 0; i < here.size(); ++i) {
            shares.set_sides(i, side(here[i], 1), side(here[i], 2));
          }
          shares.compute();
          for (std::size_t at = begin; at < end; ++at) {
            const std::size_t first = starts[at] - starts[begin];
            if (starts[at + 1] > starts[at]) {
              smooth_around(here.subspan(first, starts[at + 1] - starts[at]), shares, first);
            }
          }
        });
  }

  const Mesh& mesh_;
  const MeshData& data_;
  float side_scale_;
  Buffer<std::uint32_t> slot_of_;
  Buffer<NormalPacket> packets_;
};

bool is_faceted(const NormalPacket& packet) {
  return packet.corners[0] == packet.corners[1] && packet.corners[0] == packet.corners[2];
}

}  // namespace

const CornerNormals& corner_normals(const Mesh& mesh, Shading shading) {
  if (mesh.data().is_faceted && mesh.data().normals.empty()) shading = Shading::flat;
  if (shading != Shading::flat) shading = Shading::smooth;
  return mesh.cache().get(
      shading == Shading::flat ? Derived::flat_normals : Derived::smooth_normals, [&] {
        CornerNormals normals{NormalMaker(mesh).make(shading)};
        normals.faceted = std::ranges::all_of(normals.packets, is_faceted);
        return normals;
      });
}

}  // namespace pinhole
