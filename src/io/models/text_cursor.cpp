#include "io/models/text_cursor.hpp"

#include <limits>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace pinhole {

std::string_view model_text(std::span<const std::uint8_t> bytes) {
  const std::string_view text = as_text(bytes);
  const bool is_wide = text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
                       (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
  if (is_wide || text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    fail("the text is UTF-16 or UTF-32: save it as UTF-8");
  }
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::vector<std::string_view> split_text(std::string_view text,
                                         bool (*can_end)(std::string_view line)) {
  constexpr std::size_t kPieceBytes = std::size_t{256} << 10;
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    TextCursor cursor(text.substr(std::min(text.size(), kPieceBytes)));
    cursor.next_line();
    while (!cursor.at_end() && !can_end(cursor.next_line())) {
    }
    pieces.push_back(text.substr(0, cursor.place() - text.data()));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

std::string_view TextCursor::name() {
  skip_blanks();
  const char* const start = at_;
  const char* end = start;
  // A name may itself start with `#` or hold one, as in "Material #25".
  for (; at_ != end_ && !is_line_break(*at_); ++at_) {
    if (*at_ == '#' && at_ != end && (at_ + 1 == end_ || is_blank(at_[1]))) break;
    if (!is_blank(*at_)) end = at_ + 1;
  }
  return {start, static_cast<std::size_t>(end - start)};
}

bool TextCursor::skip_joint() {
  const char* after = at_ + 1;
  while (after != end_ && is_blank(*after)) ++after;
  if (after != end_ && !is_line_break(*after)) return false;
  next_line();
  return true;
}

double TextCursor::skip_windows_nan() {
  ++at_;
  word();
  return std::numeric_limits<double>::quiet_NaN();
}

void TextCursor::fail_here(std::string_view cause) const {
  std::size_t line = 1;
  for (const char* at = first_; at != at_; ++at) {
    if (*at == '\r' || (*at == '\n' && (at == first_ || at[-1] != '\r'))) ++line;
  }
  fail("line {}: {}", line, cause);
}

void TextCursor::fail_on_number(const char* start, std::string_view expected) const {
  TextCursor again = *this;
  again.at_ = start;
  const std::string_view found = again.word();
  if (found.empty()) {
    again.fail_here(fmt::format("expected {}, but the {}", expected,
                                again.at_end() ? "file ends: it may be truncated" : "line ends"));
  }
  const bool has_comma = found.find(',') != std::string_view::npos;
  again.fail_here(fmt::format(
      "expected {}, not {}{}", expected, in_quotes(found),
      has_comma ? ": numbers take a decimal point, not a comma, and spaces between them" : ""));
}

}  // namespace pinhole
