#include <iostream>
#include <pinhole/pinhole.hpp>

int main() {
  using namespace pinhole;
  ViewOptions options{.size = Size{320, 240}, .model = {.style = ModelStyle::edges}};
  save_image(render(load_view("scenes/bracket.obj", options, "iso")), "iso.png");

  RunOptions run;
  run.callbacks.on_warning = [](const std::string& message) { std::cerr << message << '\n'; };
  const std::vector<Job> jobs = find_jobs({.paths = {"scenes"}}, run);
  const RenderResult result = render_files(jobs, {.output = "thumbnails/"}, run);

  set_option(options, "--turntable");
  const Job spin = find_one_job({.paths = {"scenes/bracket.obj"}, .options = options});
  Animator(spin, {.output = "spin.apng"}, run).write();
  return result.errors.empty() ? 0 : 2;
}
