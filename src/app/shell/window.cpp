#include "app/shell/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <cfloat>
#include <cstdlib>
#include <glm/common.hpp>
#include <span>

#include "io/embedded.hpp"
#include "io/errors.hpp"
#include "io/image.hpp"
#include "io/text.hpp"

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

// Large where there is room, and all of a small screen.
glm::ivec2 initial_size() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {1280, 720};
  glm::ivec2 work_area{0};
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &work_area.x, &work_area.y);
  float scale = 1;
  glfwGetMonitorContentScale(monitor, &scale, nullptr);
  const glm::vec2 wanted = glm::vec2(1520, 900) * scale_override().value_or(scale);
  return {std::clamp(work_area.x, 320, static_cast<int>(wanted.x)),
          std::clamp(work_area.y, 240, static_cast<int>(wanted.y))};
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

Window::Library::Library() {
  if (glfwInit() == GLFW_TRUE) return;
  throw SystemError(fmt::format(
      "cannot open a window ({}).\nStart Taut from a desktop session, or connect with `ssh -X`. "
      "With no display, `taut run SCENE --seconds 2 --png picture.png` draws a picture.",
      glfw_error_text()));
}

Window::Library::~Library() {
  glfwTerminate();
}

Window::Window() : handle_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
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
  handle_.reset(glfwCreateWindow(size.x, size.y, "Taut", nullptr, nullptr));
  if (!handle_) {
    throw SystemError(fmt::format(
        "cannot open a window with OpenGL 3.3 ({}).\nUpdate the graphics driver, or install "
        "libgl1-mesa-dri and libglx-mesa0 and set LIBGL_ALWAYS_SOFTWARE=1 to draw without one.",
        glfw_error_text()));
  }
  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) throw SystemError("cannot load OpenGL 3.3");
  glfwSwapInterval(1);
  set_icon(handle());
  install_callbacks();
}

void Window::install_callbacks() {
  using Type = InputEvent::Type;
  glfwSetWindowUserPointer(handle(), this);
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
    owner(window).events_.push_back({.type = Type::move, .xy = {x, y}});
  });
  glfwSetCursorEnterCallback(handle(), [](GLFWwindow* window, int inside) {
    glm::dvec2 xy{-FLT_MAX};  // which ImGui reads as "nowhere"
    if (inside == GLFW_TRUE) glfwGetCursorPos(window, &xy.x, &xy.y);
    for (const int button : {0, 1, 2}) {
      if (glfwGetMouseButton(window, button) == GLFW_PRESS) return;  // a drag carries on outside
    }
    owner(window).events_.push_back({.type = Type::move, .xy = xy});
  });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int mods) {
    owner(window).events_.push_back(
        {.type = Type::button, .code = button, .action = action, .modifiers = mods});
  });
  glfwSetScrollCallback(handle(), [](GLFWwindow* window, double x, double y) {
    owner(window).events_.push_back({.type = Type::scroll, .xy = {x, y}});
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int mods) {
    owner(window).events_.push_back({Type::key, {0, 0}, key, scancode, action, mods});
  });
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned character) {
    owner(window).events_.push_back({.type = Type::character, .code = static_cast<int>(character)});
  });
  glfwSetWindowFocusCallback(handle(), [](GLFWwindow* window, int focused) {
    owner(window).events_.push_back({.type = Type::focus, .code = focused});
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    for (const char* path : std::span(paths, count)) owner(window).dropped_.emplace_back(path);
    owner(window).damaged_ = true;
  });
  glfwSetWindowRefreshCallback(handle(), [](GLFWwindow* window) { owner(window).damaged_ = true; });
  glfwSetFramebufferSizeCallback(
      handle(), [](GLFWwindow* window, int, int) { owner(window).damaged_ = true; });
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size{0};
  if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_FALSE) {
    glfwGetFramebufferSize(handle(), &size.x, &size.y);
  }
  return size;
}

float Window::pixels_per_unit() const {
  int units = 0;
  glfwGetWindowSize(handle(), &units, nullptr);
  const int width = pixels().x;
  return units > 0 && width > 0 ? static_cast<float>(width) / static_cast<float>(units) : 1;
}

float Window::content_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale_override().value_or(std::clamp(scale, 1.0F, 4.0F));
}

bool Window::take_close_request() {
  if (glfwWindowShouldClose(handle()) == GLFW_FALSE) return false;
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  if (pixels().x <= 0) glfwRestoreWindow(handle());  // so that a question can be seen
  damaged_ = true;
  return true;
}

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(handle(), title_.c_str());
}

glm::ivec2 Window::position() const {
  glm::ivec2 corner{0};
  glfwGetWindowPos(handle(), &corner.x, &corner.y);
  return corner;
}

void Window::set_full_screen(bool on) {
  if (on == windowed_.has_value()) return;
  damaged_ = true;
  if (windowed_) {
    const auto [corner, size, maximised] = *windowed_;
    windowed_.reset();
    glfwSetWindowMonitor(handle(), nullptr, corner.x, corner.y, size.x, size.y, GLFW_DONT_CARE);
    if (maximised) glfwMaximizeWindow(handle());
    return;
  }
  WindowedRect rect{.position = position(),
                    .maximised = glfwGetWindowAttrib(handle(), GLFW_MAXIMIZED) == GLFW_TRUE};
  glfwGetWindowSize(handle(), &rect.size.x, &rect.size.y);
  windowed_ = rect;
  // The monitor keeps its mode: a projector takes seconds to follow a change.
  GLFWmonitor* monitor = monitor_under(rect.position, rect.size);
  if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr) {
    glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  }
}

void Window::present() {
  glfwSwapBuffers(handle());
}

bool Window::wait(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(damaged_, false) || !events_.empty();
}

}  // namespace taut::app
