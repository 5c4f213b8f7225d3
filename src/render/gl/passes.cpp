#include "render/gl/passes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/vec4.hpp>
#include <glm/vector_relational.hpp>
#include <optional>

#include "io/image.hpp"
#include "io/texture_wrap.hpp"

namespace taut::gl {
namespace {

// From above, and a little from the left and the front.
Vec3 light_direction() {
  return normalize(Vec3(-0.3, 1, 0.42));
}

// The bounding box of all shadow casters, along the given axes. Bodies further than `max_offset` to
// the side are left out.
Aabb shadow_caster_bounds(const DrawList& list, const glm::mat3& to_axes, float max_offset) {
  glm::vec3 low(std::numeric_limits<float>::max());
  glm::vec3 high(std::numeric_limits<float>::lowest());
  const auto add_box = [&](const glm::vec3& middle, const glm::vec3& half) {
    low = min(low, middle - half);
    high = max(high, middle + half);
  };
  const auto add_mesh = [&](const Mesh& mesh) {
    for (const MeshVertex& vertex : mesh.vertices) add_box(to_axes * vertex.position, glm::vec3(0));
  };

  for (const Mesh* mesh : {&list.opaque, &list.closed, &list.translucent}) add_mesh(*mesh);
  for (const TexturedMesh& textured : list.textured) add_mesh(textured.mesh);
  for (const auto* strokes : {&list.points, &list.lines}) {
    for (const Stroke& stroke : *strokes) {
      add_box(to_axes * stroke.from, glm::vec3(stroke.radius.metres));
      add_box(to_axes * stroke.to, glm::vec3(stroke.radius.metres));
    }
  }
  for (const InstancedMesh& instanced : list.instanced) {
    if (!instanced.casts_shadow) continue;
    glm::vec3 half_extents{0};
    for (const MeshVertex& vertex : instanced.mesh->vertices)
      half_extents = max(half_extents, abs(vertex.position));
    for (const InstancedMesh::Instance& instance : instanced.instances) {
      const glm::mat4x3 m = to_axes * instance.transform;
      const glm::vec3 half =
          abs(m[0]) * half_extents.x + abs(m[1]) * half_extents.y + abs(m[2]) * half_extents.z;
      const glm::vec3 offset_to_box = abs(m[3]) - half;
      if (std::max(offset_to_box.x, offset_to_box.y) > max_offset) continue;
      add_box(m[3], half);
    }
  }
  return {low, high};
}

struct GroundVertex {
  Offset position;
  glm::vec2 grid_uv;  // in grid cells, from an intersection of grid lines
  glm::vec2 fade;     // the ground has faded away where this has length 1
};

void set_color(const Program& program, const char* name, Color color) {
  const glm::vec4 unit = glm::vec4(color.r, color.g, color.b, color.a) / 255.F;
  glUniform4f(program.uniform(name), unit.x, unit.y, unit.z, unit.w);
}

void use_with_style(const Program& program, const View& view, const GridScale& grid,
                    bool only_shadows) {
  const Style& style = style_of(view.theme);
  program.use();
  set_color(program, "background", view.transparent ? Color{0, 0, 0, 0} : style.background);
  glUniform1i(program.uniform("only_shadows"), only_shadows ? 1 : 0);
  set_color(program, "ground", style.ground);
  set_color(program, "grid", faded(style.grid, view.grid ? 1 : 0));
  set_color(program, "shadow_color", style.shadow);
  glUniform1f(program.uniform("minor_opacity"), static_cast<float>(grid.minor_opacity));
}

// A plane is infinite, so it is drawn as a quad under the target that fades into the background.
void add_plane_quad(const Ground& ground, const DrawList& list, const ViewProjection& projection,
                    double spacing, std::vector<GroundVertex>& vertices) {
  const Vec3& normal = ground.normal;
  // From behind, it would hide everything.
  if (dot(projection.eye() - ground.point, normal) <= 0) return;
  const Vec3 u =
      normalize(cross(normal, std::abs(normal.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(0, -1, 0)));
  const Vec3 v = cross(u, normal);
  const auto on_plane = [&](const Vec3& point) { return Vec2(dot(point, u), dot(point, v)); };

  const Vec3& target = projection.camera().target;
  const Vec2 middle = on_plane(target);
  const double radius =
      1.25 * projection.camera().distance + 1.5 * std::abs(dot(target - ground.point, normal));
  Vec2 low = middle - radius;
  Vec2 high = middle + radius;
  if (ground.bounds) {
    low = max(low, on_plane(ground.bounds->low));
    high = min(high, on_plane(ground.bounds->high));
    if (low.x >= high.x || low.y >= high.y) return;
  }
  const Vec2 grid_origin = round(middle / spacing);
  const Vec3 base = normal * dot(ground.point, normal);
  for (const Vec2& at : {low, Vec2(high.x, low.y), high, low, high, Vec2(low.x, high.y)}) {
    vertices.push_back({list.offset(base + u * at.x + v * at.y), at / spacing - grid_origin,
                        (at - middle) / radius});
  }
}

constexpr GLint texture_unit = 1;  // the shadow map has the first

// Slope-scaled depth bias, while in scope: it keeps faces behind the lines that lie on them, and
// prevents shadow acne. Bodies get the same bias as cloth, or a table would show through its cloth.
struct ScopedDepthBias {
  ScopedDepthBias() {
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 2);
  }
  ScopedDepthBias(const ScopedDepthBias&) = delete;
  ScopedDepthBias& operator=(const ScopedDepthBias&) = delete;
  ~ScopedDepthBias() { glDisable(GL_POLYGON_OFFSET_FILL); }
};

bool can_show_shadows(const DrawList& list) {
  return !list.grounds.empty() || !list.opaque.indices.empty() || !list.instanced.empty() ||
         !list.closed.indices.empty() || !list.terrain.indices.empty() || !list.textured.empty();
}

// The scene as the camera sees it, without shadows.
ViewUniforms camera_view(const ViewProjection& projection, const Vec3& origin, double scale) {
  const double distance = projection.camera().distance;
  const Vec2 size(projection.pane().width, projection.pane().height);
  const double near = projection.camera().orthographic ? -100 * distance : distance / 50;
  const Vec2 half = size / 2.0 * projection.metres_per_pixel(near);
  const glm::dmat4 to_clip =
      projection.camera().orthographic
          ? glm::ortho(-half.x, half.x, -half.y, half.y, near, 100 * distance)
          : glm::frustum(-half.x, half.x, -half.y, half.y, near, 1000 * distance);
  const Vec3 eye = projection.eye() - origin;
  return {.to_eye = lookAt(eye, eye + projection.forward(), projection.up()),
          .to_clip = to_clip,
          .to_light = {light_direction(), 0},
          .viewport = size,
          .pixel_scale = static_cast<float>(scale),
          .near_plane = static_cast<float>(near * (projection.camera().orthographic ? 0.99 : 1.5))};
}

// The orthographic view from the light for shadow mapping (Williams 1978), fitted around the shadow
// casters near the camera's target; none if there are none. `side` is the shadow map's, in texels.
std::optional<ViewUniforms> light_view(const DrawList& list, const ViewProjection& projection,
                                       int side, double scale) {
  const Vec3 back = light_direction();
  const Vec3 right = normalize(cross(back, Vec3(0, 0, 1)));
  const Vec3 up = cross(back, right);
  const glm::dmat3 to_axes = transpose(glm::dmat3(right, up, back));

  // One stray particle must not use up the shadow map's resolution.
  const double distance = projection.camera().distance;
  const Vec3 max_offset = Vec3(1.5, 1.5, 20) * distance;
  Aabb box = shadow_caster_bounds(list, to_axes, static_cast<float>(max_offset.x));
  box = {max(box.low, -max_offset), min(box.high, max_offset)};
  const Vec3 size = box.high - box.low;
  if (!all(greaterThanEqual(size, Vec3(0)))) return std::nullopt;

  // The map's width is quantised and its position snapped to texels, or shadow edges would shimmer.
  const double needed = std::max({size.x, size.y, distance * 0.6}) + distance * 0.08;
  const double width = std::exp2(std::ceil(std::log2(needed) * 3) / 3);
  const double texel = width / side;
  const Vec3 shift = to_axes * list.origin;
  const Vec3 middle = round(((box.low + box.high) / 2.0 + shift) / texel) * texel - shift;
  const double depth = size.z / 2 + distance * 0.1;

  return ViewUniforms{
      .to_eye = lookAt(middle * to_axes, middle * to_axes - back, up),
      .to_clip = glm::ortho(-width / 2, width / 2, -width / 2, width / 2, -depth, depth),
      .viewport = glm::vec2(static_cast<float>(side)),
      .pixel_scale = static_cast<float>(scale * projection.metres_per_pixel(distance) / texel),
      .min_radius = 0.7F,
      .near_plane = static_cast<float>(-depth),
      .shadow_texel = static_cast<float>(texel)};
}

}  // namespace

GroundPass::GroundPass()
    : vertices_(Primitive::triangles, sizeof(GroundVertex),
                {{offsetof(GroundVertex, position), 3},
                 {offsetof(GroundVertex, grid_uv), 2},
                 {offsetof(GroundVertex, fade), 2}}) {}

void GroundPass::draw_terrain(const DrawList& list, const ViewProjection& projection,
                              const View& view) {
  if (list.terrain.indices.empty()) return;
  const GridScale grid = grid_for(projection.camera());
  use_with_style(terrain_program_, view, grid, false);
  const glm::vec3 origin_in_cell(fract(list.origin / grid.spacing));
  glUniform3f(terrain_program_.uniform("grid_transform"), origin_in_cell.x, origin_in_cell.z,
              static_cast<float>(1 / grid.spacing));
  glUniform1f(terrain_program_.uniform("fade_distance"),
              static_cast<float>(terrain_fade_factor * projection.camera().distance));
  terrain_.fill(list.terrain);
  glEnable(GL_CULL_FACE);
  glCullFace(GL_BACK);
  terrain_.draw();
  glDisable(GL_CULL_FACE);
}

bool GroundPass::draw_planes(const DrawList& list, const ViewProjection& projection,
                             const View& view) {
  const GridScale grid = grid_for(projection.camera());
  std::vector<GroundVertex> vertices;
  for (const Ground& ground : list.grounds)
    add_plane_quad(ground, list, projection, grid.spacing, vertices);
  if (vertices.empty()) return false;
  use_with_style(program_, view, grid, view.transparent);
  vertices_.fill(vertices);

  const bool several = vertices.size() > 6;  // which must hide each other
  glDepthMask(several ? GL_TRUE : GL_FALSE);
  vertices_.draw();
  glDepthMask(GL_TRUE);
  if (several) glClear(GL_DEPTH_BUFFER_BIT);
  return several;
}

TexturedPass::TexturedPass(const Program& mesh_program)
    : textured_uniform_(mesh_program.uniform("textured")) {
  mesh_program.use();
  glUniform1i(mesh_program.uniform("color_texture"), texture_unit);
}

void TexturedPass::fill(std::span<const TexturedMesh> meshes) {
  std::erase_if(textures_, [](const auto& each) { return each.first.expired(); });
  in_use_.clear();
  for (const TexturedMesh& textured : meshes) {
    if (batches_.size() == in_use_.size()) batches_.emplace_back();
    batches_[in_use_.size()].fill(textured.mesh);
    in_use_.push_back(
        {.texture = texture_of(textured.texture),
         .wraps = wraps_for(*textured.texture, textured.mesh.vertices, &MeshVertex::uv)});
  }
}

GLuint TexturedPass::texture_of(const std::shared_ptr<const Image>& image) {
  const auto [entry, is_new] = textures_.try_emplace(image, glGenTextures, glDeleteTextures);
  const GLuint texture = entry->second.name();
  if (!is_new) return texture;
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image->rgba.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return texture;
}

void TexturedPass::draw(bool with_textures) const {
  if (in_use_.empty()) return;
  glActiveTexture(GL_TEXTURE0 + texture_unit);
  if (with_textures) glUniform1i(textured_uniform_, 1);
  for (std::size_t i = 0; i < in_use_.size(); ++i) {
    const auto& [texture, wraps] = in_use_[i];
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, static_cast<GLint>(wraps[0]));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, static_cast<GLint>(wraps[1]));
    batches_[i].draw();
  }
  if (with_textures) glUniform1i(textured_uniform_, 0);
  glActiveTexture(GL_TEXTURE0);
}

void ScenePass::draw(const DrawList& list, const ViewProjection& projection, const View& view,
                     double scale, const ShadowQuality& quality, const Tile& tile) {
  upload(list);
  resize_shadow_map(quality.side);  // WebGL wants a map even where none is read
  glEnable(GL_DEPTH_TEST);
  ViewUniforms camera = camera_view(projection, list.origin, scale);
  if (view.shadows && !projection.camera().orthographic && can_show_shadows(list)) {
    if (const auto light = light_view(list, projection, quality.side, scale)) {
      draw_shadow_map(list, *light, quality.side);
      // From clip space, -1 to 1, to a texture's 0 to 1.
      const glm::mat4 to_texture = translate(glm::mat4(glm::mat3(0.5F)), glm::vec3(1));
      camera.to_shadow = to_texture * light->to_clip * light->to_eye;
      camera.shadow_texel = light->shadow_texel;
      camera.shadow_spread = quality.spread / static_cast<float>(quality.side);
      camera.shadow_taps = quality.taps;
    }
  }
  set_view(camera);
  tile.set_viewport(projection.pane());
  glBindTexture(GL_TEXTURE_2D, shadow_map_.name());

  glDisable(GL_BLEND);
  draw_bodies_and_grounds(list, projection, view);
  mesh_program_.use();
  draw_two_sided(true);

  // Smooth edges blend with what is already there, so the boldest strokes go last.
  glEnable(GL_BLEND);
  glDepthMask(GL_FALSE);
  draw_streamed(list.wires, stroke_program_);
  glDepthMask(GL_TRUE);
  lines_.draw();
  points_.draw();
  glDepthMask(GL_FALSE);
  draw_translucent();
  if (!list.water.indices.empty()) {
    translucent_.fill(list.water);
    draw_translucent();
  }
  draw_streamed(list.arrows, arrow_program_);
  if (!list.liquid.indices.empty()) draw_liquid(list.liquid);
  glDepthMask(GL_TRUE);

  glDisable(GL_DEPTH_TEST);
  draw_streamed(list.top_lines, stroke_program_);
  draw_streamed(list.top_arrows, arrow_program_);
}

void ScenePass::upload(const DrawList& list) {
  opaque_.fill(list.opaque);
  textured_.fill(list.textured);
  closed_.fill(list.closed);
  translucent_.fill(list.translucent);
  while (instanced_.size() < list.instanced.size()) instanced_.emplace_back();
  for (std::size_t i = 0; i < list.instanced.size(); ++i) {
    instanced_[i].fill(*list.instanced[i].mesh, list.instanced[i].instances);
  }
  points_.fill(list.points);
  lines_.fill(list.lines);
}

void ScenePass::set_view(const ViewUniforms& view) {
  view_.fill(std::span(&view, 1));
  glBindBufferBase(GL_UNIFORM_BUFFER, view_binding, view_.name());
}

void ScenePass::resize_shadow_map(int side) {
  if (side == shadow_side_) return;
  const FramebufferGuard guard;
  glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer_.name());
  bind_clamped_texture(shadow_map_, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, side, side, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
               nullptr);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow_map_.name(), 0);
  constexpr GLenum none = GL_NONE;
  glDrawBuffers(1, &none);
  glReadBuffer(GL_NONE);
  shadow_side_ = side;
}

void ScenePass::draw_shadow_map(const DrawList& list, const ViewUniforms& light, int side) {
  const FramebufferGuard guard;
  glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer_.name());
  glBindTexture(GL_TEXTURE_2D, 0);
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
  glViewport(0, 0, side, side);
  glClear(GL_DEPTH_BUFFER_BIT);
  set_view(light);

  mesh_depth_program_.use();
  draw_bodies(list, true);
  draw_two_sided(false);
  translucent_.draw();
  stroke_program_.use();
  lines_.draw();
  points_.draw();
  glEnable(GL_SCISSOR_TEST);
}

// The bodies go first, so that a plane hides what is sunk in it.
void ScenePass::draw_bodies_and_grounds(const DrawList& list, const ViewProjection& projection,
                                        const View& view) {
  const auto draw_with = [&](const Program& program) {
    program.use();
    draw_bodies(list, false);
    const ScopedDepthBias bias;
    grounds_.draw_terrain(list, projection, view);
  };
  draw_with(mesh_program_);
  if (projection.camera().orthographic || !grounds_.draw_planes(list, projection, view)) return;
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  draw_with(mesh_depth_program_);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void ScenePass::draw_bodies(const DrawList& list, bool casters_only) const {
  glEnable(GL_CULL_FACE);
  glCullFace(GL_BACK);
  const ScopedDepthBias bias;
  closed_.draw();
  for (std::size_t i = 0; i < list.instanced.size(); ++i) {
    list.instanced[i].closed ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
    if (!casters_only || list.instanced[i].casts_shadow) instanced_[i].draw();
  }
  glDisable(GL_CULL_FACE);
}

void ScenePass::draw_two_sided(bool with_textures) const {
  const ScopedDepthBias bias;
  opaque_.draw();
  textured_.draw(with_textures);
}

// Back faces first, which is all the depth sorting that a convex shape needs.
void ScenePass::draw_translucent() const {
  mesh_program_.use();
  glEnable(GL_CULL_FACE);
  for (const GLenum hidden : {GL_FRONT, GL_BACK}) {
    glCullFace(hidden);
    translucent_.draw();
  }
  glDisable(GL_CULL_FACE);
}

// A pass that writes only depth leaves the nearest surface to be shaded, so nothing is sorted.
void ScenePass::draw_liquid(const Mesh& surface) {
  translucent_.fill(surface);
  liquid_program_.use();
  glEnable(GL_CULL_FACE);
  glCullFace(GL_FRONT);
  glUniform1i(liquid_program_.uniform("far_side"), 1);
  translucent_.draw();
  glCullFace(GL_BACK);
  glDepthMask(GL_TRUE);
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  translucent_.draw();
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glUniform1i(liquid_program_.uniform("far_side"), 0);
  translucent_.draw();
  glDisable(GL_CULL_FACE);
}

void ScenePass::draw_streamed(const std::vector<Stroke>& strokes, const Program& program) {
  program.use();
  if (strokes.empty()) return;
  streamed_.fill(strokes);
  streamed_.draw();
}

CanvasPass::CanvasPass()
    : vertices_(Primitive::triangles, sizeof(Canvas::Vertex),
                {{offsetof(Canvas::Vertex, position), 2},
                 {offsetof(Canvas::Vertex, local), 2},
                 {offsetof(Canvas::Vertex, shape), 4},
                 {offsetof(Canvas::Vertex, color)}}) {
  bind_clamped_texture(atlas_, GL_NEAREST);
}

void CanvasPass::draw(const Canvas& canvas, const Tile& tile) {
  if (canvas.vertices().empty()) return;
  glBindTexture(GL_TEXTURE_2D, atlas_.name());
  const GlyphAtlas& glyphs = canvas.glyphs();
  if (glyphs.revision() != atlas_revision_) {
    const auto rows = static_cast<GLsizei>(glyphs.atlas().size() / GlyphAtlas::atlas_side);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, GlyphAtlas::atlas_side, rows, 0, GL_RED, GL_UNSIGNED_BYTE,
                 glyphs.atlas().data());
    atlas_revision_ = glyphs.revision();
  }
  tile.set_viewport(full_rect(tile.image_size));
  glDisable(GL_DEPTH_TEST);
  glEnable(GL_BLEND);
  program_.use();
  glUniform2f(program_.uniform("size"), static_cast<float>(tile.image_size.width),
              static_cast<float>(tile.image_size.height));
  vertices_.fill(canvas.vertices());
  vertices_.draw();
}

}  // namespace taut::gl
