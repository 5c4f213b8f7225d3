#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "lab/comparison.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/queries.hpp"
#include "render/draw/draw_context.hpp"
#include "render/frame.hpp"
#include "render/numbers.hpp"

namespace taut {
namespace {

std::optional<Vec3> drawn_position(const DrawContext& context, const PointRef& point_ref) {
  if (!point_ref.is_in(context.world.state)) return std::nullopt;
  if (point_ref.body == no_index) return point_ref.interpolate(context.positions);
  return context.to_world(point_ref.body, point_ref.local_point);
}

void draw_highlight(const DrawContext& context, const Selection& selection, Color color,
                    DrawList& list) {
  if (selection.link < context.topology().links.size()) {
    const Link& link = context.topology().links[selection.link];
    list.top_lines.push_back(
        list.stroke(context.positions[link.a], context.positions[link.b], 4, color));
  } else if (selection.particle < context.positions.size()) {
    list.markers.push_back(
        {list.offset(context.positions[selection.particle]), Marker::Shape::ring, 9, color});
  }
}

// Marks the corners of the box around some particles and bodies.
void draw_brackets(const DrawContext& context, std::span<const Index> particles,
                   std::span<const Index> bodies, DrawList& list) {
  if (particles.empty() && bodies.empty()) return;
  Aabb box{Vec3(infinity), Vec3(-infinity)};
  for (const Index i : particles) box = merged(box, {context.positions[i], context.positions[i]});
  for (const Index i : bodies) {
    box = merged(box, aabb_of(context.topology().bodies[i].shape, context.poses[i]));
  }
  const double pixel = context.nominal_pixel();
  const Vec3 middle = (box.low + box.high) / 2.0;
  Vec3 half = (box.high - box.low) / 2.0 + 10 * pixel;
  const int axes = context.camera.orthographic ? 2 : 3;
  if (context.camera.orthographic) half.z = 0;
  for (int bits = 0; bits < 1 << axes; ++bits) {
    const Vec3 side = corner_of({Vec3(-1), Vec3(1)}, bits);
    const Vec3 corner = middle + side * half;
    for (int axis = 0; axis < axes; ++axis) {
      Vec3 end = corner;
      end[axis] -= side[axis] * std::min(12 * pixel, half[axis] * 0.6);
      list.wires.push_back(list.stroke(corner, end, 1.2, faded(context.style().accent, 0.6)));
    }
  }
}

void draw_mouse_constraint(const DrawContext& context, const MouseConstraint& mouse,
                           DrawList& list) {
  const std::optional<Vec3> held = drawn_position(context, mouse.grabbed);
  if (!held) return;
  const Color color = context.style().accent;
  list.top_lines.push_back(list.stroke(*held, mouse.target, 1.6, color));
  list.markers.push_back({list.offset(*held), Marker::Shape::dot, 3.5F, color});
  list.markers.push_back({list.offset(mouse.target), Marker::Shape::ring, 7, color});
}

void draw_ruler(const DrawContext& context, const Ruler& ruler, DrawList& list) {
  const auto end_position = [&context](const Ruler::End& end) {
    return end.point_ref ? drawn_position(context, *end.point_ref) : end.point;
  };
  const std::optional<Vec3> from = end_position(ruler.from);
  const std::optional<Vec3> to = end_position(ruler.to);
  if (!from || !to) return;

  const Color color = context.style().text;
  const Vec3 middle = (*from + *to) / 2.0;
  Vec3 across = cross(ViewProjection(context.camera, {0, 0, 1, 1}).forward(), *to - *from);
  if (length(across) > 0)
    across *= (across.y < 0 ? -6 : 6) * context.nominal_pixel() / length(across);
  list.top_lines.push_back(list.stroke(*from, *to, 1.4, color));
  for (const Vec3& end : {*from, *to}) {
    list.top_lines.push_back(list.stroke(end - across, end + across, 1.4, color));
  }
  list.labels.push_back({list.offset(middle), list.offset(middle - across),
                         format_quantity(distance(*from, *to), "m"), color});
}

// Whether element i of `count` gets an arrow. Multiples of the golden ratio, modulo 1, are a
// low-discrepancy sequence, without the stripes that every nth element makes on a grid.
bool is_sampled(std::size_t i, std::size_t count) {
  constexpr double max_arrows = 170;
  const double sample = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
  return sample * static_cast<double>(count) < max_arrows;
}

constexpr std::size_t max_default_trails = 24;  // of particles, and of bodies

// Loads, free ends and lone particles, the heaviest first.
std::vector<Index> default_trail_particles(const Topology& topology) {
  std::vector<int> links_at(topology.particles.size());
  for (const Link& link : topology.links) {
    ++links_at[link.a];
    ++links_at[link.b];
  }
  const auto mass = [&topology](Index i) { return topology.particles[i].mass; };

  std::vector<Index> chosen;
  for (const Object& object : topology.objects) {
    if (object.particles.empty()) continue;
    std::vector<Index> unpinned = object.particles;
    std::erase_if(unpinned, [&topology](Index i) { return topology.particles[i].pinned; });
    const double lightest = mass(*std::ranges::min_element(object.particles, {}, mass));
    const std::size_t before = chosen.size();
    for (const Index i : unpinned) {
      if (links_at[i] <= 1 || mass(i) > 1.5 * lightest) chosen.push_back(i);
    }
    if (chosen.size() == before && !unpinned.empty()) chosen.push_back(unpinned.back());
  }
  std::ranges::stable_sort(chosen, std::greater{}, mass);
  chosen.resize(std::min(chosen.size(), max_default_trails));
  return chosen;
}

// The dynamic bodies, or a few spread over them all; of a ragdoll or a car, only the first.
std::vector<Index> default_trail_bodies(const Topology& topology) {
  std::vector<Index> moving;
  for (const Object& object : topology.objects) {
    for (const Index body : object.bodies) {
      if (!topology.bodies[body].is_static) moving.push_back(body);
      if (object.figure != nullptr) break;
    }
  }
  std::vector<Index> chosen(std::min(moving.size(), max_default_trails));
  for (std::size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = moving[i * moving.size() / chosen.size()];
  return chosen;
}

// `path` has its oldest point first.
void draw_trail(const DrawContext& context, Index followed, std::span<const Vec3> path,
                DrawList& list) {
  const Index body = Trails::body_of(followed);
  const bool of_body = body < context.poses.size();
  if (path.size() < 2 || (!of_body && followed >= context.positions.size())) return;
  const Vec3& current = of_body ? context.poses[body].position : context.positions[followed];
  const Index object = of_body ? context.topology().bodies[body].object
                               : context.topology().particles[followed].object;
  const Style& style = context.style();
  const bool plain =
      context.view.theme == Theme::paper || context.view.coloring != Coloring::object;
  const Color color = plain ? style.muted : object_color(context, object);
  // It fades into the background, not to transparency, or the overlapping round ends would show as
  // dots.
  const auto color_at = [&](std::size_t i) {
    const double age = 1 - static_cast<double>(i) / static_cast<double>(path.size() - 1);
    return blend(color, style.background, 0.15 + 0.75 * age);
  };
  const double width = 1.5 * context.view.line_width;
  std::size_t from = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const bool last = i + 1 == path.size();
    if (!last && distance(path[i], path[from]) < 2 * context.nominal_pixel()) continue;
    // The newest point is from the current step, which may be ahead of the time drawn.
    const Vec3& to = last ? current : path[i];
    list.wires.push_back(list.stroke(path[from], to, width, color_at(from)));
    list.wires.back().to_color = color_at(i);
    from = i;
  }
}

}  // namespace

void draw_annotations(const DrawContext& context, DrawList& list) {
  const Annotations& annotations = context.annotations;
  const bool whole_object =
      annotations.selected.particle == no_index && annotations.selected.link == no_index;
  if (annotations.selected.body < context.poses.size()) {
    draw_brackets(context, {}, {&annotations.selected.body, 1}, list);
  } else if (whole_object && annotations.selected.object < context.topology().objects.size()) {
    const Object& object = context.topology().objects[annotations.selected.object];
    draw_brackets(context, object.particles, object.bodies, list);
  }
  for (const Index i : annotations.selected.others) {
    if (i >= context.topology().objects.size()) continue;
    const Object& object = context.topology().objects[i];
    draw_brackets(context, object.particles, object.bodies, list);
  }
  draw_labels(context, list);
  draw_highlight(context, annotations.hovered, faded(context.style().accent, 0.65), list);
  draw_highlight(context, annotations.selected, context.style().accent, list);
  if (context.world.state.mouse) draw_mouse_constraint(context, *context.world.state.mouse, list);
  if (annotations.ruler) draw_ruler(context, *annotations.ruler, list);
}

void draw_arrow_fields(const DrawContext& context, DrawList& list) {
  // `relative` is the vector divided by the magnitude that a full-length arrow shows.
  const auto add = [&](const Vec3& from, const Vec3& relative, Color color,
                       std::vector<Stroke>& arrows) {
    const double size = length(relative);
    if (!std::isfinite(size) || size < 0.03) return;
    const double metres = std::min(1.0, 3 / size) * full_arrow_fraction * context.view_height();
    arrows.push_back(list.stroke(from, from + relative * metres, 1.6, color));
  };
  const Topology& topology = context.topology();
  const State& state = context.world.state;
  const Style& style = context.style();
  const Scales& scales = context.scales;
  if (scales.gas_force > 0) {
    for (const Chamber& chamber : topology.chambers) {
      const std::vector<Index>& particles = topology.objects[chamber.object].particles;
      const std::vector<Vec3> forces = gas_forces(context.world, chamber);
      for (std::size_t i = 0; i < particles.size(); ++i) {
        if (!is_sampled(i, particles.size())) continue;
        add(context.positions[particles[i]], forces[i] / scales.gas_force, style.pressure,
            list.arrows);
      }
    }
  }
  if (scales.speed == 0) return;
  for (const Object& object : topology.objects) {
    for (std::size_t i = 0; i < object.particles.size(); ++i) {
      if (!is_sampled(i, object.particles.size())) continue;
      const Index p = object.particles[i];
      add(context.positions[p], state.velocity[p] / scales.speed, style.velocity, list.arrows);
    }
  }
  // From the centre of mass, so the body itself must not hide them.
  for (std::size_t i = 0; i < context.poses.size(); ++i) {
    if (!is_sampled(i, context.poses.size())) continue;
    add(context.poses[i].position, state.bodies[i].velocity / scales.speed, style.velocity,
        list.top_arrows);
  }
}

void start_view_trails(Comparison& comparison) {
  if (comparison.scene().view.number("trails") == 0) return;
  const Topology& topology = *comparison.pane(0).world().topology;
  std::vector<Index> defaults = default_trail_particles(topology);
  for (const Index body : default_trail_bodies(topology)) defaults.push_back(Trails::of_body(body));
  for (const Index followed : defaults) {
    if (!comparison.pane(0).trails().follows(followed)) comparison.set_trail(followed, true);
  }
}

void draw_trails(const DrawContext& context, const Trails& trails, DrawList& list) {
  constexpr double default_seconds = 5;  // for what the user follows while `view.trails` is 0
  const double seconds = context.view.trails > 0 ? context.view.trails : default_seconds;
  for (const Index followed : trails.particles())
    draw_trail(context, followed, trails.path(followed, context.world.state.clock, seconds), list);
}

}  // namespace taut
