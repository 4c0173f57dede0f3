#pragma once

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
    __builtin_prefetch(&frame.states[run->draw].clip_from_mesh);
    __builtin_prefetch(&frame.states[run->draw].normal_rows);
    __builtin_prefetch(&frame.states[run->draw].color);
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
      fetch(points_->points[packet_]);
    } else {
      fetch(faces_->clusters->positions[packet_]);
      fetch(faces_->triangles[packet_ * kPacketSize]);
      if (faces_->normals != nullptr) fetch(faces_->normals[packet_]);
    }
    ++packet_;
  }

 private:
  template <class Packet>
  [[gnu::always_inline]] static void fetch(const Packet& packet) {
    for (std::size_t line = 0; line < sizeof packet; line += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(&packet) + line);
    }
  }

  const PointClusters* points_ = nullptr;
  const FaceSource* faces_ = nullptr;
  std::size_t packet_ = 0;
  std::size_t end_ = 0;
};

}  // namespace pinhole
