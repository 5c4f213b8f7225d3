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
    mesh.vertices.push_back(
        {Offset(position - origin), glm::vec3(0), {bytes.x, bytes.y, bytes.z, 255}});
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

// The sides of the cells on its surface: those of each quad's two triangles, but for their
// diagonal.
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

// A tube with two stripes, which turn with its frames and so show its twist. A ball closes each
// end.
void draw_rod(const DrawContext& context, Index object, const CosseratRod& rod,
              std::span<const Color> colors, DrawList& list) {
  constexpr std::uint32_t sides = 12;
  std::vector<SegmentState> segments;
  CosseratRod::read_variables(context.world.state.internal_of(object), segments);
  const std::vector<Index> links = rod.links_of(context.topology(), object);
  const Index first = context.topology().objects[object].particles[0];
  const double radius =
      context.view.line_width * std::max(rod.radius, 0.8 * context.nominal_pixel());
  Mesh& mesh = list.opaque;
  for (Index i = 0; i <= rod.segment_count(); ++i) {
    const bool follows = i > 0 && links[i - 1] != no_index;
    const bool leads = i < rod.segment_count() && links[i] != no_index;
    const Offset centre = list.offset(context.positions[first + i]);
    const Color color = colors[first + i];
    if (!follows || !leads)
      list.points.push_back({centre, centre, radius_of(radius, 0), color, color});
    if (!follows && !leads) continue;
    const Quat frame =
        normalize(segments[follows ? i - 1 : i].frame + segments[leads ? i : i - 1].frame);
    const std::uint32_t ring = mesh.next_vertex();
    for (std::uint32_t side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      const Vec3 normal = frame * Vec3(0, std::sin(angle), std::cos(angle));
      mesh.vertices.push_back({centre + Offset(radius * normal), normal,
                               side % (sides / 2) == 0 ? blend(color, white, 0.75) : color});
      const std::uint32_t own = ring + side;
      const std::uint32_t next = ring + (side + 1) % sides;
      if (follows)
        mesh.indices.insert(mesh.indices.end(),
                            {own - sides, own, next, own - sides, next, next - sides});
    }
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
    draw_rod(context, object, *rod, colors, list);
  } else if (context.view.surfaces) {
    add_continuum_surface(context, object, list.origin, colors, list.opaque);
  } else {
    draw_cell_edges(context, parts, colors, list);
  }
}

}  // namespace taut
