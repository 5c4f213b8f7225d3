// TAUT_SOAK_SECONDS sets the simulated time, and TAUT_SOAK_SEED the user's whims. With the first,
// the tests say what they do, keep the start of each round in soak-latest.json, and write the last
// calm moment before a blow-up to soak-ROUND.json.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>

#include "app/model/catalogue.hpp"
#include "app/model/editing.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "physics/queries.hpp"
#include "render/frame.hpp"
#include "restless_user.hpp"
#include "scene/edits.hpp"
#include "scene/scene_file.hpp"
#include "support/readings.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

double heap_megabytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

bool is_calm(const World& world) {
  const auto slow = [](const BodyState& body) { return length(body.velocity) < 300; };
  return top_particle_speed(world) < 300 && std::ranges::all_of(world.state.bodies, slow);
}

class Soak : public testing::Test {
 protected:
  Soak() { session.comparison.set_memory({.timeline_bytes = 1 << 20, .history_bytes = 1 << 16}); }

  // One deed, some steps and a frame. Returns whether it went without a blow-up.
  bool play_round(std::string (RestlessUser::*deed)()) {
    constexpr double cost_of_a_round = 150'000;
    SCOPED_TRACE(fmt::format("round {}", ++round));
    try {
      const std::string done = (user.*deed)();
      if (long_run) fmt::print(stderr, "{} at {:.0f} s: {}\n", round, seconds, done);
    } catch (const InputError&) {
      return true;
    }
    app::end_undo_step(session);
    Comparison& comparison = session.comparison;
    if (long_run) write_file("soak-latest.json", write_scene(comparison.snapshot()));
    if (long_run && is_calm(comparison.pane(0).world())) calm = comparison.snapshot();
    const std::size_t steps = 1 + dice.below(longest_round);
    double cost = 0;
    std::optional<BlowUp> blow_up;
    for (std::size_t i = 0; i < steps && cost < cost_of_a_round && !blow_up; ++i) {
      cost += user.cost_of_a_step();
      complaint([&] { blow_up = comparison.step(); });  // an edit may have outdated an event
      seconds += comparison.timestep();
      // Contacts can cost far more than the count of parts says, and an hour would take a day.
      bogged_down = long_run && comparison.pane(0).sandbox().step_seconds() > 0.1;
      if (bogged_down) break;
    }
    composer.compose(comparison, session.camera, {.annotations = session.annotations});
    if (!blow_up) return true;
    ADD_FAILURE() << blow_up->message();
    if (long_run) write_file(fmt::format("soak-{}.json", round), write_scene(calm));
    return false;
  }

  void clear_the_scene() {
    app::edit_scene(session, [](Scene& scene) {
      scene = app::empty_scene();
      add_object(scene, make_object("plane"));
    });
    session.restart();
  }

  const bool long_run = asked("TAUT_SOAK_SECONDS", 0) > 0;
  Dice dice{asked("TAUT_SOAK_SEED", 1)};
  app::Session session{app::empty_scene()};
  RestlessUser user{session, dice};
  Composer composer;
  Scene calm;
  std::size_t longest_round = 60;  // steps
  bool bogged_down = false;
  double seconds = 0;
  int round = 0;
};

// A scene that has grown slow is cleared, so that the time goes to many small ones.
TEST_F(Soak, NoEditBlowsUpTheDefaultSolver) {
  constexpr double too_slow = 300'000;
  const auto goal = static_cast<double>(asked("TAUT_SOAK_SECONDS", 25));
  std::array<double, 4> least{infinity, infinity, infinity, infinity};  // in each quarter
  while (seconds < goal) {
    const auto quarter = static_cast<std::size_t>(4 * seconds / goal);
    if (!play_round(&RestlessUser::do_anything) || user.cost_of_a_step() > too_slow ||
        std::exchange(bogged_down, false) || round % 200 == 1) {
      clear_the_scene();
    }
    least[quarter] = std::min(least[quarter], heap_megabytes());
  }
  fmt::print("{} rounds; least heap in each quarter: {:.1f} MB\n", round, fmt::join(least, ", "));
  EXPECT_LT(least[3], least[1] + 8);  // the undo stack holds a thousand scenes at most
}

// With no edit to start the past anew, the timeline and the history fill up, and then stay so.
TEST_F(Soak, MemoryStaysFlatWhileOneSceneRuns) {
  session.open(scene_of(R"({"type": "plane"}, {"type": "rope", "pins": [0]},
      {"type": "cloth", "rows": 4, "columns": 4, "pins": [0, 3]},
      {"type": "body", "position": [-1, 1, 0]})",
                        R"("substeps": 4, "bounds": [[-4, -1, -4], [4, 5, 4]])",
                        R"("view": {"trails": 2})"));
  session.comparison.set_memory({.timeline_bytes = 1 << 17, .history_bytes = 1 << 16});
  longest_round = 200;
  const auto goal = static_cast<double>(asked("TAUT_SOAK_SECONDS", 100));
  std::array<double, 4> most{};
  while (seconds < goal) {
    const auto quarter = static_cast<std::size_t>(4 * seconds / goal);
    ASSERT_TRUE(play_round(&RestlessUser::fidget));
    most[quarter] = std::max(most[quarter], heap_megabytes());
  }
  fmt::print("most heap in each quarter: {:.2f} MB\n", fmt::join(most, ", "));
  EXPECT_LT(most[3], most[1] + 0.25);
}

}  // namespace
}  // namespace taut::test
