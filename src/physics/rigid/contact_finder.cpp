#include "physics/rigid/contact_finder.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "physics/collision/hull.hpp"
#include "physics/collision/mesh_manifolds.hpp"
#include "physics/collision/passing.hpp"
#include "physics/collision/shapes.hpp"
#include "physics/collision/wall_contacts.hpp"
#include "physics/parallel.hpp"
#include "physics/rigid/body_motion.hpp"
#include "physics/tracks.hpp"

namespace taut {
namespace {

constexpr std::size_t batch_size = 64;  // pairs
constexpr double deepest_graze = 1e-3;  // m

// How far a body may move before its contacts are out of date.
double trust_in(const Course& course) {
  return std::max(contact_margin / 2, 0.1 * course.thickness);
}

Pose pose_of(const BodyState& body) {
  return {body.position, body.orientation};
}

Pair pair_of(const ContactMemory& memory) {
  return {memory.a, memory.b};
}

// A slope of a terrain may change its number as a body moves over it.
const ContactMemory* forerunner(std::span<const ContactMemory> earlier, const Manifold& manifold,
                                std::size_t manifolds) {
  if (earlier.size() == 1 && manifolds == 1) return earlier.data();
  const auto same = std::ranges::find(earlier, manifold.part, &ContactMemory::part);
  return same == earlier.end() ? nullptr : &*same;
}

}  // namespace

void ContactFinder::begin_step(const BodySubstep& substep, const State& state,
                               std::span<const Plane> walls) {
  walls_ = walls;
  memories_ = state.contacts;
  watches_.clear();
  contacts_.clear();
  in_use_.clear();
  courses_.resize(substep.bodies.size());
  for (Index i = 0; i < courses_.size(); ++i) {
    const Shape& shape = substep.topology.bodies[i].shape;
    courses_[i] = {.reach = bounding_radius(shape),
                   .thickness = inner_radius(shape),
                   .next = substep.bodies[i].position};
  }
  broad_phase_.begin_step(substep, state, walls);
}

bool ContactFinder::look_ahead(const BodySubstep& substep, std::span<const Index> awake,
                               double time_left, std::vector<Index>& disturbed) {
  for (const Index i : awake) {
    const BodyState& body = substep.bodies[i];
    Course& course = courses_[i];
    course.next = body.position + substep.h * body.velocity;
    course.rim_speed = rim_speed(substep.topology.bodies[i].shape, body, course.reach);
    course.turned_next = course.turned + substep.h * course.rim_speed;
  }
  for (const auto& track : substep.topology.tracks) {
    if (track->body == no_index) continue;
    const BodyState& body = substep.bodies[track->body];
    courses_[track->body].next = body.position + substep.h * body.velocity;
  }
  add_watches(broad_phase_.find(substep, awake, courses_, time_left));

  stale_.clear();
  for (Index i = 0; i < watches_.size(); ++i) {
    if (out_of_date(watches_[i])) stale_.push_back(i);
  }
  const std::size_t batches = (stale_.size() + batch_size - 1) / batch_size;
  batches_.resize(std::max(batches_.size(), batches));
  const auto share_of = [&](std::size_t batch) {
    const std::span<const Index> rest = std::span(stale_).subspan(batch * batch_size);
    return rest.first(std::min(rest.size(), batch_size));
  };
  parallel_each(batches, 2, [&](std::size_t k) {
    Batch& batch = batches_[k];
    batch.contacts.clear();
    batch.counts.clear();
    batch.disturbed.clear();
    for (const Index i : share_of(k)) look_at(substep, watches_[i], time_left, batch);
  });

  bool changed = false;
  for (std::size_t k = 0; k < batches; ++k) {
    changed = store(batches_[k], share_of(k)) || changed;
    disturbed.insert(disturbed.end(), batches_[k].disturbed.begin(), batches_[k].disturbed.end());
  }
  if (!changed) return false;
  in_use_.clear();
  for (const Watch& watch : watches_) {
    for (Index i = 0; i < watch.count; ++i) in_use_.push_back(watch.first + i);
  }
  return true;
}

bool ContactFinder::surprised(const BodySubstep& substep, std::span<const Index> awake) const {
  return std::ranges::any_of(awake, [&](Index i) {
    const BodyState& body = substep.bodies[i];
    const Course& course = courses_[i];
    const double spun =
        rim_speed(substep.topology.bodies[i].shape, body, course.reach) - course.rim_speed;
    const double off = distance(body.position + substep.h * body.velocity, course.next);
    return off + substep.h * spun > contact_margin / 2 + 0.25 * course.thickness;
  });
}

void ContactFinder::note_turns(const BodySubstep& substep, std::span<const Index> awake) {
  for (const Index i : awake) {
    Course& course = courses_[i];
    course.turned +=
        substep.h * rim_speed(substep.topology.bodies[i].shape, substep.bodies[i], course.reach);
  }
}

void ContactFinder::remember(const BodySubstep& substep, std::vector<ContactMemory>& memories) {
  remembered_.clear();
  for (const Index i : in_use_) remembered_.push_back(contacts_[i].memory(substep.h));
  const auto fresh = static_cast<std::ptrdiff_t>(remembered_.size());
  for (const ContactMemory& memory : memories) {
    const bool b_awake =
        memory.b < substep.yields.size() && substep.yields[memory.b].inverse_mass > 0;
    if (substep.bodies[memory.a].asleep && !b_awake) remembered_.push_back(memory);
  }
  memories.resize(remembered_.size());
  const auto kept = remembered_.begin() + fresh;
  std::ranges::merge(remembered_.begin(), kept, kept, remembered_.end(), memories.begin(), {},
                     pair_of, pair_of);
  memories_ = {};
}

void ContactFinder::add_watches(std::span<const Pair> pairs) {
  const auto known = [&](Pair pair) {
    return std::ranges::binary_search(watches_, pair, {}, &Watch::pair);
  };
  if (std::ranges::all_of(pairs, known)) return;
  merged_.clear();
  auto old = watches_.begin();
  for (const Pair& pair : pairs) {
    while (old != watches_.end() && old->pair < pair) merged_.push_back(*old++);
    if (old == watches_.end() || old->pair != pair) merged_.push_back({.pair = pair});
  }
  merged_.insert(merged_.end(), old, watches_.end());
  watches_.swap(merged_);
}

bool ContactFinder::out_of_date(const Watch& watch) const {
  Vec3 moved = courses_[watch.pair.a].next - watch.offset;
  double left = watch.allowance - (courses_[watch.pair.a].turned_next - watch.turned);
  if (watch.pair.b < courses_.size()) {
    moved -= courses_[watch.pair.b].next;
    left -= courses_[watch.pair.b].turned_next;
  }
  return watch.allowance < 0 || left < 0 || length_squared(moved) > left * left;
}

void ContactFinder::look_at(const BodySubstep& substep, Watch& watch, double time_left,
                            Batch& batch) const {
  const auto [a, b] = watch.pair;
  const bool b_moves = b < courses_.size() && !substep.topology.bodies[b].fixed;
  Vec3 velocity = substep.bodies[a].velocity;
  double rim_speeds = courses_[a].rim_speed;
  double trust = trust_in(courses_[a]);
  watch.offset = substep.bodies[a].position;
  watch.turned = courses_[a].turned;
  if (b < courses_.size()) {
    watch.offset -= substep.bodies[b].position;
    watch.turned += courses_[b].turned;
    velocity -= substep.bodies[b].velocity;
    rim_speeds += courses_[b].rim_speed;
    if (b_moves) trust = std::min(trust, trust_in(courses_[b]));
  }
  const double speed = length(velocity) + rim_speeds;
  const bool on_mesh = b < courses_.size() && mesh_of(substep.topology.bodies[b].shape) != nullptr;
  // A look at a collider costs as much as there are triangles in sight, so it is kept short.
  const double sight = on_mesh ? trust + 2 * substep.h * speed : infinity;
  const double margin = contact_margin + std::min(time_left * speed, sight);
  const Surface surface =
      find_manifolds(substep, watch.pair, margin, substep.h * velocity, batch.manifolds);

  // Only what may be reached in this substep is a contact. The plane of one that is further off
  // would stop a body that is about to pass it by.
  double allowance = margin;
  std::erase_if(batch.manifolds, [&](const Manifold& manifold) {
    const double gap = least_gap(manifold);
    const bool near = gap <= contact_margin + substep.h * speed;
    allowance = std::min(allowance, near ? trust : gap - contact_margin / 2);
    return !near;
  });
  if (b < courses_.size() && !on_mesh && !batch.manifolds.empty()) {
    // The plane lasts until the next look, and the solver heeds it a substep or two ahead.
    const double lasts = (speed * time_left > trust ? trust / speed : time_left) + 2 * substep.h;
    allowance = std::min(
        allowance, clear_the_way(substep, watch.pair, lasts * velocity, margin, batch.manifolds));
    guard_centres(substep, watch.pair, substep.h * length(velocity), batch.manifolds);
  }
  const Index sleeper = substep.bodies[a].asleep ? a : b;
  if (!batch.manifolds.empty() && b_moves && substep.bodies[sleeper].asleep) {
    batch.disturbed.push_back(sleeper);
    batch.counts.push_back(0);
    watch.allowance = -1;
    return;
  }
  batch.counts.push_back(static_cast<Index>(batch.manifolds.size()));
  const std::span<const ContactMemory> earlier = batch.manifolds.empty()
                                                     ? std::span<const ContactMemory>()
                                                     : earlier_contacts(watch, substep.h, batch);
  watch.allowance = allowance;
  const bool b_driven = b < courses_.size() && substep.topology.bodies[b].driven;
  for (const Manifold& manifold : batch.manifolds) {
    batch.contacts.emplace_back(substep, Contact::Name{a, b, b_moves, b_driven}, manifold, surface,
                                forerunner(earlier, manifold, batch.manifolds.size()));
  }
}

// Keeps the manifold of two bodies from stopping what would pass. Returns how far they may move
// before that needs another look.
double ContactFinder::clear_the_way(const BodySubstep& substep, Pair pair, const Vec3& way,
                                    double margin, std::vector<Manifold>& manifolds) const {
  Manifold& manifold = manifolds.front();
  const bool fixed = substep.topology.bodies[pair.b].fixed;
  const bool hindered = hinders(manifold, way);
  if (!fixed && !hindered) return infinity;

  const double thickness = std::min(courses_[pair.a].thickness, courses_[pair.b].thickness);
  const double turn = substep.h * (courses_[pair.a].rim_speed + courses_[pair.b].rim_speed);
  const Passing passing{.a = substep.topology.bodies[pair.a].shape,
                        .pose_a = pose_of(substep.bodies[pair.a]),
                        .b = substep.topology.bodies[pair.b].shape,
                        .pose_b = pose_of(substep.bodies[pair.b]),
                        .graze = std::min(deepest_graze, 0.05 * thickness)};

  // What starts from rest at a seam has no path yet to tell the next box's side from a wall.
  const Vec3& gravity = substep.settings.gravity;
  const bool slow = substep.h * length(substep.bodies[pair.a].velocity) + turn < passing.graze / 2;
  if (fixed && slow && gravity != Vec3(0) && passing.at_seam(manifold, -normalize(gravity))) {
    manifolds.clear();
    return passing.graze;
  }

  // A straight path says too little of what turns fast.
  if (!hindered || turn > 0.25 * thickness) return infinity;
  const Manifold ahead = passing.along(way, manifold, margin);
  const bool meet = hinders(ahead, way);
  // A blow between two moving bodies must act on one line through both, as they stand now.
  if (fixed || !meet) manifold = ahead;
  // Something else, such as the floor before a seam, may yet turn it aside.
  return fixed && meet ? 0 : infinity;
}

// A flat body that is struck on its rim may whirl so fast that the contact there, which takes arcs
// for lines, lets its centre through a thin wall. The largest ball inside it does not turn, so that
// gets a contact of its own.
void ContactFinder::guard_centres(const BodySubstep& substep, Pair pair, double travel,
                                  std::vector<Manifold>& manifolds) const {
  for (const Index whirling : {pair.a, pair.b}) {
    const Course& course = courses_[whirling];
    if (substep.h * course.rim_speed < 0.25 * course.reach) continue;
    const Shape ball{.kind = ShapeKind::sphere, .radius = course.thickness};
    const auto shape_of = [&](Index i) {
      return i == whirling ? &ball : &substep.topology.bodies[i].shape;
    };
    Manifold manifold = collide(*shape_of(pair.a), pose_of(substep.bodies[pair.a]),
                                *shape_of(pair.b), pose_of(substep.bodies[pair.b]), travel);
    manifold.part = whirling == pair.a ? 1 : 2;
    if (manifold.count > 0) manifolds.push_back(manifold);
  }
}

// Returns the surface that the two make together.
Surface ContactFinder::find_manifolds(const BodySubstep& substep, Pair pair, double margin,
                                      const Vec3& way, std::vector<Manifold>& manifolds) const {
  const Topology& topology = substep.topology;
  const Pose pose = pose_of(substep.bodies[pair.a]);
  const Body& body = topology.bodies[pair.a];
  manifolds.clear();
  if (pair.b < topology.bodies.size()) {
    const Body& other = topology.bodies[pair.b];
    const Pose there = pose_of(substep.bodies[pair.b]);
    if (const TriangleMesh* mesh = mesh_of(other.shape)) {
      collide(body.shape, pose, *mesh, there, margin, way, manifolds);
    } else {
      manifolds.push_back(collide(body.shape, pose, other.shape, there, margin));
    }
    return combine(body.surface, other.surface);
  }
  const std::size_t wall = pair.b - topology.bodies.size();
  if (wall < walls_.size()) {
    manifolds.push_back(collide(body.shape, pose, walls_[wall], margin));
    return combine(body.surface, walls_[wall].surface);
  }
  const Terrain& terrain = topology.terrains[wall - walls_.size()];
  collide(body.shape, pose, terrain, margin, manifolds);
  return combine(body.surface, terrain.surface);
}

std::span<const ContactMemory> ContactFinder::earlier_contacts(const Watch& watch, double h,
                                                               Batch& batch) const {
  if (watch.allowance < 0) return std::ranges::equal_range(memories_, watch.pair, {}, pair_of);
  batch.earlier.clear();
  for (Index i = 0; i < watch.count; ++i)
    batch.earlier.push_back(contacts_[watch.first + i].memory(h));
  return batch.earlier;
}

// Returns whether the number of any pair's contacts has changed.
bool ContactFinder::store(const Batch& batch, std::span<const Index> watches) {
  bool changed = false;
  auto found = batch.contacts.begin();
  for (std::size_t k = 0; k < watches.size(); ++k) {
    Watch& watch = watches_[watches[k]];
    const Index count = batch.counts[k];
    changed = changed || count != watch.count;
    watch.count = count;
    if (count > watch.places) {
      watch.first = static_cast<Index>(contacts_.size());
      watch.places = count;
      contacts_.insert(contacts_.end(), found, found + count);
    } else {
      std::copy_n(found, count, contacts_.begin() + watch.first);
    }
    found += count;
  }
  return changed;
}

}  // namespace taut
