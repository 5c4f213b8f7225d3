#include <array>
#include <glm/gtc/matrix_transform.hpp>
#include <vector>

#include "features/ragdoll/render/skin.hpp"
#include "features/ragdoll/scene/skeleton.hpp"
#include "physics/geometry/shapes.hpp"
#include "render/bodies/meshes.hpp"
#include "render/bodies/painter.hpp"
#include "render/hooks.hpp"
#include "render/model/nodes.hpp"

namespace taut {
namespace {

// Its height over the skeleton's.
double scale_of(const Topology& topology, const Object& ragdoll) {
  return bounding_radius(topology.bodies[ragdoll.bodies.front()].shape) /
         bounding_radius(skeleton().front().shape);
}

const Skin& cached_skin(const DrawContext& context, Detail detail) {
  Skin& skin = context.meshes.features
                   .edit<std::array<Skin, detail_count>>()[static_cast<std::size_t>(detail)];
  if (skin.vertices.empty()) skin = make_skin(detail);
  return skin;
}

Detail skin_detail(const BodyPainter& painter, const Vec3& at, double scale) {
  const double height = painter.pixels(at, skeleton_height * scale);
  const bool many = painter.context().poses.size() > 8 * skeleton().size();
  if (height < (many ? 150 : 60)) return Detail::coarse;
  return height < (many ? 500 : 170) ? Detail::medium : Detail::fine;
}

void draw_skin(const BodyPainter& painter, const Object& ragdoll, double scale) {
  const DrawContext& context = painter.context();
  DrawList& list = painter.list();
  std::vector<Pose> poses;
  std::vector<Color> colors;
  for (const Index body : ragdoll.bodies) {
    poses.push_back({context.poses[body].position - list.origin, context.poses[body].orientation});
    colors.push_back(faded(painter.color(body), context.view.skeleton ? 0.22 : 1));
  }
  const Detail detail = skin_detail(painter, context.poses[ragdoll.bodies.front()].position, scale);
  add_skin(cached_skin(context, detail), poses, colors, scale,
           context.view.skeleton ? list.translucent : list.closed);
}

// A stick from each bone's centre to each of its joints, and a ball on the joint. A bone at the end
// of a limb has only one joint, and shows its shape instead.
void draw_skeleton(BodyPainter& painter, const Object& ragdoll, double scale) {
  const DrawContext& context = painter.context();
  DrawList& list = painter.list();
  const Color ivory = context.view.theme == Theme::dark ? rgb(0xf1ead8) : rgb(0x8d8778);
  const Radius stick = radius_of(0.013 * scale, 1);
  const Radius ball = radius_of(0.028 * scale, 2);
  std::vector<int> joints_at(ragdoll.bodies.size());
  for (const Index index : ragdoll.joints) {
    const Joint& joint = context.topology().joints[index];
    const Offset at = list.offset(context.to_world(joint.a, joint.frame_a.position));
    list.points.push_back({at, at, ball, painter.color(joint.a), painter.color(joint.a)});
    for (const Index body : {joint.a, joint.b}) {
      list.lines.push_back({list.offset(context.poses[body].position), at, stick, ivory, ivory});
      ++joints_at[body - ragdoll.bodies.front()];
    }
  }
  for (const Index body : ragdoll.bodies) {
    if (joints_at[body - ragdoll.bodies.front()] > 1) continue;
    MeshTransform at = mesh_transform(context.poses[body], list);
    at.rotation *= 0.66F;
    painter.draw_shape(body, at, ivory);
  }
}

void draw_ragdoll(BodyPainter& painter, const Object& ragdoll) {
  const DrawContext& context = painter.context();
  const double scale = scale_of(context.topology(), ragdoll);
  if (context.view.skin) draw_skin(painter, ragdoll, scale);
  if (context.view.skeleton) draw_skeleton(painter, ragdoll, scale);
  if (context.view.skin || context.view.skeleton) return;
  for (const Index body : ragdoll.bodies) painter.draw_body(body);
}

// In the bind pose, with each vertex's bones and weights.
AnimatedModel::Geometry skinned_geometry(const Skin& skin, double scale) {
  AnimatedModel::Geometry geometry{.frames = {{}}, .indices = skin.indices};
  for (Skin::Vertex vertex : skin.vertices) {
    for (std::size_t i = 0; i < vertex.bones.size(); ++i) {
      if (vertex.weights[i] == 0) vertex.bones[i] = 0;  // as glTF asks
    }
    geometry.frames[0].positions.push_back(vertex.position * static_cast<float>(scale));
    geometry.frames[0].normals.push_back(vertex.normal);
    geometry.bones.push_back(vertex.bones);
    geometry.weights.push_back(vertex.weights);
  }
  return geometry;
}

std::size_t skin_geometry(RigidNodes& nodes, const DrawContext& context, const Object& ragdoll,
                          double scale) {
  const Detail detail = nodes.detail();
  if (!nodes.still()) {
    return nodes.find_or_make(
        "skin", {scale}, [&] { return skinned_geometry(cached_skin(context, detail), scale); });
  }
  const std::vector<Color> whites(ragdoll.bodies.size(), white);
  Mesh posed;
  add_skin(cached_skin(context, detail),
           std::span(context.poses).subspan(ragdoll.bodies.front(), whites.size()), whites, scale,
           posed);
  return add_geometry(geometry_of(posed), nodes.model());
}

void export_ragdoll(RigidNodes& nodes, const BodyPainter& painter, const Object& ragdoll) {
  const DrawContext& context = painter.context();
  nodes.begin_group(ragdoll, "bones");
  if (!context.view.skin) {
    for (std::size_t i = 0; i < ragdoll.bodies.size(); ++i)
      nodes.add_body(painter, ragdoll, bone_name(i), ragdoll.bodies[i]);
    return;
  }
  const double scale = scale_of(context.topology(), ragdoll);
  const std::size_t geometry = skin_geometry(nodes, context, ragdoll, scale);
  AnimatedModel::Node skin{.name = ragdoll.name,
                           .primitives = {{geometry, rgba(painter.color(ragdoll.bodies.front()))}}};
  for (std::size_t i = 0; i < ragdoll.bodies.size() && !nodes.still(); ++i) {
    const Pose& bind_pose = skeleton()[i].pose;
    skin.bones.push_back({nodes.add_bone(ragdoll, bone_name(i), geometry, ragdoll.bodies[i]),
                          translate(glm::mat4(mat4_cast(conjugate(bind_pose.orientation))),
                                    glm::vec3(-bind_pose.position * scale))});
  }
  nodes.find_or_add_node({ragdoll.name, "skin", geometry}, std::move(skin));
}

}  // namespace

RenderHooks ragdoll_render_hooks() {
  return {.figure = &ragdoll_figure, .draw_figure = draw_ragdoll, .export_figure = export_ragdoll};
}

}  // namespace taut
