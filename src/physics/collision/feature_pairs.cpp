#include "physics/collision/feature_pairs.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <utility>

#include "physics/geometry/closest_points.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr std::size_t patches_per_chunk = 128;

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

// The second patch's corners come after the first's, and so do its features.
constexpr std::uint8_t second_corner = 4;
constexpr unsigned second_feature = 8;

constexpr std::uint8_t corner_of(int patch, int corner) {
  return static_cast<std::uint8_t>(patch * second_corner + corner);
}

// Each vertex against the other patch's triangles, and then each edge against each.
constexpr auto feature_tests = [] {
  std::array<FeatureTest, 4 + 9> tests;
  auto* next = tests.data();
  for (const int own : {0, 1}) {
    const int other = 1 - own;
    for (const int k : {1, 2}) {
      *next++ = {.corners = {corner_of(own, 0), corner_of(other, 0), corner_of(other, k),
                             corner_of(other, k + 1)},
                 .first_count = 1,
                 .features = Patch::vertex << (own * second_feature) |
                             Patch::triangle(k) << (other * second_feature)};
    }
  }
  for (const int j : {1, 2, 3}) {
    for (const int k : {1, 2, 3}) {
      *next++ = {.corners = {corner_of(0, 0), corner_of(0, j), corner_of(1, 0), corner_of(1, k)},
                 .first_count = 2,
                 .features = Patch::edge(j) | Patch::edge(k) << second_feature};
    }
  }
  return tests;
}();

// Each edge against the other patch's triangles.
constexpr auto intersection_tests = [] {
  std::array<IntersectionTest, 12> tests;
  auto* next = tests.data();
  for (const int own : {0, 1}) {
    const int other = 1 - own;
    for (const int j : {1, 2, 3}) {
      for (const int k : {1, 2}) {
        *next++ = {.corners = {corner_of(own, 0), corner_of(own, j), corner_of(other, 0),
                               corner_of(other, k), corner_of(other, k + 1)},
                   .features = Patch::edge(j) << (own * second_feature) |
                               Patch::triangle(k) << (other * second_feature)};
      }
    }
  }
  return tests;
}();

// All 0; the caller must leave them so.
std::span<std::uint8_t> thread_marks(std::size_t count) {
  thread_local std::vector<std::uint8_t> marks;
  if (marks.size() < count) marks.resize(count);
  return marks;
}

// Avoids duplicate contacts. An end meets a sheet as a vertex–triangle pair, and meets a rope only
// as the end of its first edge.
std::uint8_t owned_ends(const Patch::Edge& first, const Patch::Edge& second) {
  return static_cast<std::uint8_t>((second.on_sheet ? 0 : first.first_at) |
                                   (first.on_sheet ? 0 : second.first_at << 2U));
}

}  // namespace

// Expands close pairs of particles into pairs of patches, and tests all their features, a SIMD
// batch at a time.
class FeaturePairs::Search {
 public:
  // What is found is appended to the chunk.
  Search(const CollisionMesh& collision_mesh, const SweptPaths& paths, const FeaturePairs& owner,
         bool with_intersections, Chunk& chunk)
      : collision_mesh_(collision_mesh),
        paths_(paths),
        patches_(*owner.patches_),
        neighbours_(owner.neighbours_),
        intersection_tests_(intersection_tests.data(),
                            with_intersections ? intersection_tests.size() : 0),
        chunk_(chunk) {}

  void run(std::span<const Index> patches) {
    for (const Index patch : patches) {
      for (const Index other : later_neighbours(patch)) enqueue(patch, other);
    }
    if (queued_ > 0) flush();
  }

 private:
  std::span<const Index> later_neighbours(Index patch);
  void enqueue(Index first, Index second);
  void flush();
  void add_pair(const FeatureTest& test, const FeatureTestResult& result, std::size_t lane);
  void add_intersection(const IntersectionTest& test, std::size_t lane);
  [[nodiscard]] bool is_excluded(Index particle, const Triangle& triangle) const;

  const CollisionMesh& collision_mesh_;
  const SweptPaths& paths_;
  const Patches& patches_;
  const CompressedAdjacency& neighbours_;
  std::span<const IntersectionTest> intersection_tests_;
  Chunk& chunk_;

  PatchPairBatch batch_;
  std::array<std::array<const Patch*, 2>, simd_width> patches_in_{};  // each lane
  std::size_t queued_ = 0;
  std::array<FeatureTestResult, feature_tests.size()> results_;
};

// The later patches that have a corner close to one of this one's. Most are reached several times,
// in no order, so they are listed without a branch.
std::span<const Index> FeaturePairs::Search::later_neighbours(Index patch) {
  const std::span<std::uint8_t> is_listed = thread_marks(patches_.all.size());
  std::vector<Index>& listed = chunk_.patches;
  const std::array<Index, 4>& corners = patches_.all[patch].corners;
  std::size_t count = 0;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    if (k > 0 && corners[k] == corners[0]) continue;
    const std::span<const Index> close = neighbours_[corners[k]];
    // A patch's first corner is its lowest, so a later patch has none below this one's.
    for (std::size_t i = close.size(); i-- > 0 && close[i] > corners[0];) {
      const std::span<const Index> others = patches_.at[close[i]];
      if (listed.size() < count + others.size()) listed.resize(2 * (count + others.size()));
      Index* const next = listed.data();
      for (const Index other : others) {
        const unsigned is_new = static_cast<unsigned>(other > patch) & (is_listed[other] ^ 1U);
        is_listed[other] |= is_new;
        next[count] = other;
        count += is_new;
      }
    }
  }
  for (const Index other : std::span(listed).first(count)) is_listed[other] = 0;
  return std::span(listed).first(count);
}

inline void FeaturePairs::Search::enqueue(Index first, Index second) {
  const Patch& a = patches_.all[first];
  const Patch& b = patches_.all[second];
#pragma GCC unroll 4
  for (std::size_t k = 0; k < second_corner; ++k) {
    batch_.corners[k][queued_] = a.corners[k];
    batch_.corners[second_corner + k][queued_] = b.corners[k];
  }
  batch_.features[queued_] = a.features | unsigned{b.features} << second_feature;
  patches_in_[queued_] = {&a, &b};
  if (++queued_ == simd_width) flush();
}

void FeaturePairs::Search::flush() {
  std::ranges::fill(std::span(batch_.features).subspan(std::exchange(queued_, 0)), 0);
  std::array<unsigned, intersection_tests.size()> intersecting{};
  test_patch_pairs(paths_.simd.data(), batch_, feature_tests, results_, intersection_tests_,
                   intersecting);
  // Lane by lane, which keeps the pairs in the order of their particles. Gauss–Seidel then passes
  // through a stack in one direction.
  std::array<unsigned, simd_width> near{};  // a bit for each test
  for (std::size_t i = 0; i < feature_tests.size(); ++i) {
    for (std::size_t lane = 0; lane < simd_width; ++lane)
      near[lane] |= (results_[i].near >> lane & 1U) << i;
  }
  for (std::size_t lane = 0; lane < simd_width; ++lane) {
    for (unsigned tests = near[lane]; tests != 0; tests &= tests - 1) {
      const int i = std::countr_zero(tests);
      add_pair(feature_tests[i], results_[i], lane);
    }
  }
  for (std::size_t i = 0; i < intersection_tests_.size(); ++i) {
    for (unsigned lanes = intersecting[i]; lanes != 0; lanes &= lanes - 1)
      add_intersection(intersection_tests_[i], std::countr_zero(lanes));
  }
}

inline void FeaturePairs::Search::add_pair(const FeatureTest& test, const FeatureTestResult& result,
                                           std::size_t lane) {
  const auto [a, b, c, d] = test.corners;
  const std::array particles{batch_.corners[a][lane], batch_.corners[b][lane],
                             batch_.corners[c][lane], batch_.corners[d][lane]};
  const std::span<const Index> all = particles;
  if (collision_mesh_.excludes(all.first(test.first_count), all.subspan(test.first_count))) return;
  FeaturePair& pair = chunk_.pairs[test.first_count - 1].emplace_back();
  for (std::size_t i = 0; i < 4; ++i) pair.particles[i] = particles[i];
  pair.first_count = test.first_count;
  pair.clearance = (paths_.clearance_of(all[0]) + paths_.clearance_of(all[3])) / 2;
  pair.bound_at_start = result.separation_now[lane];
  pair.bound_at_end = result.separation_at_end[lane];
  if (test.first_count == 1) return;
  const auto [first, second] = patches_in_[lane];
  pair.owned_ends = owned_ends(first->edges[b - 1], second->edges[d - second_corner - 1]);
}

void FeaturePairs::Search::add_intersection(const IntersectionTest& test, std::size_t lane) {
  const auto particle = [&](std::size_t i) { return batch_.corners[test.corners[i]][lane]; };
  const std::array ends{particle(0), particle(1)};
  const Triangle triangle{particle(2), particle(3), particle(4)};
  const Vec3 origin = paths_.exact[triangle[0]].start;
  const auto at = [&](Index i) { return paths_.exact[i].start - origin; };
  const Vec3 normal = cross(at(triangle[1]), at(triangle[2]));
  const double before = dot(at(ends[0]), normal);
  const double after = dot(at(ends[1]), normal);
  // An edge in the triangle's plane lies on it, whichever way its ends have been rounded.
  const double tolerance = 1e-12 * length_squared(normal) * length_squared(at(triangle[1]));
  if (before * after >= -tolerance || has_corner(triangle, ends[0])) return;
  // An edge through a side or a corner counts, as happens with aligned boxes.
  const Vec3 point = mix(at(ends[0]), at(ends[1]), before / (before - after));
  if (is_inside_triangle(project_on_triangle(at(triangle[1]), at(triangle[2]), point) + 1e-9) &&
      !is_excluded(ends[0], triangle) && !is_excluded(ends[1], triangle))
    chunk_.intersections.push_back({ends, triangle});
}

// Whether a particle and a triangle never collide.
bool FeaturePairs::Search::is_excluded(Index particle, const Triangle& triangle) const {
  if (collision_mesh_.excludes({&particle, 1}, triangle)) return true;
  const SimdSweptPath& path = paths_.simd[particle];
  const SimdSweptPath& corner = paths_.simd[triangle[0]];
  if (path.object != corner.object) return false;
  const Vec3 u(paths_.simd[triangle[1]].rest - corner.rest);
  const Vec3 v(paths_.simd[triangle[2]].rest - corner.rest);
  const Vec3 point(path.rest - corner.rest);
  return length(offset_from_triangle(u, v, point)) < path.rest_exclusion;
}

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
  if (!patches_) patches_.emplace(topology, collision_mesh);
  with_neighbours_.clear();
  for (Index i = 0; i < patches_->all.size(); ++i) {
    if (std::ranges::any_of(patches_->all[i].corners,
                            [&](Index corner) { return !neighbours_[corner].empty(); }))
      with_neighbours_.push_back(i);
  }

  const std::size_t count = (with_neighbours_.size() + patches_per_chunk - 1) / patches_per_chunk;
  chunks_.resize(std::max(chunks_.size(), count));
  parallel_each_dynamic(count, 1, [&](std::size_t k) {
    Chunk& chunk = chunks_[k];
    for (std::vector<FeaturePair>& of_kind : chunk.pairs) of_kind.clear();
    chunk.intersections.clear();
    const std::size_t first = k * patches_per_chunk;
    Search(collision_mesh, paths, *this, with_intersections, chunk)
        .run(std::span(with_neighbours_)
                 .subspan(first, std::min(patches_per_chunk, with_neighbours_.size() - first)));
  });
  for (const Chunk& chunk : std::span(chunks_).first(count)) {
    for (const std::vector<FeaturePair>& of_kind : chunk.pairs)
      pairs.insert(pairs.end(), of_kind.begin(), of_kind.end());
    intersections.insert(intersections.end(), chunk.intersections.begin(),
                         chunk.intersections.end());
  }
}

}  // namespace taut
