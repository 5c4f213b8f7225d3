// A page has one thread: more would need headers from its server.
#include <utility>

#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {

std::shared_ptr<void> detail::limit_threads(int /*threads*/) {
  return nullptr;
}

void detail::split_among_threads(std::size_t count, std::size_t /*grain*/, RangeCall call,
                                 const void* body) {
  call(body, 0, count);
}

BackgroundTask::BackgroundTask(Work work) : work_(std::move(work)) {}

BackgroundTask::~BackgroundTask() = default;

void BackgroundTask::poll() {
  constexpr double slice = 0.02;  // s
  const Stopwatch timer;
  if (running_) running_ = !stopping_ && !work_([&] { return timer.seconds() < slice; });
}

void BackgroundTask::wait() {
  while (running_) poll();
}

}  // namespace taut
