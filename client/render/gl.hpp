// Owners for OpenGL's objects, and the few calls that every pass makes. Passes keep to what both OpenGL 3.3 and
// WebGL 2 have, and only this and gl.cpp know which it is.
#pragma once

#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif
#include <glm/mat4x4.hpp>

#include <tickhall/error.hpp>

#include "render/geometry.hpp"

namespace tickhall::detail {

/// Of the current context.
Status check_gl_version();
std::string_view gl_driver_name();
/// Keeps the bound texture sharp at a slant, where the driver can.
void filter_anisotropically();

class GlObject {
 public:
  enum class Kind : std::uint8_t { buffer, vertex_array, texture, renderbuffer, framebuffer, program };

  explicit GlObject(Kind kind);
  ~GlObject();
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;

  GLuint name() const { return name_; }

  /// How many exist in the process.
  static int alive();

 private:
  Kind kind_;
  GLuint name_ = 0;
};

class GlProgram {
 public:
  /// Each stage is compiled from `common` and its own source.
  Status build(std::string_view common, std::string_view vertex, std::string_view fragment);

  void use() const { glUseProgram(object_.name()); }

  /// These set a uniform of the program in use, if it has one of that name.
  void set(const char* name, int value) const { glUniform1i(find(name), value); }
  void set(const char* name, float value) const { glUniform1f(find(name), value); }
  void set(const char* name, Vec2 value) const { glUniform2fv(find(name), 1, &value.x); }
  void set(const char* name, Vec3 value) const { glUniform3fv(find(name), 1, &value.x); }
  void set(const char* name, glm::vec4 value) const { glUniform4fv(find(name), 1, &value.x); }
  void set(const char* name, std::span<const glm::vec4> values) const {
    glUniform4fv(find(name), static_cast<GLsizei>(values.size()), &values[0].x);
  }
  void set(const char* name, const glm::mat4& value) const { glUniformMatrix4fv(find(name), 1, GL_FALSE, &value[0].x); }

 private:
  GLint find(const char* name) const;

  GlObject object_{GlObject::Kind::program};
  /// Asking is slow in a browser.
  mutable std::map<std::string, GLint, std::less<>> locations_;
};

/// An input of a vertex shader, which reads it as floats.
struct GlAttribute {
  std::size_t offset = 0;
  int count = 1;
  GLenum type = GL_FLOAT;
  bool normalised = false;
};

constexpr GlAttribute colour_attribute(std::size_t offset) { return {offset, 4, GL_UNSIGNED_BYTE, true}; }

enum class GlStep : std::uint8_t { vertex, instance };

/// Points the bound vertex array's locations, from `first` on, into the bound buffer.
void set_attributes(GLuint first, GlStep step, std::size_t stride, std::initializer_list<GlAttribute> attributes);

/// Binds `buffer` and replaces what it holds.
template <class T>
void upload(const GlObject& buffer, std::span<const T> items, GLenum target = GL_ARRAY_BUFFER,
            GLenum usage = GL_STREAM_DRAW) {
  glBindBuffer(target, buffer.name());
  glBufferData(target, static_cast<GLsizeiptr>(items.size_bytes()), items.data(), usage);
}

void bind_texture(int unit, GLuint texture);

/// Binds `texture` to unit 0 and gives it new storage, filtered linearly and clamped at its edges.
void define_texture(const GlObject& texture, PixelSize size, GLint internal_format, GLenum format,
                    const std::uint8_t* pixels = nullptr);

/// Draws only within `area` of a framebuffer `height` pixels high.
void set_scissor(Rect area, int height);

}  // namespace tickhall::detail
