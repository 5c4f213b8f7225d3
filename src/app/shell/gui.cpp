#include "app/shell/gui.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/gl.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/panels/panels.hpp"
#include "app/widgets/imgui_versions.hpp"
#include "io/errors.hpp"
#include "platform/opengl.hpp"
#include "render/overlay/canvas.hpp"

namespace taut::app {
namespace {

ImFont* add_font(Weight weight, float pixels) {
  // Latin, Greek and Cyrillic, then punctuation, superscripts, arrows and mathematical signs.
  static constexpr std::array<ImWchar, 15> ranges = {0x20,   0x17F,  0x391,  0x3C9,  0x400,
                                                     0x45F,  0x2010, 0x203A, 0x2070, 0x208E,
                                                     0x2190, 0x2194, 0x2202, 0x2265, 0};
  const std::string_view bytes = font_bytes(weight);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = pixels > 60 ? 1 : 2;  // or the glyphs would outgrow a texture
  // ImGui only reads data that it does not own.
  void* data = const_cast<char*>(bytes.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(data, static_cast<int>(bytes.size()),
                                                    std::round(pixels), &config, ranges.data());
}

// A key is named by its label, or by its physical position on a non-Latin layout.
std::string key_name(const InputEvent& event) {
  const int key = event.code;
  if (key == GLFW_KEY_SPACE) return "Space";
  if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) return "Enter";
  if (key == GLFW_KEY_ESCAPE) return "Esc";
  if (key == GLFW_KEY_DELETE) return "Delete";
  if (key == GLFW_KEY_PAGE_UP) return "Page Up";
  if (key == GLFW_KEY_PAGE_DOWN) return "Page Down";
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return "F" + std::to_string(key - GLFW_KEY_F1 + 1);
  if (key < GLFW_KEY_SPACE || key > GLFW_KEY_GRAVE_ACCENT) return {};
  const char label = Window::key_label(event);
  const int letter = label != 0 ? std::toupper(static_cast<unsigned char>(label)) : key;
  return {static_cast<char>(letter == '+' ? '=' : letter)};
}

std::string shortcut_of(const InputEvent& event) {
  std::string name;
  if ((event.modifiers & GLFW_MOD_ALT) != 0) name += "Alt+";
  if ((event.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0) name += "Ctrl+";
  const std::string key = key_name(event);
  if ((event.modifiers & GLFW_MOD_SHIFT) != 0 && key != "=") name += "Shift+";
  return name + key;
}

bool* arrow_of(int key, ArrowKeys& arrows) {
  if (key == GLFW_KEY_UP) return &arrows.up;
  if (key == GLFW_KEY_DOWN) return &arrows.down;
  if (key == GLFW_KEY_LEFT) return &arrows.left;
  return key == GLFW_KEY_RIGHT ? &arrows.right : nullptr;
}

// Replaces the fonts of ImGui's present context.
void load_fonts(float scale) {
  ImGui::GetIO().Fonts->Clear();
  add_font(Weight::regular, 16 * scale);
  ui().bold = add_font(Weight::bold, 16 * scale);
  ui().small = add_font(Weight::regular, 14 * scale);
  ui().large = add_font(Weight::bold, std::min(26 * scale, 104.0F));
}

}  // namespace

GuiContext::GuiContext() {
  ImGui::SetCurrentContext(ImGui::CreateContext());
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().UserData = &ui_;
  if (ImGui_ImplOpenGL3_Init(glsl_version)) return;
  destroy();
  throw SystemError(
      "cannot draw the panels: OpenGL's library, libGL, was not found. On Debian or Ubuntu: "
      "sudo apt install libgl1");
}

GuiContext::~GuiContext() {
  ImGui_ImplOpenGL3_Shutdown();
  destroy();
}

void GuiContext::destroy() {
  ImGui::DestroyContext();
  ImGui::SetCurrentContext(previous_);
}

Gui::Gui(Window& window) : window_(window) {
  window.attach_gui();
}

Gui::~Gui() {
  window_.detach_gui();
}

void Gui::restyle(bool dark, float scale) {
  if (scale == font_scale_ && dark == dark_) return;
  if (scale != font_scale_) {
    load_fonts(scale);
    if (font_scale_ != 0) upload_fonts_again();  // the first frame uploads them itself
  }
  dark_ = dark;
  font_scale_ = scale;
  set_theme(dark, scale / window_.pixels_per_unit());
  scale_all_text(1 / window_.pixels_per_unit());
}

// ImGui before 1.87 sees only the state at each frame, so a tap shorter than a frame would be lost.
// A frame therefore takes events only up to the first key or button that changes.
void Gui::feed_events() {
  keys_.clear();
  std::deque<InputEvent>& events = window_.events();
  bool typed = false;
  while (!events.empty()) {
    const InputEvent event = events.front();
    const bool is_key = event.type == InputEvent::Type::key;
    // A key that types something arrives as a character too, and need not wait.
    const bool types = is_key && event.code < GLFW_KEY_ESCAPE && ImGui::GetIO().WantTextInput &&
                       (event.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) == 0;
    // A held arrow may repeat faster than frames come, and must not hold up its own release.
    const bool repeats =
        is_key && event.action == GLFW_REPEAT && arrow_of(event.code, arrows_) != nullptr;
    const bool changes = (is_key && !types && !repeats) || event.type == InputEvent::Type::button;
    if (changes && typed) break;
    events.pop_front();
    feed(event);
    typed = typed || event.type == InputEvent::Type::character;
    if (changes) break;
  }
}

void Gui::feed(const InputEvent& event) {
  window_.send_to_gui(event);
  switch (event.type) {
    case InputEvent::Type::move:
      pointer_ = {static_cast<float>(event.xy.x), static_cast<float>(event.xy.y)};
      break;
    case InputEvent::Type::button:
      if (event.code < 3) buttons_.at(event.code) = event.action == GLFW_PRESS;
      break;
    case InputEvent::Type::key:
      if (event.code < GLFW_KEY_LEFT_SHIFT) {
        set_modifiers((event.modifiers & GLFW_MOD_CONTROL) != 0,
                      (event.modifiers & GLFW_MOD_SHIFT) != 0,
                      (event.modifiers & GLFW_MOD_ALT) != 0);
      }
      if (bool* arrow = arrow_of(event.code, arrows_)) {
        *arrow = event.action != GLFW_RELEASE && !ImGui::GetIO().WantTextInput;
      } else if (event.action != GLFW_RELEASE &&
                 (!ImGui::GetIO().WantTextInput || event.code == GLFW_KEY_ESCAPE ||
                  (event.code >= GLFW_KEY_F1 && event.code <= GLFW_KEY_F12))) {
        keys_.push_back({shortcut_of(event), event.action == GLFW_REPEAT});
      }
      break;
    default:
      break;
  }
}

void Gui::begin_frame(bool dark, float scale, const Rect& stage) {
  restyle(dark, scale);
  feed_events();
  ImGui_ImplOpenGL3_NewFrame();
  window_.begin_gui_frame(stage);
  set_mouse(pointer_, buttons_);
  ui().probe_rects.clear();
  ImGui::NewFrame();
  const ImGuiIO& io = ImGui::GetIO();
  if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ImGui::IsAnyMouseDown()) {
    ui().pointer_moved = ImGui::GetTime();
  }
}

void Gui::end_frame(bool synchronised) {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  window_.present(synchronised);
}

void clear_to_panel_color() {
  const ImVec4 background = ImGui::ColorConvertU32ToFloat4(colors().panel);
  glDisable(GL_SCISSOR_TEST);
  glClearColor(background.x, background.y, background.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

Image picture_with_panels(AppState& app, Renderer& renderer, Size size) {
  constexpr int frames_to_settle = 4;
  if (size.width < 480 || size.height < 270) {
    throw InputError(fmt::format("a picture with the panels must be at least 480x270, not {}x{}",
                                 size.width, size.height));
  }
  const auto fit = static_cast<float>(std::min(size.width / 1280.0, size.height / 720.0));
  const float scale =
      app.presentation ? presentation_scale(size.width, size.height, app.zoom) : fit * app.zoom;
  const GuiContext context;  // with no window and no mouse
  ImGui::GetIO().DisplaySize = to_imgui({size.width, size.height});
  set_theme(app.session.dark(), scale);
  load_fonts(scale);
  Panels panels;
  for (int frame = 0; frame < frames_to_settle; ++frame) {
    while (panels.library.thumbnails.busy()) panels.library.thumbnails.update(renderer, 1);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    panels.draw(app, renderer);
    panels.viewport.compose(app.session);
    ImGui::Render();
  }

  RenderTarget target;
  target.resize(size);
  target.draw([&] {
    clear_to_panel_color();
    if (has_area(panels.layout.viewport))
      panels.viewport.render(app.session, renderer, size.height);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  });
  return target.read();
}

}  // namespace taut::app
