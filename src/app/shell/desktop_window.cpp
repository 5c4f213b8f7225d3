#include "app/shell/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/gl.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <cfloat>
#include <cstdlib>
#include <glm/common.hpp>
#include <optional>
#include <span>
#include <string_view>

#include "io/embedded.hpp"
#include "io/errors.hpp"
#include "io/image.hpp"
#include "io/text.hpp"
#include "platform/opengl.hpp"
#include "platform/process.hpp"

namespace taut {
std::span<const EmbeddedFile> icon_files();
}

namespace taut::app {
namespace {

std::string glfw_error_text() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

std::optional<float> scale_override() {
  const char* text = std::getenv("TAUT_SCALE");
  const std::optional<double> scale = text != nullptr ? parse_number(text) : std::nullopt;
  if (!scale) return std::nullopt;
  return static_cast<float>(std::clamp(*scale, 0.5, 4.0));
}

bool is_wayland() {
#if GLFW_VERSION_MAJOR * 100 + GLFW_VERSION_MINOR >= 304
  return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
  return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
#endif
}

// Large where there is room, and all of a small screen. A window is measured in pixels, except
// under Wayland and macOS, whose units grow with the desktop's scale.
glm::ivec2 initial_size() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {1280, 720};
  glm::ivec2 room{0};
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
  float scale = 1;
  glfwGetMonitorContentScale(monitor, &scale, nullptr);
  const bool is_macos =
      std::string_view(glfwGetVersionString()).find("Cocoa") != std::string_view::npos;
  const float unit = is_wayland() || is_macos ? scale : 1;
  // Wayland gives the whole screen in pixels, with no allowance for panels or the window's frame.
  if (is_wayland()) room = glm::vec2(room) * 0.875F / unit;
  const glm::vec2 wanted = glm::vec2(1520, 900) * scale_override().value_or(scale) / unit;
  return {std::clamp(room.x, 320, static_cast<int>(wanted.x)),
          std::clamp(room.y, 240, static_cast<int>(wanted.y))};
}

// The frame's size is known only once there is a window.
void make_room_for_frame(GLFWwindow* window, glm::ivec2 size) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr || is_wayland()) return;
  glm::ivec2 corner{0};
  glm::ivec2 room{0};
  glfwGetMonitorWorkarea(monitor, &corner.x, &corner.y, &room.x, &room.y);
  glm::ivec2 before{0};
  glm::ivec2 after{0};
  glfwGetWindowFrameSize(window, &before.x, &before.y, &after.x, &after.y);
  const glm::ivec2 fitted = glm::min(size, glm::max(room - before - after, glm::ivec2(320, 240)));
  if (fitted == size) return;
  glfwSetWindowSize(window, fitted.x, fitted.y);
  glfwSetWindowPos(window, corner.x + before.x, corner.y + before.y);
}

GLFWmonitor* monitor_under(glm::ivec2 position, glm::ivec2 size) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  GLFWmonitor* best = glfwGetPrimaryMonitor();
  int largest = 0;
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (mode == nullptr) continue;
    glm::ivec2 corner{0};
    glfwGetMonitorPos(monitor, &corner.x, &corner.y);
    const glm::ivec2 far =
        glm::min(position + size, corner + glm::ivec2(mode->width, mode->height));
    const glm::ivec2 shared = glm::max(far - glm::max(position, corner), 0);
    if (shared.x * shared.y <= largest) continue;
    largest = shared.x * shared.y;
    best = monitor;
  }
  return best;
}

// For the desktops that do not take it from the desktop entry.
void set_icon(GLFWwindow* window) {
  Image icon = decode_image(find_embedded(icon_files(), "taut.png"), "the icon");
  const GLFWimage image{icon.width, icon.height, icon.rgba.data()};
  glfwSetWindowIcon(window, 1, &image);
}

Window& owner(GLFWwindow* handle) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

}  // namespace

struct Window::Native {
  struct Library {
    Library() {
      if (glfwInit() == GLFW_TRUE) return;
      throw SystemError(fmt::format(
          "cannot open a window ({}).\nStart Taut from a desktop session, or connect with `ssh "
          "-X`. "
          "With no display, `taut run SCENE --seconds 2 --png picture.png` draws a picture.",
          glfw_error_text()));
    }
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library() { glfwTerminate(); }
  };

  struct WindowedRect {
    glm::ivec2 position{0};
    glm::ivec2 size{0};
    bool maximised = false;
  };

  Library library;  // which destroys the window
  GLFWwindow* handle = nullptr;
  std::string title;
  std::optional<WindowedRect> windowed;  // while it fills the screen
  bool synchronised = true;

  void install_callbacks() const;
};

Window::Window() : native_(std::make_unique<Native>()) {
  hint_context_version();
  // The scene is drawn into textures, so the window itself needs only colour.
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  // A presentation stays on the projector while the user works on another screen.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "taut");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "taut");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "taut");
#endif
  const glm::ivec2 size = initial_size();
  native_->handle = glfwCreateWindow(size.x, size.y, "Taut", nullptr, nullptr);
  if (native_->handle == nullptr) {
    throw SystemError(fmt::format(
        "cannot open a window with OpenGL 3.3 ({}).\nUpdate the graphics driver, or install "
        "libgl1-mesa-dri and libglx-mesa0 and set LIBGL_ALWAYS_SOFTWARE=1 to draw without one.",
        glfw_error_text()));
  }
  make_room_for_frame(native_->handle, size);
  glfwMakeContextCurrent(native_->handle);
  if (gladLoadGL(glfwGetProcAddress) == 0) throw SystemError("cannot load OpenGL 3.3");
  glfwSwapInterval(1);
  set_icon(native_->handle);
  glfwSetWindowUserPointer(native_->handle, this);
  native_->install_callbacks();
  leave_own_console();
}

Window::~Window() = default;

void Window::Native::install_callbacks() const {
  using Type = InputEvent::Type;
  glfwSetCursorPosCallback(handle, [](GLFWwindow* window, double x, double y) {
    owner(window).events_.push_back({.type = Type::move, .xy = {x, y}});
  });
  glfwSetCursorEnterCallback(handle, [](GLFWwindow* window, int inside) {
    glm::dvec2 xy{-FLT_MAX};  // which ImGui reads as "nowhere"
    if (inside == GLFW_TRUE) glfwGetCursorPos(window, &xy.x, &xy.y);
    for (const int button : {0, 1, 2}) {
      if (glfwGetMouseButton(window, button) == GLFW_PRESS) return;  // a drag carries on outside
    }
    owner(window).events_.push_back({.type = Type::move, .xy = xy});
  });
  glfwSetMouseButtonCallback(handle, [](GLFWwindow* window, int button, int action, int mods) {
    owner(window).events_.push_back(
        {.type = Type::button, .code = button, .action = action, .modifiers = mods});
  });
  glfwSetScrollCallback(handle, [](GLFWwindow* window, double x, double y) {
    owner(window).events_.push_back({.type = Type::scroll, .xy = {x, y}});
  });
  glfwSetKeyCallback(handle, [](GLFWwindow* window, int key, int scancode, int action, int mods) {
    owner(window).events_.push_back({Type::key, {0, 0}, key, scancode, action, mods});
  });
  glfwSetCharCallback(handle, [](GLFWwindow* window, unsigned character) {
    owner(window).events_.push_back({.type = Type::character, .code = static_cast<int>(character)});
  });
  glfwSetWindowFocusCallback(handle, [](GLFWwindow* window, int focused) {
    owner(window).events_.push_back({.type = Type::focus, .code = focused});
  });
  glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** paths) {
    for (const char* path : std::span(paths, count)) owner(window).dropped_.emplace_back(path);
    owner(window).damaged_ = true;
  });
  glfwSetWindowRefreshCallback(handle, [](GLFWwindow* window) { owner(window).damaged_ = true; });
  glfwSetFramebufferSizeCallback(
      handle, [](GLFWwindow* window, int, int) { owner(window).damaged_ = true; });
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size{0};
  if (glfwGetWindowAttrib(native_->handle, GLFW_ICONIFIED) == GLFW_FALSE) {
    glfwGetFramebufferSize(native_->handle, &size.x, &size.y);
  }
  return size;
}

float Window::pixels_per_unit() const {
  int units = 0;
  glfwGetWindowSize(native_->handle, &units, nullptr);
  const int width = pixels().x;
  return units > 0 && width > 0 ? static_cast<float>(width) / static_cast<float>(units) : 1;
}

float Window::content_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(native_->handle, &scale, nullptr);
  return scale_override().value_or(std::clamp(scale, 1.0F, 4.0F));
}

bool Window::take_close_request() {
  if (glfwWindowShouldClose(native_->handle) == GLFW_FALSE) return false;
  glfwSetWindowShouldClose(native_->handle, GLFW_FALSE);
  if (pixels().x <= 0) glfwRestoreWindow(native_->handle);  // so that a question can be seen
  damaged_ = true;
  return true;
}

void Window::set_title(const std::string& title) {
  if (title == native_->title) return;
  native_->title = title;
  glfwSetWindowTitle(native_->handle, native_->title.c_str());
}

glm::ivec2 Window::position() const {
  glm::ivec2 corner{0};
  glfwGetWindowPos(native_->handle, &corner.x, &corner.y);
  return corner;
}

void Window::set_full_screen(bool on) {
  if (on == native_->windowed.has_value()) return;
  damaged_ = true;
  if (native_->windowed) {
    const auto [corner, size, maximised] = *native_->windowed;
    native_->windowed.reset();
    glfwSetWindowMonitor(native_->handle, nullptr, corner.x, corner.y, size.x, size.y,
                         GLFW_DONT_CARE);
    if (maximised) glfwMaximizeWindow(native_->handle);
    return;
  }
  Native::WindowedRect rect{
      .position = position(),
      .maximised = glfwGetWindowAttrib(native_->handle, GLFW_MAXIMIZED) == GLFW_TRUE};
  glfwGetWindowSize(native_->handle, &rect.size.x, &rect.size.y);
  native_->windowed = rect;
  // The monitor keeps its mode: a projector takes seconds to follow a change.
  GLFWmonitor* monitor = monitor_under(rect.position, rect.size);
  if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr) {
    glfwSetWindowMonitor(native_->handle, monitor, 0, 0, mode->width, mode->height,
                         mode->refreshRate);
  }
}

void Window::present(bool synchronised) {
  if (synchronised != std::exchange(native_->synchronised, synchronised))
    glfwSwapInterval(synchronised ? 1 : 0);
  glfwSwapBuffers(native_->handle);
}

bool Window::wait(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(damaged_, false) || !events_.empty();
}

char Window::key_label(const InputEvent& key) {
  const char* printed = glfwGetKeyName(key.code, key.scancode);
  return printed != nullptr && std::string_view(printed).size() == 1 ? printed[0] : '\0';
}

void Window::attach_gui() {
  ImGui_ImplGlfw_InitForOpenGL(native_->handle, false);
}

void Window::detach_gui() {
  ImGui_ImplGlfw_Shutdown();
}

void Window::send_to_gui(const InputEvent& event) {
  using Type = InputEvent::Type;
  GLFWwindow* handle = native_->handle;
  if (event.type == Type::scroll) ImGui_ImplGlfw_ScrollCallback(handle, event.xy.x, event.xy.y);
  if (event.type == Type::key)
    ImGui_ImplGlfw_KeyCallback(handle, event.code, event.scancode, event.action, event.modifiers);
  if (event.type == Type::character)
    ImGui_ImplGlfw_CharCallback(handle, static_cast<unsigned>(event.code));
  if (event.type == Type::focus) ImGui_ImplGlfw_WindowFocusCallback(handle, event.code);
}

void Window::begin_gui_frame(const Rect& /*stage*/) {
  ImGui_ImplGlfw_NewFrame();
}

}  // namespace taut::app
