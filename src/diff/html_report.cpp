#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "diff/escaping.hpp"
#include "diff/report.hpp"
#include "report_page.hpp"

// The page is whole without its script, which some CI servers block: it then shows the words, the
// links and the images. The script and the styles are in the folder `page`.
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
      R"(<figure class="{0}"><figcaption>{0}</figcaption>)"
      R"(<img alt="{0}" loading="lazy" draggable="false" src="data:image/png;base64,{1}"></figure>)",
      role, base64(png));
}

/// `room` is how many more bytes of images the page may take.
std::string images(const Finding& finding, std::size_t& room) {
  const std::size_t bytes =
      finding.golden_png.size() + finding.actual_png.size() + finding.difference_png.size();
  if (bytes == 0) return {};
  if (bytes > room) {
    return fmt::format("<p>No images: the report holds at most {} MB of them.</p>",
                       kMostImageBytes / 1'000'000);
  }
  room -= bytes;
  return fmt::format(R"(<div class="viewer" data-view="side">{}{}{}</div>)",
                     figure("golden", finding.golden_png), figure("actual", finding.actual_png),
                     figure("difference", finding.difference_png));
}

std::string command(std::string_view caption, std::string_view line) {
  if (line.empty()) return {};
  return fmt::format("<p class=\"accept\"><span>{}</span> <code>{}</code></p>\n", caption,
                     markup_text(line));
}

std::string words(const Finding& finding) {
  std::string html;
  for (const std::string& change : changes_in_words(finding)) {
    html += fmt::format("<li>{}</li>", markup_text(change));
  }
  if (!html.empty()) html = fmt::format(R"(<ul class="changes">{}</ul>)", html);
  if (!finding.message.empty()) html += fmt::format("<p>{}</p>", markup_text(finding.message));
  return html + command("To accept:", accept_line(finding));
}

/// The parts of the page that grow with each finding.
struct Lists {
  void add(const Finding& finding) {
    const std::string name = markup_text(finding.name);
    if (finding.label() == "same") {
      passes += fmt::format("<li><bdi>{}</bdi> <small>{}</small></li>\n", name,
                            markup_text(finding.description()));
      return;
    }
    // Made from the name, so that a link leads to the same image in the next run's report.
    std::string id = "image-" + percent_encoded(finding.name);
    if (const int earlier = uses_of_id[id]++; earlier > 0) id += fmt::format("~{}", earlier);
    const std::string badge = fmt::format(R"(<span class="badge {0}{1}">{0}</span>)",
                                          finding.label(), finding.allowed ? " allowed" : "");
    index += fmt::format("<li><a href=\"#{}\">{} <bdi>{}</bdi></a></li>\n", id, badge, name);
    sections += fmt::format(
        "<section id=\"{0}\"><h2>{1} <a href=\"#{0}\"><bdi>{2}</bdi></a></h2>\n{3}{4}</section>\n",
        id, badge, name, words(finding), images(finding, room));
  }

  std::string index;
  std::string sections;
  std::string passes;
  std::size_t room = kMostImageBytes;
  std::map<std::string, int> uses_of_id;
};

}  // namespace

std::string html_report(const Report& report) {
  Lists lists;
  for (const Finding* finding : in_review_order(report)) lists.add(*finding);
  if (!lists.passes.empty()) {
    lists.passes = fmt::format(
        "<details id=\"passes\"><summary>The same</summary><ul>\n{}</ul></details>", lists.passes);
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{headline} · {title}</title>
<style>{style}</style>
<header><h1>{headline} <small>{title}</small></h1>
{accept_all}</header>
<nav id="index" aria-label="Images"><ol>
{index}</ol></nav>
<main>
{sections}{passes}
</main>
{controls}
<script>{script}</script>
</html>
)",
                     fmt::arg("headline", headline(report)),
                     fmt::arg("title", markup_text(report.title)), fmt::arg("style", kReportStyle),
                     fmt::arg("accept_all", command("To accept all:", accept_all_line(report))),
                     fmt::arg("index", lists.index), fmt::arg("sections", lists.sections),
                     fmt::arg("passes", lists.passes), fmt::arg("controls", kReportControls),
                     fmt::arg("script", kReportScript));
}

}  // namespace pinhole
