#include "app/model/relevance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/hooks.hpp"
#include "app/model/readouts.hpp"
#include "lab/variants.hpp"
#include "physics/constraints/limits.hpp"
#include "physics/forces/air.hpp"
#include "physics/queries.hpp"
#include "scene/solver_kinds.hpp"

namespace taut::app {
namespace {

constexpr std::string_view bodies_use_own_solver = "bodies have their own solver";

std::string_view air_inactive_reason(const World& world, std::string_view key) {
  const Topology& topology = *world.topology;
  if (key != "air_density" && world.settings.air_density == 0) return "there is no air";
  if (key == "gusts" && !is_windy(world.settings)) return "there is no wind";
  const auto has_drag = [](const Object& object) { return object.drag > 0; };
  const auto has_buoyancy = [](const Chamber& chamber) { return chamber.relative_density != 1; };
  if (key == "air_density" && std::ranges::any_of(topology.chambers, has_buoyancy)) return {};
  return std::ranges::any_of(topology.objects, has_drag) ? "" : "nothing has drag";
}

std::string_view world_inactive_reason(const World& world, std::string_view key) {
  if (key == "wind" || key == "gusts" || key == "air_density")
    return air_inactive_reason(world, key);
  const Topology& topology = *world.topology;
  if (key == "gravity" && std::ranges::all_of(topology.particles, &Particle::pinned) &&
      std::ranges::all_of(topology.bodies, &Body::is_static)) {
    return "nothing is free to fall";
  }
  if (key == "solver" && topology.particles.empty() && !topology.bodies.empty()) {
    return bodies_use_own_solver;
  }
  if (key == "backend" && world.settings.backend == Backend::cpu &&
      world.settings.solver != Method::xpbd)
    return "only the xpbd solver runs on the graphics card";
  if (key == "floor_friction" && world.settings.solver != Method::verlet &&
      world.settings.solver != Method::verlet_fast) {
    return "only the Verlet solvers offer the classic rule";
  }
  if (key == "sleep" && topology.bodies.empty()) return "only bodies sleep";
  const auto is_balloon = [&](const Chamber& chamber) {
    return !world.topology->objects[chamber.object].planar;
  };
  if (key == "air_pressure" && std::ranges::none_of(topology.chambers, is_balloon)) {
    return "there is no balloon";
  }
  if (key.starts_with("bounds_") && !world.settings.bounds) return "there are no bounds";
  return {};
}

std::string_view view_inactive_reason(const Session& session, const World& world,
                                      std::string_view key) {
  const Settings& view = session.comparison.scene().view;
  const Topology& topology = *world.topology;
  if ((key == "palette" || key.starts_with("color_")) && view.text("color") == "object") {
    return "the colours show objects";
  }
  if (key == "wind" && !is_windy(world.settings)) return "there is no wind";
  for (const AppHooks& hooks : app_hooks()) {
    if (hooks.inactive_reason == nullptr) continue;
    if (const auto reason = hooks.inactive_reason(session, key); !reason.empty()) return reason;
  }
  if (key == "pressure_arrows" && topology.chambers.empty()) return "nothing holds gas";
  const auto is_liquid = [](const Object& object) { return object.is(Matter::liquid); };
  if (key == "surfaces" && std::ranges::none_of(topology.objects, is_liquid) &&
      topology.triangles.empty() && topology.chambers.empty() && topology.bodies.empty()) {
    return "nothing has a surface";
  }
  const auto is_plain = [](const Object& object) { return object.figure == nullptr; };
  if ((key == "skin" || key == "skeleton") && std::ranges::all_of(topology.objects, is_plain)) {
    return "nothing has a skin or a skeleton";
  }
  if (key == "joints" && topology.joints.empty() && topology.attachments.empty()) {
    return "there are no joints or attachments";
  }
  if ((key == "points" || key == "point_size") && topology.particles.empty()) {
    return "there are no particles";
  }
  if (key == "target" && session.following()) return "the camera follows an object";
  if (key == "point_size" && !view.flag("points")) return "points are off";
  if (key == "line_width" && !view.flag("lines")) return "lines are off";
  if ((key == "yaw" || key == "pitch") && session.camera.orthographic) return "the view is flat";
  return {};
}

// Whether the object has anything to touch, itself included.
bool can_collide(const World& world, const Object* object) {
  const Topology& topology = *world.topology;
  if (!topology.planes.empty() || !topology.terrains.empty() || world.settings.bounds) return true;
  return std::ranges::any_of(topology.objects, [&](const Object& other) {
    if (&other == object) return other.self_collision && !other.particles.empty();
    return !other.particles.empty() || !other.bodies.empty();
  });
}

std::string_view object_inactive_reason(const Pane& pane, std::string_view name,
                                        std::string_view key) {
  const World& world = pane.world();
  const Topology& topology = *world.topology;
  const std::optional<Index> index = find_object(topology, name);
  const bool of_links = key == "stiffness" || key == "link_damping";
  const Object* object = index ? &topology.objects[*index] : nullptr;
  if (((key == "drag" && !topology.pool) || key.starts_with("gas")) &&
      world.settings.air_density == 0) {
    return "there is no air";
  }
  const auto force =
      std::ranges::find(topology.applied_forces, index.value_or(no_index), &AppliedForce::object);
  if (key == "particle" && force != topology.applied_forces.end() &&
      topology.objects[force->target].particles.empty())
    return "it acts on a body";
  if (object != nullptr && !object->joints.empty()) return {};
  if ((key == "mass" || key == "drag") && object != nullptr && object->bodies.size() == 1 &&
      topology.bodies[object->bodies.front()].is_static) {
    return "it is static";
  }
  if (of_links && (index ? topology.objects[*index].links.empty() : topology.links.empty())) {
    return "there are no links";
  }
  if ((key.ends_with("friction") || key == "restitution" || key == "rolling_resistance") &&
      !can_collide(world, object)) {
    return "there is nothing to collide with";
  }
  if (key == "bending" && object != nullptr && object->triangles.size() < 2 &&
      pane.scene().objects[*index].type->name != "rope") {
    return "no two triangles meet";
  }
  if (key == "link_damping" && index && !kind_of(world.settings.solver).uses_forces) {
    const auto is_rigid = [&](Index link) {
      return std::isinf(topology.materials[topology.links[link].material].stiffness);
    };
    if (std::ranges::all_of(topology.objects[*index].links, is_rigid)) return "the links are rigid";
  }
  return {};
}

// Says so if a sheet is too stiff for the substeps to follow.
std::string bending_note(const World& world, std::string_view name) {
  const std::optional<Index> object = find_object(*world.topology, name);
  const double load = object ? bending_stability_ratio(world, *object) : 0;
  if (load <= 1) return {};
  return fmt::format("Acts softer: this needs {:.0f} substeps.",
                     std::ceil(world.substeps() * std::sqrt(load)));
}

// A rope's n links are springs in series, so the whole has the stiffness k/n. For "*", it is that
// of the first rope.
std::string stiffness_note(const Pane& pane, std::string_view name) {
  const Topology& topology = *pane.world().topology;
  std::string note;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    const Object& object = topology.objects[i];
    if ((name != "*" && name != object.name) || object.links.empty() ||
        topology.is_rigid(object.links.front()))
      continue;
    note = "Of each link.";
    const SceneObject& source = pane.scene().objects[i];
    if (source.type->name != "rope") continue;
    const double each = topology.materials[topology.links[object.links.front()].material].stiffness;
    return fmt::format("Of each link. Whole {}: {} N/m.", name == "*" ? object.name : "rope",
                       number_text(each / (source.settings.number("particles") - 1), 3));
  }
  return note;
}

std::string value_note(const Pane& pane, std::string_view path) {
  const std::size_t dot = path.rfind('.');
  const std::string_view key = path.substr(dot + 1);
  if (key == "stiffness") return stiffness_note(pane, path.substr(0, dot));
  return key == "bending" ? bending_note(pane.world(), path.substr(0, dot)) : "";
}

}  // namespace

bool Relevance::has_iterated_links(const World& world) {
  std::erase_if(direct_links_, [](const DirectLinks& known) { return known.topology.expired(); });
  auto found = std::ranges::find(direct_links_, world.topology,
                                 [](const DirectLinks& known) { return known.topology.lock(); });
  if (found == direct_links_.end()) {
    const bool all = count_direct_links(*world.topology) == world.topology->links.size();
    found = direct_links_.insert(direct_links_.begin(), {world.topology, all});
  }
  return !found->cover_all_links;
}

std::string_view Relevance::iterations_inactive_reason(const World& world) {
  const Topology& topology = *world.topology;
  if (is_all_bodies(topology)) return bodies_use_own_solver;
  if (kind_of(world.settings.solver).uses_forces) return "this solver sums forces once";
  if (!topology.constraints.of_type<Limit>().empty()) return {};
  const auto is_of_rod = [&](const Link& link) { return topology.is_solved_by_rod(link); };
  if (std::ranges::all_of(topology.links, is_of_rod))
    return topology.links.empty() ? "there are no links" : "rods are solved exactly";
  if (world.settings.solver != Method::xpbd) return {};
  return has_iterated_links(world) ? "" : "ropes are solved exactly";
}

std::string_view Relevance::inactive_reason(const Session& session, std::size_t pane,
                                            std::string_view path) {
  const World& world = session.comparison.pane(pane).world();
  if (path == "world.tolerance" && world.settings.iterations == 1) {
    if (world.settings.solver != Method::xpbd || world.topology->triangles.empty() ||
        !has_iterated_links(world))
      return "there is only one iteration";
    return world.settings.controls_error() ? "the substeps are automatic" : "";
  }
  if (path == "world.accuracy" && !world.settings.controls_error())
    return "the substeps are not automatic";
  if (path == "world.iterations" || path == "world.tolerance")
    return iterations_inactive_reason(world);
  const std::string_view owner = path.substr(0, path.find('.'));
  const std::string_view key = path.substr(owner.size() + 1);
  if (owner == "world") return world_inactive_reason(world, key);
  if (owner == "view") return view_inactive_reason(session, world, key);
  return object_inactive_reason(session.comparison.pane(pane), owner, key);
}

Note no_effect(std::string_view reason) {
  return {fmt::format("No effect: {}.", reason), true};
}

Note Relevance::note(const Session& session, std::string_view path) {
  const Comparison& comparison = session.comparison;
  std::vector<std::size_t> overriding;  // numbered from 1
  std::string_view reason;
  bool matters = false;
  for (std::size_t pane = 0; pane < comparison.size(); ++pane) {
    if (session.edited_pane && pane != *session.edited_pane) continue;
    if (!session.edited_pane && comparison.size() > 1 && comparison.pane_overrides(pane, path)) {
      overriding.push_back(pane + 1);
      continue;
    }
    reason = inactive_reason(session, pane, path);
    matters = matters || reason.empty();
  }
  if (overriding.size() == comparison.size()) return no_effect("each pane has its own");
  if (!matters) return no_effect(reason);
  if (overriding.empty()) return {value_note(session.active_pane(), path)};
  if (overriding.size() == 1) return {fmt::format("Pane {} has its own.", overriding.front())};
  return {fmt::format("Panes {} have their own.", fmt::join(overriding, ", "))};
}

}  // namespace taut::app
