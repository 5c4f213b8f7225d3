#include "features/projectile/sandbox/shots.hpp"

#include <algorithm>

#include "physics/forces/air.hpp"
#include "physics/forces/body_air.hpp"
#include "physics/model/integration.hpp"
#include "sandbox/hooks.hpp"

namespace taut {
namespace {

Index ball_of(const World& world, Index launcher) {
  return world.topology->objects[launcher].bodies.front();
}

// How far a ball must rise to be clear of every floor.
double lift_above_floors(const World& world, const Vec3& centre, double radius) {
  double lift = 0;
  for (const Plane& plane : world.topology->planes) {
    const double depth = radius - dot(centre - plane.point, plane.normal);
    if (plane.normal.y > 0.5) lift = std::max(lift, depth / plane.normal.y);
  }
  if (const auto& bounds = world.settings.bounds)
    lift = std::max(lift, bounds->low.y + radius - centre.y);
  return lift;
}

// In semi-implicit Euler, as in leapfrog, velocity lags position by half a substep. Starting from
//   v(−h/2) = v₀ − (h/2)·(g + F_drag/m)
// makes the flight accurate to O(h²) rather than O(h).
Vec3 half_step_velocity(const World& world, Index ball, const Firing& firing) {
  const WorldSettings& settings = world.settings;
  const double q = settings.air_density * firing.drag / 2;
  if (q > 0 && world.state.clock.steps == 0) return firing.velocity();  // BodyAir handles this
  const double half_h = world.substep_length() / 2;
  const Vec3 wind = Wind::during_step(settings, world.state.clock).at(firing.muzzle());
  const AirLoad load = air_load(world.topology->bodies[ball], {}, {}, wind - firing.velocity(), q);
  // Under quadratic drag, 1/|u| grows linearly with time, where u is the airspeed. If drag would
  // stop the ball within a substep, that has no solution back to −h/2, so the time is clamped.
  const double drag_scale = 1 / (1 - std::min(half_h * load.rate, 0.5));
  const double time = half_h * load.rate > 0.5 ? 0.5 / load.rate : half_h;
  return firing.velocity() - half_h * settings.gravity -
         load.force * (drag_scale * time / firing.mass);
}

// The landing point of a ball that was fired from the sand and landed within its first step. Solves
// v·t + a·t²/2 = 0 for t, with a found from the position `after` that step.
Shot::Point first_step_landing(const Firing& firing, const Shot::Point& after) {
  const double rise = firing.velocity().y * after.time;
  const double fraction = rise > 0 ? rise / (rise + firing.foot.y - after.position.y) : 0;
  return {std::max(fraction, 1e-9) * after.time, mix(firing.muzzle(), after.position, fraction)};
}

// Removes a ball's cached contacts and mouse constraint. Call it before teleporting the ball.
void detach_ball(Index ball, State& state) {
  // Wake whatever rested on the ball, so that it falls.
  std::erase_if(state.contacts, [&](const CachedContact& contact) {
    if (contact.a != ball && contact.b != ball) return false;
    wake(state.bodies[contact.a]);
    if (contact.b < state.bodies.size()) wake(state.bodies[contact.b]);
    return true;
  });
  if (state.mouse && state.mouse->grabbed.body == ball) state.mouse.reset();
}

void fire(const Scene& scene, Index launcher, World& world, FeatureValues& values) {
  auto& shots = values.edit<Shots>();
  const std::string& name = scene.objects[launcher].name;
  const Firing firing = firing_of(scene, world, launcher);
  const Shot* last = last_shot(shots, name);
  shots.push_back(
      std::make_shared<const Shot>(Shot{.launcher = name,
                                        .number = last != nullptr ? last->number + 1 : 1,
                                        .firing = firing,
                                        .path = ShotPath().with({0, firing.muzzle()})}));
  const auto own = [&](const auto& shot) { return shot->launcher == name; };
  if (static_cast<std::size_t>(std::ranges::count_if(shots, own)) > max_shots)
    shots.erase(std::ranges::find_if(shots, own));

  const Index ball = ball_of(world, launcher);
  detach_ball(ball, world.state);
  world.state.bodies[ball] = {.position = firing.muzzle(),
                              .velocity = half_step_velocity(world, ball, firing)};
}

void reload(const Scene& scene, Index launcher, World& world, FeatureValues& values) {
  const std::string& name = scene.objects[launcher].name;
  std::erase_if(values.edit<Shots>(), [&](const auto& shot) { return shot->launcher == name; });
  detach_ball(ball_of(world, launcher), world.state);
}

// Extends the path of the launcher's last shot, and ends it if it landed in sand.
void record_ball(const Scene& scene, Index launcher, World& world, FeatureValues& values) {
  const SceneObject& object = scene.objects[launcher];
  const Shot* last = last_shot(values.get<Shots>(), object.name);
  const BodyState& ball = world.state.bodies[ball_of(world, launcher)];
  if (last == nullptr || last->in_sand) return;
  const double level = last->firing.foot.y;
  const bool in_sand = object.settings.flag("sand") && ball.position.y < level;
  if (!in_sand && (ball.asleep || last->path.size() + 1 >= max_shot_points)) return;

  const ShotPath& path = last->path;
  Shot::Point point{path.back().time + world.settings.timestep, ball.position};
  if (in_sand) {
    if (path.back().position.y > level && path.size() + 1 < max_shot_points) {
      point = point_at_level(path.with(point), path.size(), level);
    } else if (path.size() == 1) {
      point = first_step_landing(last->firing, point);
    }
    point.position.y = level;
  }
  auto shot = std::make_shared<Shot>(*last);
  shot->path = path.with(point);
  shot->in_sand = in_sand;
  *std::ranges::find_if(values.edit<Shots>(),
                        [&](const auto& each) { return each.get() == last; }) = std::move(shot);
}

// Puts a ball that is not in flight where it belongs: in the launcher, or in the sand.
void hold_ball(const Scene& scene, Index launcher, World& world, FeatureValues& values) {
  const Shot* last = last_shot(values.get<Shots>(), scene.objects[launcher].name);
  if (last != nullptr && !last->in_sand) return;
  const Vec3 position =
      last != nullptr ? last->path.back().position : firing_of(scene, world, launcher).muzzle();
  world.state.bodies[ball_of(world, launcher)] = {.position = position, .asleep = true};
}

void prune_shots(FeatureValues& values, const std::function<bool(const std::string&)>& kept) {
  std::erase_if(values.edit<Shots>(), [&](const auto& shot) { return !kept(shot->launcher); });
}

}  // namespace

std::vector<Index> find_launchers(const Scene& scene) {
  std::vector<Index> launchers;
  const ObjectType* type = &launcher_type();
  for (Index i = 0; i < scene.objects.size(); ++i) {
    if (scene.objects[i].type == type) launchers.push_back(i);
  }
  return launchers;
}

Firing firing_of(const Scene& scene, const World& world, Index launcher) {
  const Settings& own = scene.objects[launcher].settings;
  Firing firing{.foot = own.vector("position"),
                .heading = own.number("heading"),
                .height = own.number("height"),
                .speed = own.number("speed"),
                .angle = own.number("angle"),
                .mass = own.number("mass"),
                .diameter = own.number("diameter"),
                .drag = own.number("drag"),
                .gravity = world.settings.gravity,
                .wind = world.settings.wind,
                .air_density = world.settings.air_density};
  firing.height += lift_above_floors(world, firing.muzzle(), firing.diameter / 2);
  return firing;
}

const Shot* last_shot(const Shots& shots, std::string_view launcher) {
  const auto last = std::find_if(shots.rbegin(), shots.rend(),
                                 [&](const auto& shot) { return shot->launcher == launcher; });
  return last != shots.rend() ? last->get() : nullptr;
}

// Newton's form of the interpolating polynomial, with divided differences p[…]:
//   p(t) = p₂ + (t − t₂)·(p[t₁, t₂] + (t − t₁)·p[t₀, t₁, t₂])
Vec3 interpolate_path(std::span<const Shot::Point> path, std::size_t last, double time) {
  const auto slope = [&](std::size_t i) {
    return (path[i].position - path[i - 1].position) / (path[i].time - path[i - 1].time);
  };
  const Vec3 second_difference =
      last < 2 ? Vec3(0)
               : (slope(last) - slope(last - 1)) / (path[last].time - path[last - 2].time);
  return path[last].position + (time - path[last].time) *
                                   (slope(last) + (time - path[last - 1].time) * second_difference);
}

Shot::Point point_at_level(std::span<const Shot::Point> path, std::size_t last, double level) {
  double above = path[last - 1].time;
  double below = path[last].time;
  for (int i = 0; i < 30; ++i) {
    const double middle = (above + below) / 2;
    (interpolate_path(path, last, middle).y > level ? above : below) = middle;
  }
  return {below, interpolate_path(path, last, below)};
}

SandboxHooks projectile_sandbox_hooks() {
  return {.type = &launcher_type(),
          .fire = fire,
          .reload = reload,
          .record = record_ball,
          .place = hold_ball,
          .prune = prune_shots};
}

}  // namespace taut
