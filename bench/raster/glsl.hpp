#pragma once

#include <string_view>

// The shaders that llvmpipe draws the workloads with.
namespace pinhole::bench {

inline constexpr std::string_view kVertexShader = R"(
layout(location = 0) uniform mat4 clip_from_world;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
#if INSTANCED
layout(location = 4) in mat4 world_from_mesh;
layout(location = 8) in vec4 tint;
flat out vec4 v_tint;
#else
const mat4 world_from_mesh = mat4(1);
#endif
out vec3 v_normal;
out vec4 v_color;
out vec2 v_uv;
void main() {
#if INSTANCED
  gl_Position = clip_from_world * (world_from_mesh * vec4(position, 1));
  v_tint = tint;
#else
  gl_Position = clip_from_world * vec4(position, 1);
#endif
  v_normal = mat3(world_from_mesh) * normal;
  v_color = color;
  v_uv = uv;
})";

// sRGB is encoded with pinhole's own polynomial, which is quicker than pow.
inline constexpr std::string_view kFragmentShader = R"(
#if INSTANCED
flat in vec4 v_tint;
#else
layout(location = 1) uniform vec4 v_tint;
#endif
in vec3 v_normal;
in vec4 v_color;
in vec2 v_uv;
uniform sampler2D image;
out vec4 result;
void main() {
#if LIT
  vec3 n = normalize(v_normal);
  float light = AMBIENT + KEY.w * max(-dot(n, KEY.xyz), 0) + FILL.w * max(-dot(n, FILL.xyz), 0);
  vec3 linear = min(v_tint.rgb * light, 1);
  vec3 s = sqrt(linear);
  const float c[6] = float[](ENCODE);
  vec3 curved = ((((c[5] * s + c[4]) * s + c[3]) * s + c[2]) * s + c[1]) * s + c[0];
  result = vec4(mix(curved * (1.0 / 255), linear * 12.92, lessThan(linear, vec3(0.0031308))), 1);
#elif TEXTURED
  result = texture(image, v_uv);
#elif COLORED
  result = v_color;
#else
  result = v_tint;
#endif
})";

}  // namespace pinhole::bench
