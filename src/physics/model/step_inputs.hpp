#pragma once

#include "physics/model/substep.hpp"

namespace taut {

// How a step obeys State::inputs.

// Adds to those that are waiting. A later move of the same thing replaces an earlier one, and
// forces add up. It leaves out the moves of what is on a trajectory, or is not a pin or a kinematic
// body, and all that the world lacks.
void add_inputs(World& world, const StepInputs& added);

// The velocities that reach the targets in the substeps that are left after `substeps_done`.
void set_input_velocities(World& world, int substeps_done);

// These two apply a substep's impulses.
void apply_input_forces(const StepInputs& inputs, const Substep& substep);
void apply_input_forces(const StepInputs& inputs, const BodySubstep& substep);

// After the step: stops what was moved exactly at its target, and clears the inputs.
void finish_inputs(World& world);

}  // namespace taut
