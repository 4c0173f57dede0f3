#include "geometry/normals.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include "core/mesh_cache.hpp"
#include "core/parallel.hpp"
#include "geometry/morton_order.hpp"
#include "geometry/weld.hpp"

namespace pinhole {
namespace {

/// cos 30.05°: rounding must not decide about an edge of exactly 30°, as a twelve-sided prism has.
constexpr float kSmoothCosine = 0.865589F;
/// Around a vertex, a corner is compared with this many others each way, so that the tip of a fan
/// of a million triangles takes linear time.
constexpr std::size_t kNeighbours = 64;
constexpr std::size_t kItemsPerTask = 8192;

/// A corner of the triangle at a place in `triangle_order`: 4 · place + corner.
using Corner = std::uint32_t;

glm::vec3 unit_or_zero(const glm::vec3& vector) {
  const float squared = glm::dot(vector, vector);
  return squared > 0 ? vector * (1 / std::sqrt(squared)) : glm::vec3(0);
}

/// For a vector of any magnitude.
glm::vec3 direction_of(const glm::vec3& vector) {
  const float largest = std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
  return largest > 0 ? unit_or_zero(vector / largest) : vector;
}

/// What a triangle gives to the normals at one of its corners.
struct Share {
  glm::vec3 normal;
  float weight;
};

class NormalMaker {
 public:
  explicit NormalMaker(const Mesh& mesh)
      : mesh_(mesh), data_(mesh.data()), order_(triangle_order(mesh)) {
    const glm::dvec3 extent = mesh.bounds().extent();
    to_unit_size_ = static_cast<float>(1 / std::max({extent.x, extent.y, extent.z, 1e-30}));
    packets_.resize(order_.size() / kPacketSize);
    if (!packets_.empty()) packets_.back() = {};
  }

  Buffer<NormalPacket> make(Shading shading) && {
    const bool given = !data_.normals.empty();
    if (shading == Shading::smooth &&
        (!given || std::ranges::find(data_.normals, glm::vec3(0)) != data_.normals.end())) {
      generate();
    }
    if (shading == Shading::flat || given) {
      parallel_ranges(data_.triangles.size(), kItemsPerTask,
                      [&](std::size_t begin, std::size_t end) {
                        for (std::size_t place = begin; place < end; ++place) {
                          shading == Shading::flat ? store_flat(4 * place) : store_given(4 * place);
                        }
                      });
    }
    return std::move(packets_);
  }

 private:
  VertexIndex vertex(Corner corner, int ahead = 0) const {
    return data_.triangles[order_[corner / 4]][(corner % 4 + ahead) % 3];
  }

  /// The side that leaves a corner, scaled so that products of sides stay in a float's range.
  glm::vec3 side(Corner corner, int ahead) const {
    return (data_.positions[vertex(corner, ahead)] - data_.positions[vertex(corner)]) *
           to_unit_size_;
  }

  void store(Corner corner, const glm::vec3& unit) {
    auto& rows = packets_[corner / 4 / kPacketSize].corners[corner % 4];
    for (int axis = 0; axis < 3; ++axis) {
      rows[axis][corner / 4 % kPacketSize] = static_cast<std::int16_t>(unit[axis] * 32767);
    }
  }

  void store_flat(Corner first) {
    const glm::vec3 normal = direction_of(glm::cross(side(first, 1), side(first, 2)));
    for (Corner corner = first; corner < first + 3; ++corner) store(corner, normal);
  }

  /// Files disagree about which way normals point, so they are turned to agree with the winding.
  void store_given(Corner first) {
    std::array<glm::vec3, 3> normals{};
    for (int k = 0; k < 3; ++k) normals[k] = direction_of(data_.normals[vertex(first, k)]);
    const float agreement =
        glm::dot(normals[0] + normals[1] + normals[2], glm::cross(side(first, 1), side(first, 2)));
    for (int k = 0; k < 3; ++k) {
      if (normals[k] != glm::vec3(0)) store(first + k, agreement < 0 ? -normals[k] : normals[k]);
    }
  }

  /// The weight is area × sin(angle / 2): large faces stay flat next to small ones, and the way a
  /// polygon was cut into triangles hardly matters.
  Share share(Corner corner) const {
    const glm::vec3 next = side(corner, 1);
    const glm::vec3 previous = side(corner, 2);
    const glm::vec3 cross = glm::cross(next, previous);
    const float area = glm::length(cross);
    const float lengths = std::sqrt(glm::dot(next, next) * glm::dot(previous, previous));
    if (!(area > 0 && lengths > 0)) return {direction_of(cross), 0};
    const float cosine = glm::dot(next, previous) / lengths;
    return {cross * (1 / area), area * std::sqrt(std::max(1 - cosine, 1e-6F))};
  }

  void smooth_around(std::span<const Corner> corners, std::vector<Share>& shares) {
    shares.resize(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) shares[i] = share(corners[i]);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      // A triangle without area can still cover a sample once snapped; it takes every neighbour.
      const float least = shares[i].normal == glm::vec3(0) ? -1 : kSmoothCosine;
      glm::vec3 sum(0);
      const std::size_t end = std::min(corners.size(), i + kNeighbours + 1);
      for (std::size_t j = i - std::min(i, kNeighbours); j < end; ++j) {
        if (glm::dot(shares[i].normal, shares[j].normal) >= least) {
          sum += shares[j].normal * shares[j].weight;
        }
      }
      store(corners[i], glm::dot(sum, sum) > 1e-36F ? unit_or_zero(sum) : shares[i].normal);
    }
  }

  void generate() {
    // A counting sort of the corners by position. Afterwards `ends[v]` is the end of v's corners.
    const Buffer<VertexIndex>& welded = welded_vertices(mesh_);
    const auto for_each_corner = [&](const auto& visit) {
      for (Corner first = 0; first < 4 * data_.triangles.size(); first += 4) {
        for (int k = 0; k < 3; ++k) visit(first + k, welded[vertex(first, k)]);
      }
    };
    Buffer<std::uint32_t> ends(welded.size(), 0);
    for_each_corner([&](Corner /*corner*/, VertexIndex at) { ++ends[at]; });
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    Buffer<Corner> corners(3 * data_.triangles.size());
    for_each_corner([&](Corner corner, VertexIndex at) { corners[ends[at]++] = corner; });

    parallel_ranges(ends.size(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
      std::vector<Share> shares;
      for (std::size_t at = begin; at < end; ++at) {
        const std::size_t first = at == 0 ? 0 : ends[at - 1];
        smooth_around(std::span(corners).subspan(first, ends[at] - first), shares);
      }
    });
  }

  const Mesh& mesh_;
  const MeshData& data_;
  const Buffer<std::uint32_t>& order_;
  float to_unit_size_;
  Buffer<NormalPacket> packets_;
};

}  // namespace

const Buffer<NormalPacket>& corner_normals(const Mesh& mesh, Shading shading) {
  return mesh.cache().get(
      shading == Shading::flat ? Derived::flat_normals : Derived::smooth_normals,
      [&] { return NormalMaker(mesh).make(shading); });
}

}  // namespace pinhole
