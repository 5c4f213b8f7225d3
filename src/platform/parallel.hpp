#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace taut {

// While it lives, limits the threads and the SIMD instructions that this process steps with.
// Neither changes any result.
class Execution {
 public:
  struct Limits {
    int threads = 0;  // 0: one for each core
    bool simd = true;
  };

  explicit Execution(Limits limits);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

 private:
  std::shared_ptr<void> thread_limit_;
  bool scalar_;
};

// Long work that must not hold up the window. It has a thread of its own where there are threads,
// and otherwise advances in poll().
class BackgroundTask {
 public:
  // Goes on for as long as `may_continue`, which any thread may ask, and returns whether it has
  // finished. If not, it may be called again.
  using Work = std::function<bool(const std::function<bool()>& may_continue)>;

  explicit BackgroundTask(Work work);
  BackgroundTask(const BackgroundTask&) = delete;
  BackgroundTask& operator=(const BackgroundTask&) = delete;
  ~BackgroundTask();  // stops it, and waits

  void poll();  // call it once a frame
  void stop() { stopping_ = true; }
  void wait();
  [[nodiscard]] bool running() const { return running_; }

 private:
  Work work_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> running_ = true;
  std::shared_ptr<void> thread_;  // joined when it is released
};

// The instruction set that the SIMD kernels currently use, such as "AVX2".
std::string simd_instruction_set();

namespace detail {
std::shared_ptr<void> limit_threads(int threads);  // while the result lives; 0 is no limit
using RangeCall = void (*)(const void* body, std::size_t begin, std::size_t end);
void split_among_threads(std::size_t count, std::size_t grain, RangeCall call, const void* body);
}  // namespace detail

// Calls body(begin, end) on ranges that together cover [0, count), on several threads if there is
// more than `grain` to do. The ranges vary from run to run, so no result may depend on them.
template <typename Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
  if (count <= grain) {
    body(std::size_t{0}, count);
    return;
  }
  const detail::RangeCall call = [](const void* erased, std::size_t begin, std::size_t end) {
    (*static_cast<const Body*>(erased))(begin, end);
  };
  detail::split_among_threads(count, grain, call, &body);
}

// Calls body(i) for each i below `count`, in any order.
template <typename Body>
void parallel_each(std::size_t count, std::size_t grain, const Body& body) {
  parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

// As parallel_each, with dynamic scheduling, for tasks of some microseconds or more that differ
// widely in cost: a thread takes the next one whenever it is free.
template <typename Body>
void parallel_each_dynamic(std::size_t count, std::size_t grain, const Body& body) {
  std::atomic<std::size_t> next = 0;
  parallel_ranges(count, grain, [&](std::size_t /*begin*/, std::size_t /*end*/) {
    for (std::size_t i = next++; i < count; i = next++) body(i);
  });
}

// Whether test(i) holds for any i below `count`.
template <typename Test>
bool parallel_any(std::size_t count, std::size_t grain, const Test& test) {
  std::atomic<bool> found = false;
  parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
    while (begin < end && !test(begin)) ++begin;
    if (begin < end) found = true;
  });
  return found;
}

}  // namespace taut
