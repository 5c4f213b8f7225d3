#pragma once

#include <functional>
#include <memory>
#include <string>

#include "platform/host.hpp"

namespace taut {

// A shader's first line.
inline constexpr const char* glsl_version = in_browser ? "#version 300 es" : "#version 330 core";

// Makes an OpenGL 3.3 context current with no visible window, and loads its functions. It lasts
// while the result lives, and draws only to framebuffer objects. Null if there is none.
std::shared_ptr<void> make_offscreen_context();

// Calls `job` on the one thread that has an OpenGL 4.3 context for computing, and waits. That
// context lasts as long as the process, and shares nothing with those that draw. Returns false,
// with no call, if there is none. What `job` throws is thrown here.
bool run_with_compute_context(const std::function<void()>& job);

// Gives GLFW the hints for a context of OpenGL 3.3, which macOS has only as forward-compatible.
void hint_context_version();

// The name of the renderer behind the current context.
std::string renderer_name();

}  // namespace taut
