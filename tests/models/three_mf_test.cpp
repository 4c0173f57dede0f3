#include "base/parallel.hpp"
#include "models/three_mf_checks.hpp"

namespace pinhole::test {
namespace {

std::string plain_model() {
  return model_xml(object_xml(1, mesh_xml()));
}

std::string components(std::string_view list) {
  return fmt::format("<components>{}</components>", list);
}

/// Long enough to be parsed in several stretches. Vertex k is at (k, k % 2, 0).
std::string long_strip(int triangles, std::string_view between) {
  std::string xml = "<mesh><vertices>";
  for (int k = 0; k < triangles + 2; ++k) {
    xml += fmt::format("<vertex x='{}' y='{}' z='0'/>{}", k, k % 2, between);
  }
  xml += "</vertices><triangles>";
  for (int k = 0; k < triangles; ++k) {
    xml += fmt::format("<triangle v1='{}' v2='{}' v3='{}'></triangle>{}", k, k + 1, k + 2, between);
  }
  return model_xml(object_xml(1, xml + "</triangles></mesh>"));
}

TEST_CASE("3MF: a mesh is z up, has no material, and ignores its thumbnail") {
  const Model model = load_3mf(plain_model(), {{"Metadata/thumbnail.png", "not an image"}});
  CHECK(corners_of(model.parts) == unit_triangle());
  CHECK(model.up == Axis::z);
  CHECK(model.parts[0].material == nullptr);
  CHECK(model.warnings.empty());
}

TEST_CASE("3MF: stored, deflated and ZIP64 archives, whose model is where the links say") {
  const ZipEntries entries{
      {"_rels/.rels", R"(<Relationships><Relationship Target="/t.png" Type="a/thumbnail"/>
<Relationship Target="/3d/my%20part.model" Type="a/3dmodel"/></Relationships>)"},
      {"3D\\My Part.model", plain_model()}};
  for (const ZipOptions options : {ZipOptions{false}, {true}, {true, true}}) {
    CHECK(corners_of(load("a.3mf", zip_of(entries, options)).parts) == unit_triangle());
  }
}

TEST_CASE("3MF: XML as programs write it") {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : plain_model()) utf16 += {letter, 0};
  const std::string prefixed = replaced(replaced(plain_model(), "<v", "<c:v"), "</v", "</c:v");
  for (const std::string& xml :
       {"\xEF\xBB\xBF" + plain_model(), utf16, prefixed, replaced(plain_model(), "\"", "'"),
        replaced(plain_model(), "x=\"1\"", "x = \" +.1E+1 \""),
        replaced(plain_model(), "v2=\"1\"", "v2=\"&#49;\"")}) {
    CHECK(corners_of(load_3mf(xml).parts) == unit_triangle());
  }
}

TEST_CASE("3MF: long lists keep their order, whatever lies between their records") {
  constexpr int kTriangles = 3000;
  Corners expected;
  for (int k = 0; k < 3 * kTriangles; ++k) {
    expected.emplace_back(k / 3 + k % 3, (k / 3 + k % 3) % 2, 0);
  }
  for (const char* between :
       {"", "\r\n", "<!-- <vertex x='9'/> </vertices> <triangle/> -->",
        "<![CDATA[<vertex <triangle ]]>", "<?cut 0?>", "<v:note><a/></v:note>"}) {
    INFO(between);
    with_threads(
        2, [&] { CHECK(corners_of(load_3mf(long_strip(kTriangles, between)).parts) == expected); });
  }
  const std::string strip = long_strip(kTriangles, "\n");
  check_refused("a.3mf", package_of(replaced(strip, "x='1500'", "x=1500")), "line 1502: bad XML");
  check_refused("a.3mf", package_of(replaced(strip, "</mesh>", "</mash>")), "line 6004: bad XML");
}

TEST_CASE("3MF: components, items, other model files and units") {
  const std::string main =
      model_xml(object_xml(1, components(R"(<component p:path="/3D/Objects/a.model" objectid="1"
transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>)")),
                R"(<item objectid="1"/><item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 2"/>)",
                R"(unit="centimeter")");
  const std::string part = model_xml(object_xml(1, mesh_xml()), "", R"(unit="inch")");
  const Model model = load_3mf(main, {{"3D/Objects/a.model", part}});
  CHECK(are_close(
      corners_of(model.parts),
      {{50, 0, 0}, {50, 25.4, 0}, {24.6, 0, 0}, {50, 0, 20}, {50, 25.4, 20}, {24.6, 0, 20}}));
  CHECK(model.parts[0].mesh == model.parts[1].mesh);
  check_refused("a.3mf", package_of(main), "'/3D/Objects/a.model' is not in the archive");
}

TEST_CASE("3MF: a mesh far from zero keeps its shape, and unused vertices are dropped") {
  const std::string far =
      replaced(replaced(plain_model(), "x=\"0\"", "x=\"50000000\""), "x=\"1\"", "x=\"50000001\"");
  CHECK(corners_of(load_3mf(far).parts) == Corners{{5e7, 0, 0}, {5e7 + 1, 0, 0}, {5e7, 1, 0}});
  const Model model =
      load_3mf(replaced(plain_model(), "</vertices>", "<vertex x='9' y='9' z='9'/></vertices>"));
  CHECK(only_mesh(model).positions.size() == 3);
}

TEST_CASE("3MF: what is not drawn is named") {
  const std::string lattice = replaced(plain_model(), "</mesh>", "<b:beamlattice/></mesh>");
  CHECK(warns(load_3mf(lattice), "beam lattice of object 1 is not drawn"));
  check_refused("a.3mf", package_of(replaced(lattice, "<triangle ", "<none ")), "beam lattice");
  CHECK(warns(load_3mf(model_xml(object_xml(2, mesh_xml()) +
                                 object_xml(1, "<bo:booleanshape objectid='2'/>"))),
              "Boolean operation"));
  CHECK(warns(load_3mf(replaced(plain_model(), "<model ",
                                "<model xmlns:q='urn:new' requiredextensions='q'")),
              "'urn:new'"));
  check_refused("a.3mf", package_of(model_xml("", ""), {{"Metadata/plate_1.gcode", ""}}), "G-code");
}

TEST_CASE("3MF: bad files are refused with the cause") {
  const auto refused = [](std::string_view from, std::string_view to, std::string_view cause) {
    check_refused("a.3mf", package_of(replaced(plain_model(), from, to)), cause);
  };
  refused("v3=\"2\"", "v3=\"3\"", "triangle 0: vertex 3 is out of range");
  refused("v3=\"2\"", "v3=\"-1\"", "v3 is '-1'");
  refused("x=\"1\"", "x=\"1,5\"", "decimal comma");
  refused("x=\"1\"", "x=\"nan\"", "finite");
  refused("x=\"1\"", "", "x is missing");
  refused("objectid=\"1\"", "objectid=\"7\"", "object 7: there is no such object");
  refused("<item ", "<item transform='1 0 0' ", "3 numbers instead of 12");
  refused("<model ", "<model unit='cubit'", "'cubit'");
  refused("</build></model>", "", "truncated");
  refused("<mesh>", "<components><component objectid='1'/></components><mesh>", "contains itself");
  check_refused("a.3mf", "solid a", "not a zip archive");

  const std::string stored = zip_of({{"3D/3dmodel.model", plain_model()}}, {.deflates = false});
  check_refused("a.3mf", replaced(stored, "x=\"1\"", "x=\"2\""), "checksum");
  check_every_cut_refused("a.3mf", package_of(plain_model()));
}

TEST_CASE("3MF: what unpacks past the limit is refused") {
  std::string claims_much = package_of(plain_model());
  claims_much.replace(claims_much.find("PK\1\2") + 24, 4, "\xF0\xFF\xFF\x7F");
  check_refused("a.3mf", claims_much, "unpacks to more than");

  std::string chain = object_xml(200, mesh_xml());
  for (int id = 1; id < 200; ++id) {
    chain += object_xml(id, components(fmt::format("<component objectid='{}'/>", id + 1)));
  }
  check_refused("a.3mf", package_of(model_xml(chain)), "nest more than 100 deep");

  // 2^40 copies of a strip.
  std::string doublings;
  for (int id = 2; id < 42; ++id) {
    doublings += object_xml(
        id,
        components(fmt::format("<component objectid='{0}'/><component objectid='{0}'/>", id - 1)));
  }
  const std::string bomb =
      replaced(long_strip(3000, ""), "</resources>", doublings + "</resources>");
  check_refused("a.3mf", package_of(replaced(bomb, "<item objectid=\"1", "<item objectid=\"41")),
                "unpacks to more than");
}

TEST_CASE("3MF: the consortium's samples have the triangles that their XML lists" *
          needs_shared("data/3mf")) {
  for (const auto& [name, triangles] : {std::pair{"box_prod", 12},
                                        {"cube_gears", 25692},
                                        {"multiple_cylinders", 6 * 88},
                                        {"pyramid_vertexcolor", 4},
                                        {"sphere_logo", 3032},
                                        {"torus_proc", 2200}}) {
    const Model model = load_model(shared_path(fmt::format("data/3mf/{}.3mf", name)));
    CHECK(corners_of(model.parts).size() == 3 * triangles);
    CHECK(model.warnings.empty());
  }
}

}  // namespace
}  // namespace pinhole::test
