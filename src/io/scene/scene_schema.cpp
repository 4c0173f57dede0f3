#include "io/scene/scene_file.hpp"

namespace pinhole {
namespace {

// tests/scene/reader_test.cpp holds this against the reader.
constexpr std::string_view kSchema = R"schema({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "pinhole scene, version 1",
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"},
    "version": {"enum": [1]},
    "size": {"description": "Width and height in pixels.", "default": [800, 600], "type": "array", "minItems": 2, "maxItems": 2,
             "items": {"type": "integer", "minimum": 1, "maximum": 16384}},
    "background": {"$ref": "#/definitions/color", "default": "white"},
    "samples": {"description": "Samples a pixel.", "enum": [1, 4, 16], "default": 4},
    "renderer": {"enum": ["pipeline", "canvas"], "default": "pipeline"},
    "params": {"description": "Named numbers for expressions; -D name=value overrides one.", "type": "object", "additionalProperties": {"type": "number"}},
    "camera": {"$ref": "#/definitions/camera"},
    "lights": {"type": "array", "maxItems": 64, "items": {"$ref": "#/definitions/light"}},
    "meshes": {"description": "Inline meshes by name.", "type": "object", "additionalProperties": {"$ref": "#/definitions/mesh"}},
    "objects": {"description": "Drawn in order, a parent before its children.", "type": "array", "items": {"$ref": "#/definitions/object"}},
    "animation": {"$ref": "#/definitions/animation"}
  },
  "definitions": {
    "animation": {"type": "object", "additionalProperties": false, "properties": {
      "fps": {"type": "number", "exclusiveMinimum": 0, "maximum": 10000, "default": 30},
      "duration": {"description": "Seconds.", "type": "number", "exclusiveMinimum": 0}}},
    "keyframes": {"type": "object", "additionalProperties": false, "required": ["keys"], "properties": {
      "keys": {"description": "[time, value] pairs, with times rising.", "type": "array", "minItems": 1,
               "items": {"type": "array", "minItems": 2, "maxItems": 2, "items": [{"type": "number"}, {"type": ["number", "string", "array"]}]}},
      "ease": {"default": "linear", "anyOf": [{"enum": ["linear", "step", "smooth"]},
               {"description": "As in CSS cubic-bezier.", "type": "array", "minItems": 4, "maxItems": 4, "items": {"type": "number"}}]}}},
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
    "transform": {"description": "Steps multiplied left to right: the last acts on a vertex first.", "type": "array", "items": {"$ref": "#/definitions/step"}},
    "step": {"type": "object", "additionalProperties": false, "dependencies": {"axis": ["rotate"]},
      "oneOf": [{"required": ["translate"]}, {"required": ["scale"]}, {"required": ["rotate"]}, {"required": ["rotate_x"]},
                {"required": ["rotate_y"]}, {"required": ["rotate_z"]}, {"required": ["quaternion"]}, {"required": ["shear"]},
                {"required": ["rows"]}, {"required": ["columns"]}, {"required": ["inverse"]}],
      "properties": {
      "translate": {"$ref": "#/definitions/vector"},
      "scale": {"anyOf": [{"$ref": "#/definitions/number"}, {"$ref": "#/definitions/vector"}]},
      "rotate": {"description": "Degrees about +z, or about axis.", "$ref": "#/definitions/number"},
      "axis": {"allOf": [{"$ref": "#/definitions/vector"}], "minItems": 3},
      "rotate_x": {"$ref": "#/definitions/number"},
      "rotate_y": {"$ref": "#/definitions/number"},
      "rotate_z": {"$ref": "#/definitions/number"},
      "quaternion": {"description": "x, y, z, w.", "allOf": [{"$ref": "#/definitions/numbers"}], "minItems": 4, "maxItems": 4},
      "shear": {"allOf": [{"$ref": "#/definitions/vector"}], "maxItems": 2},
      "rows": {"description": "A 2x2, 3x3 (2D) or 4x4 matrix, row by row.", "$ref": "#/definitions/lines"},
      "columns": {"description": "A matrix column by column: nested, or 4, 9, 12 or 16 numbers.", "anyOf": [{"$ref": "#/definitions/lines"},
                  {"allOf": [{"$ref": "#/definitions/numbers"}], "anyOf": [{"minItems": 4, "maxItems": 4}, {"minItems": 9, "maxItems": 9},
                   {"minItems": 12, "maxItems": 12}, {"minItems": 16, "maxItems": 16}]}]},
      "inverse": {"$ref": "#/definitions/transform"},
      "origin": {"description": "The point that the step acts about.", "$ref": "#/definitions/vector"}}},
    "camera": {"type": "object", "additionalProperties": false, "properties": {
      "type": {"enum": ["perspective", "orthographic", "pixels", "matrix"], "default": "perspective"},
      "fov": {"description": "Vertical, in degrees.", "$ref": "#/definitions/number", "default": 45},
      "height": {"description": "Of an orthographic view, in world units.", "$ref": "#/definitions/number"},
      "eye": {"description": "Without it, the camera frames the contents.", "$ref": "#/definitions/vector"},
      "target": {"$ref": "#/definitions/vector"},
      "up": {"$ref": "#/definitions/vector", "default": [0, 1, 0]},
      "near": {"$ref": "#/definitions/number"},
      "far": {"$ref": "#/definitions/number"},
      "azimuth": {"$ref": "#/definitions/number", "default": 30},
      "elevation": {"$ref": "#/definitions/number", "default": 20},
      "zoom": {"$ref": "#/definitions/number", "default": 1},
      "projection": {"$ref": "#/definitions/transform"},
      "view": {"$ref": "#/definitions/transform"}}},
    "light": {"type": "object", "additionalProperties": false,
      "oneOf": [{"required": ["ambient"]}, {"required": ["direction"]}, {"required": ["position"]}],
      "properties": {
      "ambient": {"$ref": "#/definitions/number"},
      "direction": {"description": "The way the light travels.", "$ref": "#/definitions/vector"},
      "position": {"$ref": "#/definitions/vector"},
      "intensity": {"$ref": "#/definitions/number", "default": 1},
      "space": {"enum": ["world", "camera"], "default": "world"},
      "color": {"$ref": "#/definitions/color", "default": "white"}}},
    "indices": {"type": "array", "minItems": 2, "items": {"type": "integer", "minimum": 0}},
    "point": {"type": "array", "minItems": 2, "maxItems": 3, "items": {"type": "number"}},
    "mesh": {"type": "object", "additionalProperties": false, "properties": {
      "positions": {"type": "array", "items": {"$ref": "#/definitions/point"}},
      "faces": {"type": "array", "items": {"allOf": [{"$ref": "#/definitions/indices"}], "minItems": 3}},
      "lines": {"type": "array", "items": {"$ref": "#/definitions/indices"}},
      "colors": {"type": "array", "items": {"$ref": "#/definitions/plainColor"}},
      "normals": {"type": "array", "items": {"allOf": [{"$ref": "#/definitions/point"}], "minItems": 3}},
      "uvs": {"type": "array", "items": {"allOf": [{"$ref": "#/definitions/point"}], "maxItems": 2}},
      "face_colors": {"type": "array", "items": {"$ref": "#/definitions/plainColor"}}}},
    "stroke": {"type": ["object", "null"], "additionalProperties": false, "properties": {
      "width": {"description": "Pixels.", "$ref": "#/definitions/number", "default": 1},
      "color": {"$ref": "#/definitions/color"},
      "cap": {"enum": ["butt", "round", "square"], "default": "butt"},
      "join": {"enum": ["miter", "round", "bevel"], "default": "miter"},
      "miter_limit": {"$ref": "#/definitions/number", "default": 10},
      "dash": {"description": "Lengths in pixels.", "type": "array", "maxItems": 64, "items": {"$ref": "#/definitions/number"}},
      "dash_offset": {"$ref": "#/definitions/number", "default": 0},
      "edges": {"enum": ["none", "polygons", "triangles", "features"], "default": "polygons"},
      "crease": {"description": "Degrees.", "$ref": "#/definitions/number", "default": 30},
      "hidden": {"enum": ["hide", "dashed", "show"]}}},
    "points": {"type": ["object", "null"], "additionalProperties": false, "properties": {
      "size": {"description": "Pixels.", "$ref": "#/definitions/number", "default": 2},
      "color": {"$ref": "#/definitions/color"}}},
    "numberOrReset": {"anyOf": [{"$ref": "#/definitions/number"}, {"type": "null"}]},
    "object": {"type": "object", "additionalProperties": false, "not": {"required": ["mesh", "model"]}, "properties": {
      "name": {"type": "string"},
      "mesh": {"anyOf": [{"enum": ["f", "f-solid", "cube", "plane", "sphere", "cylinder", "cone", "torus", "grid", "axes"]},
               {"description": "A name in meshes.", "type": "string"}, {"$ref": "#/definitions/mesh"}]},
      "model": {"description": "A model file, relative to the scene.", "type": "string"},
      "clip": {"description": "One of the model's animations, by name or number.", "type": ["string", "integer"]},
      "transform": {"$ref": "#/definitions/transform"},
      "children": {"type": "array", "items": {"$ref": "#/definitions/object"}},
      "repeat": {"description": "Copies, told apart by i.", "type": "integer", "minimum": 0, "maximum": 2000000, "default": 1},
      "chain": {"description": "Each copy is the child of the one before.", "type": "boolean", "default": false},
      "color": {"anyOf": [{"$ref": "#/definitions/color"}, {"type": "null"}]},
      "opacity": {"allOf": [{"$ref": "#/definitions/numberOrReset"}], "minimum": 0, "maximum": 1, "default": 1},
      "texture": {"description": "A PNG or JPEG file, relative to the scene.", "type": ["string", "null"]},
      "filter": {"enum": ["nearest", "linear", null], "default": "linear"},
      "wrap": {"enum": ["repeat", "clamp", "mirror", null], "default": "repeat"},
      "shading": {"enum": ["unlit", "flat", "smooth", null]},
      "specular": {"$ref": "#/definitions/numberOrReset", "default": 0},
      "shininess": {"$ref": "#/definitions/numberOrReset", "default": 32},
      "cull": {"enum": ["none", "back", "front", null], "default": "none"},
      "fill": {"type": ["boolean", "null"], "default": true},
      "stroke": {"$ref": "#/definitions/stroke"},
      "points": {"$ref": "#/definitions/points"}}}
  }
}
)schema";

}  // namespace

std::string_view scene_schema() {
  return kSchema;
}

}  // namespace pinhole
