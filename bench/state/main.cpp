// Draws the scenes of tests/raster/state_scene.hpp with llvmpipe, one below the other.

#include <algorithm>

#include "opengl.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/scene.hpp"
#include "raster/state_scene.hpp"

namespace pinhole::bench {
namespace {

constexpr Size kSize{120, 90};

void draw(const Object& object) {
  const MeshData& mesh = std::get<MeshPtr>(object.shape)->data();
  Buffer<glm::vec3> positions;
  Buffer<Rgba8> colors;
  for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
    for (const VertexIndex corner : mesh.triangles[k]) {
      positions.push_back(mesh.positions[corner]);
      colors.push_back(mesh.triangle_colors[k]);
    }
  }
  upload_attribute(0, positions, 3, GL_FLOAT);
  upload_attribute(1, colors, 4, GL_UNSIGNED_BYTE);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(positions.size()));
}

void draw(const test::RenderState& state) {
  const bool is_reversed = state.depth_range == "1..0";
  const GLenum usual = is_reversed ? GL_GEQUAL : GL_LEQUAL;
  const GLenum strict = is_reversed ? GL_GREATER : GL_LESS;
  glClipControl(GL_LOWER_LEFT,
                state.depth_range == "-1..1" ? GL_NEGATIVE_ONE_TO_ONE : GL_ZERO_TO_ONE);
  glClearDepth(is_reversed ? 0 : 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUniform2f(0, static_cast<float>(state.z_row[0]), static_cast<float>(state.z_row[1]));
  glFrontFace(state.front_face == "cw" ? GL_CW : GL_CCW);

  const Scene scene = parse_scene(test::state_scene(state));
  glDepthFunc(usual);
  draw(scene.objects[0]);
  glEnable(GL_CULL_FACE);
  glDepthFunc(state.depth_test == "always" ? GL_ALWAYS
              : state.depth_test == "less" ? strict
                                           : usual);
  draw(scene.objects[1]);
  glDisable(GL_CULL_FACE);
  glDepthFunc(usual);
  draw(scene.objects[2]);
}

Image draw_all() {
  const GlContext context;
  glBindFramebuffer(GL_FRAMEBUFFER, make_framebuffer(kSize, 1, true));
  glViewport(0, 0, kSize.width, kSize.height);
  glClearColor(1, 1, 1, 1);
  glEnable(GL_DEPTH_TEST);
  bind_new_vertex_array();
  use_program(R"(#version 450
      layout(location = 0) uniform vec2 z_row;
      layout(location = 0) in vec3 p;
      layout(location = 1) in vec4 given;
      flat out vec4 color;
      void main() { color = given; gl_Position = vec4(1.5 * p.x, 2 * p.y, z_row.x * p.z + z_row.y, -p.z); })",
              "#version 450\nflat in vec4 color; out vec4 shown; void main() { shown = color; }");

  const std::vector<test::RenderState> states = test::all_render_states();
  Image sheet({kSize.width, kSize.height * static_cast<int>(states.size())}, Channels::rgb);
  int top = 0;
  for (const test::RenderState& state : states) {
    draw(state);
    for (int y = kSize.height - 1; y >= 0; --y) {
      glReadPixels(0, y, kSize.width, 1, GL_RGBA, GL_UNSIGNED_BYTE, sheet.row(top++).data());
    }
  }
  return sheet;
}

}  // namespace
}  // namespace pinhole::bench

int main(int argc, char** argv) try {
  if (argc != 2) pinhole::fail("usage: bench_state OUTPUT.png");
  pinhole::save_image(pinhole::bench::draw_all(), argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
