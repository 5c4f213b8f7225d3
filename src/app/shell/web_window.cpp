#include <GLFW/glfw3.h>  // only for its codes of keys
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/shell/window.hpp"
#include "io/errors.hpp"
#include "platform/profile.hpp"
#include "platform/web/canvas.hpp"

namespace taut::app {

struct Window::Native {
  Stopwatch since_frame;
  bool full_screen = false;
};

Window::Window() : native_(std::make_unique<Native>()) {
  canvas::fit();
  if (!canvas::create_context()) {
    throw SystemError(
        "this browser gives no WebGL 2. Turn on its graphics acceleration, or try another.");
  }
}

Window::~Window() = default;

glm::ivec2 Window::pixels() const {
  const auto [width, height] = canvas::pixels();
  return {width, height};
}

float Window::pixels_per_unit() const {
  return static_cast<float>(canvas::pixel_ratio());
}

float Window::content_scale() const {
  return pixels_per_unit();
}

bool Window::take_close_request() {
  return false;
}

void Window::set_title(const std::string& title) {
  canvas::set_title(title);
}

void Window::set_full_screen(bool on) {
  if (on != std::exchange(native_->full_screen, on)) canvas::set_full_screen(on);
}

glm::ivec2 Window::position() const {
  return {0, 0};
}

// The browser shows the canvas when the frame returns.
void Window::present(bool /*synchronised*/) {}

bool Window::wait(double /*seconds*/) {
  while (const auto event = canvas::next_event()) {
    const auto code = [&](std::size_t i) { return static_cast<int>(event->at(i)); };
    events_.push_back({static_cast<InputEvent::Type>(code(0)),
                       {event->at(1), event->at(2)},
                       code(3),
                       code(4),
                       code(5),
                       code(6)});
  }
  for (std::string path; !(path = canvas::next_upload()).empty();) dropped_.push_back(path);
  const bool resized = canvas::fit();
  return std::exchange(damaged_, false) || resized || !events_.empty() || !dropped_.empty();
}

// The page sends the label as the scancode.
char Window::key_label(const InputEvent& key) {
  return static_cast<char>(key.scancode);
}

// Ctrl+V is not among the keys: the page receives what is pasted as typing.
void Window::attach_gui() {
  constexpr auto keys = std::to_array<std::array<int, 2>>({{ImGuiKey_Tab, GLFW_KEY_TAB},
                                                           {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                                           {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                                           {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                                           {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                                           {ImGuiKey_Home, GLFW_KEY_HOME},
                                                           {ImGuiKey_End, GLFW_KEY_END},
                                                           {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                                           {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                                           {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                                           {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                                           {ImGuiKey_A, GLFW_KEY_A},
                                                           {ImGuiKey_C, GLFW_KEY_C},
                                                           {ImGuiKey_X, GLFW_KEY_X},
                                                           {ImGuiKey_Y, GLFW_KEY_Y},
                                                           {ImGuiKey_Z, GLFW_KEY_Z}});
  ImGuiIO& io = ImGui::GetIO();
  for (const auto& [name, code] : keys) io.KeyMap[name] = code;
  io.SetClipboardTextFn = [](void*, const char* text) { canvas::copy_to_clipboard(text); };
}

void Window::detach_gui() {}

void Window::send_to_gui(const InputEvent& event) {
  using Type = InputEvent::Type;
  ImGuiIO& io = ImGui::GetIO();
  if (event.type == Type::scroll) {
    io.MouseWheelH += static_cast<float>(event.xy.x);
    io.MouseWheel += static_cast<float>(event.xy.y);
  }
  if (event.type == Type::character) io.AddInputCharacter(static_cast<unsigned>(event.code));
  if (event.type == Type::focus) io.AddFocusEvent(event.code != 0);
  if (event.type != Type::key) return;
  io.KeysDown[event.code] = event.action != GLFW_RELEASE;
  io.KeyCtrl = (event.modifiers & GLFW_MOD_CONTROL) != 0;
  io.KeyShift = (event.modifiers & GLFW_MOD_SHIFT) != 0;
  io.KeyAlt = (event.modifiers & GLFW_MOD_ALT) != 0;
}

void Window::begin_gui_frame(const Rect& stage) {
  // In the order of ImGuiMouseCursor.
  constexpr std::array cursors{"default",     "text",        "move",    "ns-resize",  "ew-resize",
                               "nesw-resize", "nwse-resize", "pointer", "not-allowed"};
  ImGuiIO& io = ImGui::GetIO();
  const float density = pixels_per_unit();
  const glm::vec2 size = glm::vec2(pixels()) / density;
  io.DisplaySize = {size.x, size.y};
  io.DisplayFramebufferScale = {density, density};
  io.DeltaTime =
      std::max(static_cast<float>(std::exchange(native_->since_frame, {}).seconds()), 1e-4F);
  canvas::describe_frame(cursors.at(std::max(ImGui::GetMouseCursor(), 0)), io.WantTextInput,
                         {stage.x, stage.y, stage.width, stage.height});
}

}  // namespace taut::app
