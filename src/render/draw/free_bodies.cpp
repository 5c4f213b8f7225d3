#include "render/draw/free_bodies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "render/numbers.hpp"

namespace taut {
namespace {

Color color_of(const Style& style, ForceKind kind) {
  switch (kind) {
    case ForceKind::weight:
      return style.weight;
    case ForceKind::normal:
      return style.normal;
    case ForceKind::friction:
    case ForceKind::gas:
      return style.warning;
    case ForceKind::drag:
    case ForceKind::lift:
      return style.velocity;
    case ForceKind::applied:
      return style.applied;
    case ForceKind::net:
      return style.text;
    default:
      return style.tension;
  }
}

// Drawn as the pull of its ends on the link, since the link's pull on them would overlap.
Diagram diagram_of_link(const World& world, Index index) {
  const Link& link = world.topology->links[index];
  Diagram diagram{.part = {.object = world.topology->object_of_link(index), .particle = link.a}};
  for (const Index end : {link.a, link.b}) {
    diagram.forces.push_back({.kind = ForceKind::tension,
                              .particle = end,
                              .point = world.state.position[end],
                              .newtons = -link_force(world, index, end)});
  }
  return diagram;
}

// From where a part is in the last step to where it is drawn.
Vec3 interpolation_offset(const DrawContext& context, const FreeBody& part) {
  const Object& object = context.topology().objects[part.object];
  const State& state = context.world.state;
  if (!object.bodies.empty()) {
    const Index body = part.body != no_index ? part.body : object.bodies.front();
    return context.poses[body].position - state.bodies[body].position;
  }
  const Index particle =
      part.particle != no_index ? part.particle : object.particles[object.particles.size() / 2];
  return context.positions[particle] - state.position[particle];
}

// Across a direction as it is seen: toward the right or the top.
Vec3 side_of(const Camera& camera, const Vec3& along) {
  const ViewProjection view(camera, {0, 0, 1, 1});
  const Vec3 across = cross(view.forward(), along);
  if (length(across) < 1e-3) return view.right();
  return normalize(dot(across, view.right() + Vec3(0, 1, 0)) < 0 ? -across : across);
}

double size_of(const Topology& topology, const FreeBody& part) {
  const std::vector<Index>& bodies = topology.objects[part.object].bodies;
  return bodies.empty() ? 0
                        : bounding_radius(
                              topology.bodies[part.body != no_index ? part.body : bodies[0]].shape);
}

}  // namespace

std::vector<Diagram> find_diagrams(const Pane& pane, const Annotations& annotations) {
  const Topology& topology = *pane.world().topology;
  std::vector<FreeBody> parts;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (!topology.objects[i].shows_forces) continue;
    const std::vector<FreeBody> own = free_bodies_of(topology, i);
    parts.insert(parts.end(), own.begin(), own.end());
  }
  std::vector<Diagram> diagrams;
  const auto add = [&](FreeBody part) {
    if (topology.objects[part.object].bodies.size() == 1) part.body = no_index;
    if (std::ranges::count(parts, part) == 0) parts.push_back(part);
  };
  const Selection selected = annotations.forces ? annotations.selected : Selection();
  if (selected.body < topology.bodies.size()) {
    add({.object = topology.bodies[selected.body].object, .body = selected.body});
  } else if (selected.link < topology.links.size()) {
    diagrams.push_back(diagram_of_link(pane.measured_world(), selected.link));
  } else if (selected.particle < topology.particles.size()) {
    add({.object = topology.particles[selected.particle].object, .particle = selected.particle});
  } else if (selected.object < topology.objects.size() &&
             !topology.objects[selected.object].shows_forces &&
             !topology.objects[selected.object].is_spring) {
    add({selected.object});
  }
  if (parts.empty()) return diagrams;

  const World& world = pane.measured_world();
  std::vector<bool> wanted(topology.objects.size());
  for (const FreeBody& part : parts) wanted[part.object] = true;
  std::vector<Force> forces = find_forces(world, [&](Index object) { return wanted[object]; });
  std::ranges::stable_sort(forces, {}, &Force::object);
  for (const FreeBody& part : parts) {
    Diagram diagram{
        part, free_body_diagram(world, part,
                                std::ranges::equal_range(forces, part.object, {}, &Force::object))};
    if (diagram.forces.empty()) continue;
    // What holds a static body is not known, and a lone force is its own sum.
    const std::vector<Index>& bodies = topology.objects[part.object].bodies;
    if (diagram.forces.size() == 2 || (!bodies.empty() && topology.bodies[bodies.back()].is_static))
      diagram.forces.pop_back();
    diagrams.push_back(std::move(diagram));
  }
  return diagrams;
}

// The force of a landing or a plunge would hide all the others for as long as the scale is held. So
// contacts and drag count only up to a few times the rest.
double force_scale_for(std::span<const Diagram> diagrams) {
  double steady = 0;
  double largest = 0;
  for (const Diagram& diagram : diagrams) {
    for (const Force& force : diagram.forces) {
      const double size = length(force.newtons);
      largest = std::max(largest, size);
      if (force.kind != ForceKind::normal && force.kind != ForceKind::friction &&
          force.kind != ForceKind::drag && force.kind != ForceKind::net)
        steady = std::max(steady, size);
    }
  }
  return steady > 0 ? std::min(largest, 2 * steady) : largest;
}

void draw_diagrams(const DrawContext& context, std::span<const Diagram> diagrams, DrawList& list) {
  constexpr double full_pixels = 130;
  constexpr double min_pixels = 3;
  constexpr std::size_t max_labels = 40;
  if (!(context.scales.force > 0)) return;
  const double pixel = context.nominal_pixel();
  const std::size_t first_label = list.labels.size();
  for (const Diagram& diagram : diagrams) {
    const Vec3 offset = interpolation_offset(context, diagram.part);
    for (const Force& force : diagram.forces) {
      const double size = length(force.newtons);
      const double pixels = full_pixels * size / context.scales.force;
      if (!(pixels > min_pixels) || !std::isfinite(size)) continue;
      const Vec3 along = force.newtons / size;
      // The net force is no force of its own, so it stands aside.
      const bool is_net = force.kind == ForceKind::net;
      const Vec3 side = is_net ? side_of(context.camera, along) : Vec3(0);
      const Vec3 from =
          force.point + offset + side * (size_of(context.topology(), diagram.part) + 14 * pixel);
      const Vec3 tip = from + along * (std::min(pixels, 4 * full_pixels) * pixel);
      const Color color = color_of(context.style(), force.kind);
      list.top_arrows.push_back(list.stroke(from, tip, is_net ? 1.8 : 2.6, color));
      if (list.labels.size() - first_label >= max_labels) continue;
      list.labels.push_back(
          {list.offset(tip), list.offset(tip - (is_net ? side : along) * (10 * pixel)),
           fmt::format("{} {}", name_of(force.kind), format_quantity(size, "N")), color});
    }
  }
}

}  // namespace taut
