#include <algorithm>

#include "lab/comparison.hpp"
#include "render/draw/draw_context.hpp"
#include "render/frame.hpp"

namespace taut {
namespace {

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
