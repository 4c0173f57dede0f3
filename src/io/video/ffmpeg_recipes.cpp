#include "io/video/ffmpeg_recipes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

namespace pinhole {
namespace {

/// `options` are ours, and split at spaces. `destination` is one argument whatever it holds.
std::vector<std::string> recipe(const FfmpegJob& job, std::string_view options,
                                std::string destination) {
  const VideoFormat& format = job.format;
  std::istringstream text(
      fmt::format("-f rawvideo -pixel_format rgba -video_size {}x{} -framerate {}/{} -i pipe:0 {} "
                  "-threads {} -y",
                  format.size.width, format.size.height, format.rate.frames, format.rate.seconds,
                  options, job.threads));
  std::vector<std::string> arguments(std::istream_iterator<std::string>(text), {});
  arguments.push_back(std::move(destination));
  return arguments;
}

/// The prefix keeps a name from being read as an option or a URL.
std::string file_url(const FfmpegJob& job) {
  return "file:" + job.file.string();
}

/// Converts with BT.709's matrix, and tags the video with that and with sRGB's primaries and curve.
std::string to_yuv(std::string_view pixel_format) {
  return fmt::format(
      "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_inp,format={},"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1,setsar=1 "
      "-chroma_sample_location center",
      pixel_format);
}

/// A GIF's times are rounded to hundredths of a second. The last frame takes what is left.
long last_gif_delay(const VideoFormat& format) {
  const auto start_of = [&](std::size_t frame) {
    return std::lround(100.0 * frame * format.rate.seconds / format.rate.frames);
  };
  return std::min<long>(start_of(format.frame_count) - start_of(format.frame_count - 1),
                        UINT16_MAX);
}

constexpr std::string_view kPaletteFormat = "-f rawvideo -pix_fmt bgra";

}  // namespace

ChildProcess start_ffmpeg(std::vector<std::string> recipe,
                          std::span<const std::uint8_t> side_input) {
  // Without -xerror, a disk that fills as the file ends would count as success.
  recipe.insert(recipe.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror"});
  return {
      std::move(recipe), side_input,
      "this format needs ffmpeg, which is not on PATH; install it, or write .apng or PNG frames"};
}

std::vector<std::string> mp4_recipe(const FfmpegJob& job) {
  const Size size = job.format.size;
  const Size even = mp4_size(size);
  const std::string padding =
      even == size ? ""
                   : fmt::format("format=gbrp,pad={}:{},fillborders=right={}:bottom={}:mode=smear,",
                                 even.width, even.height, even.width - size.width,
                                 even.height - size.height);
  return recipe(job,
                "-vf " + padding + to_yuv("yuv420p") +
                    " -c:v libx264 -preset fast -crf 18 -movflags +faststart -f mp4",
                file_url(job));
}

std::vector<std::string> webm_recipe(const FfmpegJob& job) {
  return recipe(job,
                "-vf " + to_yuv(job.format.channels == Channels::rgba ? "yuva420p" : "yuv420p") +
                    " -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
                file_url(job));
}

std::vector<std::string> gif_palette_recipe(const FfmpegJob& job) {
  return recipe(job, fmt::format("-vf palettegen -frames:v 1 {}", kPaletteFormat), "pipe:1");
}

std::vector<std::string> gif_recipe(const FfmpegJob& job) {
  // In cropping a frame to what is not clear, ffmpeg 5.1 can cut off its last row or column.
  const std::string_view cropping =
      job.format.channels == Channels::rgba ? "-gifflags -offsetting" : "";
  return recipe(job,
                fmt::format("{} -video_size 16x16 -i pipe:3 -lavfi paletteuse=dither=sierra2_4a {} "
                            "-loop 0 -final_delay {} -f gif",
                            kPaletteFormat, cropping, last_gif_delay(job.format)),
                file_url(job));
}

}  // namespace pinhole
