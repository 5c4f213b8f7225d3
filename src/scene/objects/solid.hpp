#pragma once

#include <vector>

#include "physics/geometry/hex_mesh.hpp"
#include "physics/matter/elastic_material.hpp"
#include "scene/object_builder.hpp"

namespace taut {

// `density`, `young`, `poisson` and `damping`, which rods have too.
std::vector<Setting> elastic_settings(double default_young);
ElasticMaterial elastic_material_of(const Settings& settings);

// Those, and `spacing`, `yield_stress` and `pin_box`.
std::vector<Setting> solid_settings();

// Of a solid in a box of this size: its spacing in m, and the points of its lattice. The second
// throws a SceneError if they are too many.
double solid_spacing(const Settings& settings, const Vec3& size);
double count_solid_nodes(const Settings& settings, const Vec3& size);

// Makes the object a solid, with the mesh's origin at `pose`.
void add_elastic_solid(const Settings& settings, const std::shared_ptr<const HexMesh>& mesh,
                       const Pose& pose, ObjectBuilder& builder);

}  // namespace taut
