#include "raster/shadows/dots.hpp"

#include <algorithm>
#include <bit>
#include <glm/ext/matrix_transform.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

#include "base/matrices.hpp"
#include "base/parallel.hpp"
#include "mesh/clusters.hpp"
#include "raster/face_source.hpp"

namespace pinhole {
namespace {

/// A triangle takes about as long to draw as this many dots.
constexpr double kDotsPerTriangle = 24;
/// Beyond this the casters lie many deep, and triangles have the advantage that they hide others.
constexpr double kMostDots = 4e6;
constexpr std::size_t kPacketsPerPiece = 512;
constexpr std::size_t kMostPiecesPerPart = 64;
constexpr std::int16_t kNoDot = std::numeric_limits<std::int16_t>::max();
/// Steps of depth in one spacing. No dot is 500 spacings from the middle, so depths fit 16 bits.
constexpr double kDepthSteps = 64;

/// Some of a draw's triangles.
struct DottedPiece {
  std::size_t draw;
  std::span<const PositionPacket> packets;
  glm::mat4 lattice_from_mesh;
  /// Moves the lattice, so that it keeps to a draw that moves, and like draws do not all slip
  /// through it alike.
  glm::vec3 shift;
  double area = 0;
};

/// A packet's triangles where the dots lie at whole numbers, and their doubled vector areas.
struct LatticePacket {
  LatticePacket(const PositionPacket& packet, const glm::mat4& m) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto& [x, y, z] = packet.corners[corner];
      for (int axis = 0; axis < 3; ++axis) {
        const glm::vec4 row(m[0][axis], m[1][axis], m[2][axis], m[3][axis]);
        for (std::size_t k = 0; k < kPacketSize; ++k) {
          corners[corner][axis][k] = (row.x * x[k] + row.y * y[k]) + (row.z * z[k] + row.w);
        }
      }
    }
    const auto& [a, b, c] = corners;
    for (int axis = 0; axis < 3; ++axis) {
      const int u = (axis + 1) % 3;
      const int v = (axis + 2) % 3;
      for (std::size_t k = 0; k < kPacketSize; ++k) {
        normals[axis][k] =
            (b[u][k] - a[u][k]) * (c[v][k] - a[v][k]) - (b[v][k] - a[v][k]) * (c[u][k] - a[u][k]);
      }
    }
  }

  std::array<std::array<PacketRow<float>, 3>, 3> corners;
  std::array<PacketRow<float>, 3> normals;
};

/// The triangles' areas, each seen along the axis nearest its normal: about the number of dots.
double area_of(const DottedPiece& piece) {
  PacketRow<float> sums{};
  for (const PositionPacket& packet : piece.packets) {
    const auto [x, y, z] = LatticePacket(packet, piece.lattice_from_mesh).normals;
    for (std::size_t k = 0; k < kPacketSize; ++k) {
      sums[k] += std::max(std::abs(x[k]), std::max(std::abs(y[k]), std::abs(z[k])));
    }
  }
  double area = 0;
  for (const float sum : sums) area += sum / 2;
  return area;
}

/// The least whole number above `value`, which like all lattice coordinates is positive.
int next_whole(float value) {
  return static_cast<int>(value) + 1;
}

/// A dot wherever one of the lattice's lines along the axis nearest its normal meets a triangle.
void add_dots(const LatticePacket& packet, std::size_t k, const glm::vec3& shift,
              Dots::Part& dots) {
  const glm::vec3 normal(packet.normals[0][k], packet.normals[1][k], packet.normals[2][k]);
  const glm::vec3 size = glm::abs(normal);
  const int w = size.z > std::max(size.x, size.y) ? 2 : static_cast<int>(size.y > size.x);
  const int u = (w + 1) % 3;
  const int v = (w + 2) % 3;
  const auto& a = packet.corners[0];
  const auto& b = packet.corners[1];
  const auto& c = packet.corners[2];
  const auto span_of = [&](int axis) {
    return glm::ivec2(next_whole(std::min(a[axis][k], std::min(b[axis][k], c[axis][k]))),
                      next_whole(std::max(a[axis][k], std::max(b[axis][k], c[axis][k]))));
  };
  const glm::ivec2 columns = span_of(u);
  const glm::ivec2 rows = span_of(v);
  if ((columns.y - columns.x) * (rows.y - rows.x) == 0 || size[w] == 0) return;

  // From the lowest corner, so that two triangles agree on where the edge between them lies.
  std::array<glm::vec2, 3> at{{{a[u][k], a[v][k]}, {b[u][k], b[v][k]}, {c[u][k], c[v][k]}}};
  for (const int first : {0, 1, 0}) {
    if (at[first].y > at[first + 1].y) std::swap(at[first], at[first + 1]);
  }
  const glm::vec2 slope = glm::vec2(normal[u], normal[v]) / normal[w];
  for (int row = rows.x; row < rows.y; ++row) {
    const auto y = static_cast<float>(row);
    const auto crossing = [y](glm::vec2 low, glm::vec2 high) {
      return next_whole(low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y)));
    };
    const int bent = static_cast<int>(y > at[1].y);
    const int one = crossing(at[0], at[2]);
    const int other = crossing(at[bent], at[bent + 1]);
    for (int column = std::min(one, other); column < std::max(one, other); ++column) {
      const auto x = static_cast<float>(column);
      dots[u].push_back(x - shift[u]);
      dots[v].push_back(y - shift[v]);
      dots[w].push_back(a[w][k] - slope.x * (x - a[u][k]) - slope.y * (y - a[v][k]) - shift[w]);
    }
  }
}

bool can_be_dots(const Draw& draw, double spacing) {
  const glm::dmat4& m = draw.world_from_mesh;
  const Box& box = draw.mesh->bounds();
  // Floats must place a mesh that is far from its own origin to a small part of a spacing.
  const double reach = glm::length(glm::max(glm::abs(box.min), glm::abs(box.max))) *
                       (glm::length(m[0]) + glm::length(m[1]) + glm::length(m[2]));
  return draw.surface.color.a >= 1 && !has_alpha(draw) && reach < 0x1p20 * spacing && is_affine(m);
}

void add_pieces(const Draw& draw, std::size_t index, const glm::dmat4& dots_from_world,
                std::vector<DottedPiece>& pieces) {
  // More than any map's side, to keep coordinates positive.
  constexpr double kClearOfZero = 1024;
  // Steps that fill a cube evenly: the inverse powers of the root of x⁴ = x + 1.
  constexpr glm::dvec3 kSteps(0.8191725134, 0.6710436067, 0.5497004779);
  glm::dmat4 lattice_from_mesh = dots_from_world * draw.world_from_mesh;
  const glm::dvec3 shift =
      glm::fract(kSteps * (static_cast<double>(index) + 1) - glm::dvec3(lattice_from_mesh[3])) +
      kClearOfZero;
  lattice_from_mesh[3] += glm::dvec4(shift, 0);
  const std::span packets(triangle_clusters(*draw.mesh).positions);
  for (std::size_t first = 0; first < packets.size(); first += kPacketsPerPiece) {
    pieces.push_back({index,
                      packets.subspan(first, std::min(kPacketsPerPiece, packets.size() - first)),
                      lattice_from_mesh, shift});
  }
}

/// Keeps the least depth at each sample.
void drop_dots(const Dots::Part& dots, const glm::mat4 rows, int width,
               std::span<std::int16_t> nearest) {
  constexpr std::size_t kAtOnce = 256;
  const auto down = static_cast<float>(width);
  const auto last = static_cast<std::uint32_t>(nearest.size() - 1);
  std::array<std::uint32_t, kAtOnce> places;
  std::array<int, kAtOnce> depths;
  for (std::size_t first = 0; first < dots[0].size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, dots[0].size() - first);
    for (std::size_t k = 0; k < count; ++k) {
      const auto along = [&](const glm::vec4& row) {
        return static_cast<int>((row.x * dots[0][first + k] + row.y * dots[1][first + k]) +
                                (row.z * dots[2][first + k] + row.w));
      };
      // Floats multiply in vectors on every processor, and are exact here.
      places[k] = static_cast<int>(static_cast<float>(along(rows[1])) * down) + along(rows[0]);
      depths[k] = along(rows[2]);
    }
    for (std::size_t k = 0; k < count; ++k) {
      std::int16_t& depth = nearest[std::min(places[k], last)];
      depth = static_cast<std::int16_t>(std::min<int>(depth, depths[k]));
    }
  }
}

}  // namespace

void Dots::take(std::span<const Draw> draws, const glm::dvec3& middle, double spacing) {
  middle_ = middle;
  spacing_ = spacing;
  const glm::dmat4 dots_from_world =
      glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(1 / spacing)), -middle);
  std::vector<DottedPiece> pieces;
  for (std::size_t k = 0; k < draws.size(); ++k) {
    if (can_be_dots(draws[k], spacing)) add_pieces(draws[k], k, dots_from_world, pieces);
  }
  const std::size_t grain = std::min(pieces.size() / 32 + 1, kMostPiecesPerPart);
  parallel_ranges(pieces.size(), grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) pieces[k].area = area_of(pieces[k]);
  });

  std::vector<double> areas(draws.size());
  for (const DottedPiece& piece : pieces) areas[piece.draw] += piece.area;
  is_held_.assign(draws.size(), false);
  double room = kMostDots;
  for (const DottedPiece& piece : pieces) {
    const auto triangles = static_cast<double>(draws[piece.draw].mesh->data().triangles.size());
    const double area = areas[piece.draw];
    if (is_held_[piece.draw] || !(area < std::min(kDotsPerTriangle * triangles, room))) continue;
    is_held_[piece.draw] = true;
    room -= area;
  }
  std::erase_if(pieces, [&](const DottedPiece& piece) { return !is_held_[piece.draw]; });

  parts_.assign((pieces.size() + grain - 1) / grain, {});
  parallel_ranges(pieces.size(), grain, [&](std::size_t begin, std::size_t end) {
    Part dots;
    for (const DottedPiece& piece : std::span(pieces).subspan(begin, end - begin)) {
      for (const PositionPacket& packet : piece.packets) {
        const LatticePacket placed(packet, piece.lattice_from_mesh);
        for (std::size_t k = 0; k < kPacketSize; ++k) add_dots(placed, k, piece.shift, dots);
      }
    }
    parts_[begin / grain] = std::move(dots);
  });
}

void Dots::draw(const glm::dmat4& samples_from_world, Size size, std::span<float> depths,
                Buffer<std::int16_t>& scratch) const {
  if (parts_.empty()) return;
  const std::size_t down = size.width + 2;  // With a border of one sample.
  glm::dmat4 rows =
      glm::transpose(glm::scale(glm::translate(samples_from_world, middle_), glm::dvec3(spacing_)));
  const auto middle_depth = static_cast<float>(std::exchange(rows[2].w, 0));
  const auto step = static_cast<float>(spacing_ / kDepthSteps);
  rows[0].w += 1;
  rows[1].w += 1;
  rows[2] /= step;
  scratch.assign(down * (size.height + 2), kNoDot);
  for (const Part& dots : parts_) drop_dots(dots, rows, static_cast<int>(down), scratch);

  // Growing each dot to 2×2 samples closes the gaps, and shrinking back restores the outlines.
  std::int16_t* const nearest = scratch.data();
  const std::size_t count = scratch.size() - down - 1;
  for (std::size_t k = 0; k < count; ++k) {
    nearest[k] = std::min(std::min(nearest[k], nearest[k + 1]),
                          std::min(nearest[k + down], nearest[k + down + 1]));
  }
  for (std::size_t k = 0; k < count; ++k) {
    nearest[k] = std::max(std::max(nearest[k], nearest[k + 1]),
                          std::max(nearest[k + down], nearest[k + down + 1]));
  }
  for (int y = 0; y < size.height; ++y) {
    float* const row = &depths[static_cast<std::size_t>(y) * size.width];
    for (int x = 0; x < size.width; ++x) {
      const int steps = nearest[y * down + x];
      const float dot = middle_depth + static_cast<float>(steps) * step;
      // As unsigned bits, a positive float less one keeps its order, and 0 comes after all.
      const std::uint32_t is_there = steps < kNoDot ? ~0U : 0U;
      row[x] = std::bit_cast<float>(std::min((std::bit_cast<std::uint32_t>(dot) & is_there) - 1,
                                             std::bit_cast<std::uint32_t>(row[x]) - 1) +
                                    1);
    }
  }
}

}  // namespace pinhole
