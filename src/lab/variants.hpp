#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/json.hpp"
#include "physics/queries.hpp"
#include "sandbox/sandbox.hpp"
#include "scene/setting_paths.hpp"
#include "scene/solver_kinds.hpp"

// How the variants of one scene relate to it and to each other.
namespace taut {

// Whether the scene has bodies and no links, so that the choice of solver makes no difference.
inline bool is_all_bodies(const Topology& topology) {
  return !topology.bodies.empty() && topology.links.empty();
}

// The default solver beside Verlet; or for bodies, the world as it is beside one with few substeps.
inline std::vector<PaneSpec> default_panes(const World& world) {
  if (is_all_bodies(*world.topology)) {
    constexpr int few = 1;
    const int other = world.substeps() > 2 * few ? few : default_substeps;
    return {{}, {"", {{"world.substeps", other}}}};
  }
  return {{"", {{"world.solver", "xpbd"}}}, {"", {{"world.solver", "verlet"}}}};
}

inline void add_differences(std::string_view owner, const Settings& from, const Settings& to,
                            std::vector<Change>& changes) {
  for (const Setting& setting : to.declarations()) {
    const Value& wanted = to.given().member(setting.key);
    if (from.given().member(setting.key) == wanted) continue;
    changes.push_back({fmt::format("{}.{}", owner, setting.key), wanted});
  }
}

// The changes that give `from` the settings of `to`, a variant of the same scene.
inline std::vector<Change> differences(const Scene& from, const Scene& to) {
  std::vector<Change> changes;
  add_differences("world", from.world, to.world, changes);
  add_differences("view", from.view, to.view, changes);
  for (std::size_t i = 0; i < from.objects.size(); ++i) {
    add_differences(from.objects[i].name, from.objects[i].settings, to.objects[i].settings,
                    changes);
  }
  return changes;
}

// Whether the spec sets all of what `path` names.
inline bool spec_overrides(const PaneSpec& spec, std::string_view path) {
  return std::ranges::any_of(spec.changes,
                             [&](const Change& own) { return overrides(own.path, path); });
}

// The spec with `change` in place of whatever that overrides.
inline PaneSpec with_change(PaneSpec spec, const Change& change) {
  std::erase_if(spec.changes, [&](const Change& own) { return overrides(change.path, own.path); });
  spec.changes.push_back(change);
  return spec;
}

// What a pane must do when the shared scene gets `change`: nothing if it overrides that path, and
// otherwise the change and then those of its own that the change would undo.
inline std::vector<Change> changes_for_pane(const PaneSpec& spec, const Change& change) {
  if (spec_overrides(spec, change.path)) return {};
  std::vector<Change> changes{change};
  for (const Change& own : spec.changes) {
    if (overrides(change.path, own.path)) changes.push_back(own);
  }
  return changes;
}

inline std::string describe_setting(const Scene& scene, const std::string& path) {
  const Value value = effective_value_at(scene, path);
  const SolverKind* solver = path == "world.solver" ? find_solver_kind(value.string()) : nullptr;
  if (solver != nullptr) return std::string(solver->label);
  if (path == "world.substeps" && value.is_string()) return "automatic substeps";
  if (path == "world.substeps" || path == "world.iterations") {
    const std::string_view plural = std::string_view(path).substr(path.find('.') + 1);
    return fmt::format("{} {}", value.number(),
                       plural.substr(0, plural.size() - (value.number() == 1 ? 1 : 0)));
  }
  const bool general = path.starts_with("world.") || path.starts_with("view.") || path[0] == '*';
  const std::string name = general ? path.substr(path.find('.') + 1) : path;
  if (value.is_null()) return "no " + name;
  if (value.is_string()) return fmt::format("{} {}", name, value.string());
  if (!value.is_number()) {
    const std::string json = to_json(value);
    return json.size() <= 24 ? fmt::format("{} {}", name, json) : "own " + name;
  }
  const std::string_view unit = setting_at(scene, path).unit;
  return fmt::format("{} {:.4g}{}{}", name, value.number(), unit.empty() ? "" : " ", unit);
}

// Describes `scene` among `specs`: its value for each setting that any of them changes.
inline std::string describe_variant(const Scene& scene, std::span<const PaneSpec> specs) {
  std::vector<std::string> paths;
  for (const PaneSpec& spec : specs) {
    for (const Change& change : spec.changes) {
      if (std::ranges::find(paths, change.path) != paths.end()) continue;
      paths.insert(change.path == "world.solver" ? paths.begin() : paths.end(), change.path);
    }
  }
  if (paths.empty()) paths.emplace_back("world.solver");
  std::string description;
  for (const std::string& path : paths) {
    description += (description.empty() ? "" : ", ") + describe_setting(scene, path);
  }
  return description;
}

inline bool same_topology(Index object, const Sandbox& first, const Sandbox& second) {
  const Topology& a = *first.world().topology;
  const Topology& b = *second.world().topology;
  const Object& in_a = a.objects[object];
  const Object& in_b = b.objects[object];
  // A cloth of 4 × 6 has the counts of one of 6 × 4, but other neighbours.
  const auto same_offset = [&](Index i, Index j) {
    return a.links[i].b - a.links[i].a == b.links[j].b - b.links[j].a;
  };
  return in_a.particles.size() == in_b.particles.size() && a.tears == b.tears &&
         (in_a.links.size() != in_b.links.size() ||
          std::ranges::equal(in_a.links, in_b.links, same_offset));
}

// The particle of `to` that corresponds to a particle of `from`. If the object's topology differs,
// it is the one with the nearest rest position.
inline Index counterpart(Index particle, const Sandbox& from, const Sandbox& to) {
  const Topology& source = *from.world().topology;
  const Index object = source.particles[particle].object;
  const std::vector<Index>& others = to.world().topology->objects[object].particles;
  if (same_topology(object, from, to)) return others[local_index(source.objects[object], particle)];

  // Of those that a tear has split from one particle, the nearest by current position.
  return std::ranges::min(others, {}, [&](Index other) {
    return std::pair(
        length_squared(to.world().topology->particles[other].rest_position -
                       source.particles[particle].rest_position),
        length_squared(to.world().state.position[other] - from.world().state.position[particle]));
  });
}

// Likewise for a point on particles. If the topology differs, it maps to a single particle.
inline PointRef counterpart(const PointRef& point_ref, const Sandbox& from, const Sandbox& to) {
  const Index main = point_ref.main_particle();
  PointRef mapped{{counterpart(main, from, to)}};
  if (!same_topology(from.world().topology->particles[main].object, from, to)) return mapped;
  mapped.weights = point_ref.weights;
  for (int slot = 0; slot < 4; ++slot) {
    if (point_ref.weights[slot] != 0)
      mapped.particles[slot] = counterpart(point_ref.particles[slot], from, to);
  }
  return mapped;
}

}  // namespace taut
