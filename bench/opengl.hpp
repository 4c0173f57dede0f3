#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <array>
#include <cstdlib>
#include <string>

#include "base/fail.hpp"
#include "pinhole/image.hpp"

// What the benchmarks against Mesa llvmpipe share.
namespace pinhole::bench {

/// Mesa's software OpenGL 4.5, without a display. It is current while it lasts.
class GlContext {
 public:
  GlContext() {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                       4,
                                       EGL_CONTEXT_MINOR_VERSION,
                                       5,
                                       EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                       EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                       EGL_NONE};
    eglInitialize(display_, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
    if (context_ == EGL_NO_CONTEXT ||
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
      fail("cannot start llvmpipe: EGL error {:#x}", eglGetError());
    }
  }

  ~GlContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }

  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;

 private:
  EGLDisplay display_ = nullptr;
  EGLContext context_ = nullptr;
};

inline void attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (compiled == 0) fail("shader: {}", log.data());
  glAttachShader(program, shader);
}

inline GLuint make_framebuffer(Size size, int samples, bool has_depth) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  const auto attach = [&](GLenum attachment, GLenum format) {
    GLuint storage = 0;
    glCreateRenderbuffers(1, &storage);
    glNamedRenderbufferStorageMultisample(storage, samples == 1 ? 0 : samples, format, size.width,
                                          size.height);
    glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, storage);
  };
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
  if (has_depth) attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
  return framebuffer;
}

inline GLuint use_program(const std::string& vertex_source, const std::string& fragment_source) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, vertex_source);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

inline void bind_new_vertex_array() {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
}

template <class T>
void upload(GLenum target, const Buffer<T>& values) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, values.size() * sizeof(T), values.data(), GL_STATIC_DRAW);
}

template <class T>
void upload_attribute(GLuint location, const Buffer<T>& values, int components, GLenum type) {
  if (values.empty()) return;
  upload(GL_ARRAY_BUFFER, values);
  glVertexAttribPointer(location, components, type, GL_TRUE, 0, nullptr);
  glEnableVertexAttribArray(location);
}

/// To the active unit, with mipmaps.
inline void upload_texture(const Image& image, GLint format) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, format, image.width(), image.height(), 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image.pixels().data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

}  // namespace pinhole::bench
