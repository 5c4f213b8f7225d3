#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lab/readings.hpp"
#include "physics/model/impulse_log.hpp"
#include "sandbox/sandbox.hpp"
#include "taut/simulation.hpp"

namespace taut {

// The exceptions of the layers below are not public.
template <typename Action>
auto with_public_errors(const Action& action) {
  try {
    return action();
  } catch (const BlowUpError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
}

inline Vector3 to_public(const Vec3& v) {
  return {v.x, v.y, v.z};
}

struct Simulation::Impl {
  explicit Impl(const Scene& scene);
  Impl(const Impl& other);
  Impl& operator=(const Impl&) = delete;
  ~Impl();

  [[nodiscard]] const Topology& topology() const { return *sandbox.world().topology; }
  [[nodiscard]] const State& state() const { return sandbox.world().state; }

  // With the scene's source before the message.
  [[nodiscard]] Error error(std::string_view message) const;
  [[nodiscard]] Index index_of(std::string_view name) const;
  [[nodiscard]] const Object& object(std::string_view name) const {
    return topology().objects[index_of(name)];
  }
  // Throws unless its length is finite and at most 10⁹.
  [[nodiscard]] Vec3 checked(const Vector3& v, std::string_view what) const;

  // Every change goes through one of these three.
  void apply(const Command& command);
  void edit(Scene scene);
  void step();

  // The contacts of a world's last step, from its log.
  static std::vector<Contact> contacts_of(const ImpulseLog& log, const Topology& topology);

  Sandbox sandbox;
  std::map<std::string, Index, std::less<>> index_by_name;  // of the objects

  // Views point into the state's positions, and own this. It is empty until the state is to change,
  // and then takes that array.
  std::shared_ptr<std::vector<Vec3>> viewed;
  std::optional<Readings> readings;  // once a measure has been asked for

  std::vector<Break> breaks;
  std::vector<Contact> contacts;
  bool logs_impulses = false;
  std::optional<Run> before_step;  // until it does, so that the last step can be taken again

 private:
  void begin_change();
  void index_names();
};

}  // namespace taut
