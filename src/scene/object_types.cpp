#include <vector>

#include "scene/hooks.hpp"
#include "scene/object_type.hpp"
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
const ObjectType& tie_type();
const ObjectType& path_type();
const ObjectType& spring_type();
const ObjectType& force_type();
const ObjectType& pool_type();
const ObjectType& label_type();
const ObjectType& solid_type();
const ObjectType& rod_type();
const ObjectType& water_type();
const ObjectType& tap_type();

std::span<const ObjectType* const> object_types() {
  static const std::vector types = [] {
    std::vector all{&rope_type(),    &cloth_type(),     &box_type(),   &balloon_type(),
                    &ring_type(),    &particles_type(), &mesh_type(),  &plane_type(),
                    &terrain_type(), &body_type(),      &joint_type(), &tie_type()};
    for (const SceneHooks& hooks : scene_hooks())
      all.insert(all.end(), hooks.types.begin(), hooks.types.end());
    all.insert(all.end(), {&path_type(), &spring_type(), &force_type(), &pool_type(), &label_type(),
                           &solid_type(), &rod_type(), &water_type(), &tap_type()});
    return all;
  }();
  return types;
}

}  // namespace taut
