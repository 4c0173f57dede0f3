#include "svg/fills.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <limits>
#include <utility>

#include "base/parallel.hpp"
#include "svg/markup.hpp"
#include "svg/seams.hpp"

namespace pinhole::svg {
namespace {

constexpr std::size_t kFacesPerTask = 256;

/// Writes each run of faces of one colour as one path.
class FillWriter {
 public:
  void add(Rgba8 color, std::vector<Polygon> parts, bool may_share_path = true) {
    if (parts.empty()) return;
    if (runs_.empty() || color != runs_.back().color || !may_share_path) {
      runs_.push_back({color, {}});
    }
    for (Polygon& part : parts) runs_.back().polygons.push_back(std::move(part));
  }

  void write(bool hides_seams, std::string& out) {
    if (hides_seams) tuck_under_neighbours(runs_);
    for (const Fill& run : runs_) {
      const std::string data = outline(run.polygons);
      if (!data.empty()) out += fmt::format("<path{} d=\"{}\"/>\n", paint("fill", run.color), data);
    }
  }

  /// A path is painted once where it overlaps itself, but two translucent faces twice.
  bool would_overlap(const Face& face) const {
    constexpr std::size_t kMostToTest = 256;
    if (runs_.empty()) return false;
    const std::vector<Polygon>& parts = runs_.back().polygons;
    const Cutter whole(face, {glm::dvec2(0), glm::dvec2(0), 1});
    return parts.size() >= kMostToTest ||
           std::ranges::any_of(parts, [&](const Polygon& part) { return whole.overlaps(part); });
  }

 private:
  std::vector<Fill> runs_;
};

bool are_alike(const Face& first, const Face& second) {
  return first.is_vector && second.is_vector && first.color == second.color;
}

bool are_all_alike(std::span<const Face> faces) {
  return std::ranges::all_of(faces, [&](const Face& face) { return are_alike(face, faces[0]); });
}

/// The one whose farthest corner is farther is painted first, which leaves little to cut.
std::pair<double, std::uint32_t> painting_order(std::span<const Face> faces, std::uint32_t index) {
  const std::array<glm::dvec3, 3>& corners = faces[index].corners;
  return {std::min({corners[0].z, corners[1].z, corners[2].z}), index};
}

/// Nothing if the face is hidden. Otherwise it is cut only where something in front of it is
/// painted earlier, since what is painted later covers it anyway.
std::vector<Polygon> parts_to_paint(std::span<const Face> faces, std::uint32_t index,
                                    const Occluders& occluders) {
  // Leaving a hidden face out only makes the file smaller, so it is not worth any amount of work.
  constexpr std::size_t kMostToTry = 64;
  const Face& face = faces[index];
  const std::vector<Cutter> some = occluders.in_front_of(
      index, kMostToTry, [&](std::uint32_t other) { return faces[other].is_opaque(); });
  if (some.empty()) return {polygon_of(face)};
  bool shows = false;
  subtract(polygon_of(face), some, [&](const Polygon& /*part*/) {
    shows = true;
    return false;
  });
  if (!shows) return {};

  const auto is_beneath = [&](std::uint32_t other) {
    if (!faces[other].is_opaque()) return false;
    if (!face.is_opaque() || !faces[other].is_vector) return true;
    return !are_alike(face, faces[other]) &&
           painting_order(faces, other) < painting_order(faces, index);
  };
  std::vector<Polygon> parts;
  subtract(polygon_of(face),
           occluders.in_front_of(index, std::numeric_limits<std::size_t>::max(), is_beneath),
           [&](const Polygon& part) {
             parts.push_back(part);
             return true;
           });
  return parts;
}

std::vector<std::uint32_t> vector_faces(std::span<const Face> faces, bool opaque) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    if (faces[index].is_vector && faces[index].is_opaque() == opaque) indices.push_back(index);
  }
  return indices;
}

struct LayeredPart {
  Polygon polygon;
  std::uint32_t face;
  int layer;  ///< How many translucent faces lie in front of it.
};

/// A face that so many others overlap is not divided, but goes behind all that are.
constexpr int kDeepLayer = 24;

std::vector<LayeredPart> layered_parts(std::span<const Face> faces, std::uint32_t index,
                                       const Occluders& occluders) {
  std::vector<LayeredPart> parts;
  for (Polygon& polygon : parts_to_paint(faces, index, occluders)) {
    parts.push_back({std::move(polygon), index, 0});
  }
  const std::vector<Cutter> cutters = occluders.in_front_of(
      index, kDeepLayer, [&](std::uint32_t other) { return !faces[other].is_opaque(); });
  if (cutters.size() == kDeepLayer) {
    for (LayeredPart& part : parts) part.layer = kDeepLayer;
    return parts;
  }
  for (const Cutter& cutter : cutters) {
    for (std::size_t k = 0, count = parts.size(); k < count; ++k) {
      if (!cutter.overlaps(parts[k].polygon)) continue;
      std::vector<Polygon> outside;
      parts[k].polygon = cutter.cut(parts[k].polygon, outside);
      const int layer = parts[k].layer++;
      for (Polygon& rest : outside) parts.push_back({std::move(rest), index, layer});
    }
  }
  return parts;
}

}  // namespace

void write_fills_in_order(std::span<const Face> faces, bool hides_seams, std::string& out) {
  FillWriter writer;
  for (const Face& face : faces) {
    writer.add(face.color, {polygon_of(face)}, face.is_opaque() || !writer.would_overlap(face));
  }
  writer.write(hides_seams, out);
}

void write_opaque_fills(std::span<const Face> faces, const Occluders& occluders, bool hides_seams,
                        std::string& out) {
  std::vector<std::uint32_t> order = vector_faces(faces, /*opaque=*/true);
  // Faces of one colour, as in a technical figure, look the same whichever is in front.
  if (order.size() == faces.size() && are_all_alike(faces)) {
    return write_fills_in_order(faces, hides_seams, out);
  }
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return painting_order(faces, index); });

  std::vector<std::vector<Polygon>> parts(order.size());
  parallel_ranges(order.size(), kFacesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) parts[k] = parts_to_paint(faces, order[k], occluders);
  });
  FillWriter writer;
  for (std::size_t k = 0; k < order.size(); ++k) {
    writer.add(faces[order[k]].color, std::move(parts[k]));
  }
  writer.write(hides_seams, out);
}

void write_translucent_fills(std::span<const Face> faces, const Occluders& occluders,
                             std::string& out) {
  const std::vector<std::uint32_t> indices = vector_faces(faces, /*opaque=*/false);
  std::vector<std::vector<LayeredPart>> of_faces(indices.size());
  parallel_ranges(indices.size(), kFacesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      of_faces[k] = layered_parts(faces, indices[k], occluders);
    }
  });
  std::vector<LayeredPart> parts;
  for (std::vector<LayeredPart>& some : of_faces) {
    std::ranges::move(some, std::back_inserter(parts));
  }
  std::ranges::stable_sort(parts, {}, [&](const LayeredPart& part) {
    return std::pair(-part.layer, part.layer == kDeepLayer
                                      ? painting_order(faces, part.face).first
                                      : std::bit_cast<std::uint32_t>(faces[part.face].color));
  });

  // The parts of a layer do not overlap, so they can share a path.
  FillWriter writer;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const bool is_apart = k > 0 && parts[k].layer == parts[k - 1].layer &&
                          (parts[k].layer != kDeepLayer || parts[k].face == parts[k - 1].face);
    writer.add(faces[parts[k].face].color, {std::move(parts[k].polygon)}, is_apart);
  }
  writer.write(false, out);
}

}  // namespace pinhole::svg
