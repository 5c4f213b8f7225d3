#include "render/framing.hpp"

#include <algorithm>
#include <cmath>

namespace taut {
namespace {

class Extent {
 public:
  void add(const Vec3& point) {
    if (!std::isfinite(length_squared(point))) return;
    box_.low = min(box_.low, point);
    box_.high = max(box_.high, point);
  }
  void add(const Bounds& box) {
    add(box.low);
    add(box.high);
  }
  [[nodiscard]] Bounds box() const { return box_.low.x <= box_.high.x ? box_ : Bounds{}; }

 private:
  Bounds box_{Vec3(infinity), Vec3(-infinity)};
};

// A few of the object's pins, spread over them all.
std::vector<Vec3> some_pins(const World& world, const Object& object) {
  constexpr std::size_t enough = 16;
  std::vector<Vec3> pins;
  for (const Index i : object.particles) {
    if (world.topology->particles[i].pinned) pins.push_back(world.state.position[i]);
  }
  if (pins.size() <= enough) return pins;
  std::vector<Vec3> some(enough);
  for (std::size_t i = 0; i < enough; ++i) some[i] = pins[i * (pins.size() - 1) / (enough - 1)];
  return some;
}

// Each particle may hang straight down from its nearest pin, or swing to the other side of the
// pins.
void add_swing(Extent& extent, const World& world, const Object& object,
               const std::vector<Vec3>& pins, const Vec3& down) {
  Vec3 middle{0};
  for (const Vec3& pin : pins) middle += pin / static_cast<double>(pins.size());
  for (const Index i : object.particles) {
    const Vec3& position = world.state.position[i];
    const Vec3& pin = *std::ranges::min_element(
        pins, {}, [&](const Vec3& p) { return length_squared(p - position); });
    extent.add(pin + down * distance(pin, position));
    const Vec3 arm = position - middle;
    extent.add(middle + 2 * dot(arm, down) * down - arm);
  }
}

// A chain on one pin may straighten, however it is folded just now: downward, and if it is
// swinging, to either side.
void add_reach(Extent& extent, const World& world, const Object& chain, const Vec3& pin,
               const Vec3& down) {
  double reach = 0;
  Vec3 aside{0};
  for (const Index index : chain.links) {
    const Link& link = world.topology->links[index];
    reach += distance(world.state.position[link.a], world.state.position[link.b]);
    const Vec3 arm = world.state.position[link.b] - pin;
    const Vec3 level = arm - down * dot(arm, down);
    if (length(level) > length(aside)) aside = level;
  }
  extent.add(pin + down * reach);
  if (length(aside) <= reach / 4) return;
  for (const double side : {-reach, reach}) extent.add(pin + normalize(aside) * side);
}

// Adds the point of the first plane below `from`.
void add_landing(Extent& extent, const World& world, const Vec3& from, const Vec3& down) {
  double fall = infinity;
  for (const Plane& plane : world.topology->planes) {
    const double facing = -dot(plane.normal, down);
    if (facing < 0.1) continue;
    fall = std::min(fall, std::max(0.0, dot(from - plane.point, plane.normal)) / facing);
  }
  if (fall < infinity) extent.add(from + down * fall);
}

}  // namespace

bool is_planar(const World& world) {
  const State& state = world.state;
  if (state.position.empty() || world.settings.gravity.z != 0) return false;
  const double z = state.position.front().z;
  return std::ranges::all_of(state.position,
                             [z](const Vec3& p) { return std::abs(p.z - z) < 1e-9; }) &&
         std::ranges::all_of(state.velocity, [](const Vec3& v) { return std::abs(v.z) < 1e-9; }) &&
         std::ranges::all_of(world.topology->planes,
                             [](const Plane& p) { return p.normal.z == 0; });
}

Bounds occupied_bounds(const World& world) {
  Extent extent;
  for (const Vec3& position : world.state.position) extent.add(position);
  const Bounds particles = extent.box();
  if (const auto& walls = world.settings.bounds) {
    // Walls far away would shrink the subject to a dot.
    const double size = distance(particles.low, particles.high);
    if (size == 0 || distance(walls->low, walls->high) < 20 * size) extent.add(*walls);
  }
  return extent.box();
}

Bounds object_bounds(const World& world, Index object) {
  if (object >= world.topology->objects.size() ||
      world.topology->objects[object].particles.empty()) {
    return occupied_bounds(world);
  }
  Extent extent;
  for (const Index i : world.topology->objects[object].particles)
    extent.add(world.state.position[i]);
  return extent.box();
}

Bounds likely_bounds(const World& world) {
  Extent extent;
  extent.add(occupied_bounds(world));
  if (length_squared(world.settings.gravity) == 0) return extent.box();
  const Vec3 down = normalize(world.settings.gravity);
  for (const Object& object : world.topology->objects) {
    if (object.particles.empty()) continue;
    const std::vector<Vec3> pins = some_pins(world, object);
    if (pins.empty()) {
      add_landing(extent, world, world.state.position[object.particles.front()], down);
    } else {
      add_swing(extent, world, object, pins, down);
    }
    if (pins.size() == 1 && object.links.size() + 1 == object.particles.size()) {
      add_reach(extent, world, object, pins.front(), down);
    }
  }
  return extent.box();
}

}  // namespace taut
