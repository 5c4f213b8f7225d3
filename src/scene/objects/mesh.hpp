#pragma once

#include <glm/mat3x3.hpp>
#include <string>
#include <vector>

#include "scene/object_type.hpp"

namespace taut {

class AssetCache;

const ObjectType& mesh_type();

// In the order of the choices of `as`.
enum class MeshUse : std::uint8_t { cloth, balloon, solid, body, collider };

// Takes a point of the file to metres with y up, by `unit`, `scale` and `up`.
glm::dmat3 model_axes(const Settings& mesh);

// Reads the file, unless it is cached. Throws SceneError.
double count_mesh_particles(const Settings& mesh, const AssetCache& assets);

// As supplied_by_material(), with the mass of the mesh's own area. Throws SceneError.
Value supplied_to_mesh(const Settings& mesh, std::string_view key, const AssetCache& assets);

// What the file holds, and then a line for each thing that was done to it. Throws InputError.
std::vector<std::string> describe_mesh(const Settings& mesh, const AssetCache& assets);

}  // namespace taut
