#include "animate/video_output.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/protected_files.hpp"
#include "batch/reporting.hpp"
#include "io/video/ffmpeg_recipes.hpp"
#include "io/video/frame_encoders.hpp"
#include "os/file_status.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

constexpr double kMaxGifFps = 50;     ///< Browsers slow a faster one down to 10.
constexpr double kMaxApngFps = 90;    ///< Likewise, from frames of less than 11 ms.
constexpr double kMaxWebmFps = 1000;  ///< Its times are whole milliseconds.

using ByteSpan = std::span<const std::uint8_t>;

/// As many moments as fill the same time at a lower rate. They fall between the scene's frames.
std::vector<Moment> resampled(const Animation& animation, double fps) {
  const double scene_fps = animation.loaded().scene.fps();
  std::vector<Moment> moments(std::max(1.0, std::round(animation.frames.size() * fps / scene_fps)));
  for (std::size_t index = 0; index < moments.size(); ++index) {
    const double place = index * scene_fps / fps;
    const auto before = static_cast<std::size_t>(place);
    const double frame = animation.frames[before] + (place - before);
    moments[index] = {frame / scene_fps, frame};
  }
  return moments;
}

class Video {
 public:
  explicit Video(const Animation& animation, double max_fps = kMaxFps) : animation_(animation) {
    const PreparedScene& scene = animation.loaded().scene;
    moments_ = scene.fps() > max_fps ? resampled(animation, max_fps) : animation.moments();
    const Timeline& timeline = animation.timeline;
    const Size size = timeline.size(moments_.front());
    naming(animation.loaded().job.label(), [&] {
      for (const Moment moment : moments_) {
        least_alpha_ =
            std::min(least_alpha_, to_rgba8(scene.background(timeline.scene_moment(moment))).a);
        if (timeline.size(moment) == size) continue;
        fail("frame {} has another size than the first; only numbered frames can differ",
             moment.frame);
      }
    });
    format_ = {size, least_alpha_ < 255 ? Channels::rgba : Channels::rgb,
               nearest_frame_rate(std::min(scene.fps(), max_fps)), moments_.size()};
  }

  const VideoFormat& format() const { return format_; }
  bool has_clear_background() const { return least_alpha_ == 0; }
  void warn_if_blank() const { animation_.warn_if_blank(why_blank_); }

  void play(FrameEncoder encoder, const std::function<void(ByteSpan)>& deliver,
            const std::string& unit = "frames") {
    const auto encode = [&](RenderedFrame& frame, Bytes& encoded) {
      encoder(format_, frame.index, frame.image, encoded);
    };
    why_blank_ = animation_.play(moments_, unit, encode, deliver);
  }

  Bytes play_into(ChildProcess&& ffmpeg, FrameEncoder encoder, const std::string& unit = "frames") {
    play(
        encoder, [&](ByteSpan bytes) { ffmpeg.write(bytes); }, unit);
    return ffmpeg.finish();
  }

 private:
  const Animation& animation_;
  std::vector<Moment> moments_;
  std::uint8_t least_alpha_ = 255;  ///< Of the background, which can change from frame to frame.
  VideoFormat format_;
  std::string why_blank_;
};

void run_ffmpeg(Video& video, const std::string& extension, const fs::path& file) {
  const FfmpegJob job{video.format(), file, usable_threads()};
  if (extension == ".mp4") {
    video.play_into(start_ffmpeg(mp4_recipe(job)), encode_opaque_frame);
  } else if (extension == ".webm") {
    video.play_into(start_ffmpeg(webm_recipe(job)), encode_rgba_frame);
  } else {
    const FrameEncoder encoder =
        video.has_clear_background() ? encode_matted_frame : encode_opaque_frame;
    const Bytes palette =
        video.play_into(start_ffmpeg(gif_palette_recipe(job)), encoder, "frames for the palette");
    video.play_into(start_ffmpeg(gif_recipe(job), palette), encoder);
  }
  std::error_code error;
  if (fs::is_empty(file, error) || error) fail("ffmpeg wrote nothing");
}

/// What a run that was killed has left.
void remove_temporaries_of(const fs::path& path) {
  for_each_name(path.parent_path(), [&](const std::string& name) {
    if (PendingFile::name_meant_for(name) != path.filename().string()) return;
    remove_if_abandoned(path.parent_path() / name);
  });
}

}  // namespace

AnimationResult write_video_stream(const Animation& animation, StreamFormat format) {
  constexpr std::array<FrameEncoder, 3> kEncoders{encode_y4m_frame, encode_rgba_frame,
                                                  encode_png_frame};
  Video video(animation);
  video.play(kEncoders[static_cast<int>(format)],
             [&](ByteSpan bytes) { write_stream(animation.run, bytes); });
  video.warn_if_blank();
  return {"-", video.format().frame_count};
}

bool is_video_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".apng" || extension == ".gif" || extension == ".mp4" ||
         extension == ".webm" || extension == ".y4m";
}

AnimationResult write_video_file(const Animation& animation, const fs::path& path) {
  const std::string extension = extension_of(path);
  const double max_fps = extension == ".gif"    ? kMaxGifFps
                         : extension == ".apng" ? kMaxApngFps
                         : extension == ".webm" ? kMaxWebmFps
                                                : kMaxFps;
  Video video(animation, max_fps);
  ProtectedFiles(animation.loaded().files).check(path);
  if (const Size even = mp4_size(video.format().size);
      extension == ".mp4" && even != video.format().size) {
    note(animation.run, fmt::format("{}: padded to {}x{}, since players need even sides",
                                    path.string(), even.width, even.height));
  }

  remove_temporaries_of(path);
  PendingFile file(path);
  if (extension == ".apng" || extension == ".y4m") {
    video.play(extension == ".apng" ? encode_apng_frame : encode_y4m_frame,
               [&](ByteSpan bytes) { file.append(bytes); });
  } else {
    naming(path.string(), [&] { run_ffmpeg(video, extension, file.temporary_path()); });
  }
  stop_if_asked(animation.run);
  video.warn_if_blank();
  file.commit();

  const double fps = animation.loaded().scene.fps();
  return {.output = path,
          .written = video.format().frame_count,
          .fps = std::min(fps, max_fps),
          .is_resampled = fps > max_fps};
}

}  // namespace pinhole
