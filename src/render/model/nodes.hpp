#pragma once

#include <array>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "io/animated_model.hpp"
#include "physics/model/topology.hpp"
#include "render/bodies/meshes.hpp"
#include "render/draw_list.hpp"
#include "render/view.hpp"
#include "scene/textures.hpp"

namespace taut {

inline AnimatedModel::Rgba rgba(Color color) {
  return {color.r, color.g, color.b, color.a};
}

// The direction of `v`, or `fallback` if it has none.
glm::vec3 normalize_or(const glm::vec3& v, const glm::vec3& fallback);

// A geometry with no morph targets.
AnimatedModel::Geometry geometry_of(const Mesh& mesh);

// Returns the geometry's index.
std::size_t add_geometry(AnimatedModel::Geometry geometry, AnimatedModel& model);

class BodyPainter;
struct DrawContext;

// A node that a body moves, or a rod between a point of one body and a point of another.
struct NodeBinding {
  struct End {
    Index body = no_index;  // no_index: the world
    Vec3 point{0};          // in the body's local frame
  };

  std::size_t node = 0;
  glm::vec3 scale{1};  // a rod's y is set by its ends
  End from;
  std::optional<End> to;   // only a rod has it
  Index joint = no_index;  // a rod is hidden when this breaks
};

// Gives a model a node for each body, bone, wheel and joint of a world.
class RigidNodes {
 public:
  // In a `still`, a skin is baked in its pose, and has no bones.
  RigidNodes(AnimatedModel& model, Detail detail, bool still)
      : model_(model), detail_(detail), still_(still) {}

  // Call it whenever the topology changes. What was there before keeps its node, what is new
  // appears in the model's next frame, and what has gone is hidden from then on.
  void update(const DrawContext& context);

  [[nodiscard]] const std::vector<NodeBinding>& bindings() const { return bindings_; }

  // The rest is for adding an object's nodes, during an update.
  using NodeKey = std::tuple<std::string, std::string, std::size_t>;  // object, part and geometry

  [[nodiscard]] AnimatedModel& model() { return model_; }
  [[nodiscard]] Detail detail() const { return detail_; }
  [[nodiscard]] bool still() const { return still_; }

  // Each returns a geometry, which is added to the model once however many nodes use it.
  std::size_t primitive(Primitive primitive);
  std::size_t rod();  // a plain cylinder
  // Calls `make` only the first time that it is given this kind, a literal, and these parameters.
  std::size_t find_or_make(std::string_view kind, std::vector<double> parameters,
                           const std::function<AnimatedModel::Geometry()>& make);

  // The node with this key; adds `new_node` if there is none.
  std::size_t find_or_add_node(const NodeKey& key, AnimatedModel::Node new_node);
  // Adds the parent of the object's later parts and bones.
  void begin_group(const Object& object, const std::string& part);
  void add(const Object& object, const std::string& part, std::size_t geometry, Color color,
           NodeBinding binding);
  void add_body(const BodyPainter& painter, const Object& object, const std::string& part,
                Index body);
  // Returns a node with no mesh, which moves the skin `geometry`.
  std::size_t add_bone(const Object& object, const std::string& part, std::size_t geometry,
                       Index body);

 private:
  std::size_t hull_geometry(const Shape& shape);
  void add_joint(const DrawContext& context, const Object& object, Index index);

  AnimatedModel& model_;
  Detail detail_;
  bool still_;
  std::map<std::pair<std::string_view, std::vector<double>>, std::size_t> geometries_;
  std::map<NodeKey, std::size_t> nodes_;
  std::map<NodeKey, std::size_t> previous_;  // during an update: those not yet seen again
  std::optional<std::size_t> group_;         // likewise: the parent of the nodes being added
  std::vector<NodeBinding> bindings_;
};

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
