#include "app/app.hpp"

#include "io/errors.hpp"

namespace taut {

int run_window(Scene scene) {
  throw SystemError("this build has no window to show " + scene.source + " in");
}

}  // namespace taut
