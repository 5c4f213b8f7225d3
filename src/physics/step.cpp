#include <algorithm>

#include "physics/particles/cells.hpp"
#include "physics/particles/motion.hpp"
#include "physics/workspace.hpp"
#include "physics/world.hpp"

namespace taut {

void step(World& world) {
  const WorldSettings& settings = world.settings;
  State& state = world.state;
  Workspace& work = Workspace::of(world);
  Surroundings& around = work.around;
  Substep substep = work.substep_of(world);

  std::ranges::fill(state.tension, 0);
  std::ranges::fill(state.ties, TieState());
  around.air.begin_step(substep, state);
  work.body_air.begin_step(world);
  around.gas.begin_step(*world.topology, settings.air_pressure, state.filling_pressure);
  around.walls.begin_step(*world.topology, settings);
  around.bodies.emplace(work.rigid.begin_step(world, around.walls.walls()));
  work.solver->begin_step(substep, around, state);

  for (int i = 0; i < settings.substeps; ++i) {
    damp_particles(substep);
    unfold_collapsed_cells(substep);
    work.body_air.push(*around.bodies);
    work.rigid.begin_substep();
    around.gas.begin_substep();
    around.walls.begin_substep(substep);
    work.solver->find_velocities(substep, around);
    around.walls.bounce(substep);
    work.rigid.solve();
    move_particles(substep);
    work.rigid.move();
    work.rigid.relax();
  }

  work.solver->end_step(substep);
  work.rigid.end_step();
  state.clock.tick(settings.timestep);
}

}  // namespace taut
