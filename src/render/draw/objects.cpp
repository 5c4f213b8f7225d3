#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "render/draw/continua.hpp"
#include "render/draw/draw_context.hpp"
#include "render/draw_mode.hpp"
#include "scene/objects/mesh.hpp"
#include "scene/objects/particle_object.hpp"
#include "scene/textures.hpp"

namespace taut {
namespace {

// For each particle, the mass that its original had before tearing divided it among its copies.
std::vector<double> unsplit_masses(const Topology& topology) {
  std::vector<double> masses(topology.particles.size());
  for (Index i = 0; i < masses.size(); ++i) {
    const Particle& particle = topology.particles[i];
    masses[std::min(i, particle.split_from)] += particle.mass;
  }
  for (Index i = 0; i < masses.size(); ++i) {
    masses[i] = masses[std::min(i, topology.particles[i].split_from)];
  }
  return masses;
}

// The links along the torn edges of a cloth: pairs that join the same original particles.
std::vector<Index> find_torn_edges(const Topology& topology, const Object& cloth) {
  const auto original = [&](Index i) { return std::min(i, topology.particles[i].split_from); };
  if (original(cloth.particles.back()) == cloth.particles.back()) return {};
  std::vector<bool> split(topology.particles.size());
  for (const Index i : cloth.particles) {
    if (original(i) != i) split[original(i)] = true;
  }
  const auto ends = [&](Index link) {
    return std::pair(original(topology.links[link].a), original(topology.links[link].b));
  };
  std::vector<Index> candidates;
  for (const Index link : cloth.links) {
    if (split[ends(link).first] || split[ends(link).second]) candidates.push_back(link);
  }
  std::ranges::stable_sort(candidates, {}, ends);
  std::vector<Index> torn_edges;
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    if (ends(candidates[i - 1]) == ends(candidates[i]))
      torn_edges.insert(torn_edges.end(), {candidates[i - 1], candidates[i]});
  }
  return torn_edges;
}

// Twice the area of a triangle in the xy plane: positive if anticlockwise.
float orient_2d(const Offset& a, const Offset& b, const Offset& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Ear clipping (Meisters 1975): repeatedly removes a convex corner of the anticlockwise polygon
// whose triangle contains no other vertex. What remains of a self-intersecting polygon stays
// unfilled.
void clip_ears(std::vector<std::uint32_t> polygon, Mesh& mesh) {
  const auto at = [&mesh](std::uint32_t vertex) { return mesh.vertices[vertex].position; };
  std::size_t i = 0;
  for (std::size_t misses = 0; polygon.size() >= 3 && misses < polygon.size();
       i = (i + 1) % polygon.size()) {
    const std::size_t tip = (i + 1) % polygon.size();
    const std::uint32_t a = polygon[i];
    const std::uint32_t b = polygon[tip];
    const std::uint32_t c = polygon[(i + 2) % polygon.size()];
    const auto inside = [&](std::uint32_t p) {
      return orient_2d(at(a), at(b), at(p)) > 0 && orient_2d(at(b), at(c), at(p)) > 0 &&
             orient_2d(at(c), at(a), at(p)) > 0;
    };
    if (orient_2d(at(a), at(b), at(c)) < 0 || std::ranges::any_of(polygon, inside)) {
      ++misses;
      continue;
    }
    mesh.indices.insert(mesh.indices.end(), {a, b, c});
    polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(tip));
    misses = 0;
  }
}

constexpr Color black = rgb(0x000000);

// 0 up to `from`, rising to 1 at `to`.
double linear_step(double value, double from, double to) {
  return std::clamp((value - from) / (to - from), 0.0, 1.0);
}

// Planes, joints, water and static bodies do not use up a colour. In a scene of very many objects,
// counting them for each would be slow, and nobody could tell.
std::size_t color_rank(const Topology& topology, Index object) {
  const auto colorless = [&topology](const Object& o) {
    return (o.particles.empty() || o.is(Matter::liquid)) &&
           (o.bodies.empty() || topology.bodies[o.bodies.back()].is_static);
  };
  const auto counted = topology.objects.begin() + std::min<Index>(object, 32);
  return object -
         static_cast<std::size_t>(std::count_if(topology.objects.begin(), counted, colorless));
}

// What is common to the parts of one object.
struct Appearance {
  const Object& object;
  DrawMode mode = DrawMode::lines;
  Color color;
  bool covered = false;  // its links and particles lie on an opaque surface
  double spacing = 0;    // the mean length of its links, in nominal pixels
};

class ObjectPainter {
 public:
  ObjectPainter(const DrawContext& context, DrawList& list)
      : context_(context),
        view_(context.view),
        topology_(context.topology()),
        list_(list),
        positions_(context.positions.size()),
        colors_(context.positions.size()),
        masses_(unsplit_masses(topology_)) {
    std::ranges::transform(context.positions, positions_.begin(),
                           [&](const Vec3& p) { return list.offset(p); });
    if (!by_object()) color_by_value();
  }

  void draw(Index index) {
    const Object& object = topology_.objects[index];
    if (object.particles.empty() || object.is_spring) return;
    Appearance appearance{object, draw_mode_of(topology_, index, context_.scene),
                          object_color(context_, index)};
    appearance.covered = appearance.mode == DrawMode::surface && view_.surfaces;
    appearance.spacing = spacing(object);
    if (by_object()) {
      const Color surface =
          is_paper() && !chosen_color(context_, index) ? rgb(0xf0ece6) : appearance.color;
      for (const Index particle : object.particles) colors_[particle] = surface;
    }
    if (object.continuum) {
      draw_continuum(context_, index, colors_, list_);
      draw_pins(object);
      return;
    }
    if (view_.surfaces && !draw_textured(appearance, index)) draw_surface(appearance);
    if (view_.lines) appearance.covered ? draw_wires(appearance) : draw_links(appearance);
    if (appearance.covered) draw_torn_edges(appearance);
    draw_particles(appearance, index);
  }

 private:
  [[nodiscard]] bool by_object() const { return view_.coloring == Coloring::object; }
  [[nodiscard]] bool by_link() const { return is_of_links(view_.coloring); }
  [[nodiscard]] bool is_paper() const { return view_.theme == Theme::paper; }

  // A particle shows its own value, or that of its most loaded link.
  void color_by_value() {
    std::vector<double> values(positions_.size());
    if (by_link()) {
      link_values_.resize(topology_.links.size());
      for (Index i = 0; i < link_values_.size(); ++i) {
        const double value = link_values_[i] = link_value(context_.world, i, view_.coloring);
        for (const Index end : {topology_.links[i].a, topology_.links[i].b}) {
          if (std::abs(value) > std::abs(values[end])) values[end] = value;
        }
      }
    } else {
      values = particle_values(context_.world, view_.coloring);
    }
    std::ranges::transform(values, colors_.begin(), [this](double value) {
      return std::isnan(value) ? context_.style().muted : context_.color_of(value);
    });
  }

  [[nodiscard]] double spacing(const Object& object) const {
    const std::size_t sampled = std::min<std::size_t>(object.links.size(), 64);
    if (sampled == 0) return infinity;
    double sum = 0;
    for (std::size_t i = 0; i < sampled; ++i) {
      sum += topology_.links[object.links[i * object.links.size() / sampled]].rest_length();
    }
    return sum / static_cast<double>(sampled) / context_.nominal_pixel();
  }

  // Smooth shading: triangles share vertices, whose normals are area-weighted sums of the face
  // normals.
  void add_smooth(const Object& object, Mesh& mesh) {
    vertex_of_.resize(positions_.size());
    for (const Index particle : object.particles) {
      vertex_of_[particle] = mesh.next_vertex();
      mesh.vertices.push_back({positions_[particle], glm::vec3(0), colors_[particle]});
    }
    for (const Index index : object.triangles) {
      const auto [a, b, c] = topology_.triangles[index];
      const glm::vec3 normal = cross(positions_[b] - positions_[a], positions_[c] - positions_[a]);
      for (const Index corner : {a, b, c}) {
        mesh.vertices[vertex_of_[corner]].normal += normal;
        mesh.indices.push_back(vertex_of_[corner]);
      }
    }
  }

  // The same, but each corner has its own vertex, since it has its own texture coordinates.
  Mesh textured(const Object& object, std::span<const glm::vec2> uvs) {
    Mesh smooth;
    add_smooth(object, smooth);
    Mesh mesh;
    mesh.vertices.reserve(uvs.size());
    for (const std::uint32_t vertex : smooth.indices) {
      mesh.indices.push_back(mesh.next_vertex());
      mesh.vertices.emplace_back(smooth.vertices[vertex]).uv = uvs[mesh.indices.back()];
    }
    return mesh;
  }

  void add_faceted(const Object& object, double opacity, Mesh& mesh) const {
    for (const Index index : object.triangles) {
      const auto [a, b, c] = topology_.triangles[index];
      const glm::vec3 normal = cross(positions_[b] - positions_[a], positions_[c] - positions_[a]);
      for (const Index corner : {a, b, c}) {
        mesh.indices.push_back(mesh.next_vertex());
        mesh.vertices.push_back({positions_[corner], normal, faded(colors_[corner], opacity)});
      }
    }
  }

  // Fills the polygon that a planar object's particles make.
  void add_filled_polygon(const Object& object, Color color, Mesh& mesh) const {
    constexpr std::size_t max_polygon_vertices = 256;  // ear clipping is quadratic in this
    const std::size_t stride =
        (object.particles.size() + max_polygon_vertices - 1) / max_polygon_vertices;
    std::vector<std::uint32_t> polygon;
    for (std::size_t i = 0; i < object.particles.size(); i += stride) {
      polygon.push_back(mesh.next_vertex());
      mesh.vertices.push_back({positions_[object.particles[i]], {0, 0, 1}, color});
    }
    float area = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      area += orient_2d(mesh.vertices[polygon[0]].position, mesh.vertices[polygon[i - 1]].position,
                        mesh.vertices[polygon[i]].position);
    }
    if (area < 0) std::ranges::reverse(polygon);
    clip_ears(std::move(polygon), mesh);
  }

  // Returns whether it has a picture to show.
  bool draw_textured(const Appearance& appearance, Index object) {
    if (context_.scene == nullptr || appearance.mode != DrawMode::surface || !by_object())
      return false;
    const Texture texture = texture_of(*context_.scene, object);
    if (!texture.image || texture.uvs.size() != 3 * appearance.object.triangles.size())
      return false;
    list_.textured.push_back({textured(appearance.object, texture.uvs), texture.image});
    return true;
  }

  void draw_surface(const Appearance& appearance) {
    if (appearance.mode == DrawMode::surface) add_smooth(appearance.object, list_.opaque);
    if (appearance.mode == DrawMode::wireframe)
      add_faceted(appearance.object, view_.lines ? 0.24 : 0.8, list_.translucent);
    if (appearance.mode == DrawMode::polygon &&
        topology_.chambers[appearance.object.chamber].hole_area == 0) {
      const Color color = by_object() ? appearance.color : context_.style().muted;
      add_filled_polygon(appearance.object, faded(color, is_paper() ? 0.1 : 0.22),
                         list_.translucent);
    }
  }

  [[nodiscard]] Stroke link_stroke(const Appearance& appearance, Index index) const {
    const Link& link = topology_.links[index];
    Stroke stroke{positions_[link.a], positions_[link.b], {}, colors_[link.a], colors_[link.b]};
    if (by_object()) stroke.from_color = stroke.to_color = appearance.color;
    if (by_link()) stroke.from_color = stroke.to_color = context_.color_of(link_values_[index]);
    return stroke;
  }

  void draw_links(const Appearance& appearance) {
    const bool of_surface = appearance.mode == DrawMode::surface;
    double pixels = is_paper() ? 1.1 : 2.0;
    if (of_surface) pixels = 0.3 + 0.6 * linear_step(appearance.spacing, 3, 24);
    const double metres = of_surface ? 0 : appearance.object.thickness / 2;
    for (const Index index : appearance.object.links) {
      const Link& link = topology_.links[index];
      const bool brace =
          appearance.mode == DrawMode::wireframe && is_brace(topology_, appearance.object, link);
      Stroke stroke = link_stroke(appearance, index);
      stroke.radius = is_slack(link) || !link.solid
                          ? radius_of(0, std::min(pixels, 0.6), view_.line_width)
                          : radius_of(metres, pixels, view_.line_width * (brace ? 0.42 : 1));
      stroke.shading = is_paper() || of_surface ? 0 : 1;
      list_.lines.push_back(stroke);
    }
  }

  [[nodiscard]] bool is_slack(const Link& link) const {
    if (!link.one_sided()) return false;
    const double span = distance(context_.positions[link.a], context_.positions[link.b]);
    return span > link.min_length * 1.01 && span < link.max_length * 0.99;
  }

  // Links too close to tell apart would only grey the surface, and take most of the drawing time.
  void draw_wires(const Appearance& appearance) {
    const double opacity = linear_step(appearance.spacing, 4, 14) * (is_paper() ? 0.9 : 0.42);
    if (opacity == 0) return;
    for (const Index index : appearance.object.links) {
      if (!topology_.links[index].solid) continue;
      Stroke stroke = link_stroke(appearance, index);
      for (Color* color : {&stroke.from_color, &stroke.to_color}) {
        *color = faded(blend(*color, black, is_paper() && by_object() ? 0 : 0.6), opacity);
      }
      stroke.radius = radius_of(0, 0.45, view_.line_width);
      stroke.shading = 0;
      list_.wires.push_back(stroke);
    }
  }

  // Torn edges are drawn pale, so that a cut shows before it opens.
  void draw_torn_edges(const Appearance& appearance) {
    const Color color = is_paper() ? appearance.color : blend(appearance.color, white, 0.65);
    for (const Index index : find_torn_edges(topology_, appearance.object)) {
      const Link& link = topology_.links[index];
      list_.wires.push_back(
          unlit_stroke(positions_[link.a], positions_[link.b], 1.8 * view_.line_width, color));
    }
  }

  // Of an ordinary particle; 0 where they are too close together to be told apart.
  [[nodiscard]] double point_pixels(const Appearance& appearance) const {
    if (appearance.object.links.empty()) return 5;
    const double usual =
        std::min(appearance.mode == DrawMode::wireframe ? 4.5 : 3.8, appearance.spacing * 0.3);
    if (!view_.lines && !appearance.covered)
      return std::clamp(usual, 0.8, appearance.mode == DrawMode::surface ? 2.4 : 4.5);
    if (appearance.mode == DrawMode::surface)
      return appearance.spacing > 16 ? std::min(3.0, appearance.spacing * 0.08) : 0;
    return usual > (is_paper() ? 1.4 : 2.6) ? usual : 0;
  }

  // For each of an object's particles, the mass that it would have with no load: the lightest's. A
  // mesh's differ by their areas, so there it is its own, less what the scene adds.
  [[nodiscard]] std::vector<double> unloaded_masses(Index index) const {
    std::vector<double> masses;
    double lightest = infinity;
    for (const Index i : topology_.objects[index].particles) {
      masses.push_back(masses_[i]);
      if (masses_[i] > 0) lightest = std::min(lightest, masses_[i]);  // embedded ones have none
    }
    const Scene* scene = context_.scene;
    if (scene == nullptr || scene->objects[index].type != &mesh_type()) {
      std::ranges::fill(masses, lightest);
      return masses;
    }
    const Settings& mesh = scene->objects[index].settings;
    const auto as_built = static_cast<std::size_t>(count_mesh_particles(mesh, *scene->assets));
    for (const Value& load : mesh.value("loads").list()) {
      double& mass = masses[particle_index(load.member("particle"), as_built, "loads")];
      mass = std::max(mass - load.member("mass").number(), 1e-9 * mass);
    }
    return masses;
  }

  void draw_particles(const Appearance& appearance, Index index) {
    const std::vector<Index>& particles = appearance.object.particles;
    const std::vector<double> unloaded = unloaded_masses(index);
    const auto pins =
        std::ranges::count_if(particles, [&](Index i) { return topology_.particles[i].pinned; });
    const double pixels = view_.points ? point_pixels(appearance) : 0;
    const double metres =
        appearance.object.thickness * (appearance.object.links.empty() ? 0.5 : 0.9);
    for (std::size_t k = 0; k < particles.size(); ++k) {
      const Index i = particles[k];
      // Of the copies that a tear makes, only the original shows a load.
      const double load =
          topology_.particles[i].split_from == no_index ? masses_[i] / unloaded[k] : 1;
      if (topology_.particles[i].pinned) {
        draw_pin(i, metres, pins > 8 ? std::clamp(appearance.spacing * 0.3, 2.0, 5.0) : 5.5);
      } else if (load > 1.5 && view_.points) {
        draw_point(appearance, i, radius_of(metres, 3.8, view_.point_size * load_growth(load)));
      } else if (pixels > 0) {
        draw_point(
            appearance, i,
            radius_of(appearance.mode == DrawMode::surface ? 0 : metres, pixels, view_.point_size));
      }
    }
  }

  void draw_point(const Appearance& appearance, Index particle, Radius size) {
    Color color = colors_[particle];
    if (by_object())
      color = is_paper() ? black : blend(color, white, view_.theme == Theme::dark ? 0.25 : 0);
    if (appearance.covered && size.metres == 0) color = blend(color, black, 0.4);
    list_.points.push_back(
        {positions_[particle], positions_[particle], size, color, color, is_paper() ? 0.F : 1.F});
  }

  void draw_pins(const Object& object) {
    const auto is_pinned = [&](Index i) { return topology_.particles[i].pinned; };
    const double pixels = std::ranges::count_if(object.particles, is_pinned) > 8 ? 3 : 5.5;
    for (const Index i : object.particles) {
      if (is_pinned(i)) draw_pin(i, object.is(Matter::solid) ? 0 : object.thickness / 2, pixels);
    }
  }

  void draw_pin(Index particle, double metres, double pixels) {
    list_.points.push_back(
        pin_stroke(context_.style(), positions_[particle],
                   radius_of(metres * 1.2, pixels, std::max(view_.point_size, 0.6))));
  }

  const DrawContext& context_;
  const View& view_;
  const Topology& topology_;
  DrawList& list_;
  std::vector<Offset> positions_;  // for each particle
  std::vector<Color> colors_;      // likewise
  std::vector<double> masses_;     // likewise
  std::vector<double> link_values_;
  std::vector<std::uint32_t> vertex_of_;  // for each particle, while a smooth surface is made
};

}  // namespace

Color object_color(const DrawContext& context, Index object) {
  const bool is_paper = context.view.theme == Theme::paper;
  const Color color =
      chosen_color(context, object)
          .value_or(context.topology().objects[object].is(Matter::liquid)
                        ? Color{context.style().water.r, context.style().water.g,
                                context.style().water.b, 255}
                        : context.style().series_color(
                              is_paper ? 0 : color_rank(context.topology(), object)));
  const Selection& hovered = context.annotations.hovered;
  return object == hovered.object && hovered.body == no_index ? blend(color, white, 0.14) : color;
}

void draw_objects(const DrawContext& context, DrawList& list) {
  ObjectPainter painter(context, list);
  for (Index i = 0; i < context.topology().objects.size(); ++i) painter.draw(i);
}

}  // namespace taut
