#pragma once

#include <array>
#include <optional>
#include <string>

// The page's canvas and its input, which page.js collects. Lengths are in CSS pixels.
namespace taut::canvas {

// Makes a WebGL 2 context current, and loads its functions. Returns false if there is none.
bool create_context();

// Gives the canvas one pixel for each of the screen's. Returns whether its size changed.
bool fit();
std::array<int, 2> pixels();
double pixel_ratio();

// In the order of the members of InputEvent: type, x, y, code, scancode, action, modifiers.
std::optional<std::array<double, 7>> next_event();
// The path of a file that the user has dropped or picked; empty if there is no other.
std::string next_upload();

void set_title(const std::string& title);
void set_full_screen(bool on);
void copy_to_clipboard(const char* text);
// What the page needs to know of each frame. `cursor` is a name in CSS.
void describe_frame(const char* cursor, bool typing, const std::array<double, 4>& stage);

}  // namespace taut::canvas
