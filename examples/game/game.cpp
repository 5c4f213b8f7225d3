// A game loop with no graphics. A hero in a cape runs past some boxes, and shoots at each one that
// a ray finds. Given a file, it saves the last moment there, for the window to open.
#include <cmath>
#include <cstdio>
#include <optional>
#include <string>
#include <taut/simulation.hpp>
#include <vector>

namespace {

using taut::Vector3;

constexpr const char* level = R"({"view": {"points": false, "lines": false}, "objects": [
  {"type": "plane", "name": "floor"},
  {"type": "body", "name": "hero", "shape": "capsule", "radius": 0.2, "length": 1.3,
   "position": [0, 0.85, 0], "kinematic": true},
  {"type": "cloth", "name": "cape", "origin": [-0.22, 1.5, -0.25], "u": [0, 0, 0.5], "v": [-0.1, -1.1, 0],
   "columns": 9, "rows": 18, "mass": 0.2, "shear": 20, "drag": 1.2, "pins": [0, 2, 4, 6, 8]},
  {"type": "body", "name": "shelf", "size": [8, 0.8, 0.4], "position": [6, 0.4, -4], "fixed": true}]})";

constexpr int box_count = 4;
constexpr double running_speed = 3;  // m/s
constexpr double bullet_speed = 30;

std::string json_of(const Vector3& v) {
  return "[" + std::to_string(v.x) + ", " + std::to_string(v.y) + ", " + std::to_string(v.z) + "]";
}

// The hero and the cape's pins are moved alike. That rebuilds nothing, so it is done in every
// frame.
void run_on(taut::Simulation& game) {
  const double stride = running_speed * std::fmin(game.time(), 1) * game.timestep();
  Vector3 hero = game.positions("hero")[0];
  hero.x += stride;
  game.move_body("hero", hero);

  const std::vector<std::size_t> pins{0, 2, 4, 6, 8};
  const taut::PositionView cape = game.position_view("cape");
  std::vector<Vector3> targets;
  for (const std::size_t pin : pins)
    targets.push_back({cape[pin].x + stride, cape[pin].y, cape[pin].z});
  game.move_pins("cape", pins, targets);
}

// Returns whether there was a box to shoot at.
bool shoot(taut::Simulation& game) {
  const Vector3 muzzle{game.positions("hero")[0].x, 1.05, -0.3};
  const std::optional<taut::Hit> aim = game.cast_ray(muzzle, {0, 0, -1}, 10);
  if (!aim || aim->object.rfind("box", 0) != 0) return false;
  game.add(
      R"({"type": "body", "name": "bullet", "shape": "sphere", "radius": 0.04, "mass": 0.2, "position": )" +
      json_of(muzzle) + "}");
  game.set_velocity("bullet", {0, 0, -bullet_speed});
  return true;
}

// Returns whether the bullet has struck anything.
bool report_hit(const taut::Simulation& game) {
  for (const taut::Contact& contact : game.contacts()) {
    if (contact.objects[1] != "bullet") continue;  // the later object is the second
    const auto [x, y, z] = contact.normal_impulse;
    std::printf("%.2f s: hit %s with %.1f N s\n", game.time(), contact.objects[0].c_str(),
                std::hypot(x, y, z));
    return true;
  }
  return false;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    taut::Simulation game = taut::Simulation::from_json(level);
    std::vector<std::string> boxes;
    for (int i = 1; i <= box_count; ++i) {
      boxes.push_back(game.add(R"({"type": "body", "name": "box)" + std::to_string(i) +
                               R"(", "size": [0.4, 0.4, 0.4], "mass": 1, "position": )" +
                               json_of({1 + 2.0 * i, 1, -4}) + "}")[0]);
    }

    bool is_in_flight = false;
    while (game.time() < 5) {
      run_on(game);
      if (!is_in_flight) is_in_flight = shoot(game);
      game.step();
      if (is_in_flight && report_hit(game)) {
        game.remove("bullet");
        is_in_flight = false;
      }
    }

    int fallen = 0;
    for (const std::string& box : boxes) fallen += game.measure(box + ".height") < 0.5 ? 1 : 0;
    std::printf("%d of %d boxes are down, and the cape trails by %.2f m\n", fallen, box_count,
                game.measure("hero.x") - game.measure("cape.x"));
    if (count > 1) game.save(arguments[1]);
  } catch (const taut::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
