#include "scene/build.hpp"

#include <fmt/core.h>

#include "scene/fault.hpp"
#include "scene/object_builder.hpp"

namespace taut {
namespace {

std::size_t count_particles(const Scene& scene) {
  double count = 0;
  for (const SceneObject& object : scene.objects) {
    if (object.type->count_particles == nullptr) continue;
    count += object.type->count_particles(object.settings);
    if (count > max_particles) {
      throw Fault("", {},
                  fmt::format("brings the scene to {} particles, past the limit of {}", count,
                              max_particles))
          .inside(object.name, object.line)
          .in_file(scene.source);
    }
  }
  return static_cast<std::size_t>(count);
}

}  // namespace

World build_world(const Scene& scene) {
  World world{.settings = build_world_settings(scene.world)};
  world.state.filling_pressure = world.settings.air_pressure;

  auto topology = std::make_shared<Topology>();
  const std::size_t particles = count_particles(scene);
  topology->particles.reserve(particles);
  world.state.position.reserve(particles);
  world.state.velocity.reserve(particles);
  for (const SceneObject& object : scene.objects) {
    ObjectBuilder builder(*topology, world.state, object.name);
    try {
      object.type->build(object.settings, builder);
    } catch (const Fault& fault) {
      throw fault.inside(object.name, object.line).in_file(scene.source);
    }
  }
  world.state.tension.assign(topology->links.size(), 0);
  world.topology = std::move(topology);
  return world;
}

}  // namespace taut
