#include "platform/host.hpp"

#include <thread>

#include "platform/profile.hpp"

namespace taut {

void run_frames(std::function<bool()> frame, double min_period) {
  for (Stopwatch period; frame(); period = {})
    std::this_thread::sleep_for(std::chrono::duration<double>(min_period - period.seconds()));
}

void hand_to_user(const std::filesystem::path& /*file*/) {}

bool ask_for_upload() {
  return false;
}

std::string own_page() {
  return {};
}

}  // namespace taut
