#pragma once

#include <limits>

#include "render/draw_mode.hpp"
#include "render/model/nodes.hpp"

namespace taut {

// The recording of one object of particles. Here its particles are numbered from 0, in the
// object's order, and its frames from the first in which it was seen.
struct ParticleRecording {
  static constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

  template <std::size_t Corners>
  struct Part {
    std::array<Index, Corners> corners{};
    std::size_t removed_frame = never;  // the first frame without it
  };
  struct Segment : Part<2> {
    float radius = 0;
  };
  struct Sphere {
    Index particle = 0;
    float radius = 0;
  };

  ParticleRecording(const DrawContext& context, Index index, std::size_t first);

  // Whether an object is still this one, though it may have torn since.
  [[nodiscard]] bool continues_as(const Topology& topology, const Object& object) const;
  // Notes what has split, broken or been pinned. Call it whenever the topology changes.
  void update(const Topology& topology, const Object& object);
  void add_frame(std::span<const Vec3> positions);

  // The particle that this one was still part of in a frame, if it split off later; otherwise
  // itself.
  [[nodiscard]] Index ancestor_at(std::size_t frame, Index particle) const {
    while (particle >= frames[frame].size()) particle = parents[particle];
    return particle;
  }
  [[nodiscard]] const glm::vec3& position(std::size_t frame, Index particle) const {
    return frames[frame][ancestor_at(frame, particle)];
  }

  std::string name;
  DrawMode mode = DrawMode::lines;
  Color color;
  Texture texture;
  Color pin_color;
  float pin_radius = 0;
  std::size_t first_frame = 0;  // of the whole recording

  std::vector<Index> particles;  // their current indices in the world
  std::vector<Index> parents;    // for each particle, the one that it split from
  std::vector<Part<3>> faces;    // a surface's are as last seen
  std::vector<Segment> segments;
  std::vector<Sphere> spheres;  // loads, and particles on their own
  std::vector<Index> pins;      // as last seen
  std::vector<std::vector<glm::vec3>> frames;
};

// About how many vertices add_particle_node() would make for each frame.
std::size_t count_vertices(const ParticleRecording& recording);

// Adds a node with a morph target for each frame. Cloth has its final triangles throughout: until a
// tear opens, its two edges coincide.
void add_particle_node(const ParticleRecording& recording, AnimatedModel& model);

}  // namespace taut
