#include "io/scene/json.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/spelling.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr std::array<std::string_view, 6> kTypeNames{"null",     "true or false", "a number",
                                                     "a string", "a list",        "an object"};

/// As in [0,5, 1,5]: some commas stand between two digits, and others do not.
bool has_decimal_comma(std::string_view list) {
  bool has_tight = false;
  bool has_loose = false;
  for (std::size_t at = 1; at + 1 < list.size(); ++at) {
    if (list[at] == ',') {
      (is_digit(list[at - 1]) && is_digit(list[at + 1]) ? has_tight : has_loose) = true;
    }
  }
  return has_tight && has_loose;
}

}  // namespace

Json Json::expect(Type type) const {
  if (!is(type)) fail("expected {}, not {}", kTypeNames[static_cast<int>(type)], description());
  return *this;
}

std::string Json::description() const {
  if (is(Type::boolean)) return boolean() ? "true" : "false";
  if (is(Type::number)) return fmt::format("{}", number());
  if (is(Type::string)) return "the string " + in_quotes(string());
  return std::string(kTypeNames[static_cast<int>(node().type)]);
}

std::int64_t Json::integer(std::int64_t low, std::int64_t high) const {
  const double value = node().number;
  if (!is(Type::number) || value != std::floor(value) || value < low || value > high) {
    fail("expected a whole number from {} to {}, not {}", low, high, description());
  }
  return static_cast<std::int64_t>(value);
}

std::size_t Json::choice(std::span<const std::string_view> names) const {
  std::string typed = lower_case(string());
  std::ranges::replace(typed, '_', '-');
  const auto found = std::ranges::find(names, typed);
  if (found == names.end()) {
    fail("unknown value {}; {}", in_quotes(string()), suggestion(string(), names));
  }
  return found - names.begin();
}

Json Json::array(std::size_t least, std::size_t most) const {
  if (expect(Type::array).size() >= least && size() <= most) return *this;
  const std::string wanted = least == most      ? fmt::format("{}", least)
                             : most == SIZE_MAX ? fmt::format("at least {}", least)
                                                : fmt::format("{} to {}", least, most);
  const bool may_be_decimal_comma = size() > most && has_decimal_comma(as_written());
  fail("expected {} entries, not {}{}", wanted, size(),
       may_be_decimal_comma ? " (a decimal comma splits a number: write 0.5, not 0,5)" : "");
}

Json Json::operator[](std::size_t position) const {
  Iterator entry = array(position + 1).begin();
  for (; position > 0; --position) ++entry;
  return *entry;
}

Json Json::object(std::span<const std::string_view> keys) const {
  for (const Json member : expect(Type::object)) {
    if (std::ranges::find(keys, member.key()) == keys.end()) {
      member.fail("unknown key {}; {}", in_quotes(member.key()), suggestion(member.key(), keys));
    }
  }
  return *this;
}

std::optional<Json> Json::find(std::string_view wanted) const {
  for (const Json member : expect(Type::object)) {
    if (member.key() == wanted) return member;
  }
  return std::nullopt;
}

void Json::check_keys_are_unique() const {
  std::vector<std::pair<std::string_view, std::uint32_t>> members;
  for (std::uint32_t index = index_; index < node().next; ++index) {
    const Json value(document_, index);
    if (!value.is(Type::object)) continue;
    members.clear();
    for (const Json member : value) members.emplace_back(member.key(), member.index_);
    std::ranges::sort(members);
    const auto twice =
        std::ranges::adjacent_find(members, {}, [](auto pair) { return pair.first; });
    if (twice != members.end()) {
      Json(document_, twice->second).fail("repeated key {}", in_quotes(twice->first));
    }
  }
}

std::string_view Json::as_written() const {
  const std::string_view text = document_->text_;
  auto arrays_before = std::ranges::count(std::span(document_->nodes_).first(index_), Type::array,
                                          &JsonDocument::Node::type);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with('[') && arrays_before-- == 0) return rest.substr(0, rest.find(']'));
    if (rest.starts_with("//")) at = std::min(text.find_first_of("\r\n", at), text.size());
    if (rest.starts_with("/*")) at = std::min(text.find("*/", at + 2), text.size()) + 1;
    if (!rest.starts_with('"')) continue;
    for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  }
  return {};
}

std::string Json::place() const {
  std::string text;
  for (Json parent = document_->root(); parent.index_ != index_;) {
    std::size_t position = 0;
    Iterator child = parent.begin();
    for (; (*child).node().next <= index_; ++child) ++position;
    if (parent.is(Type::array)) {
      text += fmt::format("[{}]", position);
    } else {
      const std::string key = in_quotes((*child).key());
      text.append(text.empty() ? "" : ".").append(key, 1, key.size() - 2);
    }
    parent = *child;
  }
  return text.empty() ? text : text + ": ";
}

}  // namespace pinhole
