#pragma once

#include <span>

#include "app/model/session.hpp"

// Ropes, ties, joints and paths made from places that the user has pointed at, in a scene that is
// at its start. Each is one edit, selects what it made, and throws InputError if it cannot be made.
namespace taut::app {

// A particle, a point inside a body, or a point in the open.
struct Spot {
  Vec3 point{0};
  Index object = no_index;
  Index particle = no_index;  // numbered within its object
  Index body = no_index;      // numbered as in the world
  bool on_ground = false;
};

// Each end is tied to what it is on, or pinned if that is the ground. A first end in the open is
// pinned too, unless the other is held by something that stays put.
void draw_rope(Session& session, const Spot& from, const Spot& to);

// Ties a particle to a particle or a body, or joins a body to a body or to a point in the open.
// A body that nothing else holds is brought to the particle; otherwise a rope's end goes to the
// body.
void join(Session& session, const Spot& first, const Spot& second);

// Sends a body or a particle through `stroke`, which starts at it. A pin of a sheet takes all the
// sheet's pins along. It replaces any path that moved the same things.
void lay_path(Session& session, const Spot& mover, std::span<const Vec3> stroke, bool closed);

}  // namespace taut::app
