#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/scene/json.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kMaxDepth = 512;
constexpr std::size_t kMaxValues = 50'000'000;

void check_value_count(std::size_t count) {
  if (count > kMaxValues) fail("the file holds more than {} values", kMaxValues);
}

/// Columns count characters, and a line may end in LF, CRLF or CR.
std::string line_and_column(std::string_view text, std::size_t offset) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t at = 0; at < offset; ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
      ++line;
      column = 1;
    } else if ((text[at] & 0xC0) != 0x80) {
      ++column;
    }
  }
  return fmt::format("line {}, column {}", line, column);
}

/// The parser's `complaint` about the token that ends at `offset`, in terms of what people type.
std::string cause(std::string_view text, std::size_t offset, const std::string& complaint) {
  const auto says = [&](std::string_view part) {
    return complaint.find(part) != std::string::npos;
  };
  const std::string_view rest = text.substr(offset);
  const std::size_t before = text.find_last_not_of("0123456789", offset);
  const bool follows_comma = before < offset && before > 0 && text[before] == ',';

  if (says("unexpected '}'; expected string literal") || says("unexpected ']'; expected '['")) {
    return fmt::format("a trailing comma before this '{}'; remove it", rest.substr(0, 1));
  }
  if (follows_comma && is_digit(text[before - 1])) return "a decimal comma; write 0.5, not 0,5";
  if (says("UTF-8")) return "the text is not UTF-8; save the file as UTF-8";
  if (says("number overflow")) return "the number is too large to be finite";
  if (says("invalid literal")) {
    if (rest.starts_with("'") || rest.starts_with("\xE2\x80")) {
      return "JSON needs straight double quotes (\") and plain spaces and hyphens";
    }
    if (rest.starts_with("\xC2\xA0")) return "a no-break space; use a plain one";
    if (rest.starts_with(".")) return "a number needs a digit before its point, as in 0.5";
    if (rest.starts_with("+")) return "a number cannot start with +";
    return "unexpected text; keys, names and expressions need double quotes, numbers must be "
           "finite, and true, false and null are in lower case";
  }
  const std::size_t dash = complaint.find(" - ");
  const std::string detail = complaint.substr(dash == std::string::npos ? 0 : dash + 3);
  const bool lacks_comma = (says("; expected ']'") || says("; expected '}'")) &&
                           !says("end of input") && says("unexpected");
  return detail.substr(0, detail.find("; last read")) + (lacks_comma ? " or a comma" : "");
}

}  // namespace

/// Receives nlohmann's parsing events.
class JsonDocument::Builder {
 public:
  Builder(JsonDocument& document, std::string_view text) : document_(document), text_(text) {}

  bool null() { return add(Type::null); }
  bool boolean(bool value) { return add(Type::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Type::number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) {
    return add(Type::number, static_cast<double>(value));
  }
  bool number_float(double value, const std::string& /*text*/) { return add(Type::number, value); }
  bool string(const std::string& value) { return add(Type::string, 0, keep(value)); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(const std::string& value) {
    key_ = keep(value);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Type::object); }
  bool start_array(std::size_t /*size*/) { return open(Type::array); }
  bool end_object() { return end_array(); }
  bool end_array() {
    document_.nodes_[open_.back()].next = document_.nodes_.size();
    open_.pop_back();
    return true;
  }

  bool parse_error(std::size_t end, const std::string& /*token*/, const std::exception& error) {
    const std::size_t offset = std::min(end - 1, text_.size());
    fail("{}: bad JSON: {}", line_and_column(text_, offset), cause(text_, offset, error.what()));
  }

 private:
  bool add(Type type, double number = 0, std::uint32_t count = 0) {
    std::vector<Node>& nodes = document_.nodes_;
    check_value_count(nodes.size() + 1);
    if (!open_.empty()) ++nodes[open_.back()].count;
    nodes.push_back({number, key_, count, static_cast<std::uint32_t>(nodes.size() + 1), type});
    return true;
  }

  bool open(Type type) {
    if (open_.size() == kMaxDepth) fail("the JSON is nested more than {} deep", kMaxDepth);
    add(type);
    open_.push_back(document_.nodes_.size() - 1);
    return true;
  }

  std::uint32_t keep(const std::string& value) {
    document_.strings_.push_back(value);
    return document_.strings_.size() - 1;
  }

  JsonDocument& document_;
  std::string_view text_;
  std::vector<std::size_t> open_;
  std::uint32_t key_ = 0;
};

JsonDocument::JsonDocument(std::string_view text) : text_(text) {
  // The parser would take a zero byte for the end of the text.
  if (text.find('\0') != std::string_view::npos) {
    fail("the file holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) fail("the file is empty");
  // Counting commas refuses a flood of numbers before gigabytes are spent on it.
  if (text.size() > kMaxValues) check_value_count(std::ranges::count(text, ','));
  Builder builder(*this, text);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, true);
}

}  // namespace pinhole
