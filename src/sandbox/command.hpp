#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "physics/fracture/tearer.hpp"
#include "scene/scene.hpp"

namespace taut {

// Attaches the mouse constraint to a point, without moving it yet.
struct Grab {
  PointRef point_ref;
};

// Moves the mouse constraint's target.
struct Drag {
  Vec3 target{0};
};

// Removes the mouse constraint. The grabbed object keeps its velocity, so it can be thrown.
struct Release {};

// Pins a particle where it is, or unpins it.
struct Pin {
  Index particle = 0;
  bool pinned = true;
};

// Applies an impulse, in N·s, at a point.
struct Push {
  PointRef point_ref;
  Vec3 impulse{0};
};

// Sets velocities at once, but not those of pins and static bodies.
struct SetVelocities {
  std::vector<std::pair<Index, Vec3>> of_particles;
  std::vector<std::pair<Index, Vec3>> of_bodies;
  std::vector<std::pair<Index, Vec3>> angular;  // of bodies
};

// Clears what an object has fired, and makes it ready again.
struct Reload {
  std::string object;
};

// Everything that a user or a program can do to a running scene.
using Command = std::variant<Change, Grab, Drag, Release, Pin, Push, Blast, Slice, Fire, Reload,
                             SetVelocities, StepInputs>;

inline bool changes_view(const Command& command) {
  const auto* change = std::get_if<Change>(&command);
  return change != nullptr && change->path.starts_with("view.");
}

// Whether it may move bodies at once, so that there is nothing to interpolate from.
inline bool teleports(const Command& command) {
  return std::holds_alternative<Fire>(command) || std::holds_alternative<Reload>(command);
}

inline bool changes_an_object(const Change& change) {
  return !change.path.starts_with("world.") && !change.path.starts_with("view.");
}

}  // namespace taut
