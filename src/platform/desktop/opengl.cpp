#include "platform/opengl.hpp"

#include <glad/gl.h>

#ifdef TAUT_EGL
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#endif
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <array>
#include <vector>

namespace taut {
namespace {

#ifdef TAUT_EGL

// A context with no surface on one EGL display, made current; null on failure. It draws only to
// framebuffer objects.
std::shared_ptr<void> egl_context(EGLenum platform, void* device) {
  constexpr std::array<EGLint, 7> attributes = {EGL_CONTEXT_MAJOR_VERSION,
                                                3,
                                                EGL_CONTEXT_MINOR_VERSION,
                                                3,
                                                EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(platform, device, nullptr);
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE)
    return nullptr;
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  const std::shared_ptr<void> owner(display, [display, context](void*) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context != EGL_NO_CONTEXT) eglDestroyContext(display, context);
    eglTerminate(display);
  });
  const bool current = context != EGL_NO_CONTEXT &&
                       eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
  return current && gladLoadGL(eglGetProcAddress) != 0 ? owner : nullptr;
}

std::vector<EGLDeviceEXT> egl_devices() {
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::vector<EGLDeviceEXT> devices(16);
  EGLint count = 0;
  if (query == nullptr ||
      query(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE)
    return {};
  devices.resize(static_cast<std::size_t>(count));
  return devices;
}

#endif

std::shared_ptr<void> hidden_window_context() {
  if (glfwInit() == GLFW_FALSE) return nullptr;
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  hint_context_version();
  const std::shared_ptr<GLFWwindow> window(glfwCreateWindow(16, 16, "Taut", nullptr, nullptr),
                                           [](GLFWwindow*) { glfwTerminate(); });
  if (!window) return nullptr;
  glfwMakeContextCurrent(window.get());
  return gladLoadGL(glfwGetProcAddress) != 0 ? window : nullptr;
}

}  // namespace

// EGL needs no display: first its surfaceless platform, and then each of its devices.
std::shared_ptr<void> make_offscreen_context() {
#ifdef TAUT_EGL
  if (auto egl = egl_context(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY)) return egl;
  for (EGLDeviceEXT device : egl_devices()) {
    if (auto egl = egl_context(EGL_PLATFORM_DEVICE_EXT, device)) return egl;
  }
#endif
  return hidden_window_context();
}

void hint_context_version() {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
}

std::string renderer_name() {
  return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace taut
