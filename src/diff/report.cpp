#include "diff/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace pinhole {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 4> kVerdictNames{"error", "different", "missing", "same"};

std::string_view verdict_name(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}

/// A file name need not be UTF-8; what is not becomes U+FFFD.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json to_json(const Finding& finding) {
  Json json{{"name", finding.name},        {"status", verdict_name(finding.verdict)},
            {"differing_pixels", nullptr}, {"forgiven_pixels", nullptr},
            {"max_delta", nullptr},        {"psnr", nullptr},
            {"bounds", nullptr},           {"message", finding.message}};
  if (finding.updated) json["updated"] = true;
  if (!finding.comparison) return json;
  const Comparison& comparison = *finding.comparison;
  json["differing_pixels"] = comparison.differing_pixels;
  json["forgiven_pixels"] = comparison.forgiven_pixels;
  json["max_delta"] = comparison.max_delta;
  json["psnr"] = comparison.psnr;  // JSON has no infinity, so that is written as null.
  if (const auto& box = comparison.bounds) {
    json["bounds"] = {{"x", box->x}, {"y", box->y}, {"width", box->width}, {"height", box->height}};
  }
  return json;
}

}  // namespace

std::string_view Finding::label() const {
  return updated ? "updated" : verdict_name(verdict);
}

std::string summary_line(std::span<const Finding> findings) {
  std::string line;
  for (const std::string_view label : {"same", "updated", "different", "missing", "error"}) {
    const auto count = std::ranges::count(findings, label, &Finding::label);
    if (count == 0) continue;
    line += fmt::format("{}{} {}{}", line.empty() ? "" : ", ", count, label,
                        label == "error" && count > 1 ? "s" : "");
  }
  return line;
}

std::string json_report(const Finding& finding) {
  return dump(to_json(finding));
}

std::string json_report(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(to_json(finding));
  return dump(list);
}

std::string markup_text(std::string_view text) {
  const std::string valid = Json::parse(dump(text));
  std::string escaped;
  for (std::string_view rest = valid; !rest.empty();) {
    const unsigned char byte = rest.front();
    // XML has no way at all to write most control characters, U+FFFE or U+FFFF.
    const bool is_noncharacter = rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF");
    if (std::string_view("<>&\"'\t\n\r").find(byte) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{byte});
    } else if (byte < ' ' || is_noncharacter) {
      escaped += "\uFFFD";
    } else {
      escaped += byte;
    }
    rest.remove_prefix(is_noncharacter ? 3 : 1);
  }
  return escaped;
}

}  // namespace pinhole
