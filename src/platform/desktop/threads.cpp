#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <thread>
#include <utility>

#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {

std::shared_ptr<void> detail::limit_threads(int threads) {
  if (threads == 0) return nullptr;
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                               threads);
}

void detail::split_among_threads(std::size_t count, std::size_t grain, RangeCall call,
                                 const void* body) {
  const ProfileScope scope(ProfileScope::Parallel{});
  if (tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism) == 1) {
    call(body, 0, count);
    return;
  }
  // The static partitioner gives a thread the same range each time, which keeps it in its cache.
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>(0, count, grain),
      [=](const tbb::blocked_range<std::size_t>& range) { call(body, range.begin(), range.end()); },
      tbb::static_partitioner());
}

BackgroundTask::BackgroundTask(Work work) : work_(std::move(work)) {
  const auto run = [this] {
    work_([this] { return !stopping_; });
    running_ = false;
  };
  thread_ = std::shared_ptr<std::thread>(new std::thread(run), [](std::thread* thread) {
    thread->join();
    delete thread;
  });
}

BackgroundTask::~BackgroundTask() {
  stop();
  wait();
}

void BackgroundTask::poll() {}

void BackgroundTask::wait() {
  thread_.reset();
}

}  // namespace taut
