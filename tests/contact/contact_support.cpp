#include "contact/contact_support.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "physics/geometry/shapes.hpp"

namespace taut::test {

std::string level_cloth(int side, double height, std::string_view more) {
  return fmt::format(R"({{"type": "cloth", "origin": [-0.5, {1}, -0.5], "u": [1, 0, 0],
      "v": [0, 0, 1], "columns": {0}, "rows": {0}, "mass": 0.3 {2}}})",
                     side, height, more);
}

std::string border_pins(int side) {
  std::vector<int> pins;
  for (int i = 0; i < side * side; ++i) {
    if (i / side % (side - 1) == 0 || i % side % (side - 1) == 0) pins.push_back(i);
  }
  return fmt::format(R"(, "pins": [{}])", fmt::join(pins, ","));
}

std::string rope_round_post(double radius, double turns, double first_kg, double last_kg,
                            double friction) {
  constexpr int leg = 40;          // links
  constexpr int each_turn = 24;    // links
  constexpr double pitch = 0.025;  // m a turn
  const int wrapped = static_cast<int>(turns * each_turn);
  std::vector<std::string> positions;
  std::vector<std::string> links;
  for (int i = -leg; i <= wrapped + leg; ++i) {
    const int along = std::clamp(i, 0, wrapped);
    const double angle = 2 * std::numbers::pi * along / each_turn;
    positions.push_back(fmt::format("[{}, {}, {}]", -radius * std::cos(angle),
                                    radius * std::sin(angle) - 0.05 * std::abs(i - along),
                                    turns > 1 ? pitch * along / each_turn : 0));
    if (i > -leg) links.push_back(fmt::format("[{}, {}]", i + leg - 1, i + leg));
  }
  return fmt::format(R"({{"type": "particles", "name": "rope", "positions": [{}], "links": [{}],
      "mass": 0.2, "friction": {},
      "loads": [{{"particle": 0, "mass": {}}}, {{"particle": -1, "mass": {}}}]}})",
                     fmt::join(positions, ","), fmt::join(links, ","), friction, first_kg, last_kg);
}

std::string slope(double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return fmt::format(R"("gravity": [{}, {}, 0])", g * std::sin(angle), -g * std::cos(angle));
}

int count_intersections(const World& world) {
  const std::vector<Vec3>& x = world.state.position;
  const auto volume = [&](Index a, Index b, Index c, Index d) {
    return dot(x[b] - x[a], cross(x[c] - x[a], x[d] - x[a]));
  };
  std::vector<Aabb> boxes;
  for (const Link& link : world.topology->links) {
    boxes.push_back({min(x[link.a], x[link.b]), max(x[link.a], x[link.b])});
  }
  int count = 0;
  for (const Triangle& triangle : world.topology->triangles) {
    const auto [a, b, c] = triangle;
    const Aabb box{min(x[a], min(x[b], x[c])), max(x[a], max(x[b], x[c]))};
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (!overlap(box, boxes[i])) continue;
      const Index p = world.topology->links[i].a;
      const Index q = world.topology->links[i].b;
      if (std::ranges::count(triangle, p) + std::ranges::count(triangle, q) > 0) continue;
      if (volume(a, b, c, p) * volume(a, b, c, q) > -1e-20) continue;
      const auto [min_volume, max_volume] =
          std::minmax({volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)});
      count += min_volume > 0 || max_volume < 0 ? 1 : 0;
    }
  }
  return count;
}

Vec3 centre_of(const World& world, Index object) {
  const std::vector<Index>& particles = world.topology->objects[object].particles;
  Vec3 sum(0);
  for (const Index i : particles) sum += world.state.position[i];
  return sum / static_cast<double>(particles.size());
}

Vec3 momentum(const World& world) {
  Vec3 sum(0);
  for (std::size_t i = 0; i < world.state.velocity.size(); ++i) {
    sum += world.topology->particles[i].mass * world.state.velocity[i];
  }
  for (std::size_t i = 0; i < world.state.bodies.size(); ++i) {
    sum += world.topology->bodies[i].mass * world.state.bodies[i].velocity;
  }
  return sum;
}

}  // namespace taut::test
