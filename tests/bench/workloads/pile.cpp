#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "bench/workload.hpp"
#include "physics/collision/manifold.hpp"

namespace taut::bench {

namespace {

constexpr double half_bin = 3.5;  // m

double deepest_overlap(const World& world) {
  const std::vector<Body>& bodies = world.topology->bodies;
  const auto pose_of = [&](std::size_t i) {
    return Pose{world.state.bodies[i].position, world.state.bodies[i].orientation};
  };
  double depth = 0;
  const auto measure = [&](const Manifold& manifold) {
    for (Index i = 0; i < manifold.count; ++i)
      depth = std::max(depth, -manifold.points[i].separation);
  };
  for (std::size_t a = 0; a < bodies.size(); ++a) {
    for (const Plane& plane : world.topology->planes)
      measure(collide(bodies[a].shape, pose_of(a), plane, 0));
    for (std::size_t b = 0; b < a; ++b) {
      if (distance(pose_of(a).position, pose_of(b).position) > 1) continue;
      measure(collide(bodies[a].shape, pose_of(a), bodies[b].shape, pose_of(b), 0));
    }
  }
  return depth;
}

// An interpenetrating pile can be at rest too, so the bound also limits the penetration depth.
Accuracy evaluate(const World& end) {
  int escaped = 0;
  double speed = 0;
  for (const BodyState& body : end.state.bodies) {
    const Vec3& at = body.position;
    escaped += at.y > 0 && std::max(std::abs(at.x), std::abs(at.z)) < half_bin ? 0 : 1;
    speed += length(body.velocity) / static_cast<double>(end.state.bodies.size());
  }
  const double overlap = deepest_overlap(end);
  return {escaped == 0 && speed < 0.05 && overlap < 0.025,
          fmt::format("{} escape, mean speed {:.1f} mm/s, deepest overlap {:.1f} mm", escaped,
                      1e3 * speed, 1e3 * overlap)};
}

}  // namespace

Workload pile() {
  std::string objects = R"({"type": "plane"})";
  for (const auto& [x, z] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
    objects += fmt::format(R"(, {{"type": "plane", "point": [{}, 0, {}], "normal": [{}, 0, {}]}})",
                           half_bin * x, half_bin * z, -x, -z);
  }
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same pile each time
  const auto place = [&](int i) {
    return 0.65 * (i - 4.5) + 1e-3 * static_cast<double>(random() % 120) - 0.06;
  };
  for (int i = 0; i < 1000; ++i) {
    const int layer = i / 100;
    const int row = i / 10 % 10;
    const double x = place(i % 10);
    const double z = place(row);
    objects += fmt::format(R"(, {{"type": "body", {}, "position": [{}, {}, {}]}})",
                           (i + row + layer) % 2 == 0 ? R"("shape": "box", "size": [0.5, 0.5, 0.5])"
                                                      : R"("shape": "sphere", "radius": 0.25)",
                           x, 1 + 0.65 * layer, z);
  }
  return {.name = "pile",
          .bound =
              "none escapes, and at the end the mean speed is below 5 cm/s and no overlap is 2.5 "
              "cm deep",
          .objects = objects,
          .steps = 300,
          .evaluate_bodies = evaluate};
}

}  // namespace taut::bench
