#include "physics/touch/path_tree.hpp"

#include <algorithm>

#include "physics/touch/nearest.hpp"

namespace taut {
namespace {

constexpr Index leaf_size = 8;

// Two parts of one object can only meet by coming much closer than they rest. This spares a smooth
// cloth from looking at each particle's neighbours.
constexpr double folded = 0.8;

Bounds merged(const Bounds& a, const Bounds& b) {
  return {.low = min(a.low, b.low), .high = max(a.high, b.high)};
}

}  // namespace

// A segment's smallest enclosing ball has half its length for a radius, and a triangle's at most
// 1/√3 of its longest side.
void plot_paths(const Substep& substep, const Parts& parts, double time, std::vector<Path>& paths) {
  const Topology& topology = substep.topology;
  paths.resize(topology.particles.size());
  for (Index i = 0; i < paths.size(); ++i) {
    paths[i] = {.start = substep.position[i], .travel = time * substep.velocity[i]};
  }
  for (const Edge& edge : parts.edges) {
    const auto [a, b] = edge.ends;
    const double reach =
        length_squared(paths[b].start - paths[a].start) * (edge.on_sheet ? 1.0 / 3 : 0.25);
    paths[a].reach_squared = std::max(paths[a].reach_squared, reach);
    paths[b].reach_squared = std::max(paths[b].reach_squared, reach);
  }
  for (Index i = 0; i < paths.size(); ++i) {
    const Object& object = topology.objects[topology.particles[i].object];
    const double thickness = clearance(object, object);
    paths[i].leeway = std::max(std::sqrt(paths[i].reach_squared) / 5, thickness / 3);
    paths[i].margin = paths[i].leeway + thickness / 2;
  }
}

void PathTree::fit(const Topology& topology, const Parts& parts, std::span<const Path> paths) {
  for (auto i = static_cast<Index>(items_.size()); i < paths.size(); ++i) {
    const Particle& particle = topology.particles[i];
    items_.push_back({.rest = particle.rest * parts.rest_scale[particle.object],
                      .particle = i,
                      .object = particle.object,
                      .meets_itself = topology.objects[particle.object].self_collision});
  }
  for (Item& item : items_) item.path = paths[item.particle];
  if (!nodes_.empty() && !(refit() > 1.5 * built_size_)) return;
  nodes_.clear();
  split(0, static_cast<Index>(items_.size()));
  built_size_ = refit();
}

void PathTree::split(Index first, Index count) {
  const std::size_t node = nodes_.size();
  const std::span<Item> items = std::span(items_).subspan(first, count);
  Bounds bounds{.low = Vec3(infinity), .high = Vec3(-infinity)};
  bool aloof = true;
  for (const Item& item : items) {
    bounds = merged(bounds, {item.path.start, item.path.start});
    aloof = aloof && !item.meets_itself && item.object == items[0].object;
  }
  nodes_.push_back(
      {.first = first, .count = count, .aloof_in = aloof ? items[0].object : no_index});
  if (count <= leaf_size) return;

  const Vec3 size = bounds.high - bounds.low;
  int axis = size.y > size.x ? 1 : 0;
  if (size.z > size[axis]) axis = 2;
  const Index half = (count / leaf_size + 1) / 2 * leaf_size;
  std::ranges::nth_element(items, items.begin() + half, {}, [&](const Item& item) {
    return std::max(-infinity, item.path.start[axis]);  // which sorts what is not a number, too
  });
  split(first, half);
  nodes_[node].second = static_cast<Index>(nodes_.size());
  split(first + half, count - half);
}

PathTree::Span PathTree::span_of(const Path& path) {
  const Vec3 end = path.start + path.travel;
  return {.start = {path.start, path.start},
          .end = {end, end},
          .reach_squared = path.reach_squared,
          .margin = path.margin};
}

// Returns the sum of the leaves' sizes.
double PathTree::refit() {
  const auto grow = [](Span& span, const Span& other) {
    span.start = merged(span.start, other.start);
    span.end = merged(span.end, other.end);
    span.reach_squared = std::max(span.reach_squared, other.reach_squared);
    span.margin = std::max(span.margin, other.margin);
  };
  double total = 0;
  for (std::size_t i = nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    if (node.second != 0) {
      node.span = nodes_[i + 1].span;
      grow(node.span, nodes_[node.second].span);
      continue;
    }
    Span span = span_of(items_[node.first].path);
    for (Index k = 1; k < node.count; ++k) grow(span, span_of(items_[node.first + k].path));
    node.span = span;
    total += distance(span.start.low, span.start.high);
  }
  return total;
}

// Along an axis, the gap between two boxes is never less than the lesser of those at the two ends.
inline bool PathTree::may_meet(const Span& a, const Span& b) {
  const Vec3 a_below = min(b.start.low - a.start.high, b.end.low - a.end.high);
  const Vec3 b_below = min(a.start.low - b.start.high, a.end.low - b.end.high);
  const double margin = a.margin + b.margin;
  constexpr double rounding = 1.001;  // so that no pair hangs on the shape of the tree
  return length_squared(max(max(a_below, b_below), Vec3(0))) <
         rounding * (a.reach_squared + b.reach_squared + margin * margin);
}

inline bool PathTree::may_meet(const Item& a, const Item& b) {
  const double margin = a.path.margin + b.path.margin;
  double limit = a.path.reach_squared + b.path.reach_squared + margin * margin;
  if (a.object == b.object) {
    if (!a.meets_itself) return false;
    limit = std::min(limit, folded * folded * length_squared(a.rest - b.rest));
  }
  const Vec3 offset = b.path.start - a.path.start;
  const Vec3 closing = a.path.travel - b.path.travel;
  if (length_squared(offset) - 2 * std::max(dot(offset, closing), 0.0) >= limit) return false;
  return length_squared(offset - nearest_on_segment(closing, offset) * closing) < limit;
}

void PathTree::find_pairs(std::vector<Pair>& pairs) const {
  pairs.clear();
  for (Index i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    if (node.aloof_in != no_index) continue;
    node.second != 0 ? cross(i + 1, node.second, pairs) : cross_leaves(node, node, pairs);
  }
}

void PathTree::cross(Index a, Index b, std::vector<Pair>& pairs) const {
  if (nodes_[a].count < nodes_[b].count) std::swap(a, b);
  const Node& larger = nodes_[a];
  if (larger.aloof_in != no_index && larger.aloof_in == nodes_[b].aloof_in) return;
  if (!may_meet(larger.span, nodes_[b].span)) return;
  if (larger.second == 0) {
    cross_leaves(larger, nodes_[b], pairs);
    return;
  }
  cross(a + 1, b, pairs);
  cross(larger.second, b, pairs);
}

void PathTree::cross_leaves(const Node& a, const Node& b, std::vector<Pair>& pairs) const {
  const bool same = &a == &b;
  for (Index i = a.first; i < a.first + a.count; ++i) {
    const Item& item = items_[i];
    if (!same && !may_meet(span_of(item.path), b.span)) continue;
    for (Index k = same ? i + 1 : b.first; k < b.first + b.count; ++k) {
      if (may_meet(item, items_[k])) pairs.push_back({item.particle, items_[k].particle});
    }
  }
}

void PathTree::find_near(const Bounds& box, std::vector<Index>& particles) const {
  particles.clear();
  collect(0, {.start = box, .end = box}, particles);
  std::ranges::sort(particles);
}

void PathTree::collect(Index node, const Span& box, std::vector<Index>& particles) const {
  const Node& here = nodes_[node];
  if (!may_meet(here.span, box)) return;
  if (here.second != 0) {
    collect(node + 1, box, particles);
    collect(here.second, box, particles);
    return;
  }
  for (const Item& item : std::span(items_).subspan(here.first, here.count)) {
    if (may_meet(span_of(item.path), box)) particles.push_back(item.particle);
  }
}

}  // namespace taut
