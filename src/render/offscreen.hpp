#pragma once

#include <memory>

namespace taut {

// An OpenGL 3.3 context that needs no display, current on this thread while it lives. It tries
// EGL's surfaceless platform, then EGL's devices, then a hidden window; if all fail, it throws a
// SystemError that says what to install. Not for a process that has a window open.
class OffscreenContext {
 public:
  OffscreenContext();
  OffscreenContext(const OffscreenContext&) = delete;
  OffscreenContext& operator=(const OffscreenContext&) = delete;
  ~OffscreenContext();

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
};

}  // namespace taut
