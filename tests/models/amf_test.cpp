#include "models/three_mf_checks.hpp"

namespace pinhole::test {
namespace {

constexpr const char* kTriangle = "<triangle><v1>0</v1><v2>1</v2><v3> 2 </v3></triangle>";

std::string amf_of(std::string_view volumes, std::string_view more = "") {
  return fmt::format(R"(<?xml version="1.0"?><amf><object id="1"><mesh><vertices>
<vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>0</x><y>1</y><z>0</z></coordinates></vertex></vertices>
{}</mesh></object>{}</amf>)",
                     volumes, more);
}

std::string volume(std::string_view contents = "", std::string_view attributes = "") {
  return fmt::format("<volume {}>{}{}</volume>", attributes, contents, kTriangle);
}

std::string color(int r, int g, int b) {
  return fmt::format("<color><r>{}</r><g>{}</g><b>{}</b></color>", r, g, b);
}

TEST_CASE("AMF: plain or zipped, it is z up and has no material") {
  const std::string text = amf_of(volume());
  for (const std::string& file :
       {text, zip_of({{"part.xml", text}}),
        zip_of({{"a.AMF", text}, {"__MACOSX/._a.amf", "x"}, {"b.txt", ""}})}) {
    const Model model = load("a.amf", file);
    CHECK(corners_of(model.parts) == unit_triangle());
    CHECK((model.up == Axis::z && model.parts[0].material == nullptr && model.warnings.empty()));
  }
  check_every_cut_refused("a.amf", text);
  check_refused("a.amf", replaced(text, "<v2>1", "<v2>3"), "vertex 3 is out of range");
}

TEST_CASE("AMF: a triangle's colour wins over a vertex's, a volume's and a material's") {
  const std::string own = replaced(kTriangle, "<v1>", color(0, 0, 1) + "<v1>");
  const std::string text =
      amf_of(volume("", "materialid='5'") + volume(color(0, 1, 0) + own, "materialid='5'"),
             "<material id='5'>" + color(1, 0, 0) + "</material>");
  CHECK(colors_of(load("a.amf", text)) == std::vector{kRed, kBlue, kGreen});
  const Model model =
      load("a.amf", replaced(text, "<coordinates><x>1", color(0, 1, 0) + "<coordinates><x>1"));
  CHECK(only_mesh(model).colors ==
        Buffer<Rgba8>{kRed, kGreen, kRed, kBlue, kBlue, kBlue, kGreen, kGreen, kGreen});
}

TEST_CASE("AMF: constellations and units") {
  const std::string text = amf_of(volume(), R"(<constellation id="2"><instance objectid="1">
<deltax>1</deltax><rx>90</rx><rz>90</rz></instance></constellation>)");
  CHECK(are_close(corners_of(load("a.amf", replaced(text, "<amf", "<amf unit='meter'")).parts),
                  {{1000, 0, 0}, {1000, 1000, 0}, {1000, 0, 1000}}));
  check_refused("a.amf", replaced(text, "objectid=\"1", "objectid=\"3"), "no object '3'");
}

TEST_CASE("AMF: what is not drawn is named") {
  const auto load_with = [](std::string_view contents) {
    return load("a.amf", amf_of(volume() + volume(contents)));
  };
  const Model modified = load_with("<metadata type='slic3r.modifier'>1</metadata>");
  CHECK((notes(modified, "modifier") && corners_of(modified.parts) == unit_triangle()));
  CHECK(warns(load_with("<color><r>x*2</r><g>0</g><b>0</b></color>"), "formulas"));
  CHECK(warns(load_with(replaced(kTriangle, "<v1>", "<texmap/><v1>")), "textures"));
}

}  // namespace
}  // namespace pinhole::test
