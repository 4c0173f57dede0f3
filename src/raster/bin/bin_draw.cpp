#include "raster/bin/bin_draw.hpp"

#include "base/parallel.hpp"
#include "raster/bin/bin_clusters.hpp"
#include "strokes/point_marks.hpp"
#include "strokes/stroke_marks.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kClustersPerTask = 32 * kPacketSize;

void mark_stroke(Simd simd, const Frame& frame, std::uint32_t index, const Stroke& stroke,
                 bool over_everything, const DrawMarkSink& take) {
  const Draw& draw = frame.list->draws[index];
  const bool translucent = stroke_is_translucent(draw, stroke) || frame.purpose == Purpose::probe;
  const auto sink = [&](std::span<const Mark> marks) {
    std::vector<Mark> raised;
    if (over_everything) {
      for (const Mark& mark : marks) {
        raised.push_back(
            {mark.x, mark.y, kOverEverything, 0, 0, kOverEverything, mark.color, mark.sequence});
      }
      marks = raised;
    }
    take({marks, static_cast<std::uint32_t>(frame.sources[index].first_segment), translucent});
  };
  stroke_marks(*frame.list, draw, stroke, frame.states[index].clip_from_mesh, simd,
               std::cref(sink));
}

}  // namespace

void bin_draw(Simd simd, const Frame& frame, std::uint32_t draw, const LocalBins& local_bins) {
  const auto bin_all = [&](const Clusters& clusters, Run::Kind kind) {
    parallel_ranges(clusters.ranges.size(), kClustersPerTask,
                    [&](std::uint32_t first, std::uint32_t end) {
                      bin_clusters(simd, frame, {draw, kind, first, end}, local_bins());
                    });
  };
  const DrawSources& sources = frame.sources[draw];
  if (sources.faces != DrawSources::kNoFaces) {
    bin_all(*frame.face_sources[sources.faces].clusters, Run::Kind::triangles);
  }
  if (sources.points != nullptr) bin_all(*sources.points, Run::Kind::points);
}

void mark_draw(Simd simd, const Frame& frame, std::uint32_t draw, const DrawMarkSink& take) {
  if (const std::optional<Points>& points = frame.list->draws[draw].points;
      points && points->shape == PointShape::round) {
    const DrawState& state = frame.states[draw];
    point_marks(*frame.list, frame.list->draws[draw], *points, state.clip_from_mesh,
                state.point_lift, [&](std::span<const Mark> marks) {
                  take({marks, static_cast<std::uint32_t>(frame.sources[draw].first_point),
                        state.translucent_points});
                });
  }

  if (const std::optional<Stroke>& stroke = frame.list->draws[draw].stroke) {
    // Passes hold true depths, so nothing is raised in them.
    const bool ignores_depth =
        stroke->hidden == Hidden::show || frame.list->draws[draw].depth_test == DepthTest::always;
    mark_stroke(simd, frame, draw, *stroke, ignores_depth && frame.shows_color(), take);
    if (stroke->hidden == Hidden::dashed && frame.shows_color()) {
      // The dashes go over everything; where the line is visible they vanish in it.
      mark_stroke(simd, frame, draw, stroke_where_hidden(*stroke, frame.list->pixel_scale), true,
                  take);
    }
  }
}

}  // namespace pinhole
