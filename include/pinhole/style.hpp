#pragma once

#include <cstdint>

namespace pinhole {

enum class RendererKind : std::uint8_t { pipeline, canvas };
enum class Axis : std::uint8_t { x, y, z };

enum class Shading : std::uint8_t { unlit, flat, smooth, physical };
enum class Cull : std::uint8_t { none, back, front };
/// Which way a triangle's corners run, as seen, on its front.
enum class FrontFace : std::uint8_t { ccw, cw };
/// At equal depth the later object wins, or the earlier; or an object ignores depth.
enum class DepthTest : std::uint8_t { less_equal, less, always };
/// How the light of physical surfaces is fitted to the image: Khronos PBR Neutral, or a clamp.
enum class ToneMap : std::uint8_t { neutral, none };

enum class Cap : std::uint8_t { butt, round, square };
enum class Join : std::uint8_t { miter, round, bevel };
/// Which edges of a mesh's faces a stroke draws. `none` leaves only the mesh's own lines.
enum class Edges : std::uint8_t { none, polygons, triangles, features };
/// What becomes of the parts of a stroke behind a surface.
enum class Hidden : std::uint8_t { by_painted_faces, hide, dashed, show };

}  // namespace pinhole
