#include <doctest/doctest.h>
#include <fmt/core.h>

#include "limits/capped.hpp"

// Each row of docs/limits.md, through the program. scripts/test-large has those that need
// gigabytes.
namespace pinhole::test {

TEST_CASE("the size of an image is limited") {
  check_limit(16384, R"(scene "\"size\": [$n, 1]")", "16384");
  check_limit(16384, R"(render "$cube" --size 1x$n)", "16384");
  check_refused(R"(render "$cube" --size 9000x9000 --scale 2)", "16384");
  check_refused(R"(pinhole compare "$cube" --size 6000x6000 -o made.png)", "16384");
}

TEST_CASE("image files and textures are limited") {
  // Headers alone, of 16385 by 16385 pixels. The last four bytes of IHDR are its checksum.
  constexpr std::string_view kHugeImages = R"(
    printf '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x40\x01\0\0\x40\x01\x08\x02\0\0\0\x02\x34\x3f\x48' >huge.png
    printf '\0\0\0\0IDAT\x35\xaf\x06\x1e\0\0\0\0IEND\xae\x42\x60\x82' >>huge.png
    printf '\xff\xd8\xff\xc0\0\x0b\x08\x40\x01\x40\x01\x01\x01\x11\0\xff\xd9' >huge.jpg
  )";
  for (const std::string_view use :
       {"pinhole diff huge.png huge.png", R"(object '"texture": "huge.png"')",
        R"(object '"texture": "huge.jpg"')"}) {
    check_refused(fmt::format("{}{}", kHugeImages, use), "16384");
  }
  check_refused("truncate -s $((3 * 2**30 + 1)) a.png; pinhole diff a.png a.png",
                "the limit is 3221225472");
}

TEST_CASE("scene files are limited") {
  check_refused("truncate -s $((2**28 + 1)) a.json; render a.json", "the limit is 268435456");
  check_refused("head -c $((2**28 + 1)) /dev/zero | render -", "268435456");
  check_refused("{ echo [; times 50000 $(times 1000 0,); echo 0,0]; } >a.json; render a.json",
                "more than 50000000 values");
  check_refused("times 100000 [ >a.json; render a.json", "nested more than 512 deep");
}

TEST_CASE("nesting is limited") {
  check_limit(63, R"sh(object "$(times $n '"children": [{') $(times $n '}]')")sh",
              "nested more than 64 deep");
  check_limit(64, R"sh(object "\"transform\": $(times $n '[{"inverse":') [] $(times $n '}]')")sh",
              "nested more than 64 deep");
  check_limit(200, R"sh(object "\"opacity\": \"$(times $n '(') 1 $(times $n ')')\"")sh",
              "too much nesting");
  check_limit(63, R"sh(object "\"opacity\": \"$(times $n 'u + (') 1 $(times $n ')')\"")sh",
              "too much nesting");
  for (const std::string_view link : {"-", "u ^ ", "u ? 1 : ", "abs("}) {
    check_refused(fmt::format(R"sh(object "\"opacity\": \"$(times 100000 '{}') 1\"")sh", link),
                  "too much nesting");
  }
}

TEST_CASE("what a scene expands to is limited") {
  constexpr std::string_view kTooMany = "more than 2000000 objects";
  check_limit(2'000'000, R"(scene "\"objects\": [{\"repeat\": $n}]")", "2000000");
  check_refused(R"(object '"repeat": 2000, "children": [{"repeat": 1000}]')", kTooMany);
  check_refused(
      R"sh(object "$(times 40 '"children": [{"repeat": 2,') \"name\": \"\" $(times 40 '}]')")sh",
      kTooMany);
  check_refused(R"(scene '"objects": [{"mesh": "torus", "stroke": {}, "repeat": 220000}],
                          "camera": {"type": "matrix"}')",
                "at most 2000000000 triangles, edges and points");
  check_limit(64,
              R"sh(scene "\"lights\": [$(times $((n - 1)) '{"ambient": 0},') {\"ambient\": 0}]")sh",
              "at most 64");
}

TEST_CASE("styles and numbers are limited") {
  check_limit(16384, R"(object "\"stroke\": {\"width\": $n}")", "16384");
  check_limit(8192, R"(object "\"points\": {\"size\": $n}" --scale 2)", "8192");
  check_limit(64, R"sh(object "\"stroke\": {\"dash\": [$(times $((n - 1)) 1,) 1]}")sh",
              "at most 64 lengths");
  check_refused(R"(object '"stroke": {"dash": [0.02, 0.02]}')", "at least 0.05");
  check_refused(R"(object '"stroke": {"dash": [2e9]}')", "1e+09");
  check_refused(R"(object '"stroke": {"dash": [1], "dash_offset": 2e12}')", "1e+12");
  check_refused(R"(object '"specular": 2e6')", "1e+06");
  check_refused(R"(object '"transform": [{"scale": 1e38}]')", "1e+37");
  check_refused(R"(scene '"lights": [{"ambient": 2e6}]')", "1e+06");
  check_refused(R"(scene '"objects": [{"mesh": {"positions": [[2e30, 0]]}}]')", "1e+30");
  check_refused(R"(scene '"camera": {"type": "pixels"},
                          "objects": [{"mesh": "f", "transform": [{"translate": [0, 0, 2e18]}]}]')",
                "z beyond 1e+18");
}

TEST_CASE("frames and options are limited") {
  check_limit(10'000'000, R"(render "$cube" --size 9x9 --fps 1 --duration $n)", "10000000 frames");
  check_limit(10'000, R"(scene "\"animation\": {\"fps\": $n}")", "at most 10000");
  check_limit(1'000'000'000, R"(render "$cube" --size 9x9 --time $n)", "1000000000");
  check_refused(R"(pinhole animate "$cube" --frames 0..10000000)", "9999999");
  check_refused(R"(pinhole animate "$cube" --frames 0..9999999,0..9999999)", "10000000 frames");
  check_refused(R"(render "$SOURCE/scenes/bracket.obj" --zoom 2e6)", "1000000");
  check_refused(R"(pinhole render "$cube" --threads 1025)", "1024");
}

TEST_CASE("model files are limited") {
  check_refused("truncate -s $((2**34 + 1)) a.obj; render a.obj", "the limit is 17179869184");
  check_refused("truncate -s $((2**32)) a.glb; render a.glb", "the limit is 4294967295");
  check_refused(R"(printf '%s\n' ply 'format binary_little_endian 1.0' 'element vertex 250000001' \
                     'property char x' 'property char y' end_header >a.ply
                   truncate -s +500000002 a.ply; render a.ply)",
                "at most 250000000 vertices");
  check_refused(R"(printf '%s\n' 'v 4e38 0 0' 'v 0 1 0' 'v 0 0 1' 'f 1 2 3' >a.obj; render a.obj)",
                "4e38");
}

TEST_CASE("what a glTF file expands to is limited") {
  // An accessor with no buffer view is all zeros, so its count costs no bytes.
  constexpr std::string_view kWriteGltf = R"(
    gltf() {
      echo '{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "extensions": {'"$2"'}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": '"$1"'}]}' >a.gltf
      render a.gltf
    }
  )";
  check_refused(fmt::format("{}gltf 23000000", kWriteGltf), "unpacks to more than 512 MiB");
  check_refused(
      fmt::format("{}{}", kWriteGltf,
                  R"(gltf 4000001 '"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}')"),
      "at most 4000000 meshes");
  check_refused(R"sh(echo "{\"extras\": $(times 100000 [)" >a.gltf; render a.gltf)sh",
                "nested more than 512 deep");
}

TEST_CASE("the models and textures of a scene are limited together") {
  // Each model places 600,000 meshes, which count as 293 MiB.
  check_refused(R"(
    echo '{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "extensions":
        {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
      "accessors": [{"componentType": 5126, "type": "VEC3", "count": 1},
                    {"componentType": 5126, "type": "VEC3", "count": 300000}]}' | tee a.gltf >b.gltf
    scene '"objects": [{"model": "a.gltf"}, {"model": "b.gltf"}]')",
                "b.gltf: the input unpacks to more than 512 MiB");

  // Headers alone, of 16384 by 16384 pixels, so any attempt to decode one fails.
  constexpr std::string_view kTextures = R"(
    printf '\xff\xd8\xff\xc0\0\x0b\x08\x40\0\x40\0\x01\x01\x11\0\xff\xd9' | tee a.jpg >b.jpg
    printf '%s\n' 'newmtl m' 'map_Kd a.jpg' >a.mtl
    printf '%s\n' 'mtllib a.mtl' 'usemtl m' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'f 1/1 2/1 3/1' |
      tee a.obj >b.obj
  )";
  const auto objects = [&](std::string_view list) {
    return fmt::format(R"({}scene '"size": [9, 9], "objects": [{}]')", kTextures, list);
  };
  constexpr std::string_view kTooMuch = "the textures hold 536870912 pixels in all";
  check_refused(objects(R"({"texture": "a.jpg"}, {"texture": "b.jpg"})"), kTooMuch);
  check_refused(objects(R"({"texture": "b.jpg"}, {"model": "a.obj"})"), kTooMuch);
  check_accepted(objects(R"({"model": "a.obj", "fill": false, "stroke": {}},
                            {"model": "b.obj", "visible": false})"));
  check_refused(objects(R"({"model": "a.obj"}, {"mesh": "cub"})"), "unknown mesh");
  check_refused(objects(R"({"model": "a.obj"})"), "a.jpg: corrupt");
  check_refused(R"(printf '\xff\xd8\xff\xc0\0\x0b\x08\x08\0\x08\0\x01\x01\x11\0\xff\xd9' >a.jpg
                   object '"texture": "a.jpg"')",
                "a.jpg: corrupt");
}

}  // namespace pinhole::test
