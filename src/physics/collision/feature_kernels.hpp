#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/geometry/bvh.hpp"
#include "physics/math/simd.hpp"

namespace taut {

// The broad phase's most frequent tests, in SIMD. As in the other kernels, the results are
// bit-identical for any number of lanes.

// A SweptPath in floats: four blocks of four numbers. Its start is split in two, so that the offset
// between two particles keeps its precision however far both are from the origin.
struct alignas(64) SimdSweptPath {
  glm::vec3 start{0};
  float margin = 0;
  glm::vec3 remainder{0};    // what `start` has left out
  float rest_exclusion = 0;  // m; see rest_exclusion_factor
  glm::vec3 displacement{0};
  float radius_squared = 0;
  glm::vec3 rest{0};  // within its object; 0 throughout one without self-collision
  float object = 0;
};

using IndexBatch = std::array<Index, simd_width>;

// Pairs of triangles that share a side, a lane each.
struct alignas(64) TrianglePairBatch {
  std::array<IndexBatch, 4> particles{};           // the side's ends, then the opposite vertices
  std::array<float, simd_width> fold_threshold{};  // m²: the fold past which they may soon touch
};

// Feature pairs to be tested, a lane each: all vertex–triangle, or all edge–edge.
struct alignas(64) FeaturePairBatch {
  std::array<IndexBatch, 4> particles{};  // the first feature's, then the second's
  // Lower bounds on their distance, in m, now and at the ends of their paths.
  std::array<float, simd_width> separation_now{};
  std::array<float, simd_width> separation_at_end{};
  // A bit for each end of an edge that their closest points are at, as a whole number.
  std::array<float, simd_width> at_ends{};

  void set_particles(std::size_t lane, const std::array<Index, 4>& corners) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) particles[i][lane] = corners[i];
  }
};

// Pairs of patches (patches.hpp), a lane each.
struct alignas(64) PatchPairBatch {
  std::array<IndexBatch, 8> corners{};  // the first patch's, then the second's
  IndexBatch features{};                // the first's in the low byte, the second's in the next
};

// Two features of such a pair: which of its corners they have, and their bits in `features`.
struct FeatureTest {
  std::array<std::uint8_t, 4> corners{};
  std::uint8_t first_count = 1;
  Index features = 0;
};

// What one of those tests has found.
struct alignas(64) FeatureTestResult {
  Lanes<float> separation_now{}, separation_at_end{};  // as in FeaturePairBatch
  unsigned near = 0;                                   // a bit for each lane
};

// An edge of one patch, and a triangle of the other.
struct IntersectionTest {
  std::array<std::uint8_t, 5> corners{};
  Index features = 0;
};

// Adds each pair, of one of `particles` and one of `others`, whose features may touch. Where both
// lists are the same, pass `same_list` so that no pair is added twice. `others` is read up to a
// whole batch, past its end, and must hold particles there too.
void add_close_pairs(const SimdSweptPath* paths, std::span<const Index> particles,
                     std::span<const Index> others, bool same_list, std::vector<Pair>& pairs);

// When two triangles fold shut, their sides can meet with no corners close but those that are
// neighbours anyway, which add_close_pairs skips. So their opposite vertices count as close, and
// so do the ends of the fold.
void add_folded_pairs(const SimdSweptPath* paths, std::span<const TrianglePairBatch> triangle_pairs,
                      std::vector<Pair>& pairs);

// Fills in the separations, and returns a bit for each lane that comes within its margins.
// `first_count` is how many particles the first feature has.
unsigned test_separating_axes(const SimdSweptPath* paths, FeaturePairBatch& batch, int first_count);

// Makes each test, as test_separating_axes() does. Features of one object that rest too close to
// ever collide are never near. Also sets a bit in `intersecting` for each lane in which that test's
// edge may pass through its triangle.
void test_patch_pairs(const SimdSweptPath* paths, const PatchPairBatch& batch,
                      std::span<const FeatureTest> tests, std::span<FeatureTestResult> results,
                      std::span<const IntersectionTest> intersection_tests,
                      std::span<unsigned> intersecting);

}  // namespace taut
