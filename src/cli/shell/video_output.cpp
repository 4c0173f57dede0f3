#include "cli/shell/video_output.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/shell/interruption.hpp"
#include "cli/shell/protected_files.hpp"
#include "io/video/ffmpeg.hpp"
#include "io/video/ffmpeg_recipes.hpp"
#include "io/video/frame_encoders.hpp"
#include "os/paths.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

constexpr double kMaxGifFps = 50;     ///< Browsers slow a faster one down to 10.
constexpr double kMaxWebmFps = 1000;  ///< Its times are whole milliseconds.

using ByteSpan = std::span<const std::uint8_t>;

/// As many moments as fill the same time at a lower rate. They fall between the scene's frames.
std::vector<Moment> resampled(const Animation& animation, double fps) {
  const double scene_fps = animation.loaded.scene.fps();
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
    const PreparedScene& scene = animation.loaded.scene;
    moments_ = scene.fps() > max_fps ? resampled(animation, max_fps) : animation.moments();
    naming(animation.loaded.job.label(), [&] {
      for (const Moment moment : moments_) {
        least_alpha_ = std::min(least_alpha_, to_rgba8(scene.background(moment)).a);
      }
    });
    format_ = {scene.size(), least_alpha_ < 255 ? Channels::rgba : Channels::rgb,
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

  Bytes play_into(Ffmpeg&& ffmpeg, FrameEncoder encoder, const std::string& unit = "frames") {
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
    video.play_into(Ffmpeg(mp4_recipe(job)), encode_opaque_frame);
  } else if (extension == ".webm") {
    video.play_into(Ffmpeg(webm_recipe(job)), encode_rgba_frame);
  } else {
    const FrameEncoder encoder =
        video.has_clear_background() ? encode_matted_frame : encode_opaque_frame;
    const Bytes palette =
        video.play_into(Ffmpeg(gif_palette_recipe(job)), encoder, "frames for the palette");
    video.play_into(Ffmpeg(gif_recipe(job), palette), encoder);
  }
  std::error_code error;
  if (fs::is_empty(file, error) || error) fail("ffmpeg wrote nothing");
}

/// What a run that was killed has left.
void remove_temporaries_of(const fs::path& path) {
  for_each_name(path.parent_path(), [&](const std::string& name) {
    std::error_code ignored;
    if (PendingFile::name_meant_for(name) != path.filename().string()) return;
    fs::remove(path.parent_path() / name, ignored);
  });
}

}  // namespace

void write_stream(const Animation& animation, StreamFormat format) {
  constexpr std::array<FrameEncoder, 3> kEncoders{encode_y4m_frame, encode_rgba_frame,
                                                  encode_png_frame};
  widen_pipe(STDOUT_FILENO);
  Video video(animation);
  video.play(kEncoders[static_cast<int>(format)], [](ByteSpan bytes) {
    if (const std::error_code error = write_all(STDOUT_FILENO, bytes)) {
      fail("cannot write to standard output: {}", error.message());
    }
  });
  video.warn_if_blank();
}

bool is_video_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".apng" || extension == ".gif" || extension == ".mp4" ||
         extension == ".webm" || extension == ".y4m";
}

void write_video_file(const Animation& animation, const fs::path& path) {
  const std::string extension = extension_of(path);
  const double max_fps = extension == ".gif"    ? kMaxGifFps
                         : extension == ".webm" ? kMaxWebmFps
                                                : kMaxFps;
  Video video(animation, max_fps);
  ProtectedFiles(animation.loaded.files).check(path);
  if (extension == ".mp4" && needs_full_chroma(video.format().size)) {
    warn(animation.options,
         path.string() +
             ": an odd width or height needs 4:4:4 H.264, which many players cannot "
             "show; use an even size, or .webm");
  }

  remove_temporaries_of(path);
  PendingFile file(path);
  if (extension == ".apng" || extension == ".y4m") {
    video.play(extension == ".apng" ? encode_apng_frame : encode_y4m_frame,
               [&](ByteSpan bytes) { file.append(bytes); });
  } else {
    naming(path.string(), [&] { run_ffmpeg(video, extension, file.temporary_path()); });
  }
  stop_if_interrupted();
  video.warn_if_blank();
  file.commit();

  if (animation.options.quiet) return;
  const double fps = animation.loaded.scene.fps();
  fmt::print("{}: {} at {:g} fps{}\n", path.string(), counted(video.format().frame_count, "frame"),
             std::min(fps, max_fps), fps > max_fps ? ", the most for this format" : "");
}

}  // namespace pinhole::cli
