#pragma once

#include <vector>

#include "scene/checks.hpp"
#include "scene/object_builder.hpp"
#include "scene/object_type.hpp"
#include "scene/objects/shared_settings.hpp"

namespace taut {

// What all the types that are made of particles share.

// A type's own settings, then the common ones.
std::vector<Setting> with_particle_settings(const std::vector<Setting>& own);

// A type's own settings, then those of the common ones that have these keys.
std::vector<Setting> with_particle_settings(const std::vector<Setting>& own,
                                            std::initializer_list<std::string_view> keys);

// The material of the object's links, with the stiffness found at `stiffness_key`.
LinkMaterial link_material_of(const Settings& settings,
                              std::string_view stiffness_key = "stiffness");

// A particle's number from what the user wrote, where -1 is the last. Throws SceneError.
Index particle_index(const Value& index, std::size_t particles, std::string_view key);
Index particle_index(const Value& index, const ObjectBuilder& builder, std::string_view key);

// Sets the particles' masses, loads, pins and velocity, and the object's contact material.
// The mass is divided by `mass_shares`, which sum to 1, or evenly if there are none.
void finish_particle_object(const Settings& settings, ObjectBuilder& builder,
                            std::span<const double> mass_shares = {});

// The parts of that for particles that have their masses: the velocity, loads and pins; and the
// contact material, drag and self-collision.
void apply_particle_settings(const Settings& settings, ObjectBuilder& builder);
void apply_surface_settings(const Settings& settings, Object& object);

Setting sheet_bending_setting();

// Adds a dihedral bend, at rest at its current angle, on each edge shared by exactly two triangles.
void add_sheet_bends(const Settings& settings, ObjectBuilder& builder);

// The next two use the builder's current material, and skip pairs that a link joins already.

// Makes cloth of the object's triangles: a stick on each edge.
void add_edge_sticks(ObjectBuilder& builder);

// Support sticks (Jakobsen 2001), which resist bending: one between every two particles that share
// a neighbour. Throws SceneError.
void add_support_sticks(ObjectBuilder& builder);

}  // namespace taut
