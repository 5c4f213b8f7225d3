#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

namespace taut {

// What time is spent on: first in a step, and from `draw_list` on, in drawing.
enum class Phase : std::uint8_t {
  setup,
  links,
  bending,
  direct,
  error_control,
  solids,
  rods,
  liquids,
  gas,
  air,
  boundaries,
  broad_phase,
  narrow_phase,
  contact_solver,
  body_collision,
  bodies,
  graphics_card,
  integration,
  tearing,
  blow_up_guard,
  timeline,
  measures,
  draw_list,
  rendering,
  panels,
  buffer_swap,
  none
};

// The wall-clock time of each phase, summed. It is no part of a world, and changes no result.
struct Profile {
  struct Time {
    double seconds = 0;
    double parallel_seconds = 0;  // the part of that in loops that threads may share
  };

  std::array<Time, static_cast<std::size_t>(Phase::none)> phases{};
  std::int64_t steps = 0;
  std::int64_t frames = 0;

  [[nodiscard]] const Time& operator[](Phase phase) const {
    return phases[static_cast<std::size_t>(phase)];
  }
};

// While it lives, the phases that this thread goes through are added to a profile.
class Profiler {
 public:
  explicit Profiler(Profile& profile) : profile_(profile), outer_(std::exchange(active, this)) {}
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler() { active = outer_; }

  static void count_step() {
    if (active != nullptr) ++active->profile_.steps;
  }
  static void count_frame() {
    if (active != nullptr) ++active->profile_.frames;
  }

 private:
  friend class ProfileScope;

  struct Activity {
    Phase phase = Phase::none;
    bool parallel = false;
  };

  // Charges the time since the last switch to the current activity, and returns that activity.
  Activity switch_to(Activity next) {
    const auto now = std::chrono::steady_clock::now();
    const double seconds = std::chrono::duration<double>(now - std::exchange(since_, now)).count();
    if (activity_.phase != Phase::none) {
      Profile::Time& time = profile_.phases[static_cast<std::size_t>(activity_.phase)];
      time.seconds += seconds;
      if (activity_.parallel) time.parallel_seconds += seconds;
    }
    return std::exchange(activity_, next);
  }

  static constinit inline thread_local Profiler* active = nullptr;

  Profile& profile_;
  Profiler* outer_;
  Activity activity_;
  std::chrono::steady_clock::time_point since_;
};

// Counts the rest of a block toward a phase, less any that is timed within it. With no profiler it
// costs one test of a pointer.
class ProfileScope {
 public:
  struct Parallel {};  // the same phase goes on, in a loop that threads may share

  explicit ProfileScope(Phase phase) {
    if (profiler_ != nullptr) outer_ = profiler_->switch_to({phase, profiler_->activity_.parallel});
  }
  explicit ProfileScope(Parallel /*tag*/) {
    if (profiler_ != nullptr) outer_ = profiler_->switch_to({profiler_->activity_.phase, true});
  }
  ProfileScope(const ProfileScope&) = delete;
  ProfileScope& operator=(const ProfileScope&) = delete;
  ~ProfileScope() {
    if (profiler_ != nullptr) profiler_->switch_to(outer_);
  }

 private:
  Profiler* profiler_ = Profiler::active;
  Profiler::Activity outer_;
};

// Wall-clock seconds since it was made.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace taut
