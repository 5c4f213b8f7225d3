#include "physics/touch/touch_maker.hpp"

#include <algorithm>
#include <utility>

#include "physics/profile.hpp"
#include "physics/touch/mesh_pairs.hpp"

namespace taut {
namespace {

// What is blowing up must not take its neighbours with it, or they would get the blame.
bool wild(const Vec3& velocity) {
  constexpr double too_fast = 1e4;  // m/s
  return !(length_squared(velocity) < too_fast * too_fast);
}

// A touch is a plane, but the edge or the particle that it stands for is round. What slides over a
// flat cloth would trip on the planes of the edges ahead. So where a pair moves more across its
// normal than along it, the gap is measured again where it is headed, and the plane set back by
// as much as that is wider.
bool glances(const Gap& gap, const Vec3& move) {
  const double closing = -dot(move, gap.normal);
  return gap.distance > 1e-7 && closing > gap.distance &&
         length_squared(move) > 2 * closing * closing;
}

double leeway_of(const Gap& now, double headed, const Gap& then) {
  const bool same_side = dot(now.normal, then.normal) > 0.3;
  return same_side ? std::clamp(then.distance - headed, 0.0, std::max(-headed, 0.0)) : 0;
}

}  // namespace

void TouchMaker::begin_substep(const Substep& substep, const BodySubstep& bodies,
                               const Mounts& mounts, const WallContacts& walls,
                               Neighbourhood& near) {
  substep_ = &substep;
  bodies_ = &bodies;
  mounts_ = &mounts;
  walls_ = &walls;
  near_ = &near;
  list.begin_substep(substep, bodies);
  for (auto* touches : {&with_parts, &with_bodies, &with_walls, &with_moving_, &with_fixed_}) {
    touches->clear();
  }
  for (PartPair& pair : near.part_pairs.pairs) pair.touching = false;
  for (BodyPair& pair : near.body_pairs.pairs) pair.touching = false;
  walled_.assign(walls.count() > 0 ? substep.position.size() : 0, 0);
  solids_.resize(bodies.bodies.size());
  mount_of_.resize(bodies.bodies.size());
  for (const Index i : near.body_pairs.near_bodies) {
    solids_[i] = Solid(substep.topology.bodies[i].shape, mounts.pose_of(bodies, i));
    mount_of_[i] = no_index;
  }
  if (!near.parts.bouncy) return;
  arriving_.assign(substep.velocity.begin(), substep.velocity.end());
  arriving_bodies_.assign(bodies.bodies.begin(), bodies.bodies.end());
}

bool TouchMaker::gather() {
  const Timed timed(Phase::meeting);
  const std::size_t known = list.touches.size();
  if (known == 0 && near_->tangles.any()) near_->tangles.add_touches(*substep_, list, with_parts);
  meet_parts();
  overlaps_.clear();
  for (BodyPair& pair : near_->body_pairs.pairs) {
    if (!pair.touching) meet(pair);
  }
  ease_overlaps();
  // What is pressed against a wall must feel it in the same sweeps.
  const std::size_t made = walled_.empty() ? known : list.touches.size();
  for (std::size_t i = known; i < made; ++i) {
    for (Index k = 0; k < list.touches[i].count; ++k) {
      meet_walls(list.terms(list.touches[i])[k].particle);
    }
  }
  for (const Carried& carried : substep_->topology.carried) {
    if (made > known && walled_[carried.carriers[0]] != 0) meet_walls(carried.particle);
  }
  with_bodies = with_moving_;
  with_bodies.insert(with_bodies.end(), with_fixed_.begin(), with_fixed_.end());
  with_bodies.insert(with_bodies.end(), with_walls.begin(), with_walls.end());
  return list.touches.size() > known;
}

// Few pairs need measuring: the rest have not drifted from their paths by what they had to spare.
void TouchMaker::meet_parts() {
  const std::span<PartPair> pairs = near_->part_pairs.pairs;
  if (pairs.empty()) return;
  const Substep& substep = *substep_;
  const std::span<const float> drift = near_->drifts(substep);
  const auto share = static_cast<float>(near_->share());
  due_.resize(pairs.size());
  std::size_t count = 0;
  for (Index i = 0; i < pairs.size(); ++i) {
    const PartPair& pair = pairs[i];
    const auto [a, b, c, d] = pair.particles;
    const float spare = pair.spare_now + share * (pair.spare_at_end - pair.spare_now);
    const float moved = std::max(drift[a], drift[b]) + std::max({drift[b], drift[c], drift[d]});
    due_[count] = i;
    count += static_cast<std::size_t>(moved >= spare) & static_cast<std::size_t>(!pair.touching);
  }
  for (const Index i : std::span(due_).first(count)) meet(pairs[i]);
}

void TouchMaker::meet(PartPair& pair) {
  const Substep& substep = *substep_;
  std::array<Vec3, 4> start;
  for (int i = 0; i < 4; ++i) start[i] = substep.position[pair.particles[i]];
  Approach approach = measure(pair, start);
  if (approach.distance < pair.clearance / 4)
    face_outward(substep, near_->parts, pair, approach.normal);
  Vec3 velocity(0);
  for (int i = 0; i < 4; ++i) velocity += approach.weights[i] * substep.velocity[pair.particles[i]];
  const double headed = approach.distance + substep.h * dot(velocity, approach.normal);
  if (headed > (1 + slack) * pair.clearance || is_repeat(pair, approach) || wild(velocity)) return;
  pair.touching = true;
  if (near_->tangles.any() && near_->tangles.spare(substep, pair, approach.normal)) return;
  Meeting meeting{.particles = pair.particles,
                  .weights = approach.weights,
                  .gap = {approach.normal, approach.distance - pair.clearance},
                  .surface = combine(object_of(pair.particles[0]).surface,
                                     object_of(pair.particles[3]).surface)};
  if (headed < pair.clearance && glances(meeting.gap, substep.h * velocity)) {
    for (int i = 0; i < 4; ++i) start[i] += substep.h * substep.velocity[pair.particles[i]];
    const Approach then = measure(pair, start);
    meeting.leeway = leeway_of(meeting.gap, headed - pair.clearance,
                               {then.normal, then.distance - pair.clearance});
  }
  const Index touch = add(meeting);
  if (touch != no_index) with_parts.push_back(touch);
}

void TouchMaker::meet(BodyPair& pair) {
  const Substep& substep = *substep_;
  const Topology& topology = substep.topology;
  const bool on_body = pair.body < topology.bodies.size();
  const Terrain* terrain =
      on_body ? nullptr : &topology.terrains[pair.body - topology.bodies.size()];
  const std::optional<Vec3> weights =
      on_body ? exposed_point(pair, solids_[pair.body], substep.position)
              : exposed_point(pair, *terrain, substep.position);
  if (!weights) return;
  const std::array<double, 3> shares{weights->x, weights->y, weights->z};
  Vec3 point(0);
  Vec3 velocity(0);
  for (Index i = 0; i < pair.count; ++i) {
    point += shares[i] * substep.position[pair.particles[i]];
    velocity += shares[i] * substep.velocity[pair.particles[i]];
  }
  const Object& object = object_of(pair.particles[0]);
  Meeting meeting{.particles = std::span(pair.particles).first(pair.count), .weights = shares};
  if (on_body) {
    const Solid& solid = solids_[pair.body];
    const Vec3 way = substep.h * (velocity - bodies_->bodies[pair.body].velocity);
    const std::optional<Gap> gap = solid.mesh() != nullptr
                                       ? gap_to_mesh(pair, solid, point, way, object.thickness / 2)
                                       : gap_of(pair, solid, point);
    if (!gap) return;
    meeting.gap = *gap;
    meeting.lever = lever_at(pair.body, point - meeting.gap.distance * meeting.gap.normal);
    meeting.surface = topology.bodies[pair.body].surface;
    if (topology.bodies[pair.body].driven) meeting.driven = bodies_->bodies[pair.body].velocity;
    velocity -= meeting.driven;
  } else {
    meeting.gap = gap_of(pair, *terrain, point, substep.position);
    meeting.surface = terrain->surface;
  }
  meeting.gap.distance -= object.thickness / 2;
  const bool moves = meeting.lever.mount != no_index;
  if (moves) {
    velocity -=
        list.mounts[meeting.lever.mount].velocity_at(bodies_->bodies[pair.body], meeting.lever.arm);
  }
  const Vec3 move = substep.h * velocity;
  const double headed = meeting.gap.distance + dot(move, meeting.gap.normal);
  if (headed > slack * clearance_at(pair.particles[0]) || wild(velocity)) return;
  if (on_body && glances(meeting.gap, move)) {
    Gap then = solids_[pair.body].gap_at(point + move);
    then.distance -= object.thickness / 2;
    meeting.leeway = leeway_of(meeting.gap, headed, then);
  }
  pair.touching = true;
  meeting.surface = combine(meeting.surface, object.surface);
  const Index touch = add(meeting);
  if (touch == no_index) return;
  (moves ? with_moving_ : with_fixed_).push_back(touch);
  const double depth = -meeting.gap.distance;
  if (depth < parting_speed * substep.h) return;
  overlaps_.push_back({.of = {topology.particles[pair.particles[0]].object, pair.body},
                       .touch = touch,
                       .depth = depth,
                       .deep = depth > object.thickness / 2 + 2e-3});
}

// Pushing each point of a cloth out of a ball by its own shortest way would stretch the cloth, or
// shoot the ball out like a pip. Where an object is deep in a body, all of it leaves one way.
void TouchMaker::ease_overlaps() {
  if (std::ranges::none_of(overlaps_, &Overlap::deep)) return;
  std::ranges::stable_sort(overlaps_, {}, &Overlap::of);
  for (auto begin = overlaps_.begin(); begin != overlaps_.end();) {
    const auto group = std::ranges::equal_range(overlaps_, begin->of, {}, &Overlap::of);
    begin = group.end();
    if (std::ranges::none_of(group, &Overlap::deep)) continue;
    Vec3 way = 1e-9 * Vec3(0.3, 1, 0.2);
    for (const Overlap& overlap : group) way += overlap.depth * list.touches[overlap.touch].normal;
    way = normalize(way);
    for (const Overlap& overlap : group) {
      Touch& touch = list.touches[overlap.touch];
      touch.least_speed = parting_speed * dot(touch.normal, way);
      touch.friction = 0;
    }
  }
}

// The walls bounce their particles, and ease them out, by themselves.
void TouchMaker::meet_walls(Index particle) {
  if (std::exchange(walled_[particle], 1) != 0) return;
  const Substep& substep = *substep_;
  const Object& object = object_of(particle);
  const Vec3& position = substep.position[particle];
  for (Index number = 0; number < walls_->count(); ++number) {
    const Plane wall = walls_->facing(number, position);
    const double gap = std::max(gap_to(wall, position, object), 0.0);
    const double closing = std::max(-dot(substep.velocity[particle], wall.normal), 0.0);
    if (gap - substep.h * closing > clearance_at(particle) / 2) continue;
    add_term(particle, 1);
    const Index touch = list.close({.normal = wall.normal,
                                    .least_speed = -gap / substep.h,
                                    .friction = combine(wall.surface, object.surface).friction});
    if (touch != no_index) with_walls.push_back(touch);
  }
}

Lever TouchMaker::lever_at(Index body, const Vec3& point) {
  if (bodies_->yields[body].inverse_mass == 0) return {};
  if (mount_of_[body] == no_index) {
    mount_of_[body] = static_cast<Index>(list.mounts.size());
    list.mounts.push_back(mounts_->of(*bodies_, body));
  }
  return {.mount = mount_of_[body], .arm = point - bodies_->bodies[body].position};
}

// What pushes a carried particle pushes its carriers.
void TouchMaker::add_term(Index particle, double weight) {
  const std::vector<Index>& carried = near_->parts.carried;
  if (carried.empty() || carried[particle] == no_index) {
    list.add_term(particle, weight);
    return;
  }
  const Carried& blend = substep_->topology.carried[carried[particle]];
  for (int i = 0; i < 4; ++i) list.add_term(blend.carriers[i], weight * blend.weights[i]);
}

Index TouchMaker::add(const Meeting& meeting) {
  const Substep& substep = *substep_;
  for (std::size_t i = 0; i < meeting.particles.size(); ++i) {
    add_term(meeting.particles[i], meeting.weights[i]);
  }
  const auto [normal, gap] = meeting.gap;
  double least_speed = std::min(-(gap + meeting.leeway) / substep.h, parting_speed);
  if (meeting.surface.restitution > 0) {
    Vec3 arriving = -meeting.driven;
    for (std::size_t i = 0; i < meeting.particles.size(); ++i) {
      arriving += meeting.weights[i] * arriving_[meeting.particles[i]];
    }
    if (meeting.lever.mount != no_index) {
      const Mount& mount = list.mounts[meeting.lever.mount];
      arriving -= mount.velocity_at(arriving_bodies_[mount.body], meeting.lever.arm);
    }
    // A hop that would be over within a few substeps is not made.
    const double speed = -dot(arriving, normal);
    const double slow = std::max(4 * substep.h * length(substep.settings.gravity), 1e-3);
    const double falling = -substep.h * dot(substep.settings.gravity, normal);
    if (speed > slow && (speed + std::max(falling, 0.0)) * substep.h > gap) {
      least_speed = std::max(least_speed, meeting.surface.restitution * speed);
    }
  }
  return list.close({.normal = normal,
                     .least_speed = least_speed,
                     .friction = meeting.surface.friction,
                     .on_body = meeting.particles.size() < 4,
                     .driven = -meeting.driven,
                     .behind = meeting.lever});
}

double TouchMaker::clearance_at(Index particle) const {
  return near_->parts.clearances[substep_->topology.particles[particle].object];
}

const Object& TouchMaker::object_of(Index particle) const {
  return substep_->topology.objects[substep_->topology.particles[particle].object];
}

}  // namespace taut
