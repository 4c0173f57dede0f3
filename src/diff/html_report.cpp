#include <fmt/core.h>

#include <algorithm>

#include "diff/html_assets.hpp"
#include "diff/report.hpp"

namespace pinhole {
namespace {

/// Browsers struggle with pages much larger than this.
constexpr std::size_t kMostImageBytes = 100'000'000;

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) group |= bytes[at + i] << (16 - 8 * i);
    for (std::size_t i = 0; i <= count; ++i) {
      text[at / 3 * 4 + i] = kDigits[group >> (18 - 6 * i) & 63];
    }
  }
  return text;
}

std::string figure(std::string_view role, std::span<const std::uint8_t> png) {
  if (png.empty()) return {};
  return fmt::format(
      R"(<figure class="{0}"><figcaption>{0}</figcaption><div class="pane">)"
      R"(<img alt="{0}" loading="lazy" draggable="false" src="data:image/png;base64,{1}"></div></figure>)",
      role, base64(png));
}

/// `room` is how many more bytes of images the page may take.
std::string section(const Finding& finding, std::size_t& room) {
  std::string html = fmt::format(
      "<section><h2><span class=\"badge {0}\">{0}</span> <bdi>{1}</bdi></h2><p>{2}</p>\n",
      finding.label(), markup_text(finding.name), markup_text(finding.message));
  const std::size_t bytes =
      finding.golden_png.size() + finding.actual_png.size() + finding.difference_png.size();
  if (bytes > room) {
    html += fmt::format("<p>No images: the report holds at most {} MB of them.</p>",
                        kMostImageBytes / 1'000'000);
  } else if (bytes > 0) {
    room -= bytes;
    html += fmt::format(R"(<div class="viewer" data-view="side">{}{}{}</div>)",
                        figure("golden", finding.golden_png), figure("actual", finding.actual_png),
                        figure("difference", finding.difference_png));
  }
  return html + "</section>\n";
}

}  // namespace

std::string html_report(std::string_view title, std::span<const Finding> findings) {
  std::vector<const Finding*> ordered;
  for (const Finding& finding : findings) ordered.push_back(&finding);
  std::ranges::stable_sort(ordered, {}, [](const Finding* finding) {
    return std::pair(!finding->failed(), finding->verdict);
  });

  std::string sections;
  std::string passed;
  std::size_t room = kMostImageBytes;
  for (const Finding* finding : ordered) {
    if (finding->verdict != Verdict::same) {
      sections += section(*finding, room);
    } else {
      passed += fmt::format("<li><bdi>{}</bdi> <small>{}</small></li>\n",
                            markup_text(finding->name), markup_text(finding->message));
    }
  }
  if (!passed.empty()) {
    sections += fmt::format("<details><summary>The same</summary><ul>\n{}</ul></details>", passed);
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}: {1}</title>
<style>{2}</style>
<h1>{0}: {1}</h1>
{3}
{4}
</html>
)",
                     markup_text(title), summary_line(findings), kReportStyle, sections,
                     kReportViewer);
}

}  // namespace pinhole
