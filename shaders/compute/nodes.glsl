// What collides. The nodes are the particles, and after them the vertices of bodies.

struct Material {
  float friction;
  float static_friction;
  float restitution;  // negative if it is inelastic whatever it meets
  float wall_share;   // of a liquid's kernel, at contact
};

// An object of particles, or a part of a body.
struct Owner {
  Material material;
  float radius;     // half of an object's thickness, or how far a part's surface is from its nodes
  float clearance;  // between two features of particles
  float margin;     // by which a node may leave its path before the pairs are out of date
  float rest_exclusion;  // features that are this near at rest never collide; negative: none do
  uint body;             // or the world
  uint load_row;
  uint load_column;
};
BUFFER(Owner, owner);

struct Node {
  vec3 rest;  // in its object's axes, or its body's
  uint owner;
  uvec2 exclusions;  // the bodies or junctions with which it has no contact
};
BUFFER(Node, node);

bool is_particle(uint i) {
  return i < particle_count;
}

// What the host reads, and then clears.
BUFFER(uint, status);
const uint found_count = 0u;  // of what a kernel has appended to a list
const uint is_stale = 1u;     // the pairs are out of date
const uint will_cross = 2u;
const uint is_crowded = 3u;
