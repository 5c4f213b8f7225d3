#pragma once

#include <cstdint>
#include <deque>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

struct GLFWwindow;

namespace taut::app {

// Something that the user did, in GLFW's codes.
struct InputEvent {
  enum class Type : std::uint8_t { move, button, scroll, key, character, focus };
  Type type = Type::move;
  glm::dvec2 xy{0};  // where the pointer is, or how far the wheel turned
  int code = 0;      // the button, key or character; for focus, whether the window has it
  int scancode = 0;
  int action = 0;
  int modifiers = 0;
};

// The program's one window, with a current OpenGL 3.3 context.
class Window {
 public:
  Window();  // throws SystemError, which says what to do
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  [[nodiscard]] GLFWwindow* handle() const { return handle_.get(); }
  [[nodiscard]] glm::ivec2 pixels() const;  // 0 × 0 when minimised
  [[nodiscard]] float pixels_per_unit() const;
  [[nodiscard]] float content_scale() const;  // the desktop's; TAUT_SCALE overrides it
  // Whether the user has asked to close it since the last call.
  bool take_close_request();

  void set_title(const std::string& title);
  // On the monitor that holds most of the window. Turning it off puts the window back as it was.
  void set_full_screen(bool on);
  [[nodiscard]] glm::ivec2 position() const;

  void present();

  // Collects events, first sleeping until one comes or `seconds` have passed. Returns whether
  // anything happened that calls for a new frame.
  bool wait(double seconds);
  std::deque<InputEvent>& events() { return events_; }
  [[nodiscard]] bool has_events() const { return !events_.empty(); }
  // The paths of the files dropped on the window since the last call.
  std::vector<std::string> take_dropped() { return std::exchange(dropped_, {}); }

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  struct WindowedRect {
    glm::ivec2 position{0};
    glm::ivec2 size{0};
    bool maximised = false;
  };

  void install_callbacks();

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
  std::deque<InputEvent> events_;
  std::vector<std::string> dropped_;
  std::string title_;
  std::optional<WindowedRect> windowed_;  // while it fills the screen
  bool damaged_ = true;
};

}  // namespace taut::app
