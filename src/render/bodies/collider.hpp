#pragma once

#include "render/bodies/meshes.hpp"

namespace taut {

class TriangleMesh;

// Shaded smoothly over its gentle folds, and not over its sharp ones.
void add_collider(const TriangleMesh& collider, const Placement& placement, Color color,
                  Mesh& mesh);

}  // namespace taut
