#include <array>

#include "scene/object_type.hpp"
#include "scene/objects/launcher.hpp"
#include "scene/objects/mesh.hpp"

namespace taut {

const ObjectType& rope_type();
const ObjectType& cloth_type();
const ObjectType& box_type();
const ObjectType& balloon_type();
const ObjectType& ring_type();
const ObjectType& particles_type();
const ObjectType& plane_type();
const ObjectType& terrain_type();
const ObjectType& body_type();
const ObjectType& joint_type();
const ObjectType& ragdoll_type();
const ObjectType& car_type();
const ObjectType& tie_type();
const ObjectType& path_type();

std::span<const ObjectType* const> object_types() {
  static const std::array types = {
      &rope_type(),      &cloth_type(), &box_type(),     &balloon_type(), &ring_type(),
      &particles_type(), &mesh_type(),  &plane_type(),   &terrain_type(), &body_type(),
      &joint_type(),     &tie_type(),   &ragdoll_type(), &car_type(),     &launcher_type(),
      &target_type(),    &path_type()};
  return types;
}

}  // namespace taut
