#pragma once

#include <optional>

#include "physics/math.hpp"

namespace taut {

class Sandbox;

// What the user's pointer is doing, or has just done, for a film to show.
struct Gesture {
  Vec3 at{0};
  std::optional<Vec3> cut_from;  // where the knife's stroke began
  bool click = false;            // a pin, a push or a blast
  double age = 0;                // from 0, when it happens, to 1, when it has faded
};

// It is read from the hand and the timeline's commands, so a film made later shows it too. `time`
// is the moment drawn, and a stroke of the knife is placed as near as it comes to `focus`.
std::optional<Gesture> gesture_at(const Sandbox& sandbox, double time, const Vec3& focus);

}  // namespace taut
