#include "platform/web/canvas.hpp"

#include <emscripten.h>
#include <emscripten/html5.h>
#include <glad/gl.h>

#include "platform/web/page_string.hpp"

namespace taut::canvas {

bool create_context() {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  // The scene is drawn into textures, so the canvas itself needs only colour.
  attributes.alpha = attributes.depth = attributes.antialias = false;
  const auto context = emscripten_webgl_create_context("#canvas", &attributes);
  if (context == 0) return false;
  emscripten_webgl_make_context_current(context);
  emscripten_webgl_enable_extension(context, "WEBGL_debug_renderer_info");
  return gladLoadGLES2([](const char* name) {
           return reinterpret_cast<GLADapiproc>(emscripten_webgl_get_proc_address(name));
         }) != 0;
}

bool fit() {
  return EM_ASM_INT({ return Module.page.fit(); }) != 0;
}

std::array<int, 2> pixels() {
  int width = 0;
  int height = 0;
  emscripten_get_canvas_element_size("#canvas", &width, &height);
  return {width, height};
}

double pixel_ratio() {
  return emscripten_get_device_pixel_ratio();
}

std::optional<std::array<double, 7>> next_event() {
  std::array<double, 7> event{};
  const int found = EM_ASM_INT(
      {
        const next = Module.page.events.shift();
        if (next) HEAPF64.set(next, $0 >>> 3);
        return next ? 1 : 0;
      },
      event.data());
  return found != 0 ? std::optional(event) : std::nullopt;
}

std::string next_upload() {
  return take_string(EM_ASM_PTR({ return stringToNewUTF8(Module.page.uploads.shift() || ""); }));
}

void set_title(const std::string& title) {
  EM_ASM({ Module.page.setTitle(UTF8ToString($0)); }, title.c_str());
}

void set_full_screen(bool on) {
  EM_ASM({ Module.page.setFullScreen($0); }, on);
}

void copy_to_clipboard(const char* text) {
  EM_ASM({ Module.page.copy(UTF8ToString($0)); }, text);
}

void describe_frame(const char* cursor, bool typing, const std::array<double, 4>& stage) {
  EM_ASM(
      { Module.page.describeFrame(UTF8ToString($0), $1, $2, $3, $4, $5); }, cursor, typing,
      stage[0], stage[1], stage[2], stage[3]);
}

}  // namespace taut::canvas
