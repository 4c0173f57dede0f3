#include "llvmpipe.hpp"

#include <algorithm>

#include "light/albedo_table.hpp"
#include "light/environment_data.hpp"

namespace pinhole::bench {
namespace {

constexpr const char* kVertexShader = R"(#version 450
layout(location = 0) uniform mat4 clip_from_mesh;
layout(location = 1) uniform mat4 light_from_mesh;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 given_uv;
out vec3 p, smooth_normal;
out vec2 uv;
void main() {
  p = (light_from_mesh * vec4(position, 1)).xyz;
  smooth_normal = mat3(light_from_mesh) * normal;
  uv = given_uv;
  gl_Position = clip_from_mesh * vec4(position, 1);
})";

constexpr const char* kFragmentShader = R"(#version 450
layout(binding = 0) uniform sampler2D maps[5];
layout(binding = 5) uniform sampler3D environment;
layout(binding = 6) uniform sampler3D albedo;
in vec3 p, smooth_normal;
in vec2 uv;
out vec4 shown;

vec3 light_from(vec3 way, float roughness) {
  vec2 at = vec2(atan(way.z, way.x) / 6.2831853 + 0.5, acos(clamp(way.y, -1, 1)) / 3.1415927);
  return texture(environment, vec3(at, (roughness * 8 + 0.5) / 9)).rgb;
}
vec3 specular_albedo(vec2 bounce, vec3 f0) {
  return (f0 * bounce.x + bounce.y) / (1 - mix(f0, vec3(1), 1.0 / 21) * (1 - bounce.x - bounce.y));
}
vec3 neutral(vec3 light) {
  float least = min(light.r, min(light.g, light.b));
  light -= least < 0.08 ? least - 6.25 * least * least : 0.04;
  float peak = max(max(light.r, light.g), max(light.b, 0.76));
  float new_peak = 1 - 0.0576 / (peak - 0.52);
  return mix(vec3(new_peak), light * (new_peak / peak), 1 / (0.15 * (peak - new_peak) + 1));
}
void main() {
  const float bias = -0.515;
  vec3 color = texture(maps[0], uv, bias).rgb;
  vec3 both = texture(maps[1], uv, bias).rgb;
  vec3 bump = texture(maps[2], uv, bias).rgb * 2 - 1;
  float occlusion = texture(maps[3], uv, bias).r;
  vec3 n = normalize(smooth_normal), v = -normalize(p);
  vec3 px = dFdx(p), py = dFdy(p), nx = dFdx(n), ny = dFdy(n);
  vec2 tx = dFdx(uv), ty = dFdy(uv);
  float flip = sign(tx.x * ty.y - ty.x * tx.y);
  vec3 right = px * ty.y - py * tx.y;
  right = normalize(right - n * dot(n, right)) * flip;
  vec3 up = cross(n, right);
  up *= sign(dot(up, px * ty.x - py * tx.x)) * flip;
  n = normalize(right * bump.x + up * bump.y + n * bump.z);
  n = normalize(n + v * max(0.01 - dot(n, v), 0));
  float alpha = both.g * both.g;
  alpha = sqrt(min(alpha * alpha + min(0.03 * (dot(nx, nx) + dot(ny, ny)), 0.02), 1));
  float roughness = sqrt(alpha);

  vec2 bounce = texture(albedo, vec3((vec2(sqrt(dot(n, v)), roughness) * 23 + 0.5) / 24, 0.5)).xy;
  vec3 glossy = specular_albedo(bounce, vec3(0.04));
  vec3 lobe = normalize(mix(n, reflect(-v, n), (1 - alpha) * (sqrt(1 - alpha) + alpha)));
  vec3 light = color * ((1 - both.b) * (1 - glossy.r)) * light_from(n, 1) +
               mix(glossy, specular_albedo(bounce, color), both.b) * light_from(lobe, roughness);
  light = neutral(light * occlusion + texture(maps[4], uv, bias).rgb);
  shown = vec4(mix(1.055 * pow(light, vec3(1 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308))), 1);
})";

/// As the slices of a 3D texture, so that one lookup blends two levels.
void upload_levels(const LightLevels& levels, GLuint unit, GLint wrap) {
  const Size size{levels.widths[0], levels.heights[0]};
  Buffer<glm::vec4> slices;
  for (int level = 0; level < levels.count; ++level) {
    FloatImage image({levels.widths[level], levels.heights[level]});
    for (int y = 0; y < image.size.height; ++y) {
      std::copy_n(&levels.texels[levels.first[level] + (y + 1) * (image.size.width + 2) + 1],
                  image.size.width, image.row(y));
    }
    while (image.size.width < size.width) image = doubled_smoothly(image);
    slices.insert(slices.end(), image.pixels.begin(), image.pixels.end());
  }
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_3D, 1, &texture);
  glTextureStorage3D(texture, 1, GL_RGBA32F, size.width, size.height, levels.count);
  glTextureSubImage3D(texture, 0, 0, 0, 0, size.width, size.height, levels.count, GL_RGBA, GL_FLOAT,
                      slices.data());
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_S, wrap);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
  glBindTextureUnit(unit, texture);
}

}  // namespace

PhysicalLlvmpipe::PhysicalLlvmpipe(const DrawList& list)
    : size_(list.size),
      drawn_(make_framebuffer(size_, list.samples, true)),
      resolved_(list.samples == 1 ? drawn_ : make_framebuffer(size_, 1, false)),
      index_count_(static_cast<GLsizei>(3 * list.draws[0].mesh->data().triangles.size())) {
  const Draw& draw = list.draws[0];
  use_program(kVertexShader, kFragmentShader);
  const glm::mat4 light_from_mesh(list.view.view_from_world * draw.world_from_mesh);
  const glm::mat4 clip_from_mesh = glm::mat4(list.view.clip_from_view) * light_from_mesh;
  glUniformMatrix4fv(0, 1, GL_FALSE, &clip_from_mesh[0].x);
  glUniformMatrix4fv(1, 1, GL_FALSE, &light_from_mesh[0].x);

  const MeshData& mesh = draw.mesh->data();
  bind_new_vertex_array();
  upload_attribute(0, mesh.positions, 3, GL_FLOAT);
  upload_attribute(1, mesh.normals, 3, GL_FLOAT);
  upload_attribute(2, mesh.uvs[0], 2, GL_FLOAT);
  upload(GL_ELEMENT_ARRAY_BUFFER, mesh.triangles);
  GLenum unit = GL_TEXTURE0;
  for (const MapSlot slot : {MapSlot::color, MapSlot::metallic_roughness, MapSlot::normal,
                             MapSlot::occlusion, MapSlot::emissive}) {
    glActiveTexture(unit++);
    upload_texture(draw.surface.material->maps.at(slot).texture->image(),
                   holds_color(slot) ? GL_SRGB8_ALPHA8 : GL_RGBA8);
  }
  upload_levels(studio_environment()->data().levels, 5, GL_REPEAT);
  upload_levels(albedo_table(), 6, GL_CLAMP_TO_EDGE);

  glViewport(0, 0, size_.width, size_.height);
  glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
  glClearColor(1, 1, 1, 1);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) fail("OpenGL error {:#x}", error);
}

void PhysicalLlvmpipe::render(Image& image) const {
  const auto [width, height] = size_;
  glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDrawElements(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr);
  if (resolved_ != drawn_) {
    glBlitNamedFramebuffer(drawn_, resolved_, 0, 0, width, height, 0, 0, width, height,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
  image.reshape(size_, Channels::rgb);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels().data());
}

}  // namespace pinhole::bench
