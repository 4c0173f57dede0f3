#include <nlohmann/json.hpp>

#include "diff/report.hpp"

namespace pinhole {
namespace {

using Json = nlohmann::ordered_json;

/// A file name need not be UTF-8; what is not becomes U+FFFD.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json values(Rgba16 pixel) {
  return {pixel.r, pixel.g, pixel.b, pixel.a};
}

void add_figures(const Comparison& comparison, Json& json) {
  json["differing_pixels"] = comparison.differing_pixels;
  json["forgiven_pixels"] = comparison.forgiven_pixels;
  json["max_delta"] = comparison.max_delta;
  json["psnr"] = comparison.psnr;  // JSON has no infinity, so that is written as null.
  if (const auto& box = comparison.bounds) {
    json["bounds"] = {{"x", box->x}, {"y", box->y}, {"width", box->width}, {"height", box->height}};
  }
  if (comparison.golden_size != comparison.actual_size) {
    json["golden_size"] = {comparison.golden_size.width, comparison.golden_size.height};
    json["actual_size"] = {comparison.actual_size.width, comparison.actual_size.height};
  }
  for (const DifferingPixel& pixel : comparison.listed) {
    json["pixels"].push_back({{"x", pixel.x},
                              {"y", pixel.y},
                              {"golden", values(pixel.golden)},
                              {"actual", values(pixel.actual)}});
  }
}

Json to_json(const Finding& finding) {
  Json json{{"name", finding.name},        {"status", verdict_name(finding.verdict)},
            {"differing_pixels", nullptr}, {"forgiven_pixels", nullptr},
            {"max_delta", nullptr},        {"psnr", nullptr},
            {"bounds", nullptr},           {"message", finding.description()}};
  json["changes"] = changes_in_words(finding);
  if (finding.updated) json["updated"] = true;
  if (finding.allowed) json["allowed"] = true;
  if (!finding.renamed_from.empty()) json["renamed_from"] = finding.renamed_from;
  if (const std::string accept = accept_line(finding); !accept.empty()) json["accept"] = accept;
  if (finding.comparison) add_figures(*finding.comparison, json);
  return json;
}

}  // namespace

std::string json_report(const Finding& finding) {
  return dump(to_json(finding));
}

std::string json_report(const Report& report) {
  Json list = Json::array();
  for (const Finding& finding : report.findings) list.push_back(to_json(finding));
  return dump(list);
}

}  // namespace pinhole
