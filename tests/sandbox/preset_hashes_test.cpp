// Every preset must reach the state whose hash is stored in preset_hashes.txt, so that a change of
// structure cannot alter a result unnoticed. After a change that is meant to, store them anew:
//
//   TAUT_STORE_HASHES=1 build/tests/test_sandbox --gtest_filter='PresetHashes.*'

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <fstream>
#include <map>

#include "physics/queries.hpp"
#include "platform/parallel.hpp"
#include "scene/presets.hpp"
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

class Hasher {
 public:
  void add(double number) {
    hash_ = (hash_ + 1 + std::bit_cast<std::uint64_t>(number)) * 0x9E3779B97F4A7C15U;
    hash_ ^= hash_ >> 29U;
  }
  void add(const Vec3& v) { add(v.x, v.y, v.z); }
  void add(const BodyState& body) { add(body.sleep_time, body.asleep); }
  void add(const AttachmentState& state) { add(state.force); }
  void add(const JointState& joint) {
    add(joint.row_forces, joint.angle, joint.force, joint.broken);
  }
  void add(const CachedContact::Point& point) {
    add(point.feature, point.normal_force, point.anchor);
  }
  void add(const CachedContact& contact) {
    add(contact.a, contact.b, contact.part, std::span(contact.points).first(contact.count),
        contact.friction, contact.twist);
  }
  void add(const CachedParticleContact& contact) {
    add(contact.particles, contact.other, contact.force, contact.slip, contact.overlap);
  }
  template <std::ranges::range Items>
  void add(const Items& items) {
    for (const auto& item : items) add(item);
  }
  template <typename... Items>
    requires(sizeof...(Items) > 1)
  void add(const Items&... items) {
    (add(items), ...);
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

// The motion after 2.5 s, by when most presets have collided or torn; and the impulses, tensions
// and sleep timers after every step.
std::string hashes_of(const Preset& preset) {
  Hasher hasher;
  const World last = world_after(read_preset(preset), 2.5, [&](const World& world) {
    const State& state = world.state;
    hasher.add(state.tension, state.direct_tension, state.bodies, state.joints, state.attachments,
               state.contacts, state.particle_contacts, state.filling_pressure, state.escaped_gas,
               state.spring_error, state.link_offset, state.local_iterations, state.mean_strain,
               static_cast<double>(state.control.substeps));
  });
  return fmt::format("{:016x} {:016x}", hash_motion(last.state), hasher.hash());
}

class PresetHashes : public testing::Test {
 protected:
  void expect_stored_hashes(Execution::Limits limits) const {
    const Execution execution(limits);
    std::map<std::string, std::string> stored;
    std::ifstream file(path);
    for (std::string name, hashes; file >> name >> std::ws && std::getline(file, hashes);) {
      stored[name] = hashes;
    }
    EXPECT_EQ(stored.size(), processor_presets().size());
    for (const Preset& preset : processor_presets()) {
      EXPECT_EQ(hashes_of(preset), stored[preset.name]) << preset.name;
    }
  }

  const char* const path = TAUT_SOURCE_DIR "/tests/sandbox/preset_hashes.txt";
};

TEST_F(PresetHashes, HoldOnOneThread) {
  if (env_or("TAUT_STORE_HASHES", 0) != 0) {
    std::ofstream file(path);
    for (const Preset& preset : processor_presets())
      file << preset.name << ' ' << hashes_of(preset) << '\n';
  }
  expect_stored_hashes({.threads = 1});
}

TEST_F(PresetHashes, HoldOnTwoThreadsWithoutSimd) {
  expect_stored_hashes({.threads = 2, .simd = false});
}

}  // namespace
}  // namespace taut::test
