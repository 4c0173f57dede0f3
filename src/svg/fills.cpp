#include "svg/fills.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/parallel.hpp"
#include "svg/markup.hpp"
#include "svg/seams.hpp"

namespace pinhole::svg {
namespace {

/// Writes each run of faces of one colour as one path.
class FillWriter {
 public:
  void add(const Face& face, std::vector<Polygon> parts) {
    if (parts.empty()) return;
    if (runs_.empty() || face.color != runs_.back().color ||
        (!face.is_opaque() && would_overlap(face))) {
      runs_.push_back({face.color, {}});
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

 private:
  /// A path is painted once where it overlaps itself, but two translucent faces twice.
  bool would_overlap(const Face& face) const {
    constexpr std::size_t kMostToTest = 256;
    const std::vector<Polygon>& parts = runs_.back().polygons;
    const Cutter whole(face, {glm::dvec2(0), glm::dvec2(0), 1});
    return parts.size() >= kMostToTest ||
           std::ranges::any_of(parts, [&](const Polygon& part) { return whole.overlaps(part); });
  }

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

/// Nothing if it is hidden. Otherwise all but what it must not be painted over: faces that come
/// later cover it by themselves.
std::vector<Polygon> parts_to_paint(std::span<const Face> faces, std::uint32_t index,
                                    const Occluders& occluders) {
  // Leaving a hidden face out only makes the file smaller, so it is not worth any amount of work.
  constexpr std::size_t kMostToTry = 64;
  const Face& face = faces[index];
  const std::vector<Cutter> some =
      occluders.in_front_of(index, kMostToTry, [](std::uint32_t /*other*/) { return true; });
  if (some.empty()) return {polygon_of(face)};
  bool shows = false;
  subtract(polygon_of(face), some, [&](const Polygon& /*part*/) {
    shows = true;
    return false;
  });
  if (!shows) return {};

  const auto is_beneath = [&](std::uint32_t other) {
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

}  // namespace

void write_fills_in_order(std::span<const Face> faces, bool hides_seams, std::string& out) {
  FillWriter writer;
  for (const Face& face : faces) writer.add(face, {polygon_of(face)});
  writer.write(hides_seams, out);
}

void write_fills_by_depth(std::span<const Face> faces, const Occluders& occluders, bool opaque,
                          bool hides_seams, std::string& out) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    if (faces[index].is_vector && faces[index].is_opaque() == opaque) order.push_back(index);
  }
  // Faces of one colour, as in a technical figure, look the same whichever is in front.
  if (order.size() == faces.size() && are_all_alike(faces)) {
    return write_fills_in_order(faces, hides_seams, out);
  }
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return painting_order(faces, index); });

  std::vector<std::vector<Polygon>> parts(order.size());
  parallel_ranges(order.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) parts[k] = parts_to_paint(faces, order[k], occluders);
  });
  FillWriter writer;
  for (std::size_t k = 0; k < order.size(); ++k) writer.add(faces[order[k]], std::move(parts[k]));
  writer.write(hides_seams, out);
}

}  // namespace pinhole::svg
