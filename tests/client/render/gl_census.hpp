// Counts GL objects, for tests that look for leaks.
#pragma once

#include <utility>

#include <epoxy/gl.h>

#include "render/renderer.hpp"

namespace tickhall::detail {

/// What the renderers believe that they hold, and what GL itself says. Its names are small numbers.
inline std::pair<int, int> gl_census() {
  int total = 0;
  for (GLuint name = 1; name < 2000; ++name) {
    total += glIsBuffer(name) + glIsTexture(name) + glIsVertexArray(name) + glIsFramebuffer(name) +
             glIsRenderbuffer(name) + glIsProgram(name) + glIsShader(name);
  }
  return {Renderer::gl_objects(), total};
}

}  // namespace tickhall::detail
