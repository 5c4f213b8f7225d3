#pragma once

#include "physics/model/substep.hpp"

namespace taut {

// The mouse constraint is a soft constraint (Catto 2011): a critically damped spring, with k = M·ω²
// and c = 2·M·ω for the whole object's mass M. By backward Euler, on a particle of mass m,
//   (m + h·c + h²·k)·v' = m·v + h·k·(target - x) + (the other impulses),
// so a grabbed particle is simply a heavier one. That is stable in every solver, however light the
// particle and however heavy what hangs from it.

inline constexpr double mouse_frequency = 25;  // rad/s

// Of an object and all that is attached to it, however indirectly.
double mass_with_attachments(const Topology& topology, Index object);

// (h·c + h²·k) / M.
double mouse_mass_ratio(double h);

// How far the spring is stretched. A target more than 2 m off pulls no harder.
Vec3 mouse_stretch(const Vec3& error);

// The velocity at which spring and damper would balance, h·k·error / (h·c + h²·k).
Vec3 mouse_target_velocity(const Vec3& error, double h);

// Adds h·c + h²·k to the grabbed particles' masses.
void add_mouse_mass(const Topology& topology, const PointRef& grab, double h,
                    std::span<double> inverse_mass);

// Applies the right-hand side of that equation.
void apply_mouse_constraint(const Substep& substep);

}  // namespace taut
