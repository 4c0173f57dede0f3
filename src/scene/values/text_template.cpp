#include "scene/values/text_template.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kMaxTextBytes = 65536;
constexpr unsigned kMaxWidth = 40;
constexpr unsigned kMaxPrecision = 17;
constexpr int kUsualPrecision = 6;

/// Where the format's colon is: the first that belongs to no `?`. The field's size if it has none.
std::size_t find_format(std::string_view field) {
  int open_conditions = 0;
  for (std::size_t at = 0; at < field.size(); ++at) {
    if (field[at] == '?') ++open_conditions;
    if (field[at] == ':' && --open_conditions < 0) return at;
  }
  return field.size();
}

}  // namespace

TextTemplate::TextTemplate(std::string_view text, Compiler& compiler, const KeyPath& place) {
  if (text.size() > kMaxTextBytes) place.fail("holds at most {} bytes", kMaxTextBytes);
  for (std::string_view rest = text; !rest.empty();) {
    const bool is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
    if (is_doubled || (rest.front() != '{' && rest.front() != '}')) {
      end_ += rest.front();
      rest.remove_prefix(is_doubled ? 2 : 1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (close == 0 || close == std::string_view::npos) {
      place.fail("the {0} in {1} has no partner; write {0}{0} for a brace", rest.front(),
                 in_quotes(text));
    }
    const std::string_view field = rest.substr(1, close - 1);
    const std::size_t colon = find_format(field);
    fields_.push_back({std::exchange(end_, {}),
                       {std::string(field.substr(0, colon)), compiler, place},
                       parse_format(field.substr(std::min(colon + 1, field.size())), place)});
    rest.remove_prefix(close + 1);
  }
}

TextTemplate::Format TextTemplate::parse_format(std::string_view text, const KeyPath& place) {
  std::string_view rest = text;
  const auto take = [&](std::string_view letters) {
    if (rest.empty() || letters.find(rest.front()) == std::string_view::npos) return '\0';
    return std::exchange(rest, rest.substr(1)).front();
  };
  // A number above `most` is left unread, and so refused below.
  const auto take_count = [&](unsigned most) {
    unsigned count = 0;
    const auto read = std::from_chars(rest.data(), rest.data() + rest.size(), count);
    if (read.ec == std::errc{} && count <= most) rest.remove_prefix(read.ptr - rest.data());
    return count;
  };
  Format format;
  format.plus = take("+ ");
  format.pads_with_zeros = take("0") != 0;
  format.width = take_count(kMaxWidth);
  if (take(".") != 0) format.precision = static_cast<int>(take_count(kMaxPrecision));
  format.type = take("fegd%");
  if (!rest.empty() || (format.type == 'd' && format.precision)) {
    place.fail(
        "{} is no format; write one like .2f, +.1f, 03d, .3e, .4g or .0%, with a width of at most "
        "{} and at most {} decimals",
        in_quotes(text), kMaxWidth, kMaxPrecision);
  }
  return format;
}

void TextTemplate::append(double value, const Format& format, std::string& text) {
  const int precision = format.precision.value_or(kUsualPrecision);
  const double size = std::abs(value);
  constexpr double kLargestCount = 1e15;
  const bool is_count =
      format.type == 0 && !format.precision && size == std::floor(size) && size < kLargestCount;
  const std::string digits = format.type == 'd' || is_count
                                 ? fmt::format("{:.0f}", std::round(size))
                             : format.type == 'f' ? fmt::format("{:.{}f}", size, precision)
                             : format.type == 'e' ? fmt::format("{:.{}e}", size, precision)
                             : format.type == '%' ? fmt::format("{:.{}f}%", size * 100, precision)
                                                  : fmt::format("{:.{}g}", size, precision);
  // What rounds to zero has no minus.
  const bool is_negative = value < 0 && digits.find_first_of("123456789") != std::string::npos;
  const std::string sign = is_negative ? "-" : std::string(format.plus != 0 ? 1 : 0, format.plus);
  const std::size_t padding = format.width - std::min(format.width, sign.size() + digits.size());
  if (format.pads_with_zeros) {
    text.append(sign).append(padding, '0').append(digits);
  } else {
    text.append(padding, ' ').append(sign).append(digits);
  }
}

std::string TextTemplate::literals() const {
  std::string text;
  for (const Field& field : fields_) text += field.before;
  return text + end_;
}

std::size_t TextTemplate::room() const {
  return literals().size() + fields_.size() * kMaxWidth;
}

void TextTemplate::evaluate(const CopyBatch& batch, std::span<std::string* const> out) const {
  for (std::string* text : out) text->clear();
  for (const Field& field : fields_) {
    Column values;
    field.value.evaluate(batch, values);
    for (std::uint32_t k = 0; k < batch.size; ++k) {
      append(values[k], field.format, *out[k] += field.before);
    }
  }
  for (std::string* text : out) *text += end_;
}

}  // namespace pinhole
