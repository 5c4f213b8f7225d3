#include "sandbox/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "physics/queries.hpp"
#include "platform/profile.hpp"
#include "scene/solver_kinds.hpp"

namespace taut {
namespace {

const Object* find_blown_up_object(const World& world) {
  const Topology& topology = *world.topology;
  if (const std::optional<Index> particle = find_blown_up_particle(world.state)) {
    return &topology.objects[topology.particles[*particle].object];
  }
  const std::optional<Index> body = find_blown_up_body(world.state);
  return body ? &topology.objects[topology.bodies[*body].object] : nullptr;
}

std::string advice_for(const World& world, const Object& object) {
  // Rigid bodies do not depend on the particle solver.
  const Method solver = object.bodies.empty() ? world.settings.solver : Method::xpbd;
  if (solver == Method::euler) {
    return "Explicit Euler gains energy in every substep: raise substeps, add link damping, or "
           "choose another solver.";
  }
  if (kind_of(solver).uses_forces) {
    return fmt::format(
        "This solver needs substeps that are short against the fastest vibration: raise "
        "substeps, lower {}, or choose the xpbd solver.",
        object.chamber != no_index ? "the pressure or the stiffness" : "the stiffness");
  }
  if (world.settings.controls_error())
    return "Lower the timestep, or the speeds and forces that act on it.";
  return "Raise substeps, or lower the speeds and forces that act on it.";
}

std::optional<BlowUp> find_blow_up(const World& world) {
  const double time = world.state.clock.time();
  if (const Object* object = find_blown_up_object(world))
    return BlowUp{.object = object->name, .time = time, .advice = advice_for(world, *object)};
  const std::optional<Index> crowded = find_crowded_object(world);
  if (!crowded) return std::nullopt;
  return BlowUp{.object = world.topology->objects[*crowded].name,
                .time = time,
                .advice =
                    "Too many particles are in one place to collide: move them apart, lower their "
                    "thickness or their speed, or turn self_collision off."};
}

// A previous position for a particle that this step split off: the nearest one among the particles
// that share its origin.
Vec3 previous_position(const World& world, std::span<const Vec3> previous, std::size_t added) {
  const std::vector<Particle>& particles = world.topology->particles;
  const auto distance_to = [&](std::size_t i) {
    return distance(previous[i], world.state.position[added]);
  };
  std::size_t nearest = particles[added].split_from;
  for (std::size_t i = previous.size() - 1; particles[i].split_from != no_index; --i) {
    if (particles[i].split_from == particles[added].split_from &&
        distance_to(i) < distance_to(nearest))
      nearest = i;
  }
  return previous[nearest];
}

Vec3 centre_velocity(const Topology& topology, const State& state, Index object) {
  Vec3 momentum(0);
  double mass = 0;
  for (const Index i : topology.objects[object].particles) {
    momentum += topology.particles[i].mass * state.velocity[i];
    mass += topology.particles[i].mass;
  }
  for (const Index i : topology.objects[object].bodies) {
    momentum += topology.bodies[i].mass * state.bodies[i].velocity;
    mass += topology.bodies[i].mass;
  }
  return mass > 0 ? momentum / mass : Vec3(0);
}

}  // namespace

std::string BlowUp::message() const {
  return fmt::format("{} blew up at {:.4g} s. {}", json_string(object), time, advice);
}

Sandbox::Sandbox(Scene scene, std::size_t timeline_bytes)
    : original_(std::move(scene)),
      run_(original_),
      timeline_(timeline_bytes),
      previous_(world().state) {
  check_events(authored(), time());
  timeline_.on_step(run_);
}

Sandbox::Sandbox(Scene scene, const Sandbox& running, std::size_t timeline_bytes)
    : original_(std::move(scene)),
      run_(original_, running.run_),
      timeline_(timeline_bytes),
      previous_(world().state) {
  check_events(authored(), time());
  timeline_.on_step(run_);
}

Sandbox::Sandbox(const Run& run)
    : original_(run.authored()), run_(run), timeline_(0), previous_(world().state) {}

void Sandbox::find_accelerations() const {
  const std::shared_ptr<const Topology> before = std::exchange(stepped_from_, nullptr);
  if (!before) return;
  const World& after = world();
  accelerations_.emplace(before->objects.size());
  for (Index i = 0; i < before->objects.size(); ++i) {
    (*accelerations_)[i] = (centre_velocity(*after.topology, after.state, i) -
                            centre_velocity(*before, previous_, i)) /
                           after.state.clock.timestep;
  }
}

void Sandbox::forget_accelerations() {
  stepped_from_.reset();
  accelerations_.reset();
}

Scene Sandbox::snapshot() const {
  Scene scene = authored();
  scene.saved_states = {std::make_shared<const SavedState>(run_.saved_state())};
  return scene;
}

void Sandbox::apply(const Command& command) {
  find_accelerations();
  const std::shared_ptr<const Topology> before = world().topology;
  run_.apply(command);
  if (changes_view(command)) return;

  const bool in_the_past = steps() < timeline_.latest().steps;
  timeline_.record(world().state.clock, command);
  if (teleports(command) || world().topology != before) previous_ = world().state;

  // A mouse constraint in the past was only being replayed, and its Release was just discarded.
  if (in_the_past && world().state.mouse && !std::holds_alternative<Grab>(command))
    apply(Release{});
}

std::optional<BlowUp> Sandbox::step(ImpulseLog* log) {
  forget_accelerations();
  run_.prepare_step();
  const ProfileScope profile_scope(Phase::blow_up_guard);
  World& world = run_.world();
  previous_ = world.state;
  const std::shared_ptr<const Topology> untorn = world.topology;

  const Stopwatch stopwatch;
  taut::step(world, log);
  step_seconds_ = stopwatch.seconds();

  if (std::optional<BlowUp> blow_up = find_blow_up(world)) {
    world.state = previous_;
    world.state.inputs = {};
    world.topology = untorn;
    return blow_up;
  }
  // Particles that tears have added need a previous position too, for interpolation.
  for (std::size_t i = previous_.position.size(); i < world.state.position.size(); ++i) {
    previous_.position.push_back(previous_position(world, previous_.position, i));
  }
  stepped_from_ = untorn;
  const ProfileScope timeline_scope(Phase::timeline);
  run_.finish_step();
  timeline_.on_step(run_);
  const std::shared_ptr<const Topology> before = world.topology;
  if (!timeline_.commands().empty() && timeline_.commands().back().step >= steps())
    find_accelerations();
  if (timeline_.replay_commands(run_) || world.topology != before) previous_ = world.state;
  return std::nullopt;
}

std::vector<Vec3> Sandbox::release_positions() {
  std::vector<Vec3>& positions = run_.world().state.position;
  return std::exchange(positions, std::vector(positions));
}

void Sandbox::seek(std::int64_t step) {
  if (timeline_.empty()) return;
  step = std::clamp(step, timeline_.earliest().steps, timeline_.latest().steps);
  // The last step is always taken, for its accelerations.
  const Run& keyframe = timeline_.keyframe_before(std::max(step - 1, timeline_.earliest().steps));
  if (step < steps() || keyframe.world().state.clock.steps > steps()) {
    const Settings view = authored().view;
    forget_accelerations();
    run_ = keyframe;
    run_.set_view(view);
    timeline_.replay_commands(run_);
  }
  while (steps() < step) {
    try {
      if (this->step()) break;
    } catch (const InputError&) {
      continue;  // an event that was skipped the first time, too
    }
  }
  find_accelerations();
  previous_ = world().state;
}

void Sandbox::start(Scene scene) {
  run_ = Run(std::move(scene));
  forget_accelerations();
  previous_ = world().state;
  timeline_ = Timeline(timeline_.budget());
  timeline_.on_step(run_);
}

}  // namespace taut
