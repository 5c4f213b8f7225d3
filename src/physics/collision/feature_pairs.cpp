#include "physics/collision/feature_pairs.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

#include "physics/geometry/closest_points.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr std::size_t particles_per_chunk = 64;  // particles

// Coincident features have no defined normal. All such pairs of two sheets must pick the same side,
// or the sheets would separate through each other.
Vec3 fallback_normal(const FeaturePair& pair, const std::array<Vec3, 4>& x) {
  const Vec3 up{0.28, 0.94, 0.19};
  const Vec3 first = pair.first_count == 1 ? x[2] - x[1] : x[1] - x[0];
  Vec3 normal = cross(first, x[3] - x[2]);
  if (length_squared(normal) < 1e-30) normal = cross(cross(first, up), first);
  if (length_squared(normal) < 1e-30) normal = up;
  const bool above = pair.particles[0] > pair.particles[3];
  return normalize((dot(normal, up) > 0) == above ? normal : -normal);
}

// Unlike `||`, it has no branch.
template <typename... Bools>
bool any_branchless(Bools... bools) {
  return (static_cast<unsigned>(bools) | ...) != 0;
}

// All 0; the caller must leave them so.
std::span<std::uint8_t> thread_marks(std::size_t count) {
  thread_local std::vector<std::uint8_t> marks;
  if (marks.size() < count) marks.resize(count);
  return marks;
}

// Expands close pairs of particles into close pairs of features (vertex–triangle and edge–edge).
// Each feature is reached through the first of its corners that is close, and so only once.
//
// Every pair of particles yields some thirty pairs of features, and most are rejected. So they are
// queued without branches, and tested a SIMD batch at a time.
class FeatureSearch {
 public:
  // `neighbours` lists the particles close to each. What is found is appended.
  FeatureSearch(const Topology& topology, const CollisionMesh& collision_mesh,
                const SweptPaths& paths, const CompressedAdjacency& neighbours,
                std::vector<FeaturePair>& pairs)
      : topology_(topology),
        collision_mesh_(collision_mesh),
        paths_(paths),
        neighbours_(neighbours),
        pairs_(pairs),
        close_(thread_marks(paths.exact.size())) {}

  void find_pairs(std::span<const Index> particles);
  void find_intersections(std::span<const Index> particles,
                          std::vector<EdgeTriangleIntersection>& intersections);

 private:
  static constexpr std::size_t queue_size = 32 * simd_width;

  struct Candidate {
    std::array<Index, 4> particles{};
    std::array<Index, 2> edges{};  // if they are edges
  };

  struct Separations {
    float now = 0;
    float at_end = 0;
  };

  template <typename Visit>
  void for_each_triangle_near(Index particle, const Visit& visit);
  void queue_edges_near(Index first);
  void enqueue(const Candidate& candidate, bool wanted);
  unsigned fill_batch(FeaturePairBatch& batch, std::size_t first) const;
  void flush_queue();
  void add_pair(const Candidate& candidate, const Separations& separations);
  [[nodiscard]] unsigned owned_ends(Index edge, Index other) const;
  [[nodiscard]] bool may_intersect(Index particle, const Triangle& triangle) const;
  void add_intersections(Index particle, Index triangle_index,
                         std::vector<EdgeTriangleIntersection>& intersections) const;
  [[nodiscard]] bool is_excluded(Index particle, const Triangle& triangle) const;
  [[nodiscard]] double clearance_at(Index particle) const {
    return collision_mesh_.clearances[topology_.particles[particle].object];
  }

  const Topology& topology_;
  const CollisionMesh& collision_mesh_;
  const SweptPaths& paths_;
  const CompressedAdjacency& neighbours_;
  std::vector<FeaturePair>& pairs_;

  std::span<std::uint8_t> close_;   // for each particle: is it close to the current feature?
  std::vector<Index> nearby_;       // what is close to the current feature
  std::vector<Vec3> edge_vectors_;  // of the current particle's edges
  std::array<Candidate, queue_size> queue_;
  std::array<Separations, queue_size> separations_;
  std::size_t queued_ = 0;
  std::uint8_t first_count_ = 1;  // of all in the queue
};

// Calls visit(index, wanted) for each triangle at each close particle.
template <typename Visit>
void FeatureSearch::for_each_triangle_near(Index particle, const Visit& visit) {
  const std::span<const Index> corners = neighbours_[particle];
  close_[particle] = 1;  // which rules out its own triangles
  for (const Index corner : corners) {
    for (const Index triangle_index : collision_mesh_.triangles_at[corner]) {
      const auto [a, b, c] = topology_.triangles[triangle_index];
      visit(triangle_index, (close_[a] | close_[b] | close_[c]) == 0);
    }
    close_[corner] = 1;
  }
  close_[particle] = 0;
  for (const Index corner : corners) close_[corner] = 0;
}

inline void FeatureSearch::enqueue(const Candidate& candidate, bool wanted) {
  queue_[queued_] = candidate;
  queued_ += wanted ? 1 : 0;
  if (queued_ == queue_.size()) flush_queue();
}

void FeatureSearch::find_pairs(std::span<const Index> particles) {
  first_count_ = 1;
  for (const Index particle : particles) {
    for_each_triangle_near(particle, [&](Index triangle_index, bool wanted) {
      const auto [a, b, c] = topology_.triangles[triangle_index];
      enqueue({.particles = {particle, a, b, c}}, wanted);
    });
  }
  flush_queue();

  first_count_ = 2;
  for (const Index particle : particles) {
    for (const Index edge : collision_mesh_.edges_at[particle]) {
      const Index lower = collision_mesh_.edges[edge].ends[0];
      if (particle == lower || neighbours_[lower].empty()) queue_edges_near(edge);
    }
  }
  flush_queue();
}

// Edges are numbered in the order of their lower ends, and each looks only for later ones.
void FeatureSearch::queue_edges_near(Index first) {
  const auto [a, b] = collision_mesh_.edges[first].ends;
  nearby_.clear();
  close_[b] = 1;  // which rules out the edges that join it there
  for (const Index own_end : {a, b}) {
    const std::span<const Index> ends = neighbours_[own_end];
    for (std::size_t i = ends.size(); i-- > 0 && ends[i] > a;) {
      const Index end = ends[i];
      if (close_[end] != 0) continue;
      for (const Index second : collision_mesh_.edges_at[end]) {
        const auto [c, d] = collision_mesh_.edges[second].ends;
        enqueue({.particles = {a, b, c, d}, .edges = {first, second}},
                !any_branchless(c <= a, close_[c], close_[d]));
      }
      close_[end] = 1;
      nearby_.push_back(end);
    }
  }
  close_[b] = 0;
  for (const Index end : nearby_) close_[end] = 0;
}

// Fills a batch from the queue, and returns a bit for each lane in use.
unsigned FeatureSearch::fill_batch(FeaturePairBatch& batch, std::size_t first) const {
  const std::size_t count = std::min(simd_width, queued_ - first);
  for (std::size_t i = 0; i < count; ++i) batch.set_particles(i, queue_[first + i].particles);
  return (1U << count) - 1;
}

// Pairs that come near move to the front of the queue, and are then tested in the rest shape.
void FeatureSearch::flush_queue() {
  const SimdSweptPath* paths = paths_.simd.data();
  FeaturePairBatch batch;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < queued_; first += simd_width) {
    unsigned lanes = fill_batch(batch, first);
    for (lanes &= test_separating_axes(paths, batch, first_count_); lanes != 0;
         lanes &= lanes - 1) {
      const int i = std::countr_zero(lanes);
      separations_[kept] = {.now = batch.separation_now[i], .at_end = batch.separation_at_end[i]};
      queue_[kept++] = queue_[first + i];
    }
  }
  queued_ = kept;
  for (std::size_t first = 0; first < queued_; first += simd_width) {
    unsigned lanes = fill_batch(batch, first);
    for (lanes &= ~find_close_at_rest(paths, batch, first_count_); lanes != 0; lanes &= lanes - 1) {
      const std::size_t i = first + std::countr_zero(lanes);
      add_pair(queue_[i], separations_[i]);
    }
  }
  queued_ = 0;
}

inline void FeatureSearch::add_pair(const Candidate& candidate, const Separations& separations) {
  const std::span<const Index> all = candidate.particles;
  if (collision_mesh_.excludes(all.first(first_count_), all.subspan(first_count_))) return;
  FeaturePair& pair = pairs_.emplace_back();
  pair.particles = candidate.particles;
  pair.first_count = first_count_;
  pair.clearance = (clearance_at(all[0]) + clearance_at(all[3])) / 2;
  pair.bound_at_start = separations.now;
  pair.bound_at_end = separations.at_end;
  if (first_count_ == 1) return;
  const auto [first, second] = candidate.edges;
  pair.owned_ends =
      static_cast<std::uint8_t>(owned_ends(first, second) | owned_ends(second, first) << 2U);
}

// Avoids duplicate contacts. An end meets a sheet as a vertex–triangle pair, and meets a rope only
// as the end of its first edge.
inline unsigned FeatureSearch::owned_ends(Index edge, Index other) const {
  if (collision_mesh_.edges[other].on_sheet) return 0;
  const auto [a, b] = collision_mesh_.edges[edge].ends;
  return (collision_mesh_.edges_at[a][0] == edge ? 1U : 0U) |
         (collision_mesh_.edges_at[b][0] == edge ? 2U : 0U);
}

void FeatureSearch::find_intersections(std::span<const Index> particles,
                                       std::vector<EdgeTriangleIntersection>& intersections) {
  for (const Index particle : particles) {
    edge_vectors_.clear();
    for (const Index edge : collision_mesh_.edges_at[particle]) {
      const Index other = collision_mesh_.edges[edge].other_end(particle);
      edge_vectors_.push_back(paths_.exact[other].start - paths_.exact[particle].start);
    }
    nearby_.clear();
    for_each_triangle_near(particle, [&](Index triangle_index, bool wanted) {
      if (wanted) nearby_.push_back(triangle_index);
    });
    for (const Index triangle_index : nearby_) {
      if (may_intersect(particle, topology_.triangles[triangle_index]))
        add_intersections(particle, triangle_index, intersections);
    }
  }
}

// A conservative, branchless segment–triangle test by scalar triple products (Ericson 2005). An
// edge from the particle along s meets the triangle if s lies in the cone from the particle over
// its corners a, b and c, where s·(a × b), s·(b × c) and s·(c × a) have one sign, and is long
// enough to reach its plane, where they add up to a·(b × c).
bool FeatureSearch::may_intersect(Index particle, const Triangle& triangle) const {
  const Vec3& apex = paths_.exact[particle].start;
  const Vec3 a = paths_.exact[triangle[0]].start - apex;
  const Vec3 b = paths_.exact[triangle[1]].start - apex;
  const Vec3 c = paths_.exact[triangle[2]].start - apex;
  const Vec3 ab = cross(a, b);
  const Vec3 bc = cross(b, c);
  const Vec3 ca = cross(c, a);
  const double volume = dot(a, bc);
  bool possible = false;
  for (const Vec3& edge_vector : edge_vectors_) {
    const Vec3 sides =
        volume * Vec3(dot(edge_vector, ab), dot(edge_vector, bc), dot(edge_vector, ca));
    const double sum = sides.x + sides.y + sides.z;
    const double min_side = std::min(std::min(sides.x, sides.y), sides.z);
    possible |= std::min(min_side + 1e-3 * sum, sum - 0.999 * volume * volume) >= 0;
  }
  return possible;
}

void FeatureSearch::add_intersections(Index particle, Index triangle_index,
                                      std::vector<EdgeTriangleIntersection>& intersections) const {
  const Triangle& triangle = topology_.triangles[triangle_index];
  const Vec3 origin = paths_.exact[triangle[0]].start;
  const auto at = [&](Index i) { return paths_.exact[i].start - origin; };
  const Vec3 normal = cross(at(triangle[1]), at(triangle[2]));
  const double before = dot(at(particle), normal);
  // An edge in the triangle's plane lies on it, whichever way its ends have been rounded.
  const double tolerance = 1e-12 * length_squared(normal) * length_squared(at(triangle[1]));
  for (const Index edge : collision_mesh_.edges_at[particle]) {
    const Index other = collision_mesh_.edges[edge].other_end(particle);
    const double after = dot(at(other), normal);
    if (before * after >= -tolerance || has_corner(triangle, other)) continue;
    // An edge through a side or a corner counts, as happens with aligned boxes.
    const Vec3 point = mix(at(particle), at(other), before / (before - after));
    if (is_inside_triangle(project_on_triangle(at(triangle[1]), at(triangle[2]), point) + 1e-9) &&
        !is_excluded(particle, triangle) && !is_excluded(other, triangle)) {
      intersections.push_back({edge, triangle_index});
    }
  }
}

// Whether a particle and a triangle never collide.
bool FeatureSearch::is_excluded(Index particle, const Triangle& triangle) const {
  if (collision_mesh_.excludes({&particle, 1}, triangle)) return true;
  const SimdSweptPath& path = paths_.simd[particle];
  const SimdSweptPath& corner = paths_.simd[triangle[0]];
  if (path.object != corner.object) return false;
  const Vec3 u(paths_.simd[triangle[1]].rest - corner.rest);
  const Vec3 v(paths_.simd[triangle[2]].rest - corner.rest);
  const Vec3 point(path.rest - corner.rest);
  return length(offset_from_triangle(u, v, point)) < path.rest_exclusion;
}

}  // namespace

FeatureDistance feature_distance(const FeaturePair& pair, const std::array<Vec3, 4>& corners) {
  const auto& [a, b, c, d] = corners;
  FeatureDistance closest;
  Vec3 offset;
  if (pair.first_count == 1) {
    const Vec3 weights = closest_point_on_triangle(c - b, d - b, a - b);
    closest.weights = {1, -weights.x, -weights.y, -weights.z};
    offset = a - b - weights.y * (c - b) - weights.z * (d - b);
  } else {
    const auto [s, t] = closest_points_on_segments(b - a, c - a, d - c);
    closest.weights = {1 - s, s, t - 1, -t};
    offset = s * (b - a) - (c - a) - t * (d - c);
  }
  closest.distance = length(offset);
  closest.normal = closest.distance > 1e-6 * pair.clearance ? offset * (1 / closest.distance)
                                                            : fallback_normal(pair, corners);
  return closest;
}

bool is_duplicate(const FeaturePair& pair, const FeatureDistance& closest) {
  for (unsigned i = 0; pair.first_count == 2 && i < 4; ++i) {
    if (closest.weights[i ^ 1U] == 0 && (pair.owned_ends >> i & 1U) == 0) return true;
  }
  return false;
}

// Their order varies from run to run, until the lists of neighbours are sorted.
void FeaturePairs::find_close_particles(const CollisionMesh& collision_mesh,
                                        const SweptPaths& paths, const SweptBvh& bvh) {
  close_pairs_.clear();
  std::mutex mutex;
  std::atomic<bool> too_many = false;
  const auto append = [&](const std::vector<Pair>& found) {
    if (found.empty()) return;
    const std::scoped_lock lock(mutex);
    close_pairs_.insert(close_pairs_.end(), found.begin(), found.end());
    if (close_pairs_.size() > bvh.max_pairs()) too_many = true;
  };
  constexpr std::size_t nodes_per_chunk = 32;
  parallel_each_dynamic(
      (bvh.node_count() + nodes_per_chunk - 1) / nodes_per_chunk, 3, [&](std::size_t k) {
        std::vector<Pair> found;
        const std::size_t end = std::min((k + 1) * nodes_per_chunk, bvh.node_count());
        for (std::size_t node = k * nodes_per_chunk; node < end && !too_many; ++node) {
          bvh.add_pairs(static_cast<Index>(node), found);
        }
        append(found);
      });
  parallel_ranges(
      collision_mesh.triangle_pairs.size(), 256, [&](std::size_t begin, std::size_t end) {
        std::vector<Pair> found;
        add_folded_pairs(paths.simd.data(),
                         std::span(collision_mesh.triangle_pairs).subspan(begin, end - begin),
                         found);
        append(found);
      });
  if (!too_many) return;
  std::vector<Index> counts(paths.exact.size());
  for (const Pair& pair : close_pairs_) ++counts[pair.a];
  crowded = static_cast<Index>(std::ranges::max_element(counts) - counts.begin());
  close_pairs_.clear();
}

void FeaturePairs::find(const Topology& topology, const CollisionMesh& collision_mesh,
                        const SweptPaths& paths, const SweptBvh& bvh, bool with_intersections) {
  pairs.clear();
  if (with_intersections) {
    intersections.clear();
    crowded.reset();
  }
  if (crowded) return;
  find_close_particles(collision_mesh, paths, bvh);
  if (close_pairs_.empty()) return;
  unsorted_.build(paths.exact.size(), [&](const auto& add) {
    for (const auto [a, b] : close_pairs_) {
      add(a, b);
      add(b, a);
    }
  });
  // The relation is symmetric, so its transpose is the same, with each list in order.
  neighbours_.build(paths.exact.size(), [&](const auto& add) {
    for (Index a = 0; a < paths.exact.size(); ++a) {
      for (const Index b : unsorted_[a]) add(b, a);
    }
  });
  with_neighbours_.clear();
  for (Index i = 0; i < paths.exact.size(); ++i) {
    if (!neighbours_[i].empty()) with_neighbours_.push_back(i);
  }

  const std::size_t count =
      (with_neighbours_.size() + particles_per_chunk - 1) / particles_per_chunk;
  chunks_.resize(std::max(chunks_.size(), count));
  parallel_each_dynamic(count, 1, [&](std::size_t k) {
    Chunk& chunk = chunks_[k];
    chunk.pairs.clear();
    chunk.intersections.clear();
    const std::size_t first = k * particles_per_chunk;
    const auto particles =
        std::span(with_neighbours_)
            .subspan(first, std::min(particles_per_chunk, with_neighbours_.size() - first));
    FeatureSearch search(topology, collision_mesh, paths, neighbours_, chunk.pairs);
    search.find_pairs(particles);
    if (with_intersections) search.find_intersections(particles, chunk.intersections);
  });
  for (const Chunk& chunk : std::span(chunks_).first(count)) {
    pairs.insert(pairs.end(), chunk.pairs.begin(), chunk.pairs.end());
    intersections.insert(intersections.end(), chunk.intersections.begin(),
                         chunk.intersections.end());
  }
  sort_distinct(intersections);
}

}  // namespace taut
