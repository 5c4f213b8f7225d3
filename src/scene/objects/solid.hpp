#pragma once

#include <vector>

#include "physics/geometry/hex_mesh.hpp"
#include "scene/object_builder.hpp"

namespace taut {

// The elastic settings, and `spacing`, `yield_stress` and `pin_box`.
std::vector<Setting> solid_settings();

// Of a solid in a box of this size: its spacing in m, and the points of its lattice. The second
// throws a SceneError if they are too many.
double solid_spacing(const Settings& settings, const Vec3& size);
double count_solid_nodes(const Settings& settings, const Vec3& size);

// Makes the object a solid, with the mesh's origin at `pose`.
void add_elastic_solid(const Settings& settings, const std::shared_ptr<const HexMesh>& mesh,
                       const Pose& pose, ObjectBuilder& builder);

}  // namespace taut
