// Reading a simulation.

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "io/json.hpp"
#include "lab/step_preview.hpp"
#include "library/simulation_impl.hpp"
#include "physics/gpu_solver.hpp"
#include "physics/queries.hpp"
#include "physics/world_ray.hpp"
#include "scene/checks.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

std::vector<Vector3> gather(const Object& object, const State& state,
                            const std::vector<Vec3>& of_particles, Vec3 BodyState::* of_body) {
  std::vector<Vector3> vectors;
  vectors.reserve(object.particles.size() + object.bodies.size());
  for (const Index particle : object.particles)
    vectors.push_back(to_public(of_particles[particle]));
  for (const Index body : object.bodies) vectors.push_back(to_public(state.bodies[body].*of_body));
  return vectors;
}

std::string name_of(const Topology& topology, Index object) {
  return object == no_index ? "world" : topology.objects[object].name;
}

std::optional<std::size_t> place_of_body(const Topology& topology, Index body) {
  if (body == no_index) return std::nullopt;
  const std::vector<Index>& bodies = topology.objects[topology.bodies[body].object].bodies;
  return std::ranges::find(bodies, body) - bodies.begin();
}

}  // namespace

std::vector<std::string> Simulation::objects() const {
  std::vector<std::string> names;
  for (const Object& object : impl_->topology().objects) names.push_back(object.name);
  return names;
}

std::string Simulation::get(std::string_view path) const {
  const Scene& scene = impl_->sandbox.scene();
  std::string json;
  with_public_errors([&] {
    in_scene_file(scene.source, [&] {
      json = taut::to_json(effective_value_at(scene, canonical_path(scene, std::string(path))));
    });
  });
  return json;
}

// As in the window, the forces before a first step are those that it would have.
double Simulation::measure(std::string_view path) const {
  const Sandbox& sandbox = impl_->sandbox;
  try {
    const MeasureId id =
        find_measure(impl_->topology(), canonical_path(sandbox.scene(), std::string(path)));
    if (!impl_->readings) {
      const std::optional<std::vector<Vec3>>& accelerations = sandbox.accelerations();
      impl_->readings = accelerations
                            ? take_readings(sandbox.world(), sandbox.step_seconds(), *accelerations)
                            : preview_step(sandbox).readings;
    }
    return (*impl_->readings)[id];
  } catch (const std::runtime_error& error) {
    throw impl_->error(error.what());
  }
}

std::vector<Vector3> Simulation::positions(std::string_view object) const {
  const State& state = impl_->state();
  return gather(impl_->object(object), state, state.position, &BodyState::position);
}

std::vector<Vector3> Simulation::velocities(std::string_view object) const {
  const State& state = impl_->state();
  return gather(impl_->object(object), state, state.velocity, &BodyState::velocity);
}

PositionView Simulation::position_view(std::string_view object) const {
  static_assert(sizeof(Vector3) == sizeof(Vec3) && alignof(Vector3) == alignof(Vec3));
  const std::vector<Index>& particles = impl_->object(object).particles;
  if (particles.empty() || particles.back() - particles.front() + 1 != particles.size()) {
    const auto copy = std::make_shared<const std::vector<Vector3>>(positions(object));
    return {{copy, copy->data()}, copy->size()};
  }
  if (!impl_->viewed) impl_->viewed = std::make_shared<std::vector<Vec3>>();
  const auto* first = reinterpret_cast<const Vector3*>(&impl_->state().position[particles.front()]);
  return {{impl_->viewed, first}, particles.size()};
}

std::vector<Quaternion> Simulation::orientations(std::string_view object) const {
  std::vector<Quaternion> quaternions;
  for (const Index body : impl_->object(object).bodies) {
    const Quat& q = impl_->state().bodies[body].orientation;
    quaternions.push_back({q.w, q.x, q.y, q.z});
  }
  return quaternions;
}

std::vector<Vector3> Simulation::angular_velocities(std::string_view object) const {
  std::vector<Vector3> vectors;
  for (const Index body : impl_->object(object).bodies)
    vectors.push_back(to_public(impl_->state().bodies[body].angular_velocity));
  return vectors;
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

std::optional<Hit> Simulation::cast_ray(const Vector3& origin, const Vector3& direction,
                                        double max_distance) const {
  const Vec3 from = impl_->checked(origin, "a ray's origin");
  Vec3 along = impl_->checked(direction, "a ray's direction");
  if (length(along) == 0) throw impl_->error("a ray's direction must not be zero");
  if (!(max_distance >= 0))
    throw impl_->error(fmt::format("a ray's length must be at least 0, not {}", max_distance));
  along = normalize(along);
  const std::optional<WorldHit> hit =
      taut::cast_ray(impl_->sandbox.world(), from, along, max_distance);
  if (!hit) return std::nullopt;
  const Topology& topology = impl_->topology();
  return Hit{.object = name_of(topology, hit->object),
             .part = hit->particle != no_index
                         ? local_index(topology.objects[hit->object], hit->particle)
                         : place_of_body(topology, hit->body),
             .distance = hit->distance,
             .point = to_public(from + hit->distance * along),
             .normal = to_public(hit->normal)};
}

std::vector<Contact> Simulation::Impl::contacts_of(const ImpulseLog& log,
                                                   const Topology& topology) {
  std::vector<Contact> contacts;
  for (const auto& [sides, sum] : log.sums()) {
    const auto& [a, b] = sides;
    contacts.push_back(
        {.objects = {name_of(topology, a.object), name_of(topology, b.object)},
         .bodies = {place_of_body(topology, a.body), place_of_body(topology, b.body)},
         .point = to_public(sum.weighted_point / sum.weight),
         .normal_impulse = to_public(sum.normal),
         .friction_impulse = to_public(sum.friction)});
  }
  return contacts;
}

std::vector<Contact> Simulation::contacts() const {
  if (impl_->before_step) {
    Sandbox again(*impl_->before_step);
    ImpulseLog log;
    with_public_errors([&] { again.step(&log); });
    impl_->contacts = Impl::contacts_of(log, *again.world().topology);
    impl_->before_step.reset();
  }
  impl_->logs_impulses = true;
  return impl_->contacts;
}

std::vector<Break> Simulation::breaks() const {
  return impl_->breaks;
}

std::string Simulation::fallback() const {
  return gpu_fallback_reason(impl_->sandbox.world());
}

}  // namespace taut
