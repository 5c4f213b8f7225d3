#pragma once

#include "scene/scene.hpp"

namespace taut {

// The shared scene as one pane has it: with its changes, its progress and no other panes.
// A scene that compares nothing is its own first variant. Throws InputError.
Scene variant_of(const Scene& shared, std::size_t pane);

}  // namespace taut
