#pragma once

#include "scene/object_builder.hpp"
#include "scene/setting.hpp"

namespace taut {

// The setting `carried`: particles that are fixed blends of others.
Setting carried_setting();

// Comes after the object's masses are set, and moves the carried particles' share of the mass to
// the others. Throws Fault.
void add_carried_particles(const Settings& settings, ObjectBuilder& builder);

}  // namespace taut
