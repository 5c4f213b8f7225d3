// Each EM_ASM calls the object `page` of page.js.
#include "platform/host.hpp"

#include <emscripten.h>
#include <sys/file.h>

#include <cerrno>
#include <utility>

#include "platform/web/page_string.hpp"

EM_JS_DEPS(taut, "$stringToNewUTF8,$UTF8ToString");

// Emscripten's own always succeeds, and two tabs share their stored files.
extern "C" int flock(int file, int /*operation*/) {
  if (EM_ASM_INT({ return Module.page.tryLock(FS.getStream($0).path); }, file) != 0) return 0;
  errno = EWOULDBLOCK;
  return -1;
}

namespace taut {

void run_frames(std::function<bool()> frame, double /*min_period*/) {
  static std::function<bool()> kept;  // it outlives main()
  kept = std::move(frame);
  emscripten_set_main_loop(
      [] {
        if (kept()) return;
        emscripten_cancel_main_loop();
        EM_ASM({ Module.page.end(); });
      },
      0, false);
}

void hand_to_user(const std::filesystem::path& file) {
  EM_ASM({ Module.page.download(UTF8ToString($0)); }, file.c_str());
}

bool ask_for_upload() {
  // Any file may be picked, since a model comes with its materials and images.
  EM_ASM({ Module.page.askForUpload(); });
  return true;
}

std::string own_page() {
  return take_string(EM_ASM_PTR({ return stringToNewUTF8(Module.page.source); }));
}

}  // namespace taut
