// Pushing, moving, adding and asking, as a game does.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <optional>

#include "support/random.hpp"
#include "support/scenes.hpp"
#include "taut/simulation.hpp"

namespace taut {
namespace {

using test::g;
using testing::HasSubstr;
using testing::IsEmpty;

Simulation with_objects(std::string_view objects, std::string_view world = "") {
  return Simulation::from_json(
      fmt::format(R"({{"world": {{"air_density": 0{}{}}}, "objects": [{}]}})",
                  world.empty() ? "" : ", ", world, objects));
}

Vec3 vec(const Vector3& v) {
  return {v.x, v.y, v.z};
}

void play(Simulation& simulation, int steps, const std::function<void()>& before_each = {}) {
  for (int i = 0; i < steps; ++i) {
    if (before_each) before_each();
    simulation.step();
  }
}

constexpr const char* crate =
    R"({"type": "body", "name": "crate", "size": [1, 1, 1], "mass": 6, "position": [0, 0.5, 0]})";
constexpr const char* sheet =
    R"({"type": "cloth", "origin": [3, 2, 0], "u": [1, 0, 0], "v": [0, -1, 0], "columns": 10,
  "rows": 10, "mass": 1, "self_collision": false)";

TEST(Driving, AForceActsForOneStepAndCanHoldAThingUp) {
  Simulation simulation = with_objects(fmt::format("{}, {}}}", crate, sheet));
  play(simulation, 60, [&] {
    simulation.apply_force("crate", {0, 3 * g, 0});
    simulation.apply_force("crate", {12, 3 * g, 0});
    simulation.apply_force("cloth", {0, g, 2});
  });
  EXPECT_LT(distance(vec(simulation.positions("crate")[0]), Vec3(1, 0.5, 0)), 1e-3);
  EXPECT_LT(distance(vec(simulation.positions("cloth")[0]), Vec3(3, 2, 1)), 1e-3);
  simulation.step();
  EXPECT_LT(distance(vec(simulation.velocities("crate")[0]), Vec3(2, -g / 60, 0)), 1e-9);
}

TEST(Driving, ImpulsesAndTorquesChangeTheMomentaAsNewtonSays) {
  Simulation simulation = with_objects(fmt::format("{}, {}}}", crate, sheet), test::weightless);
  simulation.apply_impulse("crate", {0, 0, 3}, {}, Vector3{0.5, 0.5, 0});
  EXPECT_NEAR(simulation.velocities("crate")[0].z, 0.5, 1e-12);
  EXPECT_NEAR(simulation.angular_velocities("crate")[0].y, -1.5, 1e-12);  // its inertia is 1 kg·m²
  simulation.apply_impulse("cloth", {0.25, 0, 0});
  simulation.apply_impulse("cloth", {0.01, 0, 0}, 55);
  play(simulation, 30, [&] { simulation.apply_torque("crate", {0, 3, 0}); });
  EXPECT_NEAR(simulation.angular_velocities("crate")[0].y, 0, 1e-9);
  EXPECT_NEAR(simulation.measure("cloth.momentum_x"), 0.26, 1e-5);
}

TEST(Driving, WhatIsAsleepWakesWhenItIsPushedOrItsPinsMove) {
  const Simulation asleep = [] {
    Simulation simulation = with_objects(
        fmt::format(R"({{"type": "plane"}}, {}, {}, "pins": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}})",
                    crate, sheet),
        R"("damping": 3)");
    play(simulation, 240);
    return simulation;
  }();
  ASSERT_EQ(asleep.measure("world.kinetic"), 0);
  const auto moves = [&](const char* object, const std::function<void(Simulation&)>& act) {
    Simulation simulation = asleep;
    act(simulation);
    simulation.step();
    return distance(vec(simulation.positions(object).back()),
                    vec(asleep.positions(object).back())) > 1e-4;
  };
  EXPECT_TRUE(moves("crate", [](Simulation& s) { s.apply_force("crate", {100, 0, 0}); }));
  EXPECT_TRUE(moves("crate", [](Simulation& s) { s.set_velocity("crate", {0, 1, 0}); }));
  EXPECT_TRUE(moves("cloth", [](Simulation& s) { s.apply_force("cloth", {0, 0, 1}, 99); }));
  EXPECT_TRUE(moves("cloth", [](Simulation& s) { s.set_velocity("cloth", {0, 0, 1}); }));
  EXPECT_TRUE(moves("cloth", [](Simulation& s) { s.move_pins("cloth", {9}, {{4, 2.01, 0}}); }));
}

TEST(Driving, APinThatAcceleratesTiltsItsPendulumByTheEquivalentGravity) {
  Simulation simulation = with_objects(
      R"({"type": "rope", "from": [0, 0, 0], "to": [-0.6, -0.8, 0], "particles": 8, "pins": [0]})");
  const double a = 0.75 * g;
  play(simulation, 60, [&] {
    const double t = simulation.time() + simulation.timestep();
    simulation.move_pins("rope", {0}, {{a * t * t / 2, 0, 0}});
  });
  const std::vector<Vector3> x = simulation.positions("rope");
  EXPECT_EQ(x[0].x, a / 2);
  EXPECT_LT(distance(vec(x.back()) - vec(x[0]), Vec3(-0.6, -0.8, 0)), 0.005);
  simulation.step();
  EXPECT_EQ(simulation.positions("rope")[0].x, a / 2);
}

TEST(Driving, AKinematicBodyCarriesWhatLiesOnItAsItTurns) {
  Simulation simulation = with_objects(
      R"({"type": "body", "name": "tray", "size": [2, 0.1, 2], "position": [0, -0.05, 0], "kinematic": true},
    {"type": "body", "name": "cup", "size": [0.1, 0.1, 0.1], "position": [0.5, 0.05, 0]},
    {"type": "cloth", "origin": [-0.6, 0.005, -0.1], "u": [0.2, 0, 0], "v": [0, 0, 0.2], "columns": 3, "rows": 3, "thickness": 0.01})");
  play(simulation, 120);  // so that both are asleep
  double t = 0;
  play(simulation, 120, [&] {
    t += simulation.timestep();
    const double angle = t * t / 4;
    simulation.move_body("tray", {0.1 * t * t, -0.05, 0},
                         Quaternion{std::cos(angle / 2), 0, std::sin(angle / 2), 0});
  });
  const Vec3 arm = 0.5 * Vec3(std::cos(1), 0, -std::sin(1));
  EXPECT_LT(distance(vec(simulation.positions("cup")[0]), Vec3(0.4, 0.05, 0) + arm), 0.005);
  EXPECT_LT(distance(vec(simulation.positions("cloth")[4]), Vec3(0.4, 0.005, 0) - arm), 0.005);
}

TEST(Driving, AddingAndRemovingKeepTheMotionOfTheRestAndWhatItWasGiven) {
  Simulation simulation = with_objects(
      fmt::format(R"({{"type": "rope", "from": [9, 0, 0], "to": [9, -1, 0]}}, {})", crate),
      test::weightless);
  simulation.set_velocity("crate", {1, 0, 0});
  EXPECT_THAT(simulation.add(R"([{"type": "body", "position": [0, 9, 0]}, {"type": "rope"}])"),
              testing::ElementsAre("body", testing::StartsWith("rope")));
  simulation.step();
  simulation.apply_force("crate", {360, 0, 0});
  simulation.remove("body");
  simulation.remove("rope");
  simulation.step();
  EXPECT_EQ(simulation.objects().size(), 2U);
  EXPECT_NEAR(simulation.velocities("crate")[0].x, 2, 1e-9);
}

TEST(Driving, AddingKeepsAnImpulseGivenBeforeTheFirstStepAndASettingThatReplacedAnEvents) {
  Simulation simulation = Simulation::from_json(
      R"({"objects": [{"type": "body", "mass": 1}], "events": [{"at": 0.01, "set": "world.gravity.y", "value": -1}]})");
  simulation.apply_impulse("body", {1, 0, 0});
  simulation.add(R"({"type": "rope", "from": [9, 0, 0], "to": [9, -1, 0]})");
  simulation = Simulation::from_json(simulation.to_json());
  simulation.remove("rope");
  EXPECT_EQ(simulation.velocities("body")[0].x, 1);
  play(simulation, 3);
  ASSERT_EQ(simulation.get("world.gravity.y"), "-1");
  simulation.set("world.gravity.y", -5);
  const std::vector<std::string> names = simulation.add(
      R"([{"type": "body", "position": [0, 9, 0]}, {"type": "joint", "a": "body"}])");
  EXPECT_EQ(simulation.get("world.gravity.y"), "-5");
  EXPECT_EQ(simulation.get(names[1] + ".a"), R"("body")");
}

TEST(Driving, AForceThatBlowsAThingUpIsDropped) {
  Simulation simulation = with_objects(R"({"type": "body", "mass": 1e-4})", test::weightless);
  simulation.apply_force("body", {1e9, 0, 0});
  EXPECT_THROW(simulation.step(), BlowUpError);
  simulation.step();
  EXPECT_EQ(simulation.velocities("body")[0].x, 0);
}

TEST(Driving, ACopyAndASaveGoOnAlikeWithTheInputsThatWereWaiting) {
  Simulation simulation = with_objects(fmt::format(R"({{"type": "plane"}}, {}, {}, "pins": [0, 9]}},
    {{"type": "body", "name": "bat", "position": [-0.9, 0.5, 0], "size": [0.5, 0.5, 0.5], "kinematic": true}})",
                                                   crate, sheet));
  play(simulation, 10);
  simulation.move_pins("cloth", {9}, {{3.98, 2, 0.02}});
  simulation.move_body("bat", {-0.7, 0.5, 0}, Quaternion{0.999, 0.04, 0, 0});
  simulation.apply_force("cloth", {0, 0, 1}, 95);
  simulation.apply_force("crate", {0, 0, 9}, 0, Vector3{0.5, 1, 0});
  Simulation copy = simulation;
  Simulation loaded = Simulation::from_json(simulation.to_json());
  (void)copy.contacts();  // which starts a log
  for (Simulation* each : {&simulation, &copy, &loaded}) play(*each, 20);
  EXPECT_GT(simulation.positions("crate")[0].x, 0.1);
  EXPECT_EQ(copy.to_json(), simulation.to_json());
  EXPECT_EQ(loaded.to_json(), simulation.to_json());
}

TEST(Driving, AViewIsNoCopyAndOutlivesEveryChangeAndTheSimulation) {
  std::optional<Simulation> simulation = with_objects(fmt::format("{}}}", sheet));
  EXPECT_EQ(simulation->position_view("cloth").data(), simulation->position_view("cloth").data());
  std::vector<std::pair<PositionView, double>> views;
  const auto look = [&] {
    views.emplace_back(simulation->position_view("cloth"), simulation->positions("cloth")[99].y);
  };
  for (const std::function<void()>& change : std::vector<std::function<void()>>{
           [&] { simulation->step(); }, [&] { simulation->set("cloth.rows", 30); },
           [&] { simulation->add(crate); },
           [&] { *simulation = with_objects(fmt::format("{}}}", sheet)); },
           [&] { simulation.reset(); }}) {
    look();
    change();
  }
  EXPECT_NE(views[0].second, views[1].second);
  for (const auto& [view, height] : views) EXPECT_EQ(view[99].y, height);
}

TEST(Driving, ARayMeetsTheNearestThingOfAnyKind) {
  const Simulation simulation =
      with_objects(fmt::format(R"({{"type": "plane", "name": "floor"}}, {}, {}}},
    {{"type": "rope", "from": [6, 1, 0], "to": [8, 1, 0], "particles": 3, "thickness": 0.1}})",
                               crate, sheet));
  const auto describe = [&](const Vector3& origin, const Vector3& direction, double reach = 100) {
    const std::optional<Hit> hit = simulation.cast_ray(origin, direction, reach);
    if (!hit) return std::string("nothing");
    return fmt::format("{} {} at {:.3f}, {:.1f}", hit->object,
                       hit->part ? std::to_string(*hit->part) : "-", hit->distance,
                       dot(vec(hit->normal), normalize(vec(direction))));
  };
  EXPECT_EQ(describe({0.2, 3, 0}, {0, -5, 0}), "crate 0 at 2.000, -1.0");
  EXPECT_EQ(describe({0.2, 3, 0}, {0, -1, 0}, 1.9), "nothing");
  EXPECT_EQ(describe({0.2, 0.7, 0}, {0, -1, 0}), "floor - at 0.700, -1.0");
  EXPECT_EQ(describe({3.99, 1.01, -2}, {0, 0, 1}), "cloth 99 at 2.000, -1.0");
  EXPECT_EQ(describe({7.7, 3, 0}, {0, -1, 0}), "rope 2 at 1.950, -1.0");
  EXPECT_EQ(describe({0, 3, 0}, {0, 1, 0}), "nothing");
}

TEST(Driving, ABounceWithinAStepIsAContactWithItsWholeImpulse) {
  Simulation simulation = with_objects(
      R"({"type": "plane", "name": "floor"}, {"type": "body", "name": "ball", "shape": "sphere",
    "radius": 0.1, "mass": 2, "position": [1, 0.12, 0], "velocity": [0, -3, 0], "restitution": 0.5})",
      test::weightless);
  simulation.step();
  const std::vector<Contact> contacts = simulation.contacts();
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_THAT(contacts[0].objects, testing::ElementsAre("floor", "ball"));
  EXPECT_THAT(contacts[0].bodies, testing::ElementsAre(std::nullopt, 0));
  EXPECT_NEAR(contacts[0].normal_impulse.y, -2 * 4.5, 1e-3);
  EXPECT_LT(distance(vec(contacts[0].point), Vec3(1, 0, 0)), 0.005);
  simulation.step();
  EXPECT_THAT(simulation.contacts(), IsEmpty());
}

std::string random_thing(test::Random& random, int index) {
  const Vec3 at = random.in_cube(0.05) + Vec3(0, 0.3 + 0.5 * index, 0);
  const std::string head =
      fmt::format(R"("name": "{}", "restitution": {})", index, random.one_in(2) ? 0.4 : 0);
  const std::string place = fmt::format("[{}, {}, {}]", at.x, at.y, at.z);
  switch (random.below(5)) {
    case 0:
      return fmt::format(
          R"({{"type": "box", {}, "center": {}, "size": [0.3, 0.3, 0.3], "mass": 2}})", head,
          place);
    case 1:
      return fmt::format(
          R"({{"type": "balloon", {}, "center": {}, "radius": 0.15, "subdivisions": 1, "mass": 1, "stiffness": 500, "pressure": 1000}})",
          head, place);
    case 2:
      return fmt::format(
          R"({{"type": "body", "shape": "sphere", "radius": 0.15, {}, "position": {}, "mass": 1}})",
          head, place);
    default:
      return fmt::format(
          R"({{"type": "body", "size": [0.4, 0.2, 0.3], {}, "position": {}, "mass": 3}})", head,
          place);
  }
}

TEST(Driving, InRandomPilesTheContactsAndTheWeightAccountForEachThingsMomentum) {
  for (std::uint64_t seed = 1; seed <= test::env_or("TAUT_SEEDS", 12); ++seed) {
    test::Random random(seed);
    std::string objects = R"({"type": "terrain", "size": 8, "cells": 8, "height": 0.02})";
    for (int i = 0; i < 3; ++i) objects += ", " + random_thing(random, i);
    Simulation simulation =
        with_objects(objects, R"("sleep": false, "bounds": [[-0.5, -1, -0.5], [0.5, 9, 0.5]])");
    std::map<std::string, Vec3> impulses;
    for (int step = 0; step < 60; ++step) {
      simulation.step();
      for (const Contact& contact : simulation.contacts()) {
        const Vec3 impulse = vec(contact.normal_impulse) + vec(contact.friction_impulse);
        impulses.try_emplace(contact.objects[0], 0).first->second += impulse;
        impulses.try_emplace(contact.objects[1], 0).first->second -= impulse;
      }
    }
    for (const std::string name : {"0", "1", "2"}) {
      const double weight = simulation.measure(name + ".weight");
      const Vec3 momentum(simulation.measure(name + ".momentum_x"),
                          simulation.measure(name + ".momentum_y"),
                          simulation.measure(name + ".momentum_z"));
      EXPECT_LT(distance(impulses[name] - Vec3(0, weight, 0), momentum), 0.02 * weight)
          << seed << ' ' << name << '\n'
          << objects;
    }
  }
}

TEST(Driving, WhatBreaksIsListedInThatStepAlone) {
  Simulation simulation = with_objects(
      R"({"type": "rope", "from": [0, 0, 0], "to": [0, -1, 0], "particles": 4, "pins": [0], "break_force": 90},
    {"type": "body", "name": "sign", "position": [3, 0, 0]}, {"type": "joint", "name": "nail", "a": "sign", "break_force": 50})");
  simulation.step();
  EXPECT_THAT(simulation.breaks(), IsEmpty());
  simulation.apply_force("rope", {0, -100, 0}, 3);
  simulation.apply_force("sign", {0, -100, 0});
  simulation.step();
  EXPECT_THAT(simulation.breaks(), testing::ElementsAre(testing::FieldsAre("rope", false, 0),
                                                        testing::FieldsAre("nail", true, 0)));
  simulation.step();
  EXPECT_THAT(simulation.breaks(), IsEmpty());
}

TEST(Driving, SettingsAndMeasuresAreReadByTheirPaths) {
  Simulation simulation = with_objects(crate);
  EXPECT_EQ(simulation.get("crate.mass"), "6");
  EXPECT_EQ(simulation.get("World.Gravity.Y"), "-9.81");
  EXPECT_NEAR(simulation.measure("world.energy"), 3 * g, 1e-9);
  simulation.set_velocity("crate", {0, 0, 2});
  EXPECT_NEAR(simulation.measure("crate.kinetic"), 12, 1e-9);
}

TEST(Driving, BadArgumentsAreRefusedByNameAndChangeNothing) {
  Simulation s = with_objects(fmt::format(R"({{"type": "plane"}}, {}, {}, "pins": [0, 9]}},
    {{"type": "path", "object": "cloth", "particles": [9], "points": [[0, 0, 1]]}})",
                                          crate, sheet));
  s.step();
  const std::string before = s.to_json();
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<std::pair<std::function<void()>, const char*>> cases{
      {[&] { s.apply_force("crat", {}); }, R"(no object "crat")"},
      {[&] { s.apply_force("plane", {}); }, "no particles or bodies"},
      {[&] { s.apply_force("cloth", {nan, 0, 0}); }, "a force must be finite"},
      {[&] { s.apply_force("cloth", {}, 100); }, "no part 100"},
      {[&] { s.apply_impulse("cloth", {}, 3, Vector3{}); }, "only on one body"},
      {[&] { s.apply_torque("cloth", {}); }, "not a body"},
      {[&] { s.set_velocities("cloth", {{}, {}}); }, "needs 100 velocities"},
      {[&] { s.move_pins("cloth", {0, 1}, {{}, {}}); },
       R"(particle 1 of "cloth" is not among its pins)"},
      {[&] { s.move_pins("cloth", {0, 9}, {{}, {}}); }, "moved by a path"},
      {[&] { s.move_pins("cloth", {0}, {}); }, "but 0 targets"},
      {[&] { s.move_body("crate", {}); }, "kinematic"},
      {[&] { s.add(R"({"type": "rope", "mas": 1})"); }, "mass"},
      {[&] { s.add(R"({"type": "rope", "name": "crate"})"); }, "already named"},
      {[&] { s.add(R"([{"type": "body"}, {"type": "rope", "pins": [999]}])"); }, "pins"},
      {[&] { s.add("{"); }, "added objects"},
      {[&] { s.remove("nothing"); }, "no object"},
      {[&] { (void)s.get("crate.mas"); }, "mass"},
      {[&] { (void)s.measure("crate.sped"); }, "speed"},
      {[&] { (void)s.cast_ray({}, {}); }, "must not be zero"}};
  for (const auto& [call, words] : cases) {
    EXPECT_THAT(call, testing::ThrowsMessage<Error>(HasSubstr(words)));
    EXPECT_EQ(s.to_json(), before) << words;
  }
}

}  // namespace
}  // namespace taut
