#pragma once

#include <variant>

#include "physics/state.hpp"
#include "physics/tearing/knife.hpp"
#include "scene/scene.hpp"

namespace taut {

// Takes hold of a point, without moving it yet.
struct Grab {
  Grip grip;
};

// Moves the hand.
struct Drag {
  Vec3 target{0};
};

// Lets go. What was held keeps its velocity, so letting go on the move throws it.
struct Release {};

// Fixes a particle where it is, or frees it.
struct Pin {
  Index particle = 0;
  bool pinned = true;
};

// Sets a point moving with an impulse, in N·s.
struct Push {
  Grip grip;
  Vec3 impulse{0};
};

// Forgets a launcher's shots, and puts its ball back.
struct Reload {
  std::string launcher;
};

// Everything that a user can do to a running scene.
using Command = std::variant<Change, Grab, Drag, Release, Pin, Push, Blast, Slice, Fire, Reload>;

inline bool changes_view(const Command& command) {
  const auto* change = std::get_if<Change>(&command);
  return change != nullptr && change->path.starts_with("view.");
}

inline bool changes_an_object(const Change& change) {
  return !change.path.starts_with("world.") && !change.path.starts_with("view.");
}

}  // namespace taut
