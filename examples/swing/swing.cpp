// Swings a 50 kg ball on a 2 m rope, and prints where it is four times a second.
#include <cstdio>
#include <taut/simulation.hpp>

constexpr const char* scene = R"({
  "objects": [
    {"type": "rope", "from": [0, 2, 0], "to": [1.2, 0.4, 0], "particles": 20, "pins": [0]},
    {"type": "body", "name": "ball", "shape": "sphere", "position": [1.2, 0.4, 0]},
    {"type": "tie", "object": "rope", "particle": -1, "to": "ball"}
  ]
})";

int main(int count, char** arguments) {
  try {
    // A preset or a file will do as well, if it has a "ball".
    taut::Simulation simulation =
        count > 1 ? taut::Simulation::load(arguments[1]) : taut::Simulation::from_json(scene);
    simulation.set("ball.mass", 50);

    for (int step = 1; step <= 120; ++step) {
      simulation.step();
      if (step % 15 != 0) continue;
      const taut::Vector3 ball = simulation.positions("ball").at(0);
      std::printf("%.2f s: %.3f %.3f %.3f\n", simulation.time(), ball.x, ball.y, ball.z);
    }
  } catch (const taut::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
