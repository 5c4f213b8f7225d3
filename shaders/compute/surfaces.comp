// Finds each particle's contacts with surfaces, at the start of a substep.

#include "common.glsl"
#include "slots.glsl"
#include "closest_points.glsl"
#include "contact_law.glsl"

BUFFER(vec4, geometry);

const uint plane_part = 0u;     // size.xyz is the normal
const uint terrain_part = 1u;   // size.x is its side, and `count` its cells along that
const uint box_part = 2u;       // size.xyz are the half sides, and size.w a radius round them
const uint cylinder_part = 3u;  // size.x is the radius, and size.y half the length
const uint hull_part = 4u;      // the geometry is the planes of its faces
const uint mesh_part = 5u;      // the geometry is a BVH; size.w is a radius round the triangles

// Each of these gives the outward normal, and in w the signed distance.

vec4 from_offset(vec3 offset) {
  return offset == vec3(0.0) ? vec4(0.0, 0.0, 1.0, 0.0) : vec4(normalize(offset), length(offset));
}

vec4 further(vec4 a, vec4 b) {
  return a.w >= b.w ? a : b;
}

// A sphere or a capsule is a box with a radius, whose sides are 0.
vec4 box_distance(vec3 half_size, vec3 point) {
  vec3 beyond = abs(point) - half_size;
  vec3 side = step(0.0, point) * 2.0 - 1.0;
  if (any(greaterThan(beyond, vec3(0.0)))) return from_offset(side * max(beyond, 0.0));
  return further(vec4(0.0, side.y, 0.0, beyond.y),
                 further(vec4(side.x, 0.0, 0.0, beyond.x), vec4(0.0, 0.0, side.z, beyond.z)));
}

// It is a rectangle in the plane of its axis and the point.
vec4 cylinder_distance(vec2 size, vec3 point) {
  vec4 radial = from_offset(vec3(point.x, 0.0, point.z));
  vec4 in_plane = box_distance(vec3(size, 1e9), vec3(radial.w, point.y, 0.0));
  return vec4(in_plane.x * radial.xyz + vec3(0.0, in_plane.y, 0.0), in_plane.w);
}

// Off an edge this is less than the distance, as if the hull's skin had mitred corners.
vec4 hull_distance(uint first, uint count, vec3 point) {
  vec4 nearest = vec4(0.0, 1.0, 0.0, -1e30);
  for (uint k = first; k < first + count; ++k)
    nearest = further(nearest, vec4(geometry[k].xyz, dot(geometry[k].xyz, point) - geometry[k].w));
  return nearest;
}

// A node is three vectors: a box's two corners, or a triangle's three. The first w is the next node
// that is not under it, and the second is 1 for a triangle.
vec4 mesh_distance(uint first, uint count, vec3 point, float reach) {
  vec4 nearest = vec4(0.0, 0.0, 0.0, reach);
  for (uint k = 0u; k < count;) {
    vec4 a = geometry[first + 3u * k];
    vec4 b = geometry[first + 3u * k + 1u];
    if (b.w == 0.0) {
      k = distance(point, clamp(point, a.xyz, b.xyz)) < nearest.w ? k + 1u : uint(a.w);
      continue;
    }
    vec3 u = b.xyz - a.xyz;
    vec3 v = geometry[first + 3u * k + 2u].xyz - a.xyz;
    vec3 weights = closest_on_triangle(u, v, point - a.xyz);
    vec4 own = from_offset(point - a.xyz - weights.y * u - weights.z * v);
    nearest = own.w < nearest.w ? own : nearest;
    ++k;
  }
  return nearest;
}

float terrain_height(uint p, uvec2 grid_point) {
  uint k = grid_point.y * (part[p].count + 1u) + grid_point.x;
  return geometry[part[p].first + k / 4u][k % 4u];
}

// As plane_facing(): to the triangle above or below, or to the vertical side if that is nearer.
vec4 terrain_distance(uint p, dvec3 point) {
  float half_side = part[p].size.x / 2.0;
  float spacing = part[p].size.x / float(part[p].count);
  dvec2 place = (point.xz + half_side) / spacing;
  uvec2 cell = uvec2(clamp(vec2(place), 0.0, float(part[p].count - 1u)));
  vec2 within = vec2(place - dvec2(cell));
  bool is_first_half = within.x >= within.y;
  float first = terrain_height(p, cell);
  float middle = terrain_height(p, cell + (is_first_half ? uvec2(1u, 0u) : uvec2(0u, 1u)));
  vec2 rise = vec2(middle - first, terrain_height(p, cell + 1u) - middle);
  rise = is_first_half ? rise : rise.yx;
  vec3 normal = normalize(vec3(-rise.x, spacing, -rise.y));
  vec2 level = vec2(point.xz);
  return further(vec4(normal, normal.y * (float(point.y - first) - dot(rise, within))),
                 further(vec4(sign(level.x), 0.0, 0.0, abs(level.x) - half_side),
                         vec4(0.0, 0.0, sign(level.y), abs(level.y) - half_side)));
}

// Past `reach` it need only be no more than the true one.
vec4 signed_distance(uint p, dvec3 point, float reach) {
  uint kind = part[p].kind;
  vec4 size = part[p].size;
  if (kind == plane_part) return vec4(size.xyz, float(dot(point - part[p].centre, dvec3(size.xyz))));
  if (kind == terrain_part) return terrain_distance(p, point);
  uint b = part[p].body;
  vec3 local = rotate_back(body[b].orientation, vec3(point - body[b].position.xyz));
  local = rotate_back(part[p].orientation, local - part[p].centre);
  vec4 nearest = kind == box_part        ? box_distance(size.xyz, local)
                 : kind == cylinder_part ? cylinder_distance(size.xy, local)
                 : kind == hull_part     ? hull_distance(part[p].first, part[p].count, local)
                                         : mesh_distance(part[p].first, part[p].count, local, reach + size.w);
  return vec4(rotate(body[b].orientation, rotate(part[p].orientation, nearest.xyz)),
              nearest.w - size.w);
}

// The tangent plane where a straight path first comes within `reach`, with the distance from its
// start; 1e30 if it never does. The plane at the start would stop what is only passing by.
vec4 plane_on_path(uint p, dvec3 start, vec3 travel, float reach) {
  float fraction = 0.0;
  vec4 nearest;
  float closing;
  for (int iteration = 0;; ++iteration) {
    nearest = signed_distance(p, start + dvec3(fraction * travel), 2.0 * reach + length(travel));
    closing = -dot(travel, nearest.xyz);
    if (nearest.w - max(closing, 0.0) * (1.0 - fraction) >= reach) nearest.w = 1e30;
    if (nearest.w < reach || nearest.w == 1e30 || iteration == 4) break;
    fraction += (nearest.w - 0.9 * reach) / closing;
  }
  return vec4(nearest.xyz, nearest.w + fraction * closing);
}

// arguments.x: the number of parts.
void find_surfaces(uint i) {
  // m/s. Links act after this, and can change a velocity by about so much.
  const float body_allowance = 4.0;
  const float boundary_allowance = 40.0;
  uint own = node[i].owner;
  float radius = owner[own].radius;
  dvec3 x = position_of(i);
  vec4 planes[slots_per_particle] = vec4[](vec4(1e30), vec4(1e30), vec4(1e30));  // nearest first
  uvec3 parts = uvec3(none);
  for (uint p = 0u; p < arguments.x && velocity[i].w > 0.0; ++p) {
    uint b = part[p].body;
    vec3 travel = h * relative_velocity(i, b);
    float reach = 2.0 * radius + h * (b == body_count ? boundary_allowance : body_allowance);
    vec3 from_centre = arm_to(b, i) - rotate(body[b].orientation, part[p].centre);
    if (length(from_centre) > part[p].bounding_radius + reach + length(travel) ||
        (b != body_count && any(equal(node[i].exclusions, uvec2(b)))))
      continue;
    vec4 plane = plane_on_path(p, x, travel, reach);
    bvec3 is_nearer = lessThan(plane.www, vec3(planes[0].w, planes[1].w, planes[2].w));
    planes[2] = is_nearer.y ? planes[1] : is_nearer.z ? plane : planes[2];
    planes[1] = is_nearer.x ? planes[0] : is_nearer.y ? plane : planes[1];
    planes[0] = is_nearer.x ? plane : planes[0];
    parts = is_nearer.x   ? uvec3(p, parts.xy)
            : is_nearer.y ? uvec3(parts.x, p, parts.y)
            : is_nearer.z ? uvec3(parts.xy, p)
                          : parts;
  }

  for (uint k = 0u; k < slots_per_particle; ++k) {
    uint s = k * particle_count + i;
    uint p = parts[k];
    slot[s].part = p;
    if (p == none) break;
    uint b = part[p].body;
    vec3 normal = planes[k].xyz;
    float gap = planes[k].w - radius;
    // A boundary takes no impulse, so an overlap with it is cleared with no velocity.
    if (b == body_count && gap < 0.0) {
      x += dvec3(normal * min(-gap, h * clamp(-10.0 * gap, 0.2, 3.0)));
      set_position(i, x);
      gap = 0.0;
    }
    vec3 relative = relative_velocity(i, b);
    slot[s] = Slot(normal, gap, vec3(0.0), p,
                   target_velocity(owner[own].material, part[p].material, normal, gap, relative),
                   friction_of(owner[own].material, part[p].material, normal, relative), body_count,
                   is_dynamic(b) ? 0u : 1u, vec3(0.0));
  }
}
