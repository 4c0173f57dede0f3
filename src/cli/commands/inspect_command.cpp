#include <fmt/core.h>

#include <array>
#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "batch/loaded_job.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shell/console.hpp"
#include "options/drawing_options.hpp"
#include "render/inspect.hpp"

namespace pinhole::cli {
namespace {

using JsonTree = nlohmann::ordered_json;

/// Adding zero turns −0 into 0.
template <class Vector>
JsonTree list_of(const Vector& vector) {
  JsonTree list;
  for (int index = 0; index < Vector::length(); ++index) list.push_back(vector[index] + 0.0);
  return list;
}

JsonTree rows_of(const glm::dmat4& matrix) {
  JsonTree rows;
  for (int row = 0; row < 4; ++row) rows.push_back(list_of(glm::transpose(matrix)[row]));
  return rows;
}

template <class Vector>
JsonTree list_or_null(const std::optional<Vector>& vector) {
  return vector ? list_of(*vector) : JsonTree();
}

JsonTree json_of(const InspectedVertex& vertex) {
  return {{"index", vertex.index},
          {"model", list_of(vertex.model)},
          {"world", list_of(vertex.world)},
          {"view", list_of(vertex.view)},
          {"clip", list_of(vertex.clip)},
          {"ndc", list_or_null(vertex.ndc)},
          {"screen", list_or_null(vertex.screen)},
          {"inside", vertex.inside}};
}

JsonTree json_of(const InspectedScene& scene) {
  JsonTree report{{"time", scene.seconds},
                  {"frames", scene.frames},
                  {"size", {scene.size.width, scene.size.height}},
                  {"meshes", scene.meshes},
                  {"vertices", scene.vertices},
                  {"triangles", scene.triangles},
                  {"lines", scene.lines},
                  {"bounds", nullptr},
                  {"camera",
                   {{"eye", list_or_null(scene.eye)},
                    {"view", rows_of(scene.view_from_world)},
                    {"projection", rows_of(scene.clip_from_view)}}}};
  if (scene.panel) report["panel"] = *scene.panel;
  if (!scene.bounds.empty()) {
    report["bounds"] = {{"min", list_of(scene.bounds.min)}, {"max", list_of(scene.bounds.max)}};
  }
  if (!scene.object) return report;
  const InspectedObject& object = *scene.object;
  report["object"] = {{"name", object.name},
                      {"copy", object.copy},
                      {"copies", object.copies},
                      {"vertices", object.vertices},
                      {"triangles", object.triangles},
                      {"model", rows_of(object.world_from_model)},
                      {"determinant", glm::determinant(object.world_from_model) + 0.0}};
  if (object.vertex) report["vertex"] = json_of(*object.vertex);
  return report;
}

JsonTree json_of(Rgba8 color) {
  return {color.r, color.g, color.b, color.a};
}

JsonTree json_of(const std::vector<InspectedFragment>& fragments) {
  constexpr std::array kKinds{"triangle", "stroke", "point"};
  JsonTree list = JsonTree::array();
  for (const InspectedFragment& fragment : fragments) {
    JsonTree entry{{"object", fragment.object},
                   {"copy", fragment.copy},
                   {"id", fragment.id},
                   {kKinds.at(static_cast<int>(fragment.kind)), fragment.index}};
    if (fragment.kind == InspectedFragment::Kind::triangle) {
      entry["vertices"] = {fragment.vertices[0], fragment.vertices[1], fragment.vertices[2]};
      entry["barycentrics"] = list_of(fragment.barycentrics);
    }
    entry["depth"] = fragment.depth;
    entry["distance"] = fragment.distance;
    entry["color"] = json_of(fragment.color);
    list.push_back(std::move(entry));
  }
  return list;
}

JsonTree json_of(const InspectedPixel& pixel, glm::ivec2 place) {
  JsonTree report{{"pixel", {place.x, place.y}}, {"color", json_of(pixel.color)}};
  if (pixel.panel) report["panel"] = *pixel.panel;
  if (pixel.under_screen_object) report["under"].push_back("screen");
  if (pixel.under_label) report["under"].push_back("label");
  report["samples"] = JsonTree::array();
  for (const InspectedSample& sample : pixel.samples) {
    report["samples"].push_back({{"position", list_of(sample.position)},
                                 {"won", json_of(sample.won)},
                                 {"lost", json_of(sample.lost)}});
  }
  return report;
}

std::string cell(const JsonTree& value) {
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (value.is_string()) return value.get<std::string>();
  return value.is_null() ? "none" : value.dump();
}

/// A line for each value, vector or row of a matrix.
void print_text(const JsonTree& value, const std::string& label, int indent) {
  constexpr int kLabelWidth = 14;
  if (value.is_object()) {
    if (!label.empty()) fmt::print("{}\n", label);
    for (const auto& member : value.items()) {
      print_text(member.value(), member.key(), label.empty() ? 0 : 2);
    }
  } else if (value.is_array() && value.front().is_array()) {
    for (const JsonTree& row : value) print_text(row, &row == &value.front() ? label : "", indent);
  } else {
    std::string line = fmt::format("{:{}}{:{}}", "", indent, label, kLabelWidth - indent);
    for (const JsonTree& part : value.is_array() ? value : JsonTree::array({value})) {
      line += fmt::format(" {:>13}", cell(part));
    }
    fmt::print("{}\n", line);
  }
}

/// "depth 0.5, color 1 2 3 255"
std::string phrase(const JsonTree& members) {
  std::string text;
  for (const auto& member : members.items()) {
    text.append(text.empty() ? "" : ", ") += member.key();
    for (const JsonTree& part : member.value()) text.append(" ") += cell(part);
  }
  return text;
}

void print_pixel(JsonTree report) {
  const JsonTree samples = report["samples"];
  report.erase("samples");
  fmt::print("{}\n", phrase(report));
  for (const JsonTree& sample : samples) {
    fmt::print("{}\n", phrase({{"sample at", sample["position"]}}));
    if (sample["won"].empty()) fmt::print("  won   the background\n");
    for (const char* outcome : {"won", "lost"}) {
      for (const JsonTree& fragment : sample[outcome]) {
        fmt::print("  {:5} {}\n", outcome, phrase(fragment));
      }
    }
  }
}

ExitStatus run_inspect(const InspectArguments& arguments) {
  const InspectChoice& choice = arguments.choice;
  const std::optional<glm::ivec2>& pixel = arguments.pixel;
  if (pixel && (choice.object || choice.copy || choice.vertex || choice.panel)) {
    fail("--pixel finds the objects itself; leave out --object, --copy, --vertex and --panel");
  }
  const RunOptions run = printing_run(arguments);
  const LoadedJob loaded = load_job(find_one_job(arguments.inputs(), run), run);
  const JsonTree report = naming(loaded.job.label(), [&] {
    const Moment moment = moment_of(arguments.moment, loaded, run);
    return pixel ? json_of(inspect_pixel(loaded.scene, *pixel, moment, run.simd), *pixel)
                 : json_of(inspect_scene(loaded.scene, moment, choice));
  });
  if (arguments.json) {
    fmt::print("{}\n", report.dump(-1, ' ', false, JsonTree::error_handler_t::replace));
  } else if (pixel) {
    print_pixel(report);
  } else {
    print_text(report, "", 0);
  }
  return ExitStatus::success;
}

}  // namespace

Command inspect_command() {
  return make_command(
      "inspect", "Print a scene's counts, bounds and matrices, follow a vertex, or explain a pixel",
      {"pinhole inspect scenes/cube.json --object cube --vertex 7 --time 0.5",
       "pinhole inspect scenes/still-life.json --pixel 320,240", "pinhole inspect part.stl --json"},
      run_inspect);
}

}  // namespace pinhole::cli
