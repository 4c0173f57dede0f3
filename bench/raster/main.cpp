#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "llvmpipe.hpp"
#include "pinhole/compare.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/render.hpp"
#include "stopwatch.hpp"

namespace pinhole::bench {
namespace {

using Options = std::map<std::string, std::string>;

/// The moments, and so the views, that both renderers draw.
constexpr int kViews = 8;
double moment(int view) {
  return 0.1 + 0.37 * view;
}

/// Each view's times over all rounds. A frame's time is the mean of the views' medians.
class FrameTimes {
 public:
  /// Draws the views in turn, over and over, for at least so many seconds.
  template <class Render>
  void run(double seconds, const Render& render) {
    for (double spent = 0; spent < seconds;) {
      for (int view = 0; view < kViews; ++view) {
        const Stopwatch watch;
        render(moment(view));
        times_[view].push_back(watch.milliseconds() / 1000);
        spent += times_[view].back();
      }
    }
  }

  double milliseconds() {
    double sum = 0;
    for (std::vector<double>& times : times_) {
      std::ranges::sort(times);
      sum += times[(times.size() - 1) / 2];
    }
    return 1000 * sum / kViews;
  }

 private:
  std::array<std::vector<double>, kViews> times_;
};

/// The percentage of pixels that are more than 2 levels apart. Two rows get more room, where
/// OpenGL leaves the result open: how it picks mipmap levels, and that it draws lines with one
/// sample as runs of pixels rather than as rectangles.
double percent_different(const Workload& workload, const Image& ours, const Image& theirs) {
  const CompareOptions options{.tolerance = workload.texture ? 12 : 2,
                               .edges = workload.primitive == Workload::Primitive::lines};
  const Comparison comparison = compare_images(theirs, ours, options);
  return 100.0 * static_cast<double>(comparison.differing_pixels) /
         static_cast<double>(comparison.compared_pixels);
}

struct Row {
  double ours;
  double theirs;
  double percent_different;
  std::string peer;
};

Row measure(const Workload& workload, int samples, const Options& options,
            const std::string& name) {
  const std::string& sides = options.at("--size");
  const Size size{std::stoi(sides), std::stoi(sides.substr(sides.find('x') + 1))};
  const std::vector<Simd> usable = usable_simd();
  const auto simd = std::ranges::find(usable, options.at("--simd"), simd_name);
  if (simd == usable.end()) fail("--simd {} is not usable here", options.at("--simd"));

  Renderer pinhole(as_scene(workload, size, samples), {.simd = *simd});
  Image ours;
  FrameTimes our_watch;
  if (!options.at("--alone").empty()) {
    pinhole.render_time(0, ours);
    our_watch.run(1, [&](double seconds) { pinhole.render_time(seconds, ours); });
    return {our_watch.milliseconds(), 0, 0, "no peer"};
  }

  Llvmpipe llvmpipe(workload, size, samples);
  Image theirs;
  if (!pinhole.render_time(moment(1), ours)) fail("{}: nothing was drawn", name);
  llvmpipe.render(moment(1), theirs);
  const double percent = percent_different(workload, ours, theirs);
  if (const std::string& folder = options.at("--save"); !folder.empty()) {
    save_image(ours, fmt::format("{}/{} {} pinhole.png", folder, name, samples));
    save_image(theirs, fmt::format("{}/{} {} llvmpipe.png", folder, name, samples));
  }

  FrameTimes their_watch;
  for (int round = 0; round < std::stoi(options.at("--rounds")); ++round) {
    our_watch.run(0.15, [&](double seconds) { pinhole.render_time(seconds, ours); });
    their_watch.run(0.15, [&](double seconds) { llvmpipe.render(seconds, theirs); });
  }
  return {our_watch.milliseconds(), their_watch.milliseconds(), percent, Llvmpipe::version()};
}

int run(const Options& options) {
  constexpr double kMostPercentDifferent = 0.5;
  std::vector<double> ratios;
  std::string peer;
  bool same_pictures = true;
  fmt::print("| workload | samples | llvmpipe ms | pinhole ms | ratio | pixels off |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|\n");
  for (const WorkloadMaker& maker :
       workloads(std::stoi(options.at("--seed")), options.at("--mesh"))) {
    if (maker.name.find(options.at("--only")) == std::string::npos) continue;
    const Workload workload = maker.make();
    for (const int samples : {1, 4}) {
      if (const std::string& alone = options.at("--alone");
          !alone.empty() && std::stoi(alone) != samples) {
        continue;
      }
      const Row row = measure(workload, samples, options, maker.name);
      const bool same = row.percent_different <= kMostPercentDifferent;
      fmt::print("| {} | {} | {:.1f} | {:.2f} | {:.1f}× | {:.3f}%{} |\n", maker.name, samples,
                 row.theirs, row.ours, row.theirs / row.ours, row.percent_different,
                 same ? "" : " NOT THE SAME PICTURE");
      std::fflush(stdout);
      ratios.push_back(row.theirs / row.ours);
      same_pictures &= same;
      peer = row.peer;
    }
  }
  if (ratios.empty()) fail("no workload has '{}' in its name", options.at("--only"));
  double log_sum = 0;
  for (const double ratio : ratios) log_sum += std::log(ratio);
  fmt::print("\nGeometric mean {:.1f}×, least {:.1f}×. {}, {}, seed {}; {}\n",
             std::exp(log_sum / static_cast<double>(ratios.size())), std::ranges::min(ratios),
             options.at("--size"), options.at("--simd"), options.at("--seed"), peer);
  return same_pictures ? 0 : 1;
}

}  // namespace
}  // namespace pinhole::bench

int main(int argc, char** argv) {
  using namespace pinhole;
  try {
    bench::Options options{
        {"--seed", "1"}, {"--size", "1920x1080"}, {"--simd", std::string(simd_name(best_simd()))},
        {"--mesh", ""},  {"--only", ""},          {"--alone", ""},
        {"--save", ""},  {"--rounds", "3"}};
    for (int i = 1; i < argc; i += 2) {
      if (i + 1 == argc || !options.contains(argv[i])) {
        fail("unknown option, or no value: {}", argv[i]);
      }
      options[argv[i]] = argv[i + 1];
    }
    return bench::run(options);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
