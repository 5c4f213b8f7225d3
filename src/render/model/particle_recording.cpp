#include "render/model/particle_recording.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <set>
#include <tuple>

#include "physics/queries.hpp"
#include "render/draw/draw_context.hpp"

namespace taut {
namespace {

Index original_index(const Topology& topology, const Object& object, Index particle) {
  return local_index(object, std::min(particle, topology.particles[particle].split_from));
}

Triangle corners_of(const Topology& topology, const Object& object, Index triangle) {
  const auto [a, b, c] = topology.triangles[triangle];
  return {local_index(object, a), local_index(object, b), local_index(object, c)};
}

std::array<Index, 2> ends_of(const Topology& topology, const Object& object, Index link) {
  return {original_index(topology, object, topology.links[link].a),
          original_index(topology, object, topology.links[link].b)};
}

// Marks the parts that are not among those `present` as removed from `frame` on.
template <typename Part, typename Corners>
void mark_removed(std::vector<Part>& parts, const std::set<Corners>& present, std::size_t frame) {
  for (Part& part : parts) {
    if (!present.contains(part.corners)) part.removed_frame = std::min(part.removed_frame, frame);
  }
}

// One step of a rotation-minimising frame, by the projection method (Klok 1986):
//   n ← normalize(n − (n·t)·t), for a normal n and the next tangent t.
glm::vec3 transport_normal(const glm::vec3& frame_normal, const glm::vec3& tangent) {
  glm::vec3 projected = frame_normal - tangent * dot(frame_normal, tangent);
  if (dot(projected, projected) < 1e-4F)
    projected =
        cross(tangent, std::abs(tangent.x) < 0.5F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0));
  return normalize(projected);
}

// A tube with round caps along a polyline, or a ball about a single point. It has the same vertices
// in every frame: a tip, a ring halfway up the cap, a ring at each point, and the same for the
// other cap.
class Tube {
 public:
  static constexpr std::uint32_t sides = 8;
  static constexpr std::size_t vertex_count(std::size_t points) { return (points + 2) * sides + 2; }

  // Its triangles, if its first vertex has the index `first`.
  static void add_indices(std::size_t points, std::uint32_t first,
                          std::vector<std::uint32_t>& indices) {
    const auto rings = static_cast<std::uint32_t>(points + 2);
    const auto at = [first](std::uint32_t ring, std::uint32_t side) {
      return first + 1 + ring * sides + side % sides;
    };
    for (std::uint32_t side = 0; side < sides; ++side) {
      indices.insert(indices.end(), {first, at(0, side + 1), at(0, side)});
      for (std::uint32_t ring = 0; ring + 1 < rings; ++ring) {
        indices.insert(indices.end(), {at(ring, side), at(ring, side + 1), at(ring + 1, side + 1),
                                       at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)});
      }
      indices.insert(indices.end(), {at(rings - 1, side), at(rings - 1, side + 1), at(rings, 0)});
    }
  }

  // Adds its vertices in the next frame.
  void add_vertices(std::span<const glm::vec3> points, float radius, AnimatedModel::Vertices& to) {
    glm::vec3 tangent = tangent_;
    glm::vec3 frame_normal = frame_normal_;
    const auto add = [&](const glm::vec3& centre, const glm::vec3& normal) {
      to.positions.push_back(centre + normal * radius);
      to.normals.push_back(normal);
    };
    // `cap_direction` is 0 for a ring of the tube itself, and ±1 for one halfway up a cap.
    const auto add_ring = [&](const glm::vec3& centre, float cap_direction) {
      for (std::uint32_t side = 0; side < sides; ++side) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / sides;
        add(centre,
            normalize(frame_normal * std::cos(angle) +
                      cross(tangent, frame_normal) * std::sin(angle) + tangent * cap_direction));
      }
    };
    const std::size_t last = points.size() - 1;
    for (std::size_t i = 0; i <= last; ++i) {
      const glm::vec3 in = normalize_or(points[i] - points[i > 0 ? i - 1 : 0], glm::vec3(0));
      const glm::vec3 out = normalize_or(points[std::min(i + 1, last)] - points[i], glm::vec3(0));
      // The stub of a broken link has no length, and takes the direction of what comes after it.
      const bool stub = i == 0 && last >= 2 && points[0] == points[1];
      tangent = normalize_or(stub ? points[2] - points[1] : in + out, tangent);
      frame_normal = transport_normal(frame_normal, tangent);
      if (i == 0) {
        tangent_ = tangent;
        frame_normal_ = frame_normal;
        add(points[i], -tangent);
        add_ring(points[i], -1);
      }
      add_ring(points[i], 0);
    }
    add_ring(points[last], 1);
    add(points[last], tangent);
  }

 private:
  // At the first point in the previous frame. If the normal jumped round the tube, interpolating
  // between two frames would collapse it.
  glm::vec3 tangent_{0, 1, 0};
  glm::vec3 frame_normal_{0, 0, 1};
};

using Geometry = AnimatedModel::Geometry;

// A point on a tube's centre line: a particle, or the end of a link that will break. Such an end is
// at the link's midpoint before frame `until`, and at the particle from then on.
struct TubePoint {
  Index particle = 0;
  Index toward = 0;
  std::size_t until = 0;
};

struct Polyline {
  std::vector<TubePoint> points;
  float radius = 0;
};

// Links that follow each other make one smooth tube. A few long sticks meet at sharp angles, and
// look better with a tube each.
std::vector<Polyline> find_polylines(const ParticleRecording& recording) {
  const bool smooth = recording.mode != DrawMode::wireframe && recording.segments.size() > 8;
  std::vector<int> degree(recording.parents.size());
  for (const ParticleRecording::Segment& segment : recording.segments) {
    for (const Index end : segment.corners) ++degree[end];
  }
  std::vector<Polyline> polylines;
  for (const ParticleRecording::Segment& segment : recording.segments) {
    const auto [a, b] = segment.corners;
    if (!smooth || polylines.empty() || polylines.back().points.back().particle != a ||
        degree[a] > 2)
      polylines.push_back({{{a}}, segment.radius});
    if (segment.removed_frame != ParticleRecording::never) {
      polylines.back().points.push_back({a, b, segment.removed_frame});
      polylines.push_back({{{b, a, segment.removed_frame}}, segment.radius});
    }
    polylines.back().points.push_back({b});
  }
  for (const ParticleRecording::Sphere& sphere : recording.spheres)
    polylines.push_back({{{sphere.particle}}, sphere.radius});
  return polylines;
}

Geometry tubes_of(const ParticleRecording& recording, std::span<const Polyline> polylines) {
  Geometry geometry{.frames = std::vector<AnimatedModel::Vertices>(recording.frames.size())};
  std::vector<glm::vec3> points;
  for (const Polyline& polyline : polylines) {
    const auto first = static_cast<std::uint32_t>(geometry.frames[0].positions.size());
    Tube::add_indices(polyline.points.size(), first, geometry.indices);
    Tube tube;
    for (std::size_t frame = 0; frame < recording.frames.size(); ++frame) {
      points.clear();
      for (const auto& [particle, toward, until] : polyline.points) {
        const glm::vec3& at = recording.position(frame, particle);
        points.push_back(frame < until ? (at + recording.position(frame, toward)) / 2.F : at);
      }
      tube.add_vertices(points, polyline.radius, geometry.frames[frame]);
    }
  }
  return geometry;
}

glm::vec3 area_vector(const ParticleRecording& recording, std::size_t frame,
                      const Triangle& corners) {
  const glm::vec3& a = recording.position(frame, corners[0]);
  return cross(recording.position(frame, corners[1]) - a,
               recording.position(frame, corners[2]) - a);
}

// A vertex for each particle. Those that have not yet split share a normal, or a seam would show.
Geometry smooth_surface_of(const ParticleRecording& recording) {
  Geometry geometry{.two_sided = true};
  for (const auto& face : recording.faces)
    geometry.indices.insert(geometry.indices.end(), face.corners.begin(), face.corners.end());
  for (std::size_t frame = 0; frame < recording.frames.size(); ++frame) {
    std::vector<glm::vec3> sums(recording.frames[frame].size(), glm::vec3(0));
    for (const auto& face : recording.faces) {
      const glm::vec3 area = area_vector(recording, frame, face.corners);
      for (const Index corner : face.corners) sums[recording.ancestor_at(frame, corner)] += area;
    }
    AnimatedModel::Vertices& vertices = geometry.frames.emplace_back();
    vertices.positions.reserve(recording.parents.size());
    vertices.normals.reserve(recording.parents.size());
    for (Index i = 0; i < recording.parents.size(); ++i) {
      vertices.positions.push_back(recording.position(frame, i));
      vertices.normals.push_back(normalize_or(sums[recording.ancestor_at(frame, i)], {0, 1, 0}));
    }
  }
  // Blender shades a face flat for good if its corners start with exactly its own normal.
  for (glm::vec3& normal : geometry.frames.front().normals)
    normal = normalize(normal + glm::vec3(0.0011, 0.0017, 0.0013));
  return geometry;
}

// A particle on a UV seam needs a vertex for each of its texture coordinates.
Geometry with_texture(Geometry surface, const Texture& texture) {
  if (!texture.image) return surface;
  surface.texture = texture.image;
  std::map<std::tuple<std::uint32_t, float, float>, std::uint32_t> vertex_ids;
  std::vector<std::uint32_t> particles;  // for each new vertex
  for (std::size_t corner = 0; corner < surface.indices.size(); ++corner) {
    const glm::vec2& uv = texture.uvs[corner];
    const auto [found, is_new] = vertex_ids.try_emplace(
        {surface.indices[corner], uv.x, uv.y}, static_cast<std::uint32_t>(particles.size()));
    if (is_new) {
      particles.push_back(surface.indices[corner]);
      surface.uvs.push_back(uv);
    }
    surface.indices[corner] = found->second;
  }
  for (AnimatedModel::Vertices& frame : surface.frames) {
    AnimatedModel::Vertices split;
    for (const std::uint32_t particle : particles) {
      split.positions.push_back(frame.positions[particle]);
      split.normals.push_back(frame.normals[particle]);
    }
    frame = std::move(split);
  }
  return surface;
}

// Flat shading. A removed face collapses to one of its corners.
Geometry faceted_surface_of(const ParticleRecording& recording) {
  Geometry geometry{.indices = std::vector<std::uint32_t>(3 * recording.faces.size())};
  std::iota(geometry.indices.begin(), geometry.indices.end(), 0);
  geometry.two_sided = true;
  for (std::size_t frame = 0; frame < recording.frames.size(); ++frame) {
    AnimatedModel::Vertices& vertices = geometry.frames.emplace_back();
    for (const auto& [corners, removed_frame] : recording.faces) {
      const glm::vec3 normal = normalize_or(area_vector(recording, frame, corners), {0, 1, 0});
      for (const Index corner : corners) {
        vertices.positions.push_back(
            recording.position(frame, frame < removed_frame ? corner : corners[0]));
        vertices.normals.push_back(normal);
      }
    }
  }
  return geometry;
}

// The gas in a ring: a triangle fan about its centroid, which collapses when the ring bursts.
Geometry filled_polygon_of(const ParticleRecording& recording) {
  const auto count = static_cast<std::uint32_t>(recording.parents.size());
  Geometry geometry{.two_sided = true};
  for (std::uint32_t i = 0; i < count; ++i)
    geometry.indices.insert(geometry.indices.end(), {count, i, (i + 1) % count});
  std::size_t burst = ParticleRecording::never;
  for (const ParticleRecording::Segment& segment : recording.segments)
    burst = std::min(burst, segment.removed_frame);
  for (std::size_t frame = 0; frame < recording.frames.size(); ++frame) {
    std::vector<glm::vec3> points = recording.frames[frame];
    points.push_back(std::accumulate(points.begin(), points.end(), glm::vec3(0)) /
                     static_cast<float>(count));
    if (frame >= burst) points.assign(points.size(), glm::vec3(points.back()));
    geometry.frames.push_back({points, std::vector(points.size(), glm::vec3(0, 0, 1))});
  }
  return geometry;
}

}  // namespace

ParticleRecording::ParticleRecording(const DrawContext& context, Index index, std::size_t first)
    : color(object_color(context, index)), pin_color(context.style().pin), first_frame(first) {
  const Topology& topology = context.topology();
  const Object& object = topology.objects[index];
  name = object.name;
  mode = draw_mode_of(topology, index, context.scene);
  if (mode == DrawMode::surface) texture = texture_of(*context.scene, index);
  if (texture.uvs.size() != 3 * object.triangles.size()) texture = {};
  const auto pixel = static_cast<float>(context.nominal_pixel());
  const auto radius = std::max(static_cast<float>(object.thickness / 2), 0.1F * pixel);
  pin_radius = std::max(2 * radius, 3 * pixel);
  parents.assign(object.particles.size(), 0);

  std::vector<bool> shown(object.particles.size());
  for (const Index triangle : object.triangles) {
    faces.push_back({corners_of(topology, object, triangle)});
    for (const Index corner : faces.back().corners) shown[corner] = true;
  }
  const std::vector<bool> on_surface = shown;
  for (const Index id : object.links) {
    const Link& link = topology.links[id];
    const auto [a, b] = ends_of(topology, object, id);
    if (!link.solid || (mode == DrawMode::surface && on_surface[a] && on_surface[b])) continue;
    const bool brace = mode == DrawMode::wireframe && is_brace(topology, object, link);
    segments.push_back({{{a, b}}, brace ? 0.42F * radius : radius});
    shown[a] = shown[b] = true;
  }

  double lightest = infinity;
  for (const Index i : object.particles) {
    const double mass = topology.particles[i].mass;
    if (mass > 0) lightest = std::min(lightest, mass);
  }
  for (Index i = 0; i < shown.size(); ++i) {
    const Particle& particle = topology.particles[object.particles[i]];
    const double load = mode == DrawMode::surface || object.continuum || particle.pinned
                            ? 1
                            : particle.mass / lightest;
    if (load > 1.5) {
      const auto growth = static_cast<float>(load_growth(load));
      spheres.push_back({i, growth * std::max(1.8F * radius, 3.8F * pixel)});
    } else if (!shown[i]) {
      spheres.push_back({i, radius});
    }
  }
  update(topology, object);
}

bool ParticleRecording::continues_as(const Topology& topology, const Object& object) const {
  if (object.particles.size() < parents.size()) return false;
  if (mode == DrawMode::surface && object.triangles.size() != faces.size()) return false;
  return std::ranges::all_of(std::span(object.particles).subspan(parents.size()),
                             [&](Index i) { return topology.particles[i].split_from != no_index; });
}

void ParticleRecording::update(const Topology& topology, const Object& object) {
  particles = object.particles;
  const std::size_t known = parents.size();
  for (std::size_t i = known; i < particles.size(); ++i)
    parents.push_back(original_index(topology, object, particles[i]));
  if (mode == DrawMode::surface) {
    // A new particle came from the one that was at its corner, which may be a copy itself.
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const Triangle corners = corners_of(topology, object, object.triangles[i]);
      for (std::size_t k = 0; k < 3; ++k) {
        if (corners[k] >= known) parents[corners[k]] = faces[i].corners[k];
      }
      faces[i].corners = corners;
    }
  } else {
    std::set<Triangle> present;
    for (const Index id : object.triangles) present.insert(corners_of(topology, object, id));
    mark_removed(faces, present, frames.size());
  }
  if (!segments.empty() && !frames.empty()) {
    std::set<std::array<Index, 2>> present;
    for (const Index id : object.links) present.insert(ends_of(topology, object, id));
    mark_removed(segments, present, frames.size());
  }
  pins.clear();
  for (Index i = 0; i < particles.size(); ++i) {
    if (topology.particles[particles[i]].pinned) pins.push_back(i);
  }
}

void ParticleRecording::add_frame(std::span<const Vec3> positions) {
  std::vector<glm::vec3>& frame = frames.emplace_back();
  frame.reserve(particles.size());
  for (const Index i : particles) frame.emplace_back(positions[i]);
}

std::size_t count_vertices(const ParticleRecording& recording) {
  std::size_t count = recording.pins.size() * Tube::vertex_count(1);
  for (const Polyline& polyline : find_polylines(recording))
    count += Tube::vertex_count(polyline.points.size());
  if (recording.mode == DrawMode::lines) return count;
  return count + (recording.mode == DrawMode::wireframe ? 3 * recording.faces.size()
                                                        : recording.parents.size());
}

void add_particle_node(const ParticleRecording& recording, AnimatedModel& model) {
  AnimatedModel::Node node{.name = recording.name, .first_frame = recording.first_frame};
  const std::size_t end = recording.first_frame + recording.frames.size();
  if (end < model.times.size()) node.end_frame = end;
  const bool is_static = std::ranges::all_of(
      recording.frames, [&](const auto& frame) { return frame == recording.frames.front(); });
  const auto add = [&](Geometry geometry, Color color) {
    if (geometry.indices.empty()) return;
    if (is_static) geometry.frames.resize(1);
    node.primitives.push_back({add_geometry(std::move(geometry), model), rgba(color)});
  };
  if (recording.mode == DrawMode::surface)
    add(with_texture(smooth_surface_of(recording), recording.texture), recording.color);
  add(tubes_of(recording, find_polylines(recording)), recording.color);
  if (recording.mode == DrawMode::wireframe)
    add(faceted_surface_of(recording), faded(recording.color, 0.24));
  if (recording.mode == DrawMode::polygon && recording.segments.size() >= recording.parents.size())
    add(filled_polygon_of(recording), faded(recording.color, 0.22));
  std::vector<Polyline> pins;
  pins.reserve(recording.pins.size());
  for (const Index pin : recording.pins) pins.push_back({{{pin}}, recording.pin_radius});
  add(tubes_of(recording, pins), recording.pin_color);
  model.nodes.push_back(std::move(node));
}

}  // namespace taut
