#pragma once

#include <functional>

#include "physics/world.hpp"

namespace taut {

// A rigid link that finds itself at the wrong length, because it was a stretched spring a moment
// ago or was built that way, would put that right within a substep and fling its ends at hundreds
// of metres a second. This moves the chosen objects to where their rigid links fit, and leaves
// their velocities alone. Only the default solver gets this help; the classic ones stay classic.
void ease_rigid_links(World& world, const std::function<bool(Index object)>& chosen);

// For when the substep, which was `before` long, has become much shorter or longer.
void ease_change_of_substep(World& world, double before);

}  // namespace taut
