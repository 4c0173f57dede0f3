#include "llvmpipe.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "base/fail.hpp"
#include "glsl.hpp"
#include "raster/shade/srgb-inl.h"

namespace pinhole::bench {
namespace {

Buffer<std::array<VertexIndex, 2>> distinct_edges(const MeshData& mesh) {
  Buffer<std::array<VertexIndex, 2>> edges;
  for (const Triangle& triangle : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(triangle[k], triangle[(k + 1) % 3]);
      if (low != high) edges.push_back({low, high});
    }
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

glm::mat4 orbit_matrix(const Orbit& orbit, Size size, double seconds) {
  const double azimuth = glm::radians(orbit.swing_degrees * std::sin(seconds));
  const glm::dvec3 eye(orbit.radius * std::sin(azimuth), orbit.height,
                       orbit.radius * std::cos(azimuth));
  return glm::perspectiveRH_ZO(glm::radians(45.0), static_cast<double>(size.width) / size.height,
                               orbit.near, orbit.far) *
         glm::lookAt(eye, glm::dvec3(0), glm::dvec3(0, 1, 0));
}

}  // namespace

Llvmpipe::Llvmpipe(const Workload& workload, Size size, int samples)
    : workload_(workload), instances_(workload.instances), size_(size) {
  // Sorted translucent layers and lines of one colour look the same without a depth buffer.
  const bool translucent = instances_.front().color.a < 1;
  const bool has_depth = !translucent && workload.primitive != Workload::Primitive::lines;
  drawn_ = make_framebuffer(size, samples, has_depth);
  resolved_ = samples == 1 ? drawn_ : make_framebuffer(size, 1, false);
  make_program();
  make_buffers();
  upload_instances();
  if (workload.texture) upload_texture(*workload.texture, GL_RGBA8);

  glViewport(0, 0, size.width, size.height);
  // The top row comes first, so reading back needs no flip.
  glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
  glClearColor(kBackground.r, kBackground.g, kBackground.b, 1);
  glPointSize(workload.corner_size > 0 ? workload.corner_size : kPointSize);
  glLineWidth(workload.line_width);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (has_depth) glEnable(GL_DEPTH_TEST);
  if (translucent) glEnable(GL_BLEND);
  if (workload.culled) glEnable(GL_CULL_FACE);
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) fail("OpenGL error {:#x}", error);
}

std::string Llvmpipe::version() {
  return fmt::format("{}, {}", reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
                     reinterpret_cast<const char*>(glGetString(GL_VERSION)));
}

void Llvmpipe::make_program() {
  const std::string header = fmt::format(
      "#version 450\n#define INSTANCED {:d}\n#define LIT {:d}\n#define TEXTURED {:d}\n"
      "#define COLORED {:d}\n#define AMBIENT {}\n#define KEY vec4({})\n#define FILL vec4({})\n"
      "#define ENCODE {}\n",
      instances_.size() > 1, workload_.lit, workload_.texture.has_value(),
      workload_.mesh->has_colors(), kAmbient, fmt::join(kLights[0], ","),
      fmt::join(kLights[1], ","), fmt::join(HWY_NAMESPACE::kEncodeSrgb, ","));
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, header + std::string(kVertexShader));
  attach_shader(program, GL_FRAGMENT_SHADER, header + std::string(kFragmentShader));
  glLinkProgram(program);
  glUseProgram(program);
}

void Llvmpipe::make_buffers() {
  GLuint vertex_array = 0;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  const MeshData& mesh = workload_.mesh->data();
  upload_attribute(0, mesh.positions, 3, GL_FLOAT);
  upload_attribute(1, mesh.normals, 3, GL_FLOAT);
  upload_attribute(2, mesh.colors, 4, GL_UNSIGNED_BYTE);
  upload_attribute(3, mesh.uvs[0], 2, GL_FLOAT);
  if (workload_.primitive == Workload::Primitive::lines) {
    const auto edges = distinct_edges(mesh);
    upload(GL_ELEMENT_ARRAY_BUFFER, edges);
    index_count_ = static_cast<int>(2 * edges.size());
  } else if (workload_.primitive == Workload::Primitive::triangles) {
    upload(GL_ELEMENT_ARRAY_BUFFER, mesh.triangles);
    index_count_ = static_cast<int>(3 * mesh.triangles.size());
  }
  if (instances_.size() == 1) return;

  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  for (GLuint column = 0; column < 5; ++column) {
    glBindVertexBuffer(4 + column, buffer, column * sizeof(glm::vec4), sizeof(Instance));
    glVertexAttribFormat(4 + column, 4, GL_FLOAT, GL_FALSE, 0);
    glVertexBindingDivisor(4 + column, 1);
    glEnableVertexAttribArray(4 + column);
  }
}

void Llvmpipe::upload_instances() {
  if (workload_.lit) {
    for (Instance& instance : instances_) {
      for (int c = 0; c < 3; ++c) {
        instance.color[c] = std::pow((instance.color[c] + 0.055F) / 1.055F, 2.4F);
      }
    }
  }
  if (instances_.size() > 1) {
    glBufferData(GL_ARRAY_BUFFER, instances_.size() * sizeof(Instance), instances_.data(),
                 GL_DYNAMIC_DRAW);
  } else if (!workload_.texture && !workload_.mesh->has_colors()) {
    glUniform4fv(1, 1, &instances_.front().color[0]);
  }
}

void Llvmpipe::render(double seconds, Image& image) {
  if (workload_.move) {
    workload_.move(seconds, instances_);
    upload_instances();
  }
  const glm::mat4 clip_from_world = workload_.clip_from_world
                                        ? workload_.clip_from_world(seconds)
                                        : orbit_matrix(workload_.orbit, size_, seconds);
  glUniformMatrix4fv(0, 1, GL_FALSE, &clip_from_world[0][0]);

  glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  if (workload_.primitive == Workload::Primitive::points || workload_.corner_size > 0) {
    glDrawArrays(GL_POINTS, 0, static_cast<int>(workload_.mesh->data().positions.size()));
  }
  if (workload_.primitive != Workload::Primitive::points) {
    glDrawElementsInstanced(
        workload_.primitive == Workload::Primitive::lines ? GL_LINES : GL_TRIANGLES, index_count_,
        GL_UNSIGNED_INT, nullptr, static_cast<int>(instances_.size()));
  }

  const auto [width, height] = size_;
  if (resolved_ != drawn_) {
    glBlitNamedFramebuffer(drawn_, resolved_, 0, 0, width, height, 0, 0, width, height,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
  image.reshape(size_, Channels::rgb);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels().data());
}

}  // namespace pinhole::bench
