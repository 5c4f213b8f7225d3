#include "physics/rigid/broad_phase.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "physics/collision/shapes.hpp"
#include "physics/tracks.hpp"

namespace taut {
namespace {

Pair in_order(Index a, Index b) {
  return {std::min(a, b), std::max(a, b)};
}

bool reaches(const Bounds& box, const Plane& wall) {
  const Vec3 deepest = mix(box.high, box.low, greaterThan(wall.normal, Vec3(0)));
  return dot(deepest - wall.point, wall.normal) <= 0;
}

bool reaches(const Bounds& box, const Terrain& terrain) {
  const double rim = terrain.size / 2;
  return overlap(box, {.low = {-rim, -infinity, -rim}, .high = {rim, infinity, rim}});
}

}  // namespace

void BroadPhase::begin_step(const BodySubstep& substep, const State& state,
                            std::span<const Plane> walls) {
  const Topology& topology = substep.topology;
  walls_ = walls;
  joined_.clear();
  for (std::size_t i = 0; i < topology.joints.size(); ++i) {
    if (!state.joints[i].broken)
      joined_.push_back(in_order(topology.joints[i].a, topology.joints[i].b));
  }
  std::ranges::sort(joined_);

  leashes_.assign(topology.bodies.size(), {});
  boxes_.resize(topology.bodies.size());
  for (Index i = 0; i < boxes_.size(); ++i) {
    const BodyState& body = substep.bodies[i];
    if (substep.yields[i].inverse_mass > 0) continue;
    const Bounds box = bounds_of(topology.bodies[i].shape, {body.position, body.orientation});
    boxes_[i] = {box.low - contact_margin / 2, box.high + contact_margin / 2};
  }
  for (const auto& track : topology.tracks) {
    if (track->body == no_index) continue;
    const double way = substep.settings.timestep * track->top_speed();
    boxes_[track->body] = {boxes_[track->body].low - way, boxes_[track->body].high + way};
  }
}

std::span<const Pair> BroadPhase::find(const BodySubstep& substep, std::span<const Index> awake,
                                       std::span<const Course> courses, double time_left) {
  const Topology& topology = substep.topology;
  pairs_.clear();
  strays_.clear();
  for (const Index i : awake) {
    if (!strays(i, courses[i])) continue;
    strays_.push_back(i);
    box_in(substep, i, courses[i], time_left);
    add_ground(topology, i);
  }

  constexpr std::size_t worth_a_tree = 8;
  if (strays_.size() < worth_a_tree) {
    for (const Index i : strays_) {
      for (Index other = 0; other < boxes_.size(); ++other) {
        if (other != i && overlap(boxes_[i], boxes_[other])) add_pair(topology, i, other);
      }
    }
  } else {
    stray_flags_.assign(boxes_.size(), 0);
    for (const Index i : strays_) stray_flags_[i] = 1;
    for (const Pair& pair : finder_.find(boxes_, stray_flags_)) add_pair(topology, pair.a, pair.b);
  }
  // They come in long runs that are in order already, which suits a merge sort.
  std::ranges::stable_sort(pairs_, {},
                           [](Pair pair) { return std::uint64_t{pair.a} << 32U | pair.b; });
  pairs_.erase(std::ranges::unique(pairs_).begin(), pairs_.end());
  return pairs_;
}

bool BroadPhase::strays(Index body, const Course& course) const {
  const Leash& leash = leashes_[body];
  const Vec3 outside = max(leash.path.low - course.next, course.next - leash.path.high);
  const double turned = std::min(course.turned_next - leash.turned, course.reach);
  return std::max({outside.x, outside.y, outside.z, 0.0}) + turned > leash.slack;
}

void BroadPhase::box_in(const BodySubstep& substep, Index body, const Course& course,
                        double time_left) {
  const BodyState& state = substep.bodies[body];
  const Vec3 way = time_left * state.velocity;
  const Vec3 back = min(way, Vec3(0));
  const Vec3 ahead = max(way, Vec3(0));
  // Room for the knocks that it is likely to take, as a new box costs more than a few idle pairs.
  const double room =
      contact_margin / 2 + 0.1 * course.thickness + std::min(0.2 * length(way), course.reach);
  const double slack = room + std::min(time_left * course.rim_speed, course.reach);
  leashes_[body] = {.path = {state.position + back, state.position + ahead},
                    .slack = slack,
                    .turned = course.turned};
  const Bounds box =
      bounds_of(substep.topology.bodies[body].shape, {state.position, state.orientation});
  const double padding = slack + contact_margin / 2;
  boxes_[body] = {box.low + back - padding, box.high + ahead + padding};
}

void BroadPhase::add_pair(const Topology& topology, Index a, Index b) {
  const Pair pair = in_order(a, b);
  const Body& first = topology.bodies[pair.a];
  if (first.object == topology.bodies[pair.b].object &&
      !topology.objects[first.object].self_collision) {
    return;
  }
  if (std::ranges::binary_search(joined_, pair)) return;
  pairs_.push_back(first.fixed ? Pair{pair.b, pair.a} : pair);
}

void BroadPhase::add_ground(const Topology& topology, Index body) {
  auto thing = static_cast<Index>(topology.bodies.size());
  for (const Plane& wall : walls_) {
    if (reaches(boxes_[body], wall)) pairs_.push_back({body, thing});
    ++thing;
  }
  for (const Terrain& terrain : topology.terrains) {
    if (reaches(boxes_[body], terrain)) pairs_.push_back({body, thing});
    ++thing;
  }
}

}  // namespace taut
