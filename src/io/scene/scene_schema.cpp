#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/scene/keys.hpp"
#include "io/scene/scene_file.hpp"

namespace pinhole {
namespace {

/// The kinds of value that have no keys of their own.
constexpr std::string_view kValueDefinitions = R"schema(
    "number": {"description": "A number, an expression such as \"90 * t\", or keyframes.",
               "anyOf": [{"type": ["number", "string"]}, {"$ref": "#/definitions/keyframes"}]},
    "numbers": {"anyOf": [{"type": "array", "items": {"$ref": "#/definitions/number"}}, {"$ref": "#/definitions/keyframes"}]},
    "vector": {"allOf": [{"$ref": "#/definitions/numbers"}], "minItems": 2, "maxItems": 3},
    "plainColor": {"anyOf": [{"type": "string"},
                   {"type": "array", "minItems": 3, "maxItems": 4, "items": {"type": "number", "minimum": 0, "maximum": 1}}]},
    "color": {"description": "#rgb, #rrggbb, #rrggbbaa, a CSS name, or [r, g, b, a] from 0 to 1.",
              "anyOf": [{"type": "string"}, {"$ref": "#/definitions/numbers"}], "minItems": 3, "maxItems": 4, "items": {"minimum": 0, "maximum": 1}},
    "lines": {"anyOf": [{"$ref": "#/definitions/keyframes"}, {"type": "array", "minItems": 2, "maxItems": 4,
              "items": {"type": "array", "minItems": 2, "maxItems": 4, "items": {"$ref": "#/definitions/number"}}}]},
    "indices": {"type": "array", "minItems": 2, "items": {"type": "integer", "minimum": 0}},
    "point": {"type": "array", "minItems": 2, "maxItems": 3, "items": {"type": "number"}},
    "params": {"type": "object", "additionalProperties": {"type": ["number", "string"]}})schema";

/// The members of a value's schema, without the braces.
std::string schema_of(const ValueType& type) {
  std::string text(type.schema);
  if (text.empty() && type.keys != nullptr) {
    text = fmt::format(R"("$ref": "#/definitions/{}")", type.keys().name());
  }
  if (!type.choices.empty()) {
    const std::string choices =
        fmt::format(R"("enum": ["{}"])", fmt::join(type.choices, R"(", ")"));
    text = text.empty() ? choices : fmt::format(R"("anyOf": [{{{}}}, {{{}}}])", choices, text);
  }
  if (type.is_list) text = fmt::format(R"("type": "array", "items": {{{}}})", text);
  return type.may_be_null ? fmt::format(R"("anyOf": [{{{}}}, {{"type": "null"}}])", text) : text;
}

std::string schema_of(const KeyList& list, std::string_view indent) {
  std::vector<std::string> properties;
  for (const Key& key : list.keys()) {
    properties.push_back(fmt::format(R"({}"{}": {{"description": "{}", {}{}{}}})", indent, key.name,
                                     key.description, schema_of(key.type),
                                     key.fallback.empty() ? "" : R"(, "default": )", key.fallback));
  }
  return fmt::format(
      R"("type": "object", "additionalProperties": false, {}{}"properties": {{{}{}}})",
      list.rules(), list.rules().empty() ? "" : ", ", '\n', fmt::join(properties, ",\n"));
}

void add_lists_below(const KeyList& list, std::vector<const KeyList*>& found) {
  for (const Key& key : list.keys()) {
    if (key.type.keys == nullptr || std::ranges::count(found, &key.type.keys()) > 0) continue;
    add_lists_below(*found.emplace_back(&key.type.keys()), found);
  }
}

std::string make_schema() {
  std::vector<const KeyList*> lists{&keyframe_keys()};
  add_lists_below(scene_keys(), lists);
  std::string definitions;
  for (const KeyList* list : lists) {
    definitions += fmt::format("\n    \"{}\": {{{}}},", list->name(), schema_of(*list, "      "));
  }
  return fmt::format(R"({{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "pinhole scene, version 1",
  {},
  "definitions": {{{}{}
  }}
}}
)",
                     schema_of(scene_keys(), "    "), definitions, kValueDefinitions);
}

}  // namespace

std::string_view scene_schema() {
  static const std::string schema = make_schema();
  return schema;
}

}  // namespace pinhole
