#pragma once

#include "physics/world.hpp"
#include "scene/scene.hpp"

namespace taut {

inline constexpr int max_particles = 4'000'000;
inline constexpr int max_bodies = 200'000;
inline constexpr int max_objects = 200'000;

WorldSettings build_world_settings(const Settings& world);

// The scene at its beginning; saved progress is the Sandbox's business. Throws InputError.
// Terrain is slow to make and large, so a rebuild may hand over the ones that have not changed.
World build_world(const Scene& scene, std::span<const Terrain> kept = {});

}  // namespace taut
