#pragma once

#include <fast_float/fast_float.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/models/scalar.hpp"

namespace pinhole {

/// A text file's bytes without a byte-order mark. Throws Error on UTF-16.
std::string_view model_text(std::span<const std::uint8_t> bytes);

/// Whether `word` is `lower_case` in any letter case.
constexpr bool is_keyword(std::string_view word, std::string_view lower_case) {
  if (word.size() != lower_case.size()) return false;
  for (std::size_t k = 0; k < word.size(); ++k) {
    const bool is_upper = word[k] >= 'A' && word[k] <= 'Z';
    if (word[k] + (is_upper ? 'a' - 'A' : 0) != lower_case[k]) return false;
  }
  return true;
}

/// Cuts text into pieces for threads, each ending with a line that `can_end` accepts.
std::vector<std::string_view> split_text(std::string_view text,
                                         bool (*can_end)(std::string_view line));

/// Reads words and numbers from lines that end in LF, CRLF or CR. `#` starts a comment, and a
/// backslash at the end of a line joins the next to it.
class TextCursor {
 public:
  /// Reads `part`, which lies within `whole`; messages count lines from the start of `whole`.
  TextCursor(std::string_view whole, std::string_view part)
      : first_(whole.data()), at_(part.data()), end_(part.data() + part.size()) {}
  explicit TextCursor(std::string_view whole) : TextCursor(whole, whole) {}

  const char* place() const { return at_; }
  bool at_end() const { return at_ == end_; }

  bool at_line_end() {
    skip_blanks();
    return at_ == end_ || is_line_break(*at_) || *at_ == '#';
  }

  /// Moves to the start of the next line, and returns what was left of this one.
  std::string_view next_line() {
    const char* const start = at_;
    at_ = line_break();
    const std::string_view rest(start, at_ - start);
    if (at_ != end_ && *at_++ == '\r') take('\n');
    return rest;
  }

  void skip_empty_lines() {
    while (at_line_end() && !at_end()) next_line();
  }

  /// Moves past this line and those joined to it.
  void next_statement() {
    while (continues(next_line())) {
    }
  }

  /// Whether a backslash joins the next line to this one.
  static bool continues(std::string_view line) {
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    return line.ends_with('\\') && line.find('#') == std::string_view::npos;
  }

  /// The next word of this line; empty at its end.
  [[gnu::always_inline]] std::string_view word() {
    if (at_line_end()) return {};
    const char* const start = at_;
    while (at_ != end_ && !is_blank(*at_) && !is_line_break(*at_)) ++at_;
    if (at_[-1] == '\\' && at_ - start > 1) --at_;
    return {start, static_cast<std::size_t>(at_ - start)};
  }

  /// The rest of the line as one name, with its inner blanks and without a comment after it.
  std::string_view name();

  bool take(char wanted) {
    const bool found = at_ != end_ && *at_ == wanted;
    at_ += found ? 1 : 0;
    return found;
  }

  /// May be infinite or NaN.
  double number() {
    skip_blanks();
    const char* const start = at_;
    take('+');
    double value = 0;
    const auto result = fast_float::from_chars(at_, end_, value);
    at_ = result.ptr;
    if (result.ec == std::errc::invalid_argument) fail_on_number(start, "a number");
    if (at_ != end_ && *at_ == '#' && at_[-1] == '.') return skip_windows_nan();
    if (!at_word_end()) fail_on_number(start, "a number");
    return value;
  }

  /// Finite as a float too.
  [[gnu::always_inline]] double finite_number() {
    const char* const start = at_;
    const double value = number();
    if (!fits_float(value)) fail_on_number(start, "a finite number below 3e38");
    return value;
  }

  glm::dvec3 finite_vector() { return {finite_number(), finite_number(), finite_number()}; }

  /// A point cloud's positions may be infinite or NaN, which stand for no point.
  glm::dvec3 position(bool is_in_cloud) {
    if (!is_in_cloud) return finite_vector();
    const glm::dvec3 point{number(), number(), number()};
    return fits_floats(point) ? point : kNoPoint;
  }

  std::int64_t whole_number() {
    skip_blanks();
    const char* const start = at_;
    const std::int64_t value = integer();
    if (!at_word_end()) fail_on_number(start, "a whole number");
    return value;
  }

  /// A whole number that starts right here. What follows it is the caller's to check.
  std::int64_t integer() {
    const char* const start = at_;
    const bool is_negative = take('-');
    if (!is_negative) take('+');
    const char* const digits = at_;
    const char* at = digits;
    std::uint64_t value = 0;
    for (; at != end_ && *at >= '0' && *at <= '9'; ++at) value = value * 10 + (*at - '0');
    at_ = at;
    if (at == digits || at - digits > 18) fail_on_number(start, "a whole number");
    return is_negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
  }

  bool at_word_end() const {
    return at_ == end_ || is_blank(*at_) || is_line_break(*at_) || *at_ == '#' || *at_ == '\\';
  }

  /// Throws Error with the number of the current line.
  [[noreturn]] void fail_here(std::string_view cause) const;
  /// Throws Error about the word at `start`, which is not what was `expected`.
  [[noreturn]] void fail_on_number(const char* start, std::string_view expected) const;

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\x1a'; }
  static bool is_line_break(char c) { return c == '\n' || c == '\r'; }

  void skip_blanks() {
    while (at_ != end_) {
      if (is_blank(*at_)) {
        ++at_;
      } else if (*at_ != '\\' || !skip_joint()) {
        return;
      }
    }
  }

  const char* line_break() const {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t kEachByte = 0x0101010101010101;
    const char* at = at_;
    while (end_ - at >= 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, at, 8);
      // The lowest bit that is set marks the first byte that is no higher than CR.
      const std::uint64_t low = (eight - kEachByte * ('\r' + 1)) & ~eight & kEachByte * 0x80;
      at += std::countr_zero(low) / 8;
      if (low == 0) continue;
      if (is_line_break(*at)) return at;
      ++at;
    }
    while (at != end_ && !is_line_break(*at)) ++at;
    return at;
  }

  bool skip_joint();
  /// Older Windows programs print `1.#QNAN` and `-1.#IND`.
  double skip_windows_nan();

  const char* first_;
  const char* at_;
  const char* end_;
};

}  // namespace pinhole
