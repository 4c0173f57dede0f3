#include <doctest/doctest.h>
#include <fmt/core.h>

#include "limits/capped.hpp"

// The rows of docs/limits.md on settings, cameras, environments, and the formats beside PNG and
// glTF.
namespace pinhole::test {

TEST_CASE("pinhole.toml is limited") {
  check_limit(1 << 20, R"(times $n '#' >pinhole.toml; object '"name": ""')", "1048576");
  check_refused(R"sh(echo "$(times 100000 a.)a = 1" >pinhole.toml; object '"name": ""')sh",
                "more than 4096 dots");
  check_refused(R"sh(echo "a = $(times 100000 [)" >pinhole.toml; object '"name": ""')sh", "nested");
  check_refused(R"(echo '"clé" = 1' >pinhole.toml; object '"name": ""')", "clé");
}

TEST_CASE("a file of cameras is limited") {
  constexpr std::string_view kUse = R"(; pinhole animate "$cube" --cameras a.json -o frames/)";
  const auto refused = [&](std::string_view write, std::string_view message) {
    check_refused(fmt::format("{}{}", write, kUse), message);
  };
  refused("truncate -s $((2**28 + 1)) a.json", "the limit is 268435456");
  refused(R"sh({ echo '{"frames": ['; times 10000 $(times 1000 0,); echo '0]}'; } >a.json)sh",
          "10000000");
  refused(R"(echo '{"fl_x": 9, "frames": [{"transform_matrix":
                    [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1e-40, 0]]}]}' >a.json)",
          "has no inverse");
  refused(R"(echo '{"w": 16385, "h": 9, "fl_x": 9, "frames": [{}]}' >a.json)", "16384");
}

TEST_CASE("an environment is limited") {
  constexpr std::string_view kUse = R"(; scene '"lights": [{"environment": "a.hdr"}]')";
  const auto refused = [&](std::string_view write, std::string_view message) {
    check_refused(fmt::format("{}{}", write, kUse), message);
  };
  refused(R"(printf '#?RADIANCE\n\n-Y 8193 +X 16384\n' >a.hdr)", "the limit is 16384x8192");
  refused(R"(printf '#?RADIANCE\n\n-Y 8192 +X 16384\n' >a.hdr)", "truncated");
  refused("truncate -s 1G a.hdr", "the limit is");
}

TEST_CASE("an image's header alone takes no memory, whatever size it states") {
  constexpr std::string_view kWriters = R"sh(
    word() { printf "\\x$(printf %x $(($1 & 255)))\\x$(printf %x $(($1 >> 8)))"; }
    bmp() { printf 'BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0'; word $n; word 0; word $n; word 0
            printf '\1\0\x18\0'; head -c 32 /dev/zero; }
    tga() { printf '\0\0\x0a\0\0\0\0\0\0\0\0\0'; word $n; word $n; printf '\x18\0\x80\0\0\0'; }
    webp() { printf 'RIFF\x52\0\0\0WEBPVP8X\x0a\0\0\0\2\0\0\0'
             word $((n - 1)); printf '\0'; word $((n - 1)); printf '\0ANIM\6\0\0\0\0\0\0\0\0\0'
             printf 'ANMF\x26\0\0\0'; head -c 16 /dev/zero
             printf 'VP8L\x0d\0\0\0\x2f\0\0\0\x10\7\x10\x11\x11\x88\x88\xfe\7\0'; }
  )sh";
  for (const std::string_view format : {"bmp", "tga", "webp"}) {
    const std::string use = fmt::format("{0} >a.{0}; pinhole diff a.{0} a.{0}", format);
    check_refused(fmt::format("{}n=16385; {}", kWriters, use), "16384");
    if (format == "webp") continue;  // Its one pixel on an empty canvas is a whole image.
    check_refused(fmt::format("{}n=16384; {}", kWriters, use), "truncated");
  }
}

TEST_CASE("AMF and DXF files are limited") {
  constexpr std::string_view kWriters = R"sh(
    dxf() { printf '%s\n' 0 SECTION 2 BLOCKS $1 0 ENDSEC 0 SECTION 2 ENTITIES $2 0 ENDSEC 0 EOF >a.dxf
            render a.dxf --size 9x9; }
    line='0 BLOCK 2 0 0 LINE 11 1 0 ENDBLK'
    blocks() { for i in $(seq $1); do echo "0 BLOCK 2 $i $(times $2 "0 INSERT 2 $((i - 1)) ") 0 ENDBLK"; done; }
    amf() {
      echo '<amf><object id="0"><mesh><vertices>'
      printf '<vertex><coordinates><x>%s</x><y>%s</y><z>0</z></coordinates></vertex>' 0 0 1 0 0 1
      echo '</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object>'
      for i in $(seq $1); do
        echo "<constellation id='$i'>$(times $2 "<instance objectid='$((i - 1))'/>")</constellation>"
      done | tac
      echo '</amf>'
    }
  )sh";
  const auto with = [&](std::string_view use) { return fmt::format("{}{}", kWriters, use); };
  check_limit(99, with(R"sh(dxf "$line $(blocks $n 1)" "0 INSERT 2 $n")sh"), "more than 100 deep");
  check_limit(99, with("amf $n 1 >a.amf; render a.amf --size 9x9"), "more than 100 deep");
  check_refused(with(R"sh(dxf "$line $(blocks 40 2)" '0 INSERT 2 40')sh"), "512 MiB");
  check_refused(with("amf 40 2 >a.amf; render a.amf"), "512 MiB");
  check_refused(with(R"(dxf "$line" '0 INSERT 2 0 70 2000000000 71 2000000000')"), "512 MiB");
  check_limit(11, with(R"sh(dxf '' "0 SPLINE 71 $n $(times $((n + 1)) '40 0 ')
                                    $(times $((n + 1)) '40 1 ') $(seq -f '10 %g' 0 $n)")sh"),
              "degree");
  check_refused(R"sh({ echo '<amf>'; times 1000000 '<a>'; } >a.amf; render a.amf)sh", "a.amf");
}

}  // namespace pinhole::test
