#pragma once

#include <filesystem>
#include <functional>
#include <string>

// What the program runs in: a desktop, or a web page. A page has one thread, which it must give
// back after each frame, and its files are its own until the user downloads them.
namespace taut {

#ifdef __EMSCRIPTEN__
inline constexpr bool in_browser = true;
#else
inline constexpr bool in_browser = false;
#endif

// Calls `frame` until it returns false, and leaves at least `min_period` seconds from one call to
// the next. In a browser it returns at once, and the page makes the calls at the screen's rate.
void run_frames(std::function<bool()> frame, double min_period);

// Call it for a file that has been saved at the user's wish. A browser downloads it.
void hand_to_user(const std::filesystem::path& file);

// Shows the host's own picker for files to open, if they are out of the program's reach. What the
// user picks arrives as if dropped on the window. Returns whether it did.
bool ask_for_upload();

// The page that plays a scene, if this program is that page; or else empty.
std::string own_page();

}  // namespace taut
