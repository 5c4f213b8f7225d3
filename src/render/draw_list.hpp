#pragma once

#include <cstdint>
#include <glm/mat4x3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "physics/math/math.hpp"
#include "render/pixels.hpp"

namespace taut {

struct Image;  // io/image.hpp

// Metres from the draw list's origin. Floats are enough, because the origin is what the camera is
// looking at.
using Offset = glm::vec3;

// A size in metres that never shrinks below some pixels on the screen.
struct Radius {
  float metres = 0;
  float pixels = 0;
};

inline Radius radius_of(double metres, double pixels, double factor = 1) {
  return {static_cast<float>(metres * factor), static_cast<float>(pixels * factor)};
}

// A capsule, or a sphere if its ends coincide.
struct Stroke {
  Offset from{0};
  Offset to{0};
  Radius radius;
  Color from_color;
  Color to_color;
  float shading = 1;         // 1 is fully lit; 0 is unlit
  float inner_fraction = 0;  // the fraction of a sphere's radius that has `to_color`
};

// A stroke of one colour and a width in pixels, not lit.
inline Stroke unlit_stroke(Offset from, Offset to, double width, Color color) {
  return {from, to, radius_of(0, width / 2), color, color, 0};
}

struct MeshVertex {
  Offset position{0};
  glm::vec3 normal{0, 1, 0};
  Color color;
  glm::vec2 uv{0};  // an edge is drawn where either of these reaches 1 or -1
};

// Lit on both sides.
struct Mesh {
  std::vector<MeshVertex> vertices;
  std::vector<std::uint32_t> indices;  // three for each triangle

  [[nodiscard]] std::uint32_t next_vertex() const {
    return static_cast<std::uint32_t>(vertices.size());
  }
};

// A textured surface. It has no edge lines, and each vertex's `uv` holds texture coordinates
// instead. The vertex colour shows where the texture is transparent.
struct TexturedMesh {
  Mesh mesh;
  std::shared_ptr<const Image> texture;
};

// Instances of one mesh, such as all the rigid boxes of a scene.
struct InstancedMesh {
  struct Instance {
    glm::mat4x3 transform{1};  // scale in the mesh's local frame, rotation, translation
    Color tint = white;
  };
  std::shared_ptr<const Mesh> mesh;
  std::vector<Instance> instances;
  bool casts_shadow = true;
  bool closed = true;  // seen only from outside
};

// A surface that nothing is behind: a plane, or the floor of the bounds.
struct Ground {
  Vec3 point{0};  // in the world
  Vec3 normal{0, 1, 0};
  std::optional<Aabb> bounds;  // none: it has no edge
};

// Terrain has faded away at this many times the camera's distance from its target.
inline constexpr double terrain_fade_factor = 4;

// Text beside a point of the scene, over everything else.
struct Label {
  Offset at{0};
  Offset away_from{0};  // the text goes on the far side of `at` from here
  std::string text;
  Color color;
  bool bare = false;  // with no card behind it, and left out where it would cover another
};

// A symbol of a fixed size on the screen, over everything else.
struct Marker {
  enum class Shape : std::uint8_t { ring, dot };
  Offset at{0};
  Shape shape = Shape::ring;
  float radius = 6;  // pixels
  Color color;
};

// Everything that one pane shows of a scene, independent of both the physics and OpenGL. Sizes in
// pixels are multiplied by the scale that it is drawn at.
struct DrawList {
  Vec3 origin{0};
  std::vector<Ground> grounds;
  Mesh terrain;  // takes its colours from the theme

  // These cast shadows.
  Mesh opaque;
  Mesh closed;  // seen only from outside
  Mesh translucent;
  std::vector<TexturedMesh> textured;
  std::vector<InstancedMesh> instanced;
  std::vector<Stroke> points;
  std::vector<Stroke> lines;

  // These do not.
  Mesh water;  // of the pool
  Mesh liquid;
  std::vector<Stroke> wires;   // links on a surface, trails, the frame of the bounds
  std::vector<Stroke> arrows;  // with the head at `to`

  // These are drawn without a depth test.
  std::vector<Stroke> top_lines;
  std::vector<Stroke> top_arrows;
  std::vector<Marker> markers;
  std::vector<Label> labels;
  bool has_axes = false;  // which show the scale

  [[nodiscard]] Offset offset(const Vec3& point) const { return Offset(point - origin); }

  // An unlit stroke between two points of the world.
  [[nodiscard]] Stroke stroke(const Vec3& from, const Vec3& to, double width, Color color) const {
    return unlit_stroke(offset(from), offset(to), width, color);
  }

  // Empties it, but keeps its memory.
  void clear() {
    for (Mesh* mesh : {&terrain, &opaque, &closed, &translucent, &water, &liquid}) {
      mesh->vertices.clear();
      mesh->indices.clear();
    }
    for (auto* strokes : {&points, &lines, &wires, &arrows, &top_lines, &top_arrows})
      strokes->clear();
    grounds.clear();
    textured.clear();
    instanced.clear();
    markers.clear();
    labels.clear();
    has_axes = false;
  }
};

}  // namespace taut
