// Starts the real program, and waits for the report that it writes after presenting a frame.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <thread>

#include "bench/scale.hpp"
#include "window/process.hpp"

namespace taut::bench {

namespace {

// It has a folder of its own, so that it neither reads nor changes the user's settings.
std::optional<double> seconds_to_first_frame(const std::filesystem::path& folder) {
  const std::filesystem::path probe = folder / "probe";
  std::filesystem::remove(probe);
  const auto start = std::chrono::steady_clock::now();
  test::Process program({TAUT_PROGRAM},
                        {{"TAUT_PROBE=" + probe.string(), "XDG_CONFIG_HOME=" + folder.string(),
                          "XDG_STATE_HOME=" + folder.string()}});
  while (!std::filesystem::exists(probe)) {
    if (!program.running()) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void report_launch() {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
    fmt::print("Timing the launch needs a display; try `xvfb-run -a ./dev bench launch`.\n\n");
    return;
  }
  if (!std::filesystem::exists(TAUT_PROGRAM)) {
    fmt::print("Timing the launch needs the program; `./dev run` builds it.\n\n");
    return;
  }
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("taut-launch-{}", getpid());
  std::filesystem::create_directory(folder);
  fmt::print("From launch to the first frame, five times in a row:");
  for (int i = 0; i < 5; ++i) {
    const std::optional<double> seconds = seconds_to_first_frame(folder);
    fmt::print(" {}", seconds ? fmt::format("{:.2f} s", *seconds) : "failed");
  }
  fmt::print("\n\n");
  std::filesystem::remove_all(folder);
}

}  // namespace taut::bench
