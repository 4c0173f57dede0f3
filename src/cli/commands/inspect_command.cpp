#include "pipeline/projection-inl.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "batch/loaded_job.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/scene_options.hpp"
#include "cli/options/values.hpp"
#include "render/frame_renderer.hpp"
#include "scene/camera/extents.hpp"
#include "scene/draw_summary.hpp"
#include "scene/values/compiled_transform.hpp"

namespace pinhole::cli {
namespace {

using Report = nlohmann::ordered_json;

struct InspectRequest {
  SceneOptions scene;
  StillMoment moment;
  std::optional<std::string> object;
  std::optional<std::size_t> copy;
  std::optional<std::size_t> vertex;
  std::optional<glm::ivec2> pixel;
  bool as_json = false;
};

/// Adding zero turns −0 into 0.
template <class Vector>
Report list_of(const Vector& vector) {
  Report list;
  for (int index = 0; index < Vector::length(); ++index) list.push_back(vector[index] + 0.0);
  return list;
}

Report rows_of(const glm::dmat4& matrix) {
  Report rows;
  for (int row = 0; row < 4; ++row) rows.push_back(list_of(glm::transpose(matrix)[row]));
  return rows;
}

/// The centre of projection; for a parallel one, the origin of view space.
Report eye_of(const View& view, Camera::Type type) {
  if (type == Camera::Type::pixels) return nullptr;
  const glm::dvec4 center = glm::inverse(view.clip_from_view)[2];
  const bool is_own_center = type == Camera::Type::matrix && std::isnormal(center.w);
  const glm::dvec4 eye =
      glm::inverse(view.view_from_world) * (is_own_center ? center : glm::dvec4(0, 0, 0, 1));
  return list_of(glm::dvec3(eye) / eye.w);
}

/// From clip space on, these are the rasterizer's own single-precision steps.
Report walk_vertex(const DrawList& list, const Draw& draw, std::size_t index) {
  const MeshData& mesh = draw.mesh->data();
  if (index >= mesh.positions.size()) {
    fail("--vertex {}: '{}' has {} vertices, counted from 0", index, draw.name,
         mesh.positions.size());
  }
  const glm::vec3 stored = mesh.positions[index];
  const glm::dvec4 world = draw.world_from_mesh * glm::dvec4(stored, 1);
  const ClipRows<float> rows = clip_rows(reversed_clip_from_world(list.view), draw);
  const ClipPoint<float> clip = HWY_NAMESPACE::transform(rows, stored.x, stored.y, stored.z);
  const auto ndc = HWY_NAMESPACE::divide_by_w(clip);
  const auto screen = HWY_NAMESPACE::map_to_screen(ndc, list.size);

  const bool is_ahead = clip.w > 0;
  const bool is_in_depth = !list.view.clips_depth || HWY_NAMESPACE::is_in_depth(clip);
  const glm::dvec4 view = list.view.view_from_world * world;
  const double clip_z = (list.view.clip_from_view * view).z;
  return {{"index", index},
          {"model", list_of(mesh.origin + glm::dvec3(stored))},
          {"world", list_of(glm::dvec3(world) / world.w)},
          {"view", list_of(glm::dvec3(view) / view.w)},
          {"clip", list_of(glm::dvec4(clip.x, clip.y, clip_z, clip.w))},
          {"ndc", is_ahead ? list_of(glm::dvec3(ndc.x, ndc.y, clip_z / clip.w)) : Report()},
          {"screen", is_ahead ? list_of(glm::dvec2(screen.x, screen.y)) : Report()},
          {"inside",
           is_ahead && is_in_depth && std::max(std::abs(clip.x), std::abs(clip.y)) <= clip.w}};
}

/// Those named as asked, or like the first: the copies of an object, or the parts of a model.
std::vector<const Draw*> chosen_draws(const DrawList& list,
                                      const std::optional<std::string>& name) {
  std::vector<const Draw*> chosen;
  std::vector<std::string_view> others;
  for (const Draw& draw : list.draws) {
    if (draw.name == (name ? *name : list.draws.front().name)) {
      chosen.push_back(&draw);
    } else if (others.empty() || others.back() != draw.name) {
      others.push_back(draw.name);
    }
  }
  if (name && chosen.empty()) {
    fail("--object: no object with a mesh is named {}; {}", in_quotes(*name),
         suggestion(*name, others));
  }
  return chosen;
}

void add_object(Report& report, const DrawList& list, const InspectRequest& request) {
  const std::vector<const Draw*> chosen = chosen_draws(list, request.object);
  if (chosen.empty() && !request.copy && !request.vertex) return;
  const std::size_t copy = request.copy.value_or(0);
  if (chosen.empty()) fail("the scene has no objects with a mesh or a model");
  if (copy >= chosen.size()) fail("--copy {}: there are {}, counted from 0", copy, chosen.size());

  const Draw& draw = *chosen[copy];
  const MeshData& mesh = draw.mesh->data();
  glm::dmat4 world_from_model = draw.world_from_mesh;
  append_translation(world_from_model, -mesh.origin);
  report["object"] = {{"name", draw.name},
                      {"copy", copy},
                      {"copies", chosen.size()},
                      {"vertices", mesh.positions.size()},
                      {"triangles", mesh.triangles.size()},
                      {"model", rows_of(world_from_model)},
                      {"determinant", glm::determinant(world_from_model) + 0.0}};
  if (request.vertex || !mesh.positions.empty()) {
    report["vertex"] = walk_vertex(list, draw, request.vertex.value_or(0));
  }
}

Report make_report(const LoadedJob& loaded, const InspectRequest& request) {
  const Moment moment = moment_of(request.moment, loaded, request.scene.run());
  DrawList list;
  loaded.scene.evaluate(moment, list);
  const DrawCounts counts = count_elements(list.draws);
  const Box bounds = world_bounds(list.draws);
  Report report{{"time", moment.seconds},
                {"frames", loaded.scene.frame_count()},
                {"size", {list.size.width, list.size.height}},
                {"meshes", list.draws.size()},
                {"vertices", counts.vertices},
                {"triangles", counts.triangles},
                {"lines", counts.lines},
                {"bounds", nullptr},
                {"camera",
                 {{"eye", eye_of(list.view, loaded.scene.camera_type())},
                  {"view", rows_of(list.view.view_from_world)},
                  {"projection", rows_of(list.view.clip_from_view)}}}};
  if (!bounds.empty()) {
    report["bounds"] = {{"min", list_of(bounds.min)}, {"max", list_of(bounds.max)}};
  }
  add_object(report, list, request);
  return report;
}

Report levels_of(Rgba8 color) {
  return {color.r, color.g, color.b, color.a};
}

/// `copy` counts as `--copy` does, so that the two can be followed further.
Report describe(const ProbedFragment& fragment, const DrawList& list) {
  constexpr std::array kKinds{"triangle", "stroke", "point"};
  const PrimitiveId& primitive = fragment.primitive;
  const Draw& draw = list.draws[primitive.draw];
  Report report{{"object", draw.name},
                {"copy", std::ranges::count(std::span(list.draws).first(primitive.draw), draw.name,
                                            &Draw::name)},
                {"id", draw.id},
                {kKinds.at(static_cast<int>(primitive.kind)), primitive.index}};
  if (primitive.kind == PrimitiveId::Kind::triangle) {
    const Triangle& corners = draw.mesh->data().triangles[primitive.index];
    report["vertices"] = {corners[0], corners[1], corners[2]};
    report["barycentrics"] = list_of(fragment.barycentrics);
  }
  report["depth"] = fragment.depth;
  report["distance"] = fragment.distance;
  report["color"] = levels_of(fragment.color);
  return report;
}

Report pixel_report(const LoadedJob& loaded, const InspectRequest& request, glm::ivec2 pixel) {
  DrawList list;
  loaded.scene.evaluate(moment_of(request.moment, loaded, request.scene.run()), list);
  const FrameProbe probe =
      naming("--pixel", [&] { return FrameRenderer(request.scene.simd).probe(list, pixel); });
  Report report{{"pixel", {pixel.x, pixel.y}}, {"color", levels_of(probe.color)}};
  if (probe.under_screen_layer) report["under"].push_back("screen");
  if (probe.under_label) report["under"].push_back("label");
  report["samples"] = Report::array();
  for (const ProbedSample& sample : probe.pixel.samples) {
    Report entry{{"position", list_of(sample.position + glm::dvec2(probe.corner))},
                 {"won", Report::array()},
                 {"lost", Report::array()}};
    for (const ProbedFragment& fragment : sample.fragments) {
      entry[fragment.shows ? "won" : "lost"].push_back(describe(fragment, *probe.list));
    }
    report["samples"].push_back(std::move(entry));
  }
  return report;
}

std::string cell(const Report& value) {
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (value.is_string()) return value.get<std::string>();
  return value.is_null() ? "none" : value.dump();
}

/// A line for each value, vector or row of a matrix.
void print_text(const Report& value, const std::string& label, int indent) {
  constexpr int kLabelWidth = 14;
  if (value.is_object()) {
    if (!label.empty()) fmt::print("{}\n", label);
    for (const auto& member : value.items()) {
      print_text(member.value(), member.key(), label.empty() ? 0 : 2);
    }
  } else if (value.is_array() && value.front().is_array()) {
    for (const Report& row : value) print_text(row, &row == &value.front() ? label : "", indent);
  } else {
    std::string line = fmt::format("{:{}}{:{}}", "", indent, label, kLabelWidth - indent);
    for (const Report& part : value.is_array() ? value : Report::array({value})) {
      line += fmt::format(" {:>13}", cell(part));
    }
    fmt::print("{}\n", line);
  }
}

/// "depth 0.5, color 1 2 3 255"
std::string phrase(const Report& members) {
  std::string text;
  for (const auto& member : members.items()) {
    text.append(text.empty() ? "" : ", ") += member.key();
    for (const Report& part : member.value()) text.append(" ") += cell(part);
  }
  return text;
}

void print_pixel(Report report) {
  const Report samples = report["samples"];
  report.erase("samples");
  fmt::print("{}\n", phrase(report));
  for (const Report& sample : samples) {
    fmt::print("{}\n", phrase({{"sample at", sample["position"]}}));
    if (sample["won"].empty()) fmt::print("  won   the background\n");
    for (const char* outcome : {"won", "lost"}) {
      for (const Report& fragment : sample[outcome]) {
        fmt::print("  {:5} {}\n", outcome, phrase(fragment));
      }
    }
  }
}

glm::ivec2 parse_pixel(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 2) fail("expected x,y, not '{}'", text);
  return {parse_integer(parts[0], 0, kMaxImageSide - 1),
          parse_integer(parts[1], 0, kMaxImageSide - 1)};
}

ExitStatus run_inspect(const InspectRequest& request) {
  if (request.pixel && (request.object || request.copy || request.vertex)) {
    fail("--pixel finds the objects itself; leave out --object, --copy and --vertex");
  }
  const RunOptions run = request.scene.run();
  const LoadedJob loaded = load_job(find_one_job(request.scene.inputs(), run), run);
  const Report report = naming(loaded.job.label(), [&] {
    return request.pixel ? pixel_report(loaded, request, *request.pixel)
                         : make_report(loaded, request);
  });
  if (request.as_json) {
    fmt::print("{}\n", report.dump(-1, ' ', false, Report::error_handler_t::replace));
  } else if (request.pixel) {
    print_pixel(report);
  } else {
    print_text(report, "", 0);
  }
  return ExitStatus::success;
}

}  // namespace

Command inspect_command() {
  const auto request = std::make_shared<InspectRequest>();
  const auto index_into = [](std::optional<std::size_t>& target) {
    return
        [&target](const std::string& text) { target = parse_integer(text, 0, kMaxMeshElements); };
  };
  return {
      "inspect",
      "Print a scene's counts, bounds and matrices, follow a vertex, or explain a pixel",
      scene_options(
          request->scene, InputCount::one,
          {{"--object", "NAME", "A name, or a place such as objects[2] (default: the first)",
            [request](const std::string& name) { request->object = name; }},
           {"--copy", "K", "Which copy of a repeated object, or part of a model, from 0",
            index_into(request->copy)},
           {"--vertex", "K", "The vertex to follow, from 0", index_into(request->vertex)},
           {"--pixel", "X,Y", "Say what won and what lost at each sample of this pixel",
            [request](const std::string& text) { request->pixel = parse_pixel(text); }},
           time_option(request->moment),
           frame_option(request->moment),
           flag("--json", "Print JSON", request->as_json)}),
      {"pinhole inspect scenes/cube.json --object cube --vertex 7 --time 0.5",
       "pinhole inspect scenes/still-life.json --pixel 320,240", "pinhole inspect part.stl --json"},
      [request] { return run_inspect(*request); },
      &request->scene.configuration};
}

}  // namespace pinhole::cli
