#include "physics/touch/part_pairs.hpp"

#include <algorithm>
#include <iterator>

#include "physics/parallel.hpp"
#include "physics/touch/nearest.hpp"

namespace taut {
namespace {

constexpr std::size_t batch_size = 64;  // particles

// With no branch to guess wrong, this is quicker than a search that stops.
bool holds(std::span<const Index> list, Index item) {
  unsigned found = 0;
  for (const Index one : list) found |= static_cast<unsigned>(one == item);
  return found != 0;
}

// Features that coincide have no side of each other to be on. All such pairs of two sheets must
// pick the same one, or the sheets would part through each other.
Vec3 any_side(const PartPair& pair, const std::array<Vec3, 4>& x) {
  const Vec3 up{0.28, 0.94, 0.19};
  const Vec3 first = pair.split == 1 ? x[2] - x[1] : x[1] - x[0];
  Vec3 normal = cross(first, x[3] - x[2]);
  if (length_squared(normal) < 1e-30) normal = cross(cross(first, up), first);
  if (length_squared(normal) < 1e-30) normal = up;
  const bool above = pair.particles[0] > pair.particles[3];
  return normalize((dot(normal, up) > 0) == above ? normal : -normal);
}

// How far the first feature lies beyond the second along an axis. They are at least that far apart,
// and on straight paths it is nowhere less than its blend between the two ends.
inline double separation(const PartPair& pair, const std::array<Vec3, 4>& x, const Vec3& axis) {
  const double second = dot(x[1] - x[0], axis);
  const double rest = std::max(dot(x[2] - x[0], axis), dot(x[3] - x[0], axis));
  return pair.split == 1 ? -std::max(second, rest) : std::min(second, 0.0) - rest;
}

// When two triangles fold shut, their sides can meet with no corners close but those that are
// neighbours anyway, which the tree passes over. So their tips count as close.
void add_folded(const Parts& parts, std::span<const Path> paths, std::vector<Pair>& close) {
  for (const Wings& wings : parts.wings) {
    const auto [a, b, c, d] = wings.particles;
    const Path& origin = paths[a];
    const auto now = [&](Index i) { return paths[i].start - origin.start; };
    const auto then = [&](Index i) { return now(i) + paths[i].travel - origin.travel; };
    if (std::max(fold_of(now(b), now(c), now(d)), fold_of(then(b), then(c), then(d))) >
        wings.shut) {
      close.push_back({c, d});
    }
  }
}

}  // namespace

Approach measure(const PartPair& pair, const std::array<Vec3, 4>& corners) {
  const auto& [a, b, c, d] = corners;
  Approach approach;
  Vec3 offset;
  if (pair.split == 1) {
    const Vec3 weights = nearest_on_triangle(c - b, d - b, a - b);
    approach.weights = {1, -weights.x, -weights.y, -weights.z};
    offset = a - b - weights.y * (c - b) - weights.z * (d - b);
  } else {
    const auto [s, t] = nearest_on_segments(b - a, c - a, d - c);
    approach.weights = {1 - s, s, t - 1, -t};
    offset = s * (b - a) - (c - a) - t * (d - c);
  }
  approach.distance = length(offset);
  approach.normal = approach.distance > 1e-6 * pair.clearance ? offset * (1 / approach.distance)
                                                              : any_side(pair, corners);
  return approach;
}

bool is_repeat(const PartPair& pair, const Approach& approach) {
  for (unsigned i = 0; pair.split == 2 && i < 4; ++i) {
    if (approach.weights[i ^ 1U] == 0 && (pair.live_ends >> i & 1U) == 0) return true;
  }
  return false;
}

// Each feature is reached through the first of its corners that is close, and so only once.
class PartPairs::Search {
 public:
  const Topology& topology;
  const Parts& parts;
  std::span<const Path> paths;
  const Lists& neighbours;
  bool with_crossings;
  Batch& batch;

  void from(Index particle) const {
    const std::span<const Index> close = neighbours[particle];
    for (const Index corner : close) {
      for (const Index number : parts.triangles_at[corner]) {
        const Triangle& triangle = topology.triangles[number];
        const auto earlier = [&](Index other) { return other < corner && holds(close, other); };
        if (holds(triangle, particle) || std::ranges::any_of(triangle, earlier)) continue;
        consider({.particles = {particle, triangle[0], triangle[1], triangle[2]}, .split = 1});
        if (with_crossings) find_crossings(particle, number);
      }
    }
    for (const Index edge : parts.edges_at[particle]) {
      const auto [a, b] = parts.edges[edge].ends;
      if (particle != a && !neighbours[a].empty()) continue;
      batch.around.clear();
      std::ranges::set_union(neighbours[a], neighbours[b], std::back_inserter(batch.around));
      meet_edges(edge);
    }
  }

 private:
  // An end that touches a sheet does so as a particle, and one that touches a rope does so as the
  // end of its first edge.
  [[nodiscard]] unsigned live_ends(Index edge, const Edge& other) const {
    if (other.on_sheet) return 0;
    const auto [a, b] = parts.edges[edge].ends;
    return (parts.edges_at[a][0] == edge ? 1U : 0U) | (parts.edges_at[b][0] == edge ? 2U : 0U);
  }

  void meet_edges(Index first) const {
    const Edge& edge = parts.edges[first];
    const auto [a, b] = edge.ends;
    for (const Index end : batch.around) {
      for (const Index second : parts.edges_at[end]) {
        if (second <= first) continue;
        const Edge& other = parts.edges[second];
        const auto [c, d] = other.ends;
        if (c == a || c == b || d == a || d == b || (end != c && holds(batch.around, c))) continue;
        const unsigned ends = live_ends(first, other) | live_ends(second, edge) << 2U;
        consider(
            {.particles = {a, b, c, d}, .split = 2, .live_ends = static_cast<std::uint8_t>(ends)});
      }
    }
  }

  void find_crossings(Index particle, Index number) const {
    const Triangle& triangle = topology.triangles[number];
    const auto at = [&](Index i) { return paths[i].start - paths[triangle[0]].start; };
    const Vec3 normal = cross(at(triangle[1]), at(triangle[2]));
    const double before = dot(at(particle), normal);
    // An edge in the triangle's plane lies on it, whichever way its ends have been rounded.
    const double least = 1e-12 * length_squared(normal) * length_squared(at(triangle[1]));
    for (const Index edge : parts.edges_at[particle]) {
      const Index other = parts.edges[edge].ends[0] ^ parts.edges[edge].ends[1] ^ particle;
      const double after = dot(at(other), normal);
      if (before * after >= -least || holds(triangle, other)) continue;
      // One through a side or a corner counts, as the edges of boxes that stand in line go.
      const Vec3 place = mix(at(particle), at(other), before / (before - after));
      if (!within_triangle(foot_on_triangle(at(triangle[1]), at(triangle[2]), place) + 1e-9))
        continue;
      const auto spared = [&](Index end) {
        return let_off({.particles = {end, triangle[0], triangle[1], triangle[2]},
                        .clearance = clearance(object_of(end), object_of(triangle[0]))});
      };
      if (!spared(particle) && !spared(other)) batch.crossings.push_back({edge, number});
    }
  }

  void consider(PartPair pair) const {
    std::array<Vec3, 4> start;
    std::array<Vec3, 4> end;
    for (int i = 0; i < 4; ++i) {
      const Path& path = paths[pair.particles[i]];
      start[i] = path.start;
      end[i] = path.start + path.travel;
    }
    const Path& first = paths[pair.particles[0]];
    const Path& last = paths[pair.particles[3]];
    const double margin = first.margin + last.margin;
    // Most are clear along the line between their middles, which is quick to find.
    const Vec3 line = pair.split == 1 ? 3.0 * start[0] - start[1] - start[2] - start[3]
                                      : start[0] + start[1] - start[2] - start[3];
    const double apart = std::min(separation(pair, start, line), separation(pair, end, line));
    if (apart * std::abs(apart) > margin * margin * length_squared(line)) return;

    pair.clearance = clearance(object_of(pair.particles[0]), object_of(pair.particles[3]));
    const Approach approach = measure(pair, start);
    const double at_end = separation(pair, end, approach.normal);
    if (std::min(approach.distance, at_end) > margin || let_off(pair)) return;
    const double near = (1 + slack) * pair.clearance;
    pair.spare_now = static_cast<float>(approach.distance - near);
    pair.spare_at_end = static_cast<float>(at_end - near);
    batch.pairs.push_back(pair);
  }

  [[nodiscard]] bool let_off(const PartPair& pair) const {
    const std::span<const Index> all = pair.particles;
    if (parts.knotted(all.first(pair.split), all.subspan(pair.split))) return true;
    const Index object = topology.particles[all[0]].object;
    if (topology.particles[all[3]].object != object) return false;
    std::array<Vec3, 4> rest;
    for (int i = 0; i < 4; ++i) rest[i] = topology.particles[all[i]].rest;
    const double least = close_at_rest * pair.clearance / parts.rest_scale[object];
    const double far =
        4 * std::sqrt(std::max(paths[all[0]].reach_squared, paths[all[3]].reach_squared));
    return length_squared(rest[0] - rest[3]) < (least + far) * (least + far) &&
           measure(pair, rest).distance < least;
  }

  [[nodiscard]] const Object& object_of(Index particle) const {
    return topology.objects[topology.particles[particle].object];
  }
};

void PartPairs::find(const Topology& topology, const Parts& parts, std::span<const Path> paths,
                     const PathTree& tree, bool with_crossings) {
  pairs.clear();
  if (with_crossings) crossings.clear();
  tree.find_pairs(close_);
  add_folded(parts, paths, close_);
  if (close_.empty()) return;
  neighbours_.fill(paths.size(), [&](const auto& add) {
    for (const auto [a, b] : close_) {
      add(a, b);
      add(b, a);
    }
  });
  neighbours_.tidy();
  crowded_.clear();
  for (Index i = 0; i < paths.size(); ++i) {
    if (!neighbours_[i].empty()) crowded_.push_back(i);
  }

  const std::size_t count = (crowded_.size() + batch_size - 1) / batch_size;
  batches_.resize(std::max(batches_.size(), count));
  parallel_each(count, 1, [&](std::size_t k) {
    Batch& batch = batches_[k];
    batch.pairs.clear();
    batch.crossings.clear();
    const Search search{topology, parts, paths, neighbours_, with_crossings, batch};
    const std::size_t end = std::min(crowded_.size(), (k + 1) * batch_size);
    for (std::size_t i = k * batch_size; i < end; ++i) search.from(crowded_[i]);
  });
  for (const Batch& batch : std::span(batches_).first(count)) {
    pairs.insert(pairs.end(), batch.pairs.begin(), batch.pairs.end());
    crossings.insert(crossings.end(), batch.crossings.begin(), batch.crossings.end());
  }
  std::ranges::sort(crossings);
  crossings.erase(std::ranges::unique(crossings).begin(), crossings.end());
}

}  // namespace taut
