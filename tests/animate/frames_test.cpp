#include "animate/studio.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole::test {
namespace {

/// Starts a run too long to finish, as $pid, and waits until it has written something.
std::string start_long_run(const std::string& output) {
  return "env --default-signal pinhole animate spin.json --size 400x300 --fps 10000 --duration 100 "
         "-o " +
         output +
         " & pid=$!\n"
         "until [[ $(du -sb f 2>/dev/null | cut -f1) -gt 100000 ]]; do kill -0 $pid; sleep 0.005; "
         "done\n";
}

}  // namespace

TEST_CASE("frame n is render --frame n, and shards running at once make the whole") {
  const Studio studio;
  CHECK(studio.sh("pinhole animate spin.json") == "out/spin/####.png: 12 frames written\n");
  studio.sh(R"(
    for n in {0..11}; do pinhole render spin.json --frame $n -o $(printf 'r/%04d.png' $n); done
    pinhole diff r out/spin
    [[ $(cksum r/* | cut -d' ' -f1 | sort -u | wc -l) == 12 ]]
    seq 5 | xargs -P5 -I{} pinhole animate spin.json --shard {}/5 --threads {} -o shared
    diff -r shared out/spin)");
  studio.sh("pinhole animate spin.json --shard 2/5 -o two");
  studio.sh("pinhole animate spin.json --shard 13/13 -o two");
  CHECK(studio.files("two") == "0001.png 0006.png 0011.png");
  studio.sh("pinhole animate spin.json --frames 11,0..8:2 --shard 2/2 -o some");
  CHECK(studio.files("some") == "0002.png 0006.png 0011.png");
}

TEST_CASE("a turntable of a model is the same by animate and by render") {
  Studio().sh(R"(
    model=("$SOURCE/scenes/bracket.obj" --turntable --size 48x32 --fps 5)
    pinhole animate "${model[@]}" --frames 19
    pinhole render "${model[@]}" --frame 19 -o 19.png
    pinhole diff 19.png out/bracket.obj/0019.png)");
}

TEST_CASE("numbers are as wide as the whole run needs, and other characters stay as typed") {
  const Studio studio;
  studio.sh("pinhole animate spin.json --frames 3 -o 'a#/#1 %d {}_#.PNG'");
  CHECK(studio.files("'a#'") == "#1 %d {}_03.PNG");
  studio.sh("pinhole animate spin.json --frames 3 --duration 1000 -o b");
  CHECK(studio.files("b") == "00003.png");
  studio.sh("pinhole animate spin.json --frames 3 -o 'c/###.jpg'");
  CHECK(load_image(studio / "c/003.jpg").size() == Size{33, 21});
}

TEST_CASE("animate refuses what it cannot do, and writes nothing") {
  const Studio studio;
  studio.write("still.json", R"({"objects": [{"mesh": "cube"}]})");
  for (const auto& [arguments, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"still.json", "no duration"},
           {"still.json --duration 1 --strict", "nothing depends on the time"},
           {"spin.json --frames 12", "has frames 0..11"},
           {"spin.json --shard 0/4", "from 1 to 4"},
           {"spin.json --shard 5/4", "from 1 to 4"},
           {"spin.json --shard 2", "K/N"},
           {"spin.json -o a.png", "put ####"},
           {"spin.json -o a.avi", "cannot write this format"},
           {"spin.json -o ''", "empty"},
           {"spin.json -o -", "--format"},
           {"spin.json --format y4m", "-o -"},
           {"spin.json -o a.apng --resume", "numbered frames"},
           {"spin.json -o - --format png --shard 1/2", "numbered frames"},
           {"spin.json -o '#.jpg' --resume", "PNG frames"}}) {
    studio.refuses("pinhole animate " + arguments, words);
  }
  CHECK(studio.files(".") == "spin.json still.json");
}

TEST_CASE("a frame never replaces a texture") {
  const Studio studio;
  studio.write("t.json", R"({"objects": [{"mesh": "cube", "texture": "0003.png"}]})");
  studio.sh("pinhole render spin.json -o 0003.png");
  studio.refuses("pinhole animate t.json --turntable -o .", "will not replace");
  studio.refuses("pinhole animate t.json --turntable -o '###3.png'", "will not replace");
  CHECK(studio.files(".") == "0003.png spin.json t.json");
}

TEST_CASE("a fault in one frame names the frame, and blank frames warn") {
  const Studio studio;
  studio.write("bad.json", R"json({"size": [8, 8], "camera": {"type": "pixels"},
    "objects": [{"mesh": "f", "transform": [{"rotate": "sqrt(6.5 - frame)"}]}]})json");
  studio.refuses("pinhole animate bad.json --duration 1 -o f/a.apng",
                 "bad.json: frame 7: objects[0]");
  studio.write("far.json", R"json({"size": [8, 8], "camera": {"type": "pixels"},
    "objects": [{"mesh": "f", "transform": [{"translate": ["100 + t", 0]}]}]})json");
  studio.refuses("pinhole animate far.json --duration 1 --strict -o f/a.apng",
                 "nothing is visible");
  CHECK(studio.files("f").empty());
}

TEST_CASE("--resume redoes exactly the frames that are missing, damaged or out of date") {
  const Studio studio;
  studio.write("s/scene.json",
               R"({"size": [16, 16], "params": {"a": 1}, "objects": [{"model": "m.obj"}]})");
  studio.write("s/m.obj",
               "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 1\nvt 0 0\nf 1/1 2/1 3/1\n");
  studio.write("s/m.mtl", "newmtl m\nmap_Kd t.png\n");
  studio.sh("pinhole render spin.json -o s/t.png");
  const auto written = [&](const std::string& before, const std::string& options = "") {
    return std::stoi(studio.sh(before +
                               "\npinhole animate s/scene.json --turntable --fps 2 --resume -o f " +
                               options + " | cut -d' ' -f2"));
  };
  CHECK(written("") == 8);
  CHECK(written("touch s/*") == 0);
  CHECK(written("mkdir moved; cp -r s f moved; cd moved") == 0);
  CHECK(written("", "--threads 1 --shard 1/2 --frames 2..7 --stats") == 0);
  CHECK(written("",
                "--simd $(pinhole info --json | grep -o '\"simd\": *\\[[^]]*' | cut -d'\"' -f4)") ==
        0);
  CHECK(written("rm f/0001.png; truncate -s -1 f/0002.png; cp f/0003.png f/0004.png") == 3);
  CHECK(written("echo >> s/scene.json") == 8);
  CHECK(written("sed -i 's/v 1 0 0/v 2 0 0/' s/m.obj") == 8);
  CHECK(written("echo 'Kd 1 0 0' >> s/m.mtl") == 8);
  CHECK(written("pinhole render spin.json -q --frame 5 -o s/t.png") == 8);
  for (const char* option : {"--samples 1", "--scale 2", "-D a=2", "--background red"}) {
    CHECK(written("", option) == 8);
    CHECK(written("") == 8);
  }
  CHECK(studio.sh(R"(
    pinhole animate - -q < spin.json
    sed s/80/81/ spin.json | pinhole animate - --resume --frames 0..1)") ==
        "out/stdin/####.png: 2 frames written, 0 up to date\n");
}

TEST_CASE("frames left from a longer run are refused, unless --prune may remove them all") {
  const Studio studio;
  studio.sh("pinhole animate spin.json -o 'f/#.png' && touch f/notes.png && cp -r f before");
  CHECK(run(studio, "pinhole animate spin.json -o 'f/#.png' --frames 3").err.empty());
  const std::string shorter = "pinhole animate spin.json --duration 0.75 -D speed=1 -o ";
  studio.refuses(shorter + "'f/##.png'", "3 frames left from an earlier run (09.png to 11.png)");
  studio.refuses(shorter + "'f/#.png'", "12 frames left from an earlier run (00.png to 11.png)");
  studio.sh("pinhole render spin.json -o f/99.png");
  studio.refuses(shorter + "'f/##.png' --prune", "f/99.png fits");
  studio.sh("rm f/99.png; diff -r f before");
  CHECK(studio.sh(shorter + "'f/##.png' --prune --frames 0") ==
        "f/##.png: 1 frame written, 3 removed\n");
  CHECK(studio.files("f") ==
        "00.png 01.png 02.png 03.png 04.png 05.png 06.png 07.png 08.png notes.png");
}

TEST_CASE("a second run to the same video leaves the first one's temporary file alone") {
  CHECK(Studio().sh(start_long_run("f/a.apng") + R"(
    kill -STOP $pid
    pinhole animate spin.json -q -o f/a.apng; ls -A f | wc -l
    kill -9 $pid; wait $pid || true
    pinhole animate spin.json -q -o f/a.apng; ls -A f)") == "2\na.apng\n");
}

TEST_CASE("after kill -9 every frame is whole, and --resume finishes and tidies up") {
  const Studio studio;
  studio.sh(start_long_run("f") + R"(
    kill -9 $pid; wait $pid || true
    last=$(ls f | tail -1 | tr -d .png); frames=0..$((10#$last + 5))
    again=(pinhole animate spin.json --size 400x300 --fps 10000 --duration 100 --frames $frames)
    "${again[@]}" -o whole
    for file in f/*; do cmp $file whole/${file#f/}; done
    touch f/.pinhole-0123456789abcdef-000001.png.tmp {f,whole}/.pinhole-0123456789abcdef-999999.png.tmp
    "${again[@]}" -o f --resume | grep -v ' 0 up to date'
    diff -r f whole)");
}

TEST_CASE("Ctrl-C and SIGTERM end the run by that signal and leave no temporary file") {
  CHECK(Studio().sh(start_long_run("f") +
                    "kill -INT $pid; wait $pid || echo $?; find f -name '.*'") == "130\n");
  CHECK(Studio().sh(start_long_run("f/a.apng") + "kill $pid; wait $pid || echo $?; ls -A f") ==
        "143\n");
}

TEST_CASE("a write that fails is an error, and leaves what was there") {
  const Studio studio;
  studio.write("f/a.apng", "earlier");
  for (const std::string output : {"f", "f/a.apng"}) {
    studio.refuses("ulimit -f 1; pinhole animate spin.json --size 600x400 -o " + output,
                   "cannot write");
  }
  CHECK(studio.files("f") == "a.apng");
  CHECK(read_text(studio / "f/a.apng") == "earlier");
  studio.refuses("pinhole animate spin.json -o - --format rgba > /dev/full", "No space left");
}

TEST_CASE("a closed pipe ends a run of ten million frames") {
  Studio().refuses(R"(
    timeout 60 pinhole animate spin.json --size 999x999 --fps 10000 --duration 1000 -o - --format y4m | head -c 9
    exit ${PIPESTATUS[0]})",
                   "Broken pipe");
}

TEST_CASE("keyframes move an animation as the same expression does") {
  const Studio studio;
  studio.sh(R"(
    sed 's/"speed \* t"/{"keys": [[0, 0], [0.5, 48], [1, 96]]}/' spin.json > keyed.json
    grep -q keys keyed.json
    pinhole animate keyed.json --fps 8 --strict
    pinhole animate spin.json --fps 8 -D speed=96
    pinhole diff out/spin out/keyed)");
}

}  // namespace pinhole::test
