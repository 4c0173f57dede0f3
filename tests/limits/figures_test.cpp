#include <doctest/doctest.h>

#include "limits/capped.hpp"

// The rows of docs/limits.md on figures and light.
namespace pinhole::test {

TEST_CASE("panels, variants and extends are limited") {
  check_limit(256, R"sh(panel='{"rect": [0, 0, 4, 4]}'
                        scene "\"size\": [9, 9], \"panels\": [$(times $((n - 1)) "$panel,") $panel]")sh",
              "0 to 256 entries");
  check_refused(R"sh(scene "\"variants\": {$(seq -s, -f '"v%g": {}' 1001)}")sh", "at most 1000");
  check_refused(R"sh(scene "\"variants\": {\"$(times 65 v)\": {}}")sh", "64");
  check_limit(
      32,
      R"sh(for i in $(seq $((n - 1))); do echo "{\"extends\": \"$((i + 1)).json\"}" >$i.json; done
                       echo '{"size": [9, 9], "objects": []}' >$n.json
                       scene '"extends": "1.json"')sh",
      "at most 32");
  check_refused(R"(scene '"extends": "scene.json"')", "extends");
  check_refused(R"(scene '"panels": [{"rect": [0, 0, 9, 9]}, {"rect": [0, 0, 9, 9]}],
                          "objects": [{"repeat": 1000001}]')",
                "more than 2000000 objects");
}

TEST_CASE("plots, moving meshes and trails are limited") {
  constexpr std::string_view kInAll = "more than 8000000 vertices";
  check_refused(R"(scene '"objects": [{"mesh": {"position": ["a", "b"],
                          "over": {"a": [0, 1, 3000], "b": [0, 1, 3000]}}}]')",
                "the limit is 8000000");
  check_refused(R"(scene '"objects": [{"repeat": 1000, "mesh": {"position": ["a + i", "b"],
                          "over": {"a": [0, 1, 1000], "b": [0, 1, 1000]}}}]')",
                kInAll);
  check_refused(R"(object '"repeat": 40000, "trail": {"seconds": 1}')", kInAll);
  check_refused(R"sh(scene "\"objects\": [{\"mesh\": {\"positions\":
                            [$(times 1000000 '[0,0],') [\"t\", 0]]}}]")sh",
                "1000000");
  check_refused(R"(object '"trail": {"seconds": 2e9}')", "1e+09");
}

TEST_CASE("labels are limited") {
  check_limit(65536, R"sh(scene "\"objects\": [{\"text\": \"$(times $n a)\"}]")sh", "65536 bytes");
  check_refused(R"sh(scene "\"objects\": [{\"repeat\": 2000, \"text\": \"$(times 60000 a)\"}]")sh",
                "more than 100000000 bytes");
  check_limit(65536, R"(scene "\"size\": [9, 9], \"objects\": [{\"text\": \"a\", \"size\": $n}]")",
              "65536");
  check_refused(R"(scene '"objects": [{"text": "a", "offset": [2e6, 0]}]')", "1e+06");
  check_accepted(R"(scene '"objects": [{"text": "א"}]')");
  check_refused(R"(scene '"objects": [{"text": "שלום"}]')", "right-to-left");
  check_limit(40, R"(scene "\"objects\": [{\"text\": \"{1:$n.1f}\"}]")", "width of at most 40");
  check_limit(17, R"(scene "\"objects\": [{\"text\": \"{1:.${n}f}\"}]")", "17 decimals");
}

TEST_CASE("params that are expressions are limited") {
  check_limit(1024,
              R"sh(scene "\"objects\": [], \"params\": {$(seq -s, -f '"p%g": "1 + 1"' $n)}")sh",
              "at most 1024");
  // Each doubles the work of the one before.
  check_refused(R"sh(for i in $(seq 15); do params+=", \"p$i\": \"p$((i - 1)) * p$((i - 1))\""; done
                     scene "\"params\": {\"p0\": \"t\" $params}, \"objects\": [{\"opacity\": \"p15\"}]")sh",
                "10000");
}

TEST_CASE("light is limited") {
  check_refused(R"(scene '"lights": [{"environment": "studio"}, {"environment": "studio"}]')",
                "at most one environment");
  check_refused(R"(scene '"lights": [{"direction": [0, -1, 0], "shadow": true, "softness": 91}]')",
                "90");
  check_refused(R"(scene '"objects": [], "exposure": 2e6')", "1e+06");
}

TEST_CASE("what is made of a picture is limited") {
  check_refused(R"(render "$cube" --size 9x9 --magnify 2000)", "16384");
  check_refused(R"(render "$cube" --size 2000x9 --magnify 9)", "16384");
  check_limit(16383, R"(pinhole render "$cube" --size ${n}x1 -o made.webp)", "16383");
  check_refused(R"(object '"repeat": 65536' --passes color,id)", "65535");
}

}  // namespace pinhole::test
