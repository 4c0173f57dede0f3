#include "options/drawing_options.hpp"

#include <array>
#include <utility>

#include "base/fail.hpp"
#include "options/frame_list.hpp"
#include "scene/prepared_scene.hpp"

namespace pinhole {
namespace {

using Text = const std::string&;

void refuse_both(const StillMoment& moment) {
  if (moment.time && moment.frame) fail("give --time or --frame, not both");
}

Option time_option(StillMoment& moment) {
  return {"--time", "SECONDS", "The moment to show (default 0)", [&moment](Text text) {
            moment.time = parse_number(text, -kMaxSeconds, kMaxSeconds);
            refuse_both(moment);
          }};
}

Option frame_option(StillMoment& moment) {
  return {"--frame", "N", "The frame to show, from 0", [&moment](Text text) {
            moment.frame = parse_integer(text, 0, kMaxFrames - 1);
            refuse_both(moment);
          }};
}

Option passes_option(PassRequest& passes) {
  const std::vector<std::string> names{"color", "depth", "normal", "id"};
  const auto take = [&passes, names, is_first = true](Text text) mutable {
    if (std::exchange(is_first, false)) passes.color = false;
    const std::array wanted{&passes.color, &passes.others.depth, &passes.others.normal,
                            &passes.others.id};
    for (const std::string_view name : split(text, ',')) {
      *wanted.at(parse_choice(name, names)) = true;
    }
  };
  return {"--passes", "LIST", "Which to write of color, depth, normal and id (default color)",
          take,       true,   names};
}

/// `--crop` alone magnifies by 1.
Magnification& magnification_of(RenderRequest& request) {
  return request.magnification ? *request.magnification
                               : request.magnification.emplace(Magnification{.factor = 1});
}

Crop parse_crop(const std::string& text) {
  const auto [x, y, width, height] = parse_region(text, kMaxImageSide);
  return {x, y, width, height};
}

glm::ivec2 parse_pixel(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 2) fail("expected x,y, not '{}'", text);
  return {parse_integer(parts[0], 0, kMaxImageSide - 1),
          parse_integer(parts[1], 0, kMaxImageSide - 1)};
}

}  // namespace

Options options_of(RenderArguments& arguments) {
  RenderRequest& request = arguments.request;
  const auto take_factor = [&request](Text n) {
    magnification_of(request).factor = static_cast<int>(parse_integer(n, 1, kMaxImageSide));
  };
  return with_common_options(
      arguments, InputCount::many,
      {path_option("-o,--output", "PATH",
                   "A .png, .jpg, .webp, .bmp, .tga or .svg file, a folder (default out), or - for "
                   "a PNG on standard output",
                   request.output),
       time_option(request.moment),
       frame_option(request.moment),
       {"--magnify", "N",
        "Draw each pixel as an N by N square, with its samples and the true edges", take_factor},
       {"--crop", "X,Y,W,H", "Only these pixels",
        [&request](Text box) { magnification_of(request).crop = parse_crop(box); }},
       flag("--survey", "Draw a model from every side, as its golden shows it", request.survey),
       passes_option(request.passes),
       shard_option("inputs", [&request](Shard shard) { request.shard = shard; }),
       flag("--watch", "Render again on each save", arguments.watch)});
}

Options options_of(AnimateArguments& arguments) {
  AnimationRequest& request = arguments.request;
  const std::vector<std::string> formats{"y4m", "rgba", "png"};
  const auto take_format = [&request, formats](Text text) {
    request.format = static_cast<StreamFormat>(parse_choice(text, formats));
  };
  return with_common_options(
      arguments, InputCount::one,
      {path_option("-o,--output", "PATH",
                   "Frames as in 'spin_####.png' (default out/<name>/####.png), a folder, an "
                   ".apng, .gif, .mp4, .webm or .y4m file, or -",
                   request.output),
       {"--format", "y4m|rgba|png", "What -o - streams to standard output", take_format, false,
        formats},
       {"--frames", "LIST", "Only these frames, as in 0..59, 1,5,10..20 or 0..100:5",
        [&request](Text text) { request.frames = parse_frame_list(text); }},
       passes_option(request.passes),
       path_option("--cameras", "FILE",
                   "One frame for each camera of a NeRF or nerfstudio transforms.json",
                   request.cameras),
       path_option("--write-cameras", "FILE.json", "Write each frame's camera in that format",
                   request.write_cameras),
       shard_option("frames", [&request](Shard shard) { request.shard = shard; }),
       flag("--prune", "Remove the frames that a longer run left", request.prune),
       flag("--resume", "Skip frames already made from the same files and options",
            request.resume)});
}

Options options_of(CompareArguments& arguments) {
  return with_common_options(
      arguments, InputCount::one,
      {path_option("-o,--output", "PATH",
                   "An image file, a folder (default out), or - for a PNG on standard output",
                   arguments.output),
       time_option(arguments.moment), frame_option(arguments.moment)});
}

Options options_of(InspectArguments& arguments) {
  InspectChoice& choice = arguments.choice;
  const auto index_into = [](std::optional<std::size_t>& target) {
    return [&target](Text text) { target = parse_integer(text, 0, kMaxMeshElements); };
  };
  return with_common_options(
      arguments, InputCount::one,
      {{"--object", "NAME", "A name, or a place such as objects[2] (default: the first)",
        [&choice](Text name) { choice.object = name; }},
       {"--copy", "K", "Which copy of a repeated object, or part of a model, from 0",
        index_into(choice.copy)},
       {"--vertex", "K", "The vertex to follow, from 0", index_into(choice.vertex)},
       {"--panel", "K", "Which panel, from 0 (default: the first that has the object)",
        index_into(choice.panel)},
       {"--pixel", "X,Y", "Say what won and what lost at each sample of this pixel",
        [&arguments](Text text) { arguments.pixel = parse_pixel(text); }},
       time_option(arguments.moment),
       frame_option(arguments.moment),
       flag("--json", "Print JSON", arguments.json)});
}

}  // namespace pinhole
