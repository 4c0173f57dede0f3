#include "render/lettering.hpp"

#include <vector>

namespace pinhole {
namespace {

constexpr std::string_view kCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789,";

/// Each pair of digits is the x and y of a point, and a space lifts the pen.
constexpr std::array<std::string_view, kCharacters.size()> kGlyphs{
    "082048 1535",
    "08003041433404 3445473808",
    "4130100107183847",
    "00304147380800",
    "40000848 0434",
    "400008 0434",
    "41301001071838474424",
    "0008 4048 0444",
    "1030 2028 1838",
    "4047381807",
    "0008 4005 1448",
    "000848",
    "0800254048",
    "08004840",
    "103041473818070110",
    "08003041433404",
    "103041473818070110 2649",
    "08003041433404 2448",
    "413010010314344547381807",
    "0040 2028",
    "000718384740",
    "002840",
    "0018233840",
    "0048 4008",
    "002440 2428",
    "00400848",
    "103041473818070110 4107",
    "122028 1838",
    "01103041430848",
    "01103041433424 344547381807",
    "38300646",
    "4000043445473808",
    "301001071838474534 3404",
    "004018",
    "14030110304143341405071838474534",
    "183847413010010314 1444",
    "1709"};

}  // namespace

MeshData lettering(std::string_view text) {
  MeshData mesh;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const std::size_t character = kCharacters.find(text[place]);
    if (character == std::string_view::npos) continue;
    for (std::string_view glyph = kGlyphs[character]; !glyph.empty();) {
      std::vector<VertexIndex> line;
      for (; !glyph.empty() && glyph.front() != ' '; glyph.remove_prefix(2)) {
        line.push_back(static_cast<VertexIndex>(mesh.positions.size()));
        mesh.positions.emplace_back(place * kLetterPitch + (glyph[0] - '0'), glyph[1] - '0', 0);
      }
      mesh.lines.add(line);
      if (!glyph.empty()) glyph.remove_prefix(1);
    }
  }
  return mesh;
}

}  // namespace pinhole
