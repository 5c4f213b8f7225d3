#include "render/draw/continua.hpp"

#include "physics/matter/cosserat_rod.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/matter/solid.hpp"
#include "render/draw/liquid_surface.hpp"

namespace taut {
namespace {

void add_solid_skin(const HexMesh& cells, std::span<const Vec3> nodes, const Vec3& origin,
                    std::span<const Color> colors, Mesh& mesh) {
  const std::uint32_t first = mesh.next_vertex();
  for (const HexMesh::SkinPoint& point : cells.skin_points) {
    const Vec3 position = cells.interpolate(point, [&](Index node) { return nodes[node]; });
    const Vec3 shade = cells.interpolate(point, [&](Index node) {
      return colors.empty() ? Vec3(255) : Vec3(colors[node].r, colors[node].g, colors[node].b);
    });
    const glm::u8vec3 bytes(clamp(shade + 0.5, 0.0, 255.0));
    mesh.vertices.push_back({Offset(position - origin), glm::vec3(0), {bytes.x, bytes.y, bytes.z, 255}});
  }
  for (const Triangle& corners : cells.skin) {
    const auto at = [&](std::size_t i) { return mesh.vertices[first + corners[i]].position; };
    const glm::vec3 normal = cross(at(1) - at(0), at(2) - at(0));
    for (const Index corner : corners) {
      mesh.vertices[first + corner].normal += normal;
      mesh.indices.push_back(first + corner);
    }
  }
}

// A particle that a tap has just taken back is not drawn on its way there.
Vec3 liquid_position(const Snapshot& snapshot, Index particle) {
  const World& world = snapshot.world;
  const Vec3& now = world.state.position[particle];
  const double reach = 2 * world.settings.timestep * length(world.state.velocity[particle]) +
                       snapshot.topology().owner_of(particle).thickness;
  return distance(snapshot.positions[particle], now) > reach ? now : snapshot.positions[particle];
}

// The sides of the cells on its surface: those of each quad's two triangles, but for their diagonal.
void draw_cell_edges(const DrawContext& context, const Object& solid, std::span<const Color> colors,
                     DrawList& list) {
  for (std::size_t i = 0; i < solid.triangles.size(); ++i) {
    const Triangle& corners = context.topology().triangles[solid.triangles[i]];
    for (std::size_t side = i % 2; side < i % 2 + 2; ++side) {
      const Index a = corners[side];
      const Index b = corners[(side + 1) % 3];
      if (a > b) continue;
      Stroke stroke = list.stroke(context.positions[a], context.positions[b],
                                  1.2 * context.view.line_width, colors[a]);
      stroke.to_color = colors[b];
      list.lines.push_back(stroke);
    }
  }
}

void draw_stripe(const DrawContext& context, Index object, const CosseratRod& rod,
                 std::span<const Color> colors, DrawList& list) {
  std::vector<SegmentState> segments;
  CosseratRod::read_variables(context.world.state.internal_of(object), segments);
  const Object& parts = context.topology().objects[object];
  const double radius = rod.radius * context.view.line_width;
  const auto point_at = [&](Index particle) {
    const Index i = particle - parts.particles[0];
    const Quat frame = normalize(segments[std::max<Index>(i, 1) - 1].frame +
                                 segments[std::min(i, rod.segment_count() - 1)].frame);
    return list.offset(context.positions[particle] + frame * Vec3(0, 0, 0.7 * radius));
  };
  for (const Index index : parts.links) {
    const Link& link = context.topology().links[index];
    list.lines.push_back({point_at(link.a), point_at(link.b), radius_of(0.42 * radius, 0),
                          blend(colors[link.a], white, 0.7), blend(colors[link.b], white, 0.7)});
  }
}

void draw_spout(const DrawContext& context, const Liquid& liquid, const Tap& tap, DrawList& list) {
  Vec3 centre(0);
  for (const Vec3& outlet : tap.outlets) centre += outlet / static_cast<double>(tap.outlets.size());
  const double radius = distance(centre, tap.outlets.back()) + 0.7 * liquid.spacing;
  const Color color = context.style().muted;
  list.lines.push_back({list.offset(centre - tap.direction * (radius / 2)),
                        list.offset(centre - tap.direction * (3 * radius)), radius_of(radius, 2),
                        color, color});
}

void draw_liquid(const DrawContext& context, Index object, const Liquid& liquid,
                 std::span<const Color> colors, DrawList& list) {
  if (liquid.tap) draw_spout(context, liquid, *liquid.tap, list);
  const Coloring coloring = context.view.coloring;
  if (context.view.surfaces && coloring != Coloring::speed && coloring != Coloring::pressure) {
    const std::size_t first = list.liquid.vertices.size();
    add_continuum_surface(context, object, list.origin, {}, list.liquid);
    const Color color = object_color(context, object);
    for (MeshVertex& vertex : std::span(list.liquid.vertices).subspan(first)) vertex.color = color;
    return;
  }
  for (const Index i : context.world.present_particles(object)) {
    const Offset at = list.offset(liquid_position(context, i));
    list.points.push_back(
        {at, at, radius_of(liquid.spacing / 2, 1, context.view.point_size), colors[i], colors[i]});
  }
}

}  // namespace

void add_continuum_surface(const Snapshot& snapshot, Index object, const Vec3& origin,
                           std::span<const Color> colors, Mesh& mesh) {
  const Object& parts = snapshot.topology().objects[object];
  if (const auto* solid = parts.as<Solid>()) {
    add_solid_skin(*solid->mesh, snapshot.positions.subspan(parts.particles[0]), origin,
                   colors.subspan(colors.empty() ? 0 : parts.particles[0]), mesh);
    return;
  }
  std::vector<Vec3> points;
  for (const Index i : snapshot.world.present_particles(object))
    points.push_back(liquid_position(snapshot, i));
  add_liquid_surface(points, parts.as<Liquid>()->spacing, origin, mesh);
}

void draw_continuum(const DrawContext& context, Index object, std::span<const Color> colors,
                    DrawList& list) {
  const Object& parts = context.topology().objects[object];
  if (const auto* liquid = parts.as<Liquid>()) {
    draw_liquid(context, object, *liquid, colors, list);
  } else if (const auto* rod = parts.as<CosseratRod>()) {
    draw_stripe(context, object, *rod, colors, list);
  } else if (context.view.surfaces) {
    add_continuum_surface(context, object, list.origin, colors, list.opaque);
  } else {
    draw_cell_edges(context, parts, colors, list);
  }
}

}  // namespace taut
