#include <fmt/core.h>

#include "animate/studio.hpp"
#include "docs/page.hpp"
#include "pinhole/pinhole.hpp"

namespace pinhole::test {

TEST_CASE("passes are the same by render, by animate's shards and by the library") {
  const Studio studio;
  CHECK(studio.sh(
            "pinhole render spin.json --frame 5 --passes depth,normal,ID -o r/0005.png | xargs") ==
        "r/0005.depth.npy r/0005.normal.npy r/0005.id.png r/0005.id.json\n");
  studio.sh(R"(
    for k in 1 2 3; do pinhole animate spin.json --passes color,depth,normal,id --shard $k/3 --threads $k -o f; done
    for file in r/*; do cmp $file f/${file#r/}; done
    [[ $(ls -A f | wc -l) == 60 ]]
    pinhole animate spin.json -o plain; pinhole diff plain/0005.png f/0005.png)");
  CHECK(read_text(studio / "r/0005.id.json") == "{\n  \"1\": \"objects[0]\"\n}\n");

  Renderer renderer(load_scene(studio / "spin.json"));
  renderer.choose_passes({true, true, true});
  Image image;
  renderer.render_frame(5, image);
  save_passes(renderer.passes(), renderer.id_names(), studio / "library/0005.png");
  studio.sh("diff -r r library");

  studio.refuses("pinhole render spin.json --passes depth -o -", "beside the image");
  studio.refuses("pinhole animate spin.json --passes depth -o a.apng", "numbered frames");
  studio.refuses("cp spin.json a.id.json; pinhole render a.id.json --passes id -o a.png",
                 "will not replace");
  studio.refuses("cp spin.json a.json; pinhole render a.json a.id.json --passes color,id",
                 "would share");
}

TEST_CASE(
    "--resume redoes a frame whose pass is missing, damaged or another's, and --prune takes "
    "passes") {
  for (const std::string passes : {"color,depth", "depth"}) {
    const Studio studio;
    const std::string animate = "pinhole animate spin.json -o f --resume --passes " + passes;
    const auto written = [&](const std::string& before, const std::string& more = "") {
      return std::stoi(studio.sh(fmt::format("{}\n{}{} | cut -d' ' -f2", before, animate, more)));
    };
    CHECK(written("") == 12);
    CHECK(written("cp -r f whole") == 0);
    CHECK(
        written("rm f/0001.depth.npy; truncate -s -4 f/0002.depth.npy; cp f/000{3,4}.depth.npy") ==
        3);
    CHECK(written("diff -r f whole", ",id") == 12);
    CHECK(written("") == 0);
    CHECK(written("", " -D speed=3") == 12);

    // The ids are now of a run that no stamp records.
    studio.refuses(animate + " --duration 0.5 --prune", "bears no stamp");
    studio.sh("rm f/*.id.*");
    studio.refuses(animate + " --duration 0.5", "6 frames left");
    CHECK(studio.sh(animate + " -q --duration 0.5 --prune; ls -A f | wc -l") == "12\n");
  }
}

TEST_CASE("the manual's dataset, read back by NumPy, is the model that it was made of" *
          needs_file("/usr/lib/python3/dist-packages/numpy")) {
  const Studio studio;
  std::string commands = "cp -r $SOURCE/scenes .\n";
  std::string program;
  for (const CodeBlock& block : read_page(source_path("docs/datasets.md")).blocks) {
    if (block.language == "sh" && program.empty()) commands += block.text;
    if (block.language == "python") program += block.text;
  }
  studio.write("check.py", program + R"(
assert len(points) == 200
corners = np.array([line.split()[1:] for line in open("scenes/bracket.obj") if line.startswith("v ")], float)
assert abs(cloud.min(axis=0) - corners.min(axis=0)).max() < 0.05
assert abs(cloud.max(axis=0) - corners.max(axis=0)).max() < 0.05
normal = np.load("data/0199.normal.npy")
assert normal.shape == (120, 160, 3) and normal.dtype == depth.dtype == np.float32
assert abs(np.linalg.norm(normal, axis=2) - (depth > 0)).max() < 1e-3
)");
  studio.sh(commands + "/usr/bin/python3 check.py");
}

}  // namespace pinhole::test
