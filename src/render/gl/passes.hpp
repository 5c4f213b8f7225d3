#pragma once

#include <deque>
#include <glm/mat4x4.hpp>
#include <map>

#include "io/image.hpp"
#include "render/camera.hpp"
#include "render/draw_list.hpp"
#include "render/gl/objects.hpp"
#include "render/overlay/canvas.hpp"
#include "render/view.hpp"

namespace taut::gl {

// The uniform block of shaders/common.glsl, which explains each member.
struct ViewUniforms {
  glm::mat4 to_eye{1};
  glm::mat4 to_clip{1};
  glm::mat4 to_shadow{1};
  glm::vec4 to_light{0};
  glm::vec2 viewport{1};
  float pixel_scale = 1;
  float min_radius = 0;
  float near_plane = 0;
  float shadow_texel = 0;
  float shadow_spread = 0;
  int shadow_taps = 0;
};

// Draws the grounds of a perspective view, with their grid and the shadows on them.
class GroundPass {
 public:
  GroundPass();

  void draw_terrain(const DrawList& list, const ViewProjection& projection, const View& view);

  // They hide what has been drawn behind them, but nothing that is drawn later: a particle that
  // rests on one is drawn larger than it is, and would be cut in half. Returns whether it had to
  // clear the depth buffer.
  bool draw_planes(const DrawList& list, const ViewProjection& projection, const View& view);

 private:
  Program program_{"ground.vert", "ground.frag"};
  Program terrain_program_{"land.vert", "ground.frag"};
  VertexArray vertices_;
  MeshBatch terrain_;
};

// Draws the textured meshes. Each texture is uploaded once, and kept for as long as some scene uses
// its image.
class TexturedPass {
 public:
  explicit TexturedPass(const Program& mesh_program);

  void fill(std::span<const TexturedMesh> meshes);
  // With textures, the mesh program must be in use.
  void draw(bool with_textures) const;

 private:
  struct Sampled {
    GLuint texture = 0;
    Wraps wraps{};
  };

  GLuint texture_of(const std::shared_ptr<const Image>& image);

  GLint textured_uniform_;
  std::map<std::weak_ptr<const Image>, Handle, std::owner_less<>> textures_;
  std::deque<MeshBatch> batches_;
  std::vector<Sampled> in_use_;  // for each mesh
};

struct ShadowQuality {
  int side = 1024;      // texels
  int taps = 4;         // along each side of the PCF kernel
  float spread = 1.3F;  // texels between taps
};

// Draws one draw list: its shadow map, its bodies and grounds, and then all that stands on them.
class ScenePass {
 public:
  ScenePass() { set_view({}); }  // every shader declares the block, and WebGL wants it bound

  // Into the projection's pane of the picture, whose depth buffer must be clear.
  void draw(const DrawList& list, const ViewProjection& projection, const View& view, double scale,
            const ShadowQuality& quality, const Tile& tile);

 private:
  void upload(const DrawList& list);
  void set_view(const ViewUniforms& view);
  void resize_shadow_map(int side);
  void draw_shadow_map(const DrawList& list, const ViewUniforms& light, int side);
  void draw_bodies_and_grounds(const DrawList& list, const ViewProjection& projection,
                               const View& view);
  void draw_bodies(const DrawList& list, bool casters_only) const;
  void draw_two_sided(bool with_textures) const;
  void draw_translucent() const;
  void draw_liquid(const Mesh& surface);
  void draw_streamed(const std::vector<Stroke>& strokes, const Program& program);

  Program mesh_program_{"mesh.vert", "mesh.frag"};
  Program mesh_depth_program_{"mesh.vert", "depth.frag"};
  Program liquid_program_{"mesh.vert", "liquid.frag"};
  Program stroke_program_{"stroke.vert", "stroke.frag"};
  Program arrow_program_{"arrow.vert", "arrow.frag"};
  Buffer view_{GL_UNIFORM_BUFFER};
  GroundPass grounds_;
  TexturedPass textured_{mesh_program_};

  MeshBatch opaque_;
  MeshBatch closed_;
  MeshBatch translucent_;
  std::deque<MeshBatch> instanced_;
  VertexArray points_ = stroke_array();
  VertexArray lines_ = stroke_array();
  VertexArray streamed_ = stroke_array();  // for what is drawn only once

  Handle shadow_map_{glGenTextures, glDeleteTextures};
  Handle shadow_framebuffer_{glGenFramebuffers, glDeleteFramebuffers};
  int shadow_side_ = 0;
};

// Draws a canvas in one call. All canvases must share one GlyphAtlas.
class CanvasPass {
 public:
  CanvasPass();

  void draw(const Canvas& canvas, const Tile& tile);

 private:
  Program program_{"canvas.vert", "canvas.frag"};
  VertexArray vertices_;
  Handle atlas_{glGenTextures, glDeleteTextures};
  std::uint64_t atlas_revision_ = 0;
};

}  // namespace taut::gl
