#include "taut/simulation.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <map>

#include "io/files.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "physics/queries.hpp"
#include "sandbox/run.hpp"
#include "sandbox/sandbox.hpp"
#include "scene/checks.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

// The exceptions of the layers below are not public.
template <typename Action>
auto with_public_errors(const Action& action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
}

std::vector<Vector3> gather(const Object& object, const State& state,
                            const std::vector<Vec3>& of_particles, Vec3 BodyState::* of_body) {
  std::vector<Vector3> vectors;
  vectors.reserve(object.particles.size() + object.bodies.size());
  const auto add = [&](const Vec3& vector) { vectors.push_back({vector.x, vector.y, vector.z}); };
  for (const Index particle : object.particles) add(of_particles[particle]);
  for (const Index body : object.bodies) add(state.bodies[body].*of_body);
  return vectors;
}

}  // namespace

struct Simulation::Impl {
  explicit Impl(const Scene& scene) : sandbox(variant_of(scene, 0), 0) {
    for (const SceneObject& each : scene.objects)
      index_by_name.emplace(each.name, index_by_name.size());
  }

  [[nodiscard]] const Topology& topology() const { return *sandbox.world().topology; }
  [[nodiscard]] const State& state() const { return sandbox.world().state; }

  [[nodiscard]] const Object& object(std::string_view name) const {
    const auto found = index_by_name.find(name);
    if (found != index_by_name.end()) return topology().objects[found->second];
    const auto names = names_of(topology().objects, &Object::name);
    throw Error(fmt::format("{}: there is no object {}; {}", sandbox.scene().source,
                            json_string(name),
                            names.empty() ? "the scene is empty" : suggest(name, names)));
  }

  void set(std::string_view path, const Value& value) {
    with_public_errors([&] {
      in_scene_file(sandbox.original().source, [&] {
        const Command change = Change{canonical_path(sandbox.scene(), std::string(path)), value};
        check_events_stay_valid(sandbox.run(), {&change, 1});
        sandbox.apply(change);
      });
    });
  }

  Sandbox sandbox;
  std::map<std::string, std::size_t, std::less<>> index_by_name;  // of the objects, by name
};

Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation Simulation::load(const std::string& preset_or_path) {
  return with_public_errors(
      [&] { return Simulation(std::make_unique<Impl>(load_scene(preset_or_path))); });
}

Simulation Simulation::from_json(std::string_view json) {
  return with_public_errors(
      [&] { return Simulation(std::make_unique<Impl>(read_scene(json, "scene"))); });
}

void Simulation::step() {
  const std::optional<BlowUp> blow_up = with_public_errors([&] { return impl_->sandbox.step(); });
  if (blow_up) throw BlowUpError(blow_up->message());
}

double Simulation::time() const {
  return impl_->sandbox.time();
}

double Simulation::timestep() const {
  return impl_->sandbox.world().settings.timestep;
}

void Simulation::set(std::string_view path, double number) {
  // JSON cannot hold such a number, so the checks further in do not expect one.
  if (!std::isfinite(number)) {
    throw Error(
        fmt::format("{}: {}: must be finite, not {}", impl_->sandbox.scene().source, path, number));
  }
  impl_->set(path, number);
}

void Simulation::set(std::string_view path, std::string_view json) {
  impl_->set(path, parse_json_or_word(json));
}

void Simulation::save(const std::filesystem::path& file) const {
  with_public_errors([&] { write_file(file, write_scene(impl_->sandbox.snapshot(), file)); });
}

std::vector<std::string> Simulation::objects() const {
  std::vector<std::string> names;
  for (const Object& object : impl_->topology().objects) names.push_back(object.name);
  return names;
}

std::vector<Vector3> Simulation::positions(std::string_view object) const {
  const State& state = impl_->state();
  return gather(impl_->object(object), state, state.position, &BodyState::position);
}

std::vector<Vector3> Simulation::velocities(std::string_view object) const {
  const State& state = impl_->state();
  return gather(impl_->object(object), state, state.velocity, &BodyState::velocity);
}

std::vector<Quaternion> Simulation::orientations(std::string_view object) const {
  std::vector<Quaternion> quaternions;
  for (const Index body : impl_->object(object).bodies) {
    const Quat& q = impl_->state().bodies[body].orientation;
    quaternions.push_back({q.w, q.x, q.y, q.z});
  }
  return quaternions;
}

std::vector<std::array<std::size_t, 2>> Simulation::links(std::string_view object) const {
  const Object& found = impl_->object(object);
  if (found.particles.empty()) return {};  // a tie's link joins the particles of other objects
  std::vector<std::array<std::size_t, 2>> ends;
  for (const Index index : found.links) {
    const Link& link = impl_->topology().links[index];
    ends.push_back({local_index(found, link.a), local_index(found, link.b)});
  }
  return ends;
}

std::vector<std::array<std::size_t, 3>> Simulation::triangles(std::string_view object) const {
  const Object& found = impl_->object(object);
  std::vector<std::array<std::size_t, 3>> corners;
  for (const Index index : found.triangles) {
    const auto [a, b, c] = impl_->topology().triangles[index];
    corners.push_back({local_index(found, a), local_index(found, b), local_index(found, c)});
  }
  return corners;
}

}  // namespace taut
