#include "scene/build.hpp"

#include <fmt/format.h>

#include "physics/geometry/triangle_mesh.hpp"
#include "physics/math/graph.hpp"
#include "scene/checks.hpp"
#include "scene/object_builder.hpp"
#include "scene/objects/gear.hpp"
#include "scene/objects/mesh.hpp"
#include "scene/objects/water.hpp"

namespace taut {
namespace {

constexpr int max_terrains = 8;

// Calls action(), and reports a SceneError at the object, in the scene's file.
template <typename Action>
void in_object(const Scene& scene, const SceneObject& object, const Action& action) {
  in_scene_file(scene.source, [&] { under_key(object.name, object.line, action); });
}

// Counts particles, bodies or terrains without building them, and throws if over the limit.
template <typename Counter>
std::size_t checked_count(const Scene& scene, int limit, std::string_view what,
                          const Counter& count_in) {
  double count = 0;
  for (const SceneObject& object : scene.objects) {
    in_object(scene, object, [&] {
      count += count_in(object);
      if (count <= limit) return;
      throw SceneError(
          "", {},
          fmt::format("brings the scene to {} {}, past the limit of {}", count, what, limit));
    });
  }
  return static_cast<std::size_t>(count);
}

// A liquid comes after what displaces it, what connects objects after them, and a gear after the
// joints that it couples.
int build_stage(const SceneObject& object) {
  if (!object.type->connects) return is_liquid(object) ? 1 : 0;
  return is_gear(object) ? 3 : 2;
}

void build_objects(const Scene& scene, std::span<const Terrain> cached_terrains, Topology& topology,
                   State& state) {
  ObjectsByName names(scene.objects.size());
  topology.objects.reserve(scene.objects.size());
  for (const SceneObject& object : scene.objects) {
    names.emplace(object.name, static_cast<Index>(topology.objects.size()));
    topology.objects.push_back({.name = object.name});
  }
  for (const int stage : {0, 1, 2, 3}) {
    for (Index i = 0; i < scene.objects.size(); ++i) {
      const SceneObject& object = scene.objects[i];
      if (build_stage(object) != stage) continue;
      ObjectBuilder builder(scene, topology, state, names, i);
      if (const auto terrain = std::ranges::find(cached_terrains, i, &Terrain::object);
          terrain != cached_terrains.end()) {
        builder.object().material = terrain->material;
        builder.add_terrain(*terrain);
        continue;
      }
      in_object(scene, object, [&] { object.type->build(object.settings, builder); });
      builder.object().shows_forces =
          object.settings.find("free_body") != nullptr && object.settings.flag("free_body");
    }
  }
}

void find_closed_surfaces(Topology& topology) {
  if (topology.triangles.empty()) return;
  CompressedAdjacency triangles_at;
  triangles_at.build(topology.particles.size(), [&](const auto& add) {
    for (Index i = 0; i < topology.triangles.size(); ++i) {
      for (const Index corner : topology.triangles[i]) add(corner, i);
    }
  });
  const auto one_ring = [&](Index particle) { return triangles_at[particle]; };
  for (Object& object : topology.objects) {
    const Closure closure = closure_of(topology.triangles, object.triangles, one_ring);
    if (object.triangles.empty() || !(closure.manifold || closure.oriented)) continue;
    object.euler_characteristic =
        static_cast<int>(std::ssize(object.particles) - std::ssize(object.triangles) / 2);
  }
}

}  // namespace

World build_world(const Scene& scene, std::span<const Terrain> cached_terrains) {
  World world{.settings = build_world_settings(scene.world)};
  world.state.filling_pressure = world.settings.air_pressure;

  auto topology = std::make_shared<Topology>();
  const auto particles_in = [&](const SceneObject& object) {
    const ObjectType& type = *object.type;
    if (&type == &mesh_type()) return count_mesh_particles(object.settings, *scene.assets);
    if (is_liquid(object)) return count_liquid_particles(scene, object.settings);
    return type.count_particles == nullptr ? 0 : type.count_particles(object.settings);
  };
  const auto bodies_in = [](const SceneObject& object) {
    return object.type->count_bodies == nullptr ? 0 : object.type->count_bodies(object.settings);
  };
  const auto terrains_in = [](const SceneObject& object) {
    return object.type->name == "terrain" ? 1 : 0;
  };
  const std::size_t particles = checked_count(scene, max_particles, "particles", particles_in);
  const std::size_t bodies = checked_count(scene, max_bodies, "bodies", bodies_in);
  checked_count(scene, max_terrains, "terrains", terrains_in);
  topology->bodies.reserve(bodies);
  world.state.bodies.reserve(bodies);
  topology->particles.reserve(particles);
  world.state.position.reserve(particles);
  world.state.velocity.reserve(particles);
  build_objects(scene, cached_terrains, *topology, world.state);
  find_closed_surfaces(*topology);
  world.state.tension.assign(topology->links.size(), 0);
  world.topology = std::move(topology);
  return world;
}

}  // namespace taut
