#pragma once

#include "base/prefetch.hpp"
#include "raster/bin/bins.hpp"
#include "raster/frame.hpp"

namespace pinhole {

/// Asks for a run's packets from memory, one at each step through the run before it. Asking for
/// all at once would stall, since a core can wait for only so many lines.
class Prefetcher {
 public:
  Prefetcher(const Frame& frame, const Run* run) {
    if (run == nullptr) return;
    const DrawSources& sources = frame.sources[run->draw];
    prefetch_whole(frame.states[run->draw]);
    packet_ = run->first / kPacketSize;
    end_ = packet_ + packets_for(run->count);
    if (run->kind == Run::Kind::points) {
      points_ = sources.points;
    } else {
      faces_ = &frame.face_sources[sources.faces];
    }
  }

  [[gnu::always_inline]] void step() {
    if (packet_ == end_) return;
    if (points_ != nullptr) {
      prefetch_whole(points_->points[packet_]);
    } else {
      prefetch_whole(faces_->clusters->positions[packet_]);
      prefetch_whole(faces_->triangles[packet_ * kPacketSize]);
      if (faces_->normals != nullptr) prefetch_whole(faces_->normals[packet_]);
    }
    ++packet_;
  }

 private:
  const PointClusters* points_ = nullptr;
  const FaceSource* faces_ = nullptr;
  std::size_t packet_ = 0;
  std::size_t end_ = 0;
};

}  // namespace pinhole
