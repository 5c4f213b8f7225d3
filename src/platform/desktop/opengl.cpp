#include "platform/opengl.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

#include <glad/gl.h>

#ifdef TAUT_EGL
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#endif
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <array>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace taut {
namespace {

#ifdef TAUT_EGL

// A context with no surface on one EGL display, made current; null on failure. It draws only to
// framebuffer objects. The display is never terminated, since another context may be on it.
std::shared_ptr<void> egl_context(EGLenum platform, void* device, EGLint major_version = 3) {
  const std::array<EGLint, 7> attributes = {EGL_CONTEXT_MAJOR_VERSION,
                                            major_version,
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

// Of OpenGL 4.3, made current; null on failure. GLFW makes contexts only on the main thread.
std::shared_ptr<void> compute_context() {
#if defined(TAUT_EGL)
  // Cards come first in this list, whoever's driver they have, and Mesa's software device last.
  for (EGLDeviceEXT device : egl_devices()) {
    if (auto egl = egl_context(EGL_PLATFORM_DEVICE_EXT, device, 4)) return egl;
  }
#elif defined(_WIN32)
  // WGL needs a window, and gives the newest version that it has. A message-only window gets no
  // broadcasts, which this thread would never answer.
  HDC surface = GetDC(
      CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 1, 1, HWND_MESSAGE, nullptr, nullptr, nullptr));
  PIXELFORMATDESCRIPTOR format{};
  format.nSize = sizeof(format);
  format.nVersion = 1;
  format.dwFlags = PFD_SUPPORT_OPENGL | PFD_DRAW_TO_WINDOW | PFD_DOUBLEBUFFER;
  format.cColorBits = 32;
  SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
  const std::shared_ptr<HGLRC__> context(wglCreateContext(surface), wglDeleteContext);
  const auto load = [](const char* name) {
    const PROC found = wglGetProcAddress(name);  // which has nothing of OpenGL 1.1
    return reinterpret_cast<GLADapiproc>(
        found != nullptr ? found : GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name));
  };
  if (context && wglMakeCurrent(surface, context.get()) != FALSE &&
      gladLoadGL(load) >= GLAD_MAKE_VERSION(4, 3))
    return context;
#endif
  return nullptr;
}

class ComputeThread {
 public:
  ComputeThread() {
    std::thread([this] {
      const std::shared_ptr<void> context = compute_context();
      has_context_ = context != nullptr;
      std::unique_lock lock(mutex_);
      while (true) {
        posted_.wait(lock, [this] { return task_.valid(); });
        std::exchange(task_, {})();
      }
    }).detach();
  }

  bool run(const std::function<void()>& job) {
    const std::scoped_lock one_at_a_time(callers_);
    std::unique_lock lock(mutex_);
    task_ = std::packaged_task<bool()>([&] {
      if (has_context_) job();
      return has_context_;
    });
    std::future<bool> result = task_.get_future();
    lock.unlock();
    posted_.notify_one();
    return result.get();
  }

 private:
  std::mutex callers_;
  std::mutex mutex_;  // guards the task
  std::condition_variable posted_;
  std::packaged_task<bool()> task_;
  bool has_context_ = false;
};

}  // namespace

bool run_with_compute_context(const std::function<void()>& job) {
  // It is never destroyed: at exit, the driver may be unloaded first.
  static ComputeThread* thread = [] {
#ifndef _WIN32
    // A forked process has no such thread, and a driver does not survive a fork.
    pthread_atfork(nullptr, nullptr, [] { thread = nullptr; });
#endif
    return new ComputeThread;
  }();
  return thread != nullptr && thread->run(job);
}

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
