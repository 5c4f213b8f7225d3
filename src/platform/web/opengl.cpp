#include "platform/opengl.hpp"

#include <glad/gl.h>

namespace taut {

// A page draws only with its canvas's context.
std::shared_ptr<void> make_offscreen_context() {
  return nullptr;
}

std::string renderer_name() {
  constexpr GLenum unmasked_renderer = 0x9246;  // of WEBGL_debug_renderer_info
  const GLubyte* name = glGetString(unmasked_renderer);
  return name != nullptr ? reinterpret_cast<const char*>(name) : "";
}

}  // namespace taut
