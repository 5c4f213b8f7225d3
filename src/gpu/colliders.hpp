#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "physics/collision/collision_mesh.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/model/substep.hpp"

namespace taut::gpu {

// These three are as in nodes.glsl.
struct Material {
  float friction = 0;
  float static_friction = 0;
  float restitution = 0;
  float wall_share = 0;
};

struct Owner {
  Material material;
  float radius = 0;
  float clearance = 0;
  float margin = 0;
  float rest_exclusion = -1;
  Index body = 0;
  Index load_row = 0;
  Index load_column = 0;
};

struct alignas(16) Node {
  glm::vec3 rest{0};
  Index owner = 0;
  glm::uvec2 exclusions{no_index};
};

// The flags of an element of pair_search.comp.
inline constexpr Index first_edge_flag = 8;
inline constexpr Index face_flag = 64;

Material material_of(const ContactMaterial& given, double wall_share = Liquid::contact_share);

// The columns of the table of loads: the bodies, the terrains and the planes, as in
// CachedParticleContact, and then the objects of particles. Those are also its rows.
struct LoadTable {
  explicit LoadTable(const Topology& topology);

  [[nodiscard]] Index columns() const { return first_object + static_cast<Index>(objects.size()); }

  Index first_plane;
  Index first_object;
  std::vector<Index> objects;
};

// Everything that can touch in pairs, as nodes and as the elements that they make.
class Colliders {
 public:
  explicit Colliders(const Substep& substep);

  std::vector<Owner> owners;
  std::vector<Node> nodes;
  std::vector<Vec3> rest_positions;  // for each node, in the world

  // All are empty if nothing can collide in pairs.
  std::vector<glm::uvec4> of_particles;
  std::vector<glm::uvec4> of_bodies;
  std::vector<glm::uvec4> of_liquids;

 private:
  void add_object(const Substep& substep, const LoadTable& table, Index row);
  void add_particle_elements(const Substep& substep);
  void add_part(const Topology& topology, Index body, const Shape& shape, const Pose& pose);

  std::optional<CollisionMesh> mesh_;  // none if nothing can collide in pairs
  const Liquid* liquid_;               // or null
  double body_margin_ = infinity;
};

}  // namespace taut::gpu
