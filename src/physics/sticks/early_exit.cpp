#include "physics/sticks/early_exit.hpp"

#include "physics/workspace.hpp"

namespace taut {

double passes_made(const World& world) {
  const Workspace* work = world.caches.workspace.get();
  return work == nullptr ? 0 : static_cast<double>(work->solver->passes) / world.settings.substeps;
}

}  // namespace taut
