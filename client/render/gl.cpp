#include "render/gl.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <string>

namespace tickhall::detail {
namespace {

std::atomic<int> gl_objects_alive = 0;

#ifdef __EMSCRIPTEN__
constexpr const char* glsl_version =
    "#version 300 es\nprecision highp float; precision highp int;\n"
    "precision highp sampler2D; precision highp sampler2DShadow;\n";
/// UNMASKED_RENDERER_WEBGL. GL_RENDERER only says "WebGL".
constexpr GLenum driver_name = 0x9246;
bool has_gl_version() { return true; }
#else
constexpr const char* glsl_version = "#version 330 core\n";
constexpr GLenum driver_name = GL_RENDERER;
bool has_gl_version() { return epoxy_gl_version() >= 33; }
#endif

/// Returns the compiler's complaints, if any.
std::string attach_shader(GLuint program, GLenum stage, std::string_view common, std::string_view own) {
  const std::string source = std::string(glsl_version).append(common).append(own);
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  std::array<char, 512> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on until its program goes.
  return log.data();
}

}  // namespace

Status check_gl_version() {
  return has_gl_version() ? Status() : Error{"the graphics driver has no OpenGL 3.3; update it, or install Mesa"};
}

std::string_view gl_driver_name() {
  const GLubyte* name = glGetString(driver_name);
  return name != nullptr ? reinterpret_cast<const char*>(name) : "";
}

void filter_anisotropically() {
  // From EXT_texture_filter_anisotropic. Without that, asking is an error that leaves `most` alone.
  constexpr GLenum anisotropy = 0x84FE;
  constexpr GLenum most_anisotropy = 0x84FF;
  GLfloat most = 0;
  glGetFloatv(most_anisotropy, &most);
  most >= 1 ? glTexParameterf(GL_TEXTURE_2D, anisotropy, std::min(most, 8.0F)) : static_cast<void>(glGetError());
}

GlObject::GlObject(Kind kind) : kind_(kind) {
  switch (kind) {
    case Kind::buffer:
      glGenBuffers(1, &name_);
      break;
    case Kind::vertex_array:
      glGenVertexArrays(1, &name_);
      break;
    case Kind::texture:
      glGenTextures(1, &name_);
      break;
    case Kind::renderbuffer:
      glGenRenderbuffers(1, &name_);
      break;
    case Kind::framebuffer:
      glGenFramebuffers(1, &name_);
      break;
    case Kind::program:
      name_ = glCreateProgram();
      break;
  }
  ++gl_objects_alive;
}

GlObject::~GlObject() {
  switch (kind_) {
    case Kind::buffer:
      glDeleteBuffers(1, &name_);
      break;
    case Kind::vertex_array:
      glDeleteVertexArrays(1, &name_);
      break;
    case Kind::texture:
      glDeleteTextures(1, &name_);
      break;
    case Kind::renderbuffer:
      glDeleteRenderbuffers(1, &name_);
      break;
    case Kind::framebuffer:
      glDeleteFramebuffers(1, &name_);
      break;
    case Kind::program:
      glDeleteProgram(name_);
      break;
  }
  --gl_objects_alive;
}

int GlObject::alive() { return gl_objects_alive; }

Status GlProgram::build(std::string_view common, std::string_view vertex, std::string_view fragment) {
  std::string log = attach_shader(object_.name(), GL_VERTEX_SHADER, common, vertex);
  log += attach_shader(object_.name(), GL_FRAGMENT_SHADER, common, fragment);
  glLinkProgram(object_.name());
  GLint linked = GL_FALSE;
  glGetProgramiv(object_.name(), GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return {};

  std::array<char, 512> link_log{};
  glGetProgramInfoLog(object_.name(), link_log.size(), nullptr, link_log.data());
  log += link_log.data();
  std::ranges::replace(log, '\n', ' ');
  return Error{"the graphics driver refused a shader: " + log};
}

GLint GlProgram::find(const char* name) const {
  const auto known = locations_.find(std::string_view(name));
  return known != locations_.end() ? known->second : locations_[name] = glGetUniformLocation(object_.name(), name);
}

void set_attributes(GLuint first, GlStep step, std::size_t stride, std::initializer_list<GlAttribute> attributes) {
  for (const GlAttribute& attribute : attributes) {
    glEnableVertexAttribArray(first);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers.
    const auto* offset = reinterpret_cast<const GLvoid*>(attribute.offset);
    glVertexAttribPointer(first, attribute.count, attribute.type, attribute.normalised ? GL_TRUE : GL_FALSE,
                          static_cast<GLsizei>(stride), offset);
    glVertexAttribDivisor(first++, step == GlStep::instance ? 1 : 0);
  }
}

void bind_texture(int unit, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
}

void define_texture(const GlObject& texture, PixelSize size, GLint internal_format, GLenum format,
                    const std::uint8_t* pixels) {
  bind_texture(0, texture.name());
  // WebGL wants the format's own type, even with no pixels.
  const GLenum type = internal_format == GL_DEPTH_COMPONENT16 ? GL_UNSIGNED_SHORT
                      : internal_format == GL_RG16F           ? GL_HALF_FLOAT
                                                              : GL_UNSIGNED_BYTE;
  glTexImage2D(GL_TEXTURE_2D, 0, internal_format, size.width, size.height, 0, format, type, pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void set_scissor(Rect area, int height) {
  const auto whole = [](float pixels) { return static_cast<int>(std::lround(pixels)); };
  const int left = whole(area.x);
  const int bottom = whole(area.y + area.height);
  glEnable(GL_SCISSOR_TEST);
  glScissor(left, height - bottom, std::max(0, whole(area.x + area.width) - left), std::max(0, bottom - whole(area.y)));
}

}  // namespace tickhall::detail
