#pragma once

#include <cstdint>
#include <deque>
#include <glm/vec2.hpp>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "render/pixels.hpp"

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

// The program's one window, with a current OpenGL context: GLFW's (desktop_window.cpp), or a page's
// canvas (web_window.cpp). The build takes one of the two.
class Window {
 public:
  Window();  // throws SystemError, which says what to do
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] glm::ivec2 pixels() const;  // 0 × 0 when minimised
  [[nodiscard]] float pixels_per_unit() const;
  [[nodiscard]] float content_scale() const;  // the desktop's; TAUT_SCALE overrides it
  // Whether the user has asked to close it since the last call.
  bool take_close_request();

  void set_title(const std::string& title);
  // On the monitor that holds most of the window. Turning it off puts the window back as it was.
  void set_full_screen(bool on);
  [[nodiscard]] glm::ivec2 position() const;

  // Wayland holds a frame back for as long as the window is hidden, unless it is not `synchronised`
  // with the screen.
  void present(bool synchronised);

  // Collects events, first sleeping until one comes or `seconds` have passed; a page does not
  // sleep. Returns whether anything happened that calls for a new frame.
  bool wait(double seconds);
  std::deque<InputEvent>& events() { return events_; }
  [[nodiscard]] bool has_events() const { return !events_.empty(); }
  // The paths of the files dropped on the window since the last call.
  std::vector<std::string> take_dropped() { return std::exchange(dropped_, {}); }
  // What is printed on a key, if that is one character of ASCII; or else 0.
  [[nodiscard]] static char key_label(const InputEvent& key);

  // Dear ImGui's platform backend. Two fingers move the camera within `stage`, and scroll
  // elsewhere.
  void attach_gui();
  void detach_gui();
  void send_to_gui(const InputEvent& event);  // it ignores the pointer's moves and buttons
  void begin_gui_frame(const Rect& stage);

 private:
  struct Native;

  std::deque<InputEvent> events_;
  std::vector<std::string> dropped_;
  bool damaged_ = true;
  std::unique_ptr<Native> native_;
};

}  // namespace taut::app
