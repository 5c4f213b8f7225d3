#include "physics/collision/broad_phase.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "physics/model/kinematic_trajectory.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

Pair ordered_pair(Index a, Index b) {
  return {std::min(a, b), std::max(a, b)};
}

// Sorts as the pair does, in one comparison.
constexpr auto pair_sort_key = [](Pair pair) { return std::uint64_t{pair.a} << 32U | pair.b; };

bool may_touch(const Aabb& box, const Plane& boundary) {
  const Vec3 deepest = mix(box.high, box.low, greaterThan(boundary.normal, Vec3(0)));
  return dot(deepest - boundary.point, boundary.normal) <= 0;
}

bool may_touch(const Aabb& box, const Terrain& terrain) {
  const double rim = terrain.size / 2;
  return overlap(box, {.low = {-rim, -infinity, -rim}, .high = {rim, infinity, rim}});
}

// Whether two boxes overlap, as 0 or 1 and with no branch.
[[gnu::always_inline]] inline unsigned overlap_bit(const Aabb& a, const Aabb& b) {
  const Vec3 apart = max(a.low, b.low) - min(a.high, b.high);
  return std::max(std::max(apart.x, apart.y), apart.z) <= 0 ? 1 : 0;
}

double extent_sum(const Aabb& bounds) {
  const Vec3 size = bounds.high - bounds.low;
  return size.x + size.y + size.z;
}

const Aabb empty_box{.low = Vec3(infinity), .high = Vec3(-infinity)};

// A box with a NaN overlaps nothing, and must not spread to those above it in the tree.
Aabb without_nan(const Aabb& bounds) {
  return std::isnan(extent_sum(bounds)) ? empty_box : bounds;
}

}  // namespace

std::span<const Pair> OverlapFinder::find_pairs(std::span<const Aabb> boxes,
                                                std::span<const std::uint8_t> awake) {
  if (boxes.size() < 2) return {};
  // Things move little in a step, so the old tree serves until its boxes have grown loose.
  constexpr int max_age = 64;  // calls, after which it is rebuilt however good it seems
  if (items_.size() != boxes.size() || ++age_ > max_age ||
      refit(boxes, awake) > 1.2 * built_cost_) {
    rebuild(boxes);
    built_cost_ = refit(boxes, awake);
  }
  leaves_.clear();
  const auto may_overlap = [](const Volume& a, const Volume& b) {
    return (a.awake || b.awake) && overlap_bit(a.box, b.box) != 0;
  };
  const auto keep = [&](const Tree::Node& a, const Tree::Node& b) { leaves_.push_back({&a, &b}); };
  for (Index i = 0; i < tree_.nodes().size(); ++i) {
    if (tree_.nodes()[i].bounds.awake) tree_.query_pairs(i, may_overlap, keep);
  }

  constexpr std::size_t task_size = 128;  // pairs of leaves
  const std::size_t tasks = (leaves_.size() + task_size - 1) / task_size;
  found_.resize(std::max(found_.size(), tasks));
  parallel_each(tasks, 2, [&](std::size_t k) {
    found_[k].clear();
    for (std::size_t i = k * task_size; i < std::min((k + 1) * task_size, leaves_.size()); ++i)
      compare_leaves(*leaves_[i][0], *leaves_[i][1], found_[k]);
  });
  sort_pairs(std::span(found_).first(tasks));
  return pairs_;
}

void OverlapFinder::rebuild(std::span<const Aabb> boxes) {
  age_ = 0;
  items_.resize(boxes.size());
  volumes_.resize(boxes.size());
  for (Index i = 0; i < boxes.size(); ++i) {
    volumes_[i].box = without_nan(boxes[i]);
    const Vec3 centre = (boxes[i].low + boxes[i].high) / 2.0;
    items_[i] = {.centre = std::isfinite(length_squared(centre)) ? centre : Vec3(0), .index = i};
  }
  // A floor or wall would widen every node above it, so the large boxes get a branch of their own.
  const auto size = [&](const Tree::Item& item) { return extent_sum(volumes_[item.index].box); };
  const auto middle = items_.begin() + std::ssize(items_) / 2;
  std::ranges::nth_element(items_, middle, {}, size);
  const double large = 8 * size(*middle);
  const auto rest = std::partition(middle + 1, items_.end(),
                                   [&](const Tree::Item& item) { return size(item) <= large; });
  tree_.build(items_, rest == items_.end() ? 0 : static_cast<Index>(rest - items_.begin()));
}

// Returns the tree's cost: the sum of its nodes' extents.
double OverlapFinder::refit(std::span<const Aabb> boxes, std::span<const std::uint8_t> awake) {
  tree_.refit([&](const Tree::Node& leaf) {
    Volume all{.box = empty_box};
    Volume* own = &volumes_[leaf.first];
    for (const Index i : tree_.items_of(leaf)) {
      *own = {.box = without_nan(boxes[i]), .awake = awake[i] != 0};
      all = merged(all, *own++);
    }
    return all;
  });
  double cost = 0;
  for (const Tree::Node& node : tree_.nodes()) cost += extent_sum(node.bounds.box);
  return cost;
}

// Each list here is written to every time, and grows only if the test is passed.
void OverlapFinder::compare_leaves(const Tree::Node& first, const Tree::Node& second,
                                   std::vector<Pair>& found) const {
  const std::span<const Index> boxes = tree_.items_of(tree_.nodes()[0]);
  std::array<Index, leaf_size> near{};  // those of the first that reach the second's bounds
  Index near_count = 0;
  for (Index i = first.first; i < first.first + first.count; ++i) {
    near[near_count] = i;
    near_count += overlap_bit(volumes_[i].box, second.bounds.box);
  }
  for (const Index i : std::span(near).first(near_count)) {
    const Volume& one = volumes_[i];
    std::array<Index, leaf_size> others{};
    Index count = 0;
    for (std::size_t k = &first == &second ? i + 1 : second.first; k < second.first + second.count;
         ++k) {
      others[count] = boxes[k];
      count += overlap_bit(one.box, volumes_[k].box) &
               static_cast<unsigned>(one.awake || volumes_[k].awake);
    }
    for (const Index box : std::span(others).first(count))
      found.push_back(ordered_pair(boxes[i], box));
  }
}

// The order of finding depends on the tree's history, which is no part of a world's state. Two
// counting sorts, by b and then by a, remove it in linear time.
void OverlapFinder::sort_pairs(std::span<const std::vector<Pair>> found) {
  by_second_.build(items_.size(), [&](const auto& add) {
    for (const std::vector<Pair>& list : found) {
      for (const Pair& pair : list) add(pair.b, pair.a);
    }
  });
  by_first_.build(items_.size(), [&](const auto& add) {
    for (Index b = 0; b < items_.size(); ++b) {
      for (const Index a : by_second_[b]) add(a, b);
    }
  });
  pairs_.clear();
  for (Index a = 0; a < items_.size(); ++a) {
    for (const Index b : by_first_[a]) pairs_.push_back({a, b});
  }
}

void BroadPhase::begin_step(const BodySubstep& substep, const State& state,
                            std::span<const Plane> boundaries,
                            std::span<const SweptBody> swept_bodies) {
  const Topology& topology = substep.topology;
  boundaries_ = boundaries;
  joined_.clear();
  for (std::size_t i = 0; i < topology.joints.size(); ++i) {
    if (!state.joints[i].broken && !topology.joints[i].collides)
      joined_.push_back(ordered_pair(topology.joints[i].a, topology.joints[i].b));
  }
  std::ranges::sort(joined_);

  fat_aabbs_.assign(topology.bodies.size(), {});
  boxes_.resize(topology.bodies.size());
  spheres_.resize(topology.bodies.size());
  for (Index i = 0; i < boxes_.size(); ++i) {
    const BodyState& body = substep.bodies[i];
    const Index object = topology.bodies[i].object;
    spheres_[i] = {.centre = body.position,
                   .radius = swept_bodies[i].radius + swept_bodies[i].margin,
                   .group = topology.objects[object].self_collision ? no_index : object,
                   .is_static = topology.bodies[i].is_static};
    if (substep.mass_data[i].inverse_mass > 0) continue;
    const Aabb box = aabb_of(topology.bodies[i].shape, body.pose());
    boxes_[i] = {box.low - swept_bodies[i].margin, box.high + swept_bodies[i].margin};
  }
  for (const Index i : topology.kinematic_bodies) {
    const double displacement =
        substep.settings.timestep * kinematic_speed(topology, i, substep.bodies[i]);
    boxes_[i] = {boxes_[i].low - displacement, boxes_[i].high + displacement};
    spheres_[i].radius += displacement;
  }
}

std::span<const Pair> BroadPhase::find(const BodySubstep& substep, std::span<const Index> awake,
                                       std::span<const SweptBody> swept_bodies, double time_left) {
  moved_.clear();
  for (const Index i : awake) {
    if (leaves_fat_aabb(i, swept_bodies[i])) moved_.push_back(i);
  }
  constexpr std::size_t grain = 256;
  parallel_each(moved_.size(), grain, [&](std::size_t k) {
    update_fat_aabb(substep, moved_[k], swept_bodies[moved_[k]], time_left);
  });
  boundary_pairs_.clear();
  for (const Index i : moved_) add_boundary_pairs(substep.topology, i);
  pair_moved();

  for (std::vector<Pair>* list : {&body_pairs_, &boundary_pairs_}) {
    if (!std::ranges::is_sorted(*list, {}, pair_sort_key))
      std::ranges::sort(*list, {}, pair_sort_key);
  }
  pairs_.resize(body_pairs_.size() + boundary_pairs_.size());
  std::ranges::merge(body_pairs_, boundary_pairs_, pairs_.begin(), {}, pair_sort_key,
                     pair_sort_key);
  pairs_.erase(std::ranges::unique(pairs_).begin(), pairs_.end());
  return pairs_;
}

void BroadPhase::pair_moved() {
  body_pairs_.clear();
  constexpr std::size_t min_bvh_bodies = 8;
  if (moved_.size() < min_bvh_bodies) {
    for (const Index i : moved_) {
      for (Index other = 0; other < boxes_.size(); ++other) {
        if (other != i && overlap(boxes_[i], boxes_[other])) add_pair(i, other);
      }
    }
    return;
  }
  moved_flags_.assign(boxes_.size(), 0);
  for (const Index i : moved_) moved_flags_[i] = 1;
  for (const Pair& pair : overlaps_.find_pairs(boxes_, moved_flags_)) add_pair(pair.a, pair.b);
}

bool BroadPhase::leaves_fat_aabb(Index body, const SweptBody& swept) const {
  const FatAabb& fat = fat_aabbs_[body];
  const Vec3 outside = swept.predicted - clamp(swept.predicted, fat.path.low, fat.path.high);
  const double remaining =
      fat.margin - std::min(swept.predicted_rotation_travel - fat.rotation_travel, swept.radius);
  return remaining < 0 || length_squared(outside) > remaining * remaining;
}

void BroadPhase::update_fat_aabb(const BodySubstep& substep, Index body, const SweptBody& swept,
                                 double time_left) {
  const BodyState& state = substep.bodies[body];
  const Vec3 displacement = time_left * state.velocity;
  const Vec3 back = min(displacement, Vec3(0));
  const Vec3 ahead = max(displacement, Vec3(0));
  // A margin for likely changes of velocity: a new AABB costs more than a few extra pairs.
  const double velocity_margin =
      swept.margin + 0.02 * swept.inner_radius + std::min(0.2 * length(displacement), swept.radius);
  const double margin = velocity_margin + std::min(time_left * swept.surface_speed, swept.radius);
  fat_aabbs_[body] = {.path = {state.position + back, state.position + ahead},
                      .margin = margin,
                      .rotation_travel = swept.rotation_travel};
  const Aabb box = aabb_of(substep.topology.bodies[body].shape, state.pose());
  const double padding = margin + swept.margin;
  boxes_[body] = {box.low + back - padding, box.high + ahead + padding};
  spheres_[body].centre = state.position + displacement / 2.0;
  spheres_[body].radius = swept.radius + length(displacement) / 2 + padding;
}

void BroadPhase::add_pair(Index a, Index b) {
  const Pair pair = ordered_pair(a, b);
  const BoundingSphere& first = spheres_[pair.a];
  const BoundingSphere& second = spheres_[pair.b];
  const double radii = first.radius + second.radius;
  if (length_squared(first.centre - second.centre) > radii * radii) return;
  if (first.group == second.group && first.group != no_index) return;
  if (std::ranges::binary_search(joined_, pair)) return;
  body_pairs_.push_back(first.is_static ? Pair{pair.b, pair.a} : pair);
}

void BroadPhase::add_boundary_pairs(const Topology& topology, Index body) {
  auto other = static_cast<Index>(topology.bodies.size());
  for (const Plane& boundary : boundaries_) {
    if (may_touch(boxes_[body], boundary)) boundary_pairs_.push_back({body, other});
    ++other;
  }
  for (const Terrain& terrain : topology.terrains) {
    if (may_touch(boxes_[body], terrain)) boundary_pairs_.push_back({body, other});
    ++other;
  }
}

}  // namespace taut
