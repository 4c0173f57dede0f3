#include "io/models/package/xml_file.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kStretchBytes = 32 << 10;
/// A longer one holds something other than records, and stays in the outline, where it is counted.
constexpr std::size_t kLongestStretch = 1 << 20;
/// An element and the text after it; an attribute takes less.
constexpr std::size_t kTreeBytesPerTag = 128;
constexpr std::size_t kTreeBytesPerAttribute = 40;

/// Of the tag whose name starts `text`.
std::string_view tag_name(std::string_view text) {
  std::size_t begin = 0;
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    const char letter = text[end];
    if (letter == ':') begin = end + 1;
    if (letter <= ' ' || letter == '/' || letter == '>' || letter == '<') break;
  }
  return text.substr(begin, end - begin);
}

/// The mark that ends a construct in which `<` starts no tag, or nothing for a tag.
std::string_view closing_mark(std::string_view text) {
  if (text.starts_with("<?")) return "?>";
  if (text.starts_with("<!--")) return "-->";
  return text.starts_with("<![CDATA[") ? "]]>" : "";
}

bool is_cut(XmlNode node) {
  return node.type() == pugi::node_pi && std::string_view(node.name()) == "cut";
}

}  // namespace

std::string_view local_name(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

XmlNode child_of(XmlNode parent, std::string_view name) {
  return parent.find_child([&](XmlNode child) { return name_of(child) == name; });
}

std::vector<XmlNode> children_of(XmlNode parent, std::string_view name) {
  std::vector<XmlNode> children;
  for (const XmlNode child : parent) {
    if (name_of(child) == name) children.push_back(child);
  }
  return children;
}

std::string_view attribute_of(XmlNode node, std::string_view name) {
  std::string_view prefixed;
  for (auto entry = node.first_attribute(); !entry.empty(); entry = entry.next_attribute()) {
    const std::string_view full_name = entry.name();
    if (full_name == name) return entry.value();
    if (local_name(full_name) == name) prefixed = entry.value();
  }
  return prefixed;
}

XmlFile::XmlFile(std::span<const std::uint8_t> bytes, References& references,
                 std::span<const XmlList> lists)
    : text_(as_text(bytes)) {
  make_outline(lists);
  references.count_unpacked(outline_.size() + std::ranges::count(outline_, '<') * kTreeBytesPerTag +
                            std::ranges::count(outline_, '=') * kTreeBytesPerAttribute);
  const pugi::xml_parse_result result = document_.load_buffer_inplace(
      outline_.data(), outline_.size(), pugi::parse_default | pugi::parse_pi);
  if (result) return;
  const auto offset = static_cast<std::size_t>(result.offset);
  const auto after = std::ranges::upper_bound(cuts_, offset, {}, &Cut::resumes_at);
  if (after == cuts_.begin()) fail_on_xml(text_, offset, result);
  const Cut& cut = after[-1];
  fail_on_xml(text_, cut.text.end() - text_.begin() + offset - cut.resumes_at, result);
}

// Outside comments and their like, `<` always starts a tag, so the text from the start of one
// record to that of a later one in the same list is whole records.
void XmlFile::make_outline(std::span<const XmlList> lists) {
  constexpr std::size_t kNone = std::string_view::npos;
  std::size_t copied = 0;
  const auto cut = [&](std::size_t begin, std::size_t end, std::string_view replacement) {
    outline_.append(text_.substr(copied, begin - copied)).append(replacement);
    cuts_.push_back({text_.substr(begin, end - begin), outline_.size()});
    copied = end;
  };
  const XmlList* list = nullptr;
  std::size_t stretch = kNone;
  for (std::size_t at = text_.find('<'); at != kNone; at = text_.find('<', at + 1)) {
    const std::string_view rest = text_.substr(at);
    if (const std::string_view mark = closing_mark(rest); !mark.empty()) {
      const std::size_t end = text_.find(mark, at + 2);
      if (end == kNone) break;
      // A <?cut?> of the file's own would be taken for one of ours, so it is removed.
      if (rest.starts_with("<?cut")) {
        cut(at, end + mark.size(), "");
        stretch = kNone;
      }
      at = end;
      continue;
    }
    const bool is_end_tag = rest.starts_with("</");
    const std::string_view name = tag_name(rest.substr(is_end_tag ? 2 : 1));
    if (list != nullptr && name == list->record) {
      if (is_end_tag || (stretch != kNone && at - stretch < kStretchBytes)) continue;
      if (stretch != kNone && at - stretch < kLongestStretch) {
        cut(stretch, at, fmt::format("<?cut {}?>", cuts_.size()));
      }
      stretch = at;
    } else if (const auto found = std::ranges::find(lists, name, &XmlList::name);
               found != lists.end()) {
      list = is_end_tag ? nullptr : &*found;
      stretch = kNone;
    }
  }
  outline_.append(text_.substr(copied));
}

std::vector<XmlNode> XmlFile::stretches_of(XmlNode list) const {
  std::vector<XmlNode> starts;
  for (const XmlNode child : list) {
    if (starts.empty() || is_cut(child) || is_cut(starts.back())) starts.push_back(child);
  }
  return starts;
}

void XmlFile::visit_stretch(XmlNode start, std::string_view record,
                            const std::function<void(XmlNode)>& visit) const {
  pugi::xml_document stretch;
  if (is_cut(start)) {
    const std::size_t index = std::strtoull(start.value(), nullptr, 10);
    if (index >= cuts_.size()) return;
    const std::string_view text = cuts_[index].text;
    const pugi::xml_parse_result result = stretch.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_fragment, pugi::encoding_utf8);
    if (!result) fail_on_xml(text_, text.begin() - text_.begin() + result.offset, result);
    start = stretch.first_child();
  }
  for (XmlNode node = start; !node.empty() && !is_cut(node); node = node.next_sibling()) {
    if (name_of(node) == record) visit(node);
  }
}

void fail_on_xml(std::string_view text, std::size_t offset, const pugi::xml_parse_result& result) {
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (result.status == pugi::status_no_document_element) fail("it is not XML");
  const auto line = std::ranges::count(text.substr(0, offset), '\n') + 1;
  if (text.find('<', offset + 1) == std::string_view::npos) {
    fail("line {}: the XML is truncated", line);
  }
  fail("line {}: bad XML: {}", line, lower_case(result.description()));
}

}  // namespace pinhole
