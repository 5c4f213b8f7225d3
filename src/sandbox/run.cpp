#include "sandbox/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "io/errors.hpp"
#include "physics/edits.hpp"
#include "physics/fracture/tearer.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/point_ref.hpp"
#include "physics/model/step_inputs.hpp"
#include "physics/queries.hpp"
#include "sandbox/world_edits.hpp"
#include "scene/build.hpp"
#include "scene/checks.hpp"
#include "scene/edits.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

std::shared_ptr<const Scene> with_change(const Scene& scene, const Change& change) {
  auto changed = std::make_shared<Scene>(scene);
  change_scene(*changed, change);
  return changed;
}

void drop_overridden(std::vector<Change>& changes, std::string_view path) {
  std::erase_if(changes, [&](const Change& earlier) { return overrides(path, earlier.path); });
}

void check_finite(double size, std::string_view what) {
  if (!std::isfinite(size)) throw InputError(fmt::format("{} must be finite", what));
}

// Rigid links between light particles stretch further under the same load, so a large increase in
// mass tightens them and counts as a change.
bool same_rigid_links(const Topology& old, const Topology& changed, Index object) {
  return std::ranges::equal(
      old.objects[object].links, changed.objects[object].links, [&](Index a, Index b) {
        return old.links[a].rest_length() == changed.links[b].rest_length() &&
               changed.particles[changed.links[b].a].mass <=
                   4 * old.particles[old.links[a].a].mass &&
               (old.materials[old.links[a].material].stiffness == rigid) ==
                   (changed.materials[changed.links[b].material].stiffness == rigid);
      });
}

// Balloons are built against the air pressure at which they were filled, not the current one.
World rebuild(Scene scene, double filling_pressure, std::span<const Terrain> cached_terrains = {}) {
  const WorldSettings settings = build_world_settings(scene.world);
  scene.world.set("air_pressure", filling_pressure);
  World world = build_world(scene, cached_terrains);
  world.settings = settings;
  return world;
}

EditEffect effect_of(const Settings& before, const Settings& after) {
  if (same_settings(before, after)) return EditEffect::unchanged;
  const bool rebuilds = std::ranges::any_of(after.declarations(), [&](const Setting& setting) {
    return !setting.live && before.value(setting.key) != after.value(setting.key);
  });
  return rebuilds ? EditEffect::restarted : EditEffect::tuned;
}

// `world` with its objects in the new scene's order. Particles, links and bodies keep their
// indices.
World with_objects_reordered(World world, std::span<const Index> old_indices) {
  const Topology& old = *world.topology;
  auto topology = std::make_shared<Topology>(old);
  std::vector<Index> new_indices(old.objects.size(), no_index);
  topology->objects.assign(old_indices.size(), {});
  const std::vector<ObjectControl> controls = world.state.control.objects;
  world.state.control.objects.assign(controls.empty() ? 0 : old_indices.size(), {});
  const std::vector<double> phases = world.state.phase;
  world.state.phase.assign(phases.empty() ? 0 : old_indices.size(), 0);
  std::vector<std::vector<double>> internal = std::move(world.state.internal);
  world.state.internal.assign(internal.empty() ? 0 : old_indices.size(), {});
  for (Index i = 0; i < old_indices.size(); ++i) {
    if (old_indices[i] == no_index) continue;
    if (!internal.empty()) world.state.internal[i] = std::move(internal[old_indices[i]]);
    topology->objects[i] = old.objects[old_indices[i]];
    if (!controls.empty()) world.state.control.objects[i] = controls[old_indices[i]];
    if (!phases.empty()) world.state.phase[i] = phases[old_indices[i]];
    new_indices[old_indices[i]] = i;
  }
  for (Tear& tear : topology->tears) tear.object = new_indices[tear.object];
  std::erase_if(topology->tears, [](const Tear& tear) { return tear.object == no_index; });
  world.topology = std::move(topology);
  world.state.contacts.clear();  // they and the mouse constraint hold old body indices
  world.state.particle_contacts.clear();
  world.state.contact_loads.clear();
  world.state.mouse.reset();
  return world;
}

bool needs_an_object(const Event& event) {
  return event.cut || (!event.blast && !event.fire && changes_an_object(event.change));
}

bool alters_an_object(const Command& command) {
  const auto* change = std::get_if<Change>(&command);
  return change != nullptr ? changes_an_object(*change) : std::holds_alternative<Pin>(command);
}

std::optional<std::string> find_event_error(const Scene& scene) {
  try {
    check_events(scene, 0);
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

void check_point_ref(const World& world, const PointRef& point_ref) {
  if (point_ref.body == no_index) {
    for (const Index particle : point_ref.particles) check_particle(world, particle);
  } else if (point_ref.body >= world.topology->bodies.size()) {
    throw InputError(fmt::format("there is no body {}", point_ref.body));
  }
  check_finite(length(point_ref.position(world.state)) + point_ref.weights[0], "the point to hold");
}

void check_particle(const World& world, Index particle) {
  if (particle >= world.topology->particles.size()) {
    throw InputError(fmt::format("there is no particle {}", particle));
  }
}

Run::Run(Scene scene) {
  const std::shared_ptr<const SavedState> saved_state =
      scene.saved_states.empty() ? nullptr : scene.saved_states.front();
  scene.saved_states.clear();
  authored_ = scene_ = std::make_shared<const Scene>(std::move(scene));
  find_hooked_objects();
  if (!saved_state) {
    world_ = build_world(*scene_);
    call(&SandboxHooks::place);
    return;
  }
  in_scene_file(authored_->source, [&] {
    has_given_motion_ = true;
    events_fired_ = saved_state->events_fired;
    event_changes_ = saved_state->event_changes;
    for (const Change& change : event_changes_) scene_ = with_change(*scene_, change);
    world_ = rebuild(*scene_, saved_state->state.filling_pressure);
    replay_tears(world_, saved_state->tears);
    pin_split_particles(world_, saved_state->split_pins);
    restore_state(saved_state->state, world_);
    if (saved_state->setup_hash != hash_rigid_setup(world_))
      std::ranges::for_each(world_.state.bodies, wake);
    features_ = saved_state->features;
    call(&SandboxHooks::place);
  });
}

Run::Run(Scene scene, const Run& running) {
  scene.saved_states.clear();
  const Clock& clock = running.world_.state.clock;
  has_given_motion_ = running.has_given_motion_;
  if (clock.steps == 0 && !has_given_motion_) {
    *this = Run(std::move(scene));
    return;
  }
  Scene before = running.scene();
  if (const std::optional<Index> renamed = find_renamed(before, scene)) {
    rename_object(before, *renamed, scene.objects[*renamed].name);
  }

  // Reapply the changes that past events made, but for those that the user has since replaced.
  const auto was_replaced = [&](const Event& event) {
    const auto is_same = [&](const Event& fired) {
      return fired.at == event.at && fired.change.path == event.change.path;
    };
    return std::ranges::any_of(running.authored_->events | std::views::take(running.events_fired_),
                               is_same) &&
           std::ranges::count(running.event_changes_, event.change.path, &Change::path) == 0;
  };
  authored_ = std::make_shared<const Scene>(scene);
  const double last_start = clock.time() - (1 - 1e-6) * clock.timestep;
  for (const Event& event : authored_->events) {
    if (event.at > last_start || clock.steps == 0) break;
    ++events_fired_;
    if (event.change.path.empty() || was_replaced(event)) continue;
    change_scene(scene, event.change);
    drop_overridden(event_changes_, event.change.path);
    event_changes_.push_back(event.change);
  }
  scene_ = event_changes_.empty() ? authored_ : std::make_shared<const Scene>(scene);
  find_hooked_objects();
  world_ = rebuild(scene, running.world_.state.filling_pressure);

  const std::vector<Index> old_indices = find_old_indices(before, scene);
  const auto effect = [&](Index i) {
    if (old_indices[i] == no_index) return EditEffect::restarted;
    return effect_of(before.objects[old_indices[i]].settings, scene.objects[i].settings);
  };
  transfer_state(with_objects_reordered(running.world_, old_indices), world_, effect);
  relax_rigid_links(world_, [&](Index i) { return effect(i) != EditEffect::unchanged; });
  adapt_to_substep_change(world_, running.world_.substep_length());
  std::ranges::for_each(world_.state.bodies, wake);
  const auto kept = [&](const std::string& name) {
    const std::optional<Index> object = index_of(scene, name);
    return object && effect(*object) != EditEffect::restarted;
  };
  features_ = running.features_;
  for (const SandboxHooks& hooks : sandbox_hooks()) {
    if (hooks.prune != nullptr) hooks.prune(features_, kept);
  }
  call(&SandboxHooks::place);
}

SavedState Run::saved_state() const {
  return {.state = world_.state,
          .events_fired = events_fired_,
          .event_changes = event_changes_,
          .setup_hash = hash_rigid_setup(world_),
          .tears = world_.topology->tears,
          .split_pins = find_split_pins(*world_.topology),
          .features = features_};
}

void Run::apply(const Command& command) {
  std::visit([this](const auto& what) { perform(what); }, command);
}

void Run::prepare_step() {
  const double now = world_.state.clock.time() + 1e-6 * world_.settings.timestep;
  const std::vector<Event>& events = authored_->events;
  while (events_fired_ < events.size() && events[events_fired_].at <= now) {
    if (events[events_fired_].cut) {
      fire_cuts(now);
      continue;
    }
    const Event& event = events[events_fired_++];
    if (event.blast) {
      perform(*event.blast);
      continue;
    }
    if (event.fire) {
      perform(*event.fire);
      continue;
    }
    apply_change(event.change);
    drop_overridden(event_changes_, event.change.path);
    event_changes_.push_back(event.change);
  }
  if (world_.state.clock.steps == 0)
    relax_rigid_links(world_, [](Index /*object*/) { return true; });
}

void Run::finish_step() {
  call(&SandboxHooks::record);
  call(&SandboxHooks::place);
}

void Run::find_hooked_objects() {
  for (const SandboxHooks& hooks : sandbox_hooks()) {
    for (Index i = 0; i < scene_->objects.size(); ++i) {
      if (scene_->objects[i].type == hooks.type) hooked_objects_.emplace_back(i, &hooks);
    }
  }
}

void Run::call(SandboxHooks::Hook SandboxHooks::* hook, Index only) {
  for (const auto& [object, hooks] : hooked_objects_) {
    if (hooks->*hook == nullptr || (only != no_index && object != only)) continue;
    (hooks->*hook)(*scene_, object, world_, features_);
  }
}

// Consecutive cuts are applied together. They index links as built, before any tear.
void Run::fire_cuts(double now) {
  std::vector<Cut> cuts;
  for (const Event& event : std::span(authored_->events).subspan(events_fired_)) {
    if (!event.cut || event.at > now) break;
    cuts.push_back(*event.cut);
  }
  events_fired_ += cuts.size();
  std::shared_ptr<const Topology> built = world_.topology;
  if (!built->tears.empty()) {
    built = rebuild(*scene_, world_.state.filling_pressure, built->terrains).topology;
  }
  in_scene_file(authored_->source, [&] { cut_links(world_, *built, cuts); });
}

void Run::set_view(const Settings& view) {
  if (authored_->view.given() == view.given()) return;
  auto authored = std::make_shared<Scene>(*authored_);
  auto scene = std::make_shared<Scene>(*scene_);
  authored->view = scene->view = view;
  for (const Change& change : event_changes_) {
    if (change.path.starts_with("view.")) change_scene(*scene, change);
  }
  authored_ = std::move(authored);
  scene_ = std::move(scene);
}

void Run::perform(const Change& change) {
  const bool same = authored_ == scene_;
  const auto authored = same ? nullptr : with_change(*authored_, change);
  apply_change(change);
  authored_ = same ? scene_ : authored;

  // An event may have set more than this change replaces: `*.mass` against `rope.mass`. Listing the
  // change after the event makes the user's value win when a saved run is resumed.
  drop_overridden(event_changes_, change.path);
  const auto wider = [&](const Change& event) { return overrides(event.path, change.path); };
  if (std::ranges::any_of(event_changes_, wider)) event_changes_.push_back(change);
}

void Run::perform(const Grab& grab) {
  check_point_ref(world_, grab.point_ref);
  perform(Release{});
  world_.state.mouse =
      MouseConstraint{.grabbed = grab.point_ref, .target = grab.point_ref.position(world_.state)};
}

void Run::perform(const Drag& drag) {
  if (world_.state.mouse && std::isfinite(length(drag.target))) {
    world_.state.mouse->target = drag.target;
  }
}

void Run::perform(const Release& /*release*/) {
  const Index pin = grabbed_pin(*world_.topology, world_.state.mouse);
  if (pin != no_index) world_.state.velocity[pin] = Vec3(0);
  world_.state.mouse.reset();
}

void Run::perform(const Pin& pin) {
  check_particle(world_, pin.particle);
  const Topology& topology = *world_.topology;
  const Object& object = topology.objects[topology.particles[pin.particle].object];
  if (topology.particles[pin.particle].split_from != no_index) {
    pin_split_particles(world_, {&pin.particle, 1}, pin.pinned);
    return;
  }
  Value::List pins;
  const std::size_t built = count_built_particles(topology, object);
  for (std::size_t i = 0; i < built; ++i) {
    const Index particle = object.particles[i];
    if (particle == pin.particle ? pin.pinned : topology.particles[particle].pinned) {
      pins.emplace_back(static_cast<double>(i));
    }
  }
  perform(Change{.path = object.name + ".pins", .value = std::move(pins)});
}

void Run::perform(const Push& push) {
  check_point_ref(world_, push.point_ref);
  check_finite(length(push.impulse), "a push");
  taut::apply_impulse(world_, push.point_ref, push.impulse);
  has_given_motion_ = true;
}

void Run::perform(const Blast& blast) {
  check_finite(length(blast.point) + blast.speed, "a blast's point and speed");
  taut::blast(world_, blast.point, blast.speed);
}

void Run::perform(const Slice& stroke) {
  for (std::size_t i = 0; i < 2; ++i) {
    check_finite(length(stroke.origins[i]) + length(stroke.directions[i]), "a knife's stroke");
  }
  slice(world_, stroke);
}

void Run::perform(const Fire& fire) {
  call(&SandboxHooks::fire, find_firing_object(*scene_, fire.object));
}

void Run::perform(const Reload& reload) {
  call(&SandboxHooks::reload, find_firing_object(*scene_, reload.object));
  call(&SandboxHooks::place);
}

void Run::perform(const SetVelocities& velocities) {
  const Topology& topology = *world_.topology;
  State& state = world_.state;
  for (const auto& [particle, velocity] : velocities.of_particles) {
    check_particle(world_, particle);
    check_finite(length(velocity), "a velocity");
  }
  for (const auto* list : {&velocities.of_bodies, &velocities.angular}) {
    for (const auto& [body, velocity] : *list) {
      check_point_ref(world_, {.body = body});
      check_finite(length(velocity), "a velocity");
    }
  }
  for (const auto& [particle, velocity] : velocities.of_particles) {
    if (!topology.particles[particle].pinned) state.velocity[particle] = velocity;
  }
  place_embedded(topology, state);
  const auto set = [&](const auto& list, Vec3 BodyState::* member) {
    for (const auto& [body, velocity] : list) {
      if (topology.bodies[body].is_static) continue;
      state.bodies[body].*member = velocity;
      wake(state.bodies[body]);
    }
  };
  set(velocities.of_bodies, &BodyState::velocity);
  set(velocities.angular, &BodyState::angular_velocity);
  has_given_motion_ = true;
}

void Run::perform(const StepInputs& inputs) {
  for (const auto& move : inputs.pins) check_finite(length(move.target), "a target");
  for (const auto& [body, target] : inputs.bodies)
    check_finite(length(target.position) + length(target.orientation), "a target");
  for (const auto& each : inputs.particle_forces) check_finite(length(each.force), "a force");
  for (const auto& [body, point, force, torque] : inputs.body_forces)
    check_finite(length(point) + length(force) + length(torque), "a force, its point and a torque");
  add_inputs(world_, inputs);
  has_given_motion_ = true;
}

void Run::apply_change(const Change& change) {
  std::shared_ptr<const Scene> changed = with_change(*scene_, change);
  if (change.path.starts_with("world.")) {
    const double h = world_.substep_length();
    world_.settings = build_world_settings(changed->world);
    std::ranges::for_each(world_.state.bodies, wake);
    adapt_to_substep_change(world_, h);
  } else if (!change.path.starts_with("view.")) {
    const Setting& setting = setting_at(*changed, change.path);
    const auto unchanged = [&](Index i) {
      return scene_->objects[i].settings.given() == changed->objects[i].settings.given();
    };
    std::vector<Terrain> cached_terrains = world_.topology->terrains;
    std::erase_if(cached_terrains,
                  [&](const Terrain& terrain) { return !unchanged(terrain.object); });
    World rebuilt = rebuild(*changed, world_.state.filling_pressure, cached_terrains);
    const bool sets_velocity = setting.key == "velocity" || setting.key == "spin";
    const State initial = sets_velocity ? rebuilt.state : State();
    transfer_state(world_, rebuilt, [&](Index i) {
      if (unchanged(i)) return EditEffect::unchanged;
      return setting.live ? EditEffect::tuned : EditEffect::restarted;
    });
    for (Index i = 0; sets_velocity && i < changed->objects.size(); ++i) {
      const SceneObject& object = changed->objects[i];
      const bool targeted =
          change.path.starts_with("*.") || change.path.starts_with(object.name + ".");
      if (targeted && object.settings.find(setting.key) != nullptr) {
        apply_initial_velocity(initial, rebuilt, i, setting.key == "spin");
      }
    }
    relax_rigid_links(rebuilt, [&](Index i) {
      return !same_rigid_links(*world_.topology, *rebuilt.topology, i);
    });
    world_ = std::move(rebuilt);
  }
  scene_ = std::move(changed);
  if (!change.path.starts_with("view.")) call(&SandboxHooks::place);
}

void check_events(const Scene& scene, double now) {
  if (scene.events.empty()) return;
  Scene trial = scene;
  std::shared_ptr<const Topology> built;
  for (const Event& event : scene.events) {
    if (!needs_an_object(event)) continue;
    if (event.cut) {
      if (event.at < now) continue;
      if (!built) built = build_world(trial).topology;
      in_scene_file(scene.source, [&] { link_to_cut(*built, *event.cut); });
      continue;
    }
    try {
      change_scene(trial, event.change);
      built = build_world(trial).topology;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} (after the event at {} s that sets {})", error.what(),
                                   event.at, event.change.path));
    }
  }
}

void check_events_stay_valid(const Run& run, std::span<const Command> commands) {
  if (std::ranges::none_of(run.authored().events, needs_an_object) ||
      std::ranges::none_of(commands, alters_an_object)) {
    return;
  }
  Run trial = run;
  for (const Command& command : commands) trial.apply(command);
  const std::optional<std::string> error = find_event_error(trial.authored());
  if (!error || find_event_error(run.authored())) return;
  throw InputError(
      fmt::format("That would leave an event impossible; change it first. {}", *error));
}

}  // namespace taut
