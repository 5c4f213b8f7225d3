#include <fmt/format.h>

#include <algorithm>

#include "io/json.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

SceneError path_error(const Settings& settings, const char* key, std::string_view cause) {
  return setting_error(settings, key,
                       fmt::format("{} {}", to_json(settings.value("object")), cause));
}

std::vector<Index> particles_of(const Object& object, const Settings& settings,
                                const Topology& topology) {
  std::vector<Index> particles;
  for (const Value& index : settings.value("particles").list()) {
    particles.push_back(
        object.particles[particle_index(index, object.particles.size(), "particles")]);
  }
  if (particles.empty()) {
    std::ranges::copy_if(object.particles, std::back_inserter(particles),
                         [&](Index i) { return topology.particles[i].pinned; });
  }
  if (particles.empty()) {
    throw path_error(settings, "object", R"(has no pins to move; pin it, or give "particles")");
  }
  if (std::ranges::any_of(particles, [&](Index i) { return topology.particles[i].mass == 0; })) {
    throw path_error(settings, "particles",
                     "has one of those particles embedded; move its parents");
  }
  sort_distinct(particles);
  return particles;
}

void build_path(const Settings& settings, ObjectBuilder& builder) {
  const Topology& topology = builder.topology();
  const Object& object = builder.find_object(settings.value("object"), "object");
  const std::vector<Vec3> offsets = read_items(settings.value("points"), to_vector);
  KinematicTrajectory trajectory(
      offsets, static_cast<KinematicTrajectory::Repeat>(settings.choice("repeat")));
  builder.object().cycle = {.start = settings.number("start"), .period = settings.number("period")};

  if (!object.particles.empty()) {
    trajectory.particles = particles_of(object, settings, topology);
  } else if (object.bodies.size() != 1 &&
             (object.figure == nullptr || object.figure->make_gait == nullptr)) {
    throw path_error(settings, "object", "is not a single body, a ragdoll, or made of particles");
  } else if (settings.has("particles")) {
    throw path_error(settings, "particles", "is rigid, so it has no particles");
  } else {
    trajectory.body = object.bodies.front();
    if (object.bodies.size() > 1) trajectory.gait = object.figure->make_gait(object, builder);
  }
  for (const auto& other : topology.trajectories) {
    const auto shared = [&](Index i) { return std::ranges::binary_search(other->particles, i); };
    if ((trajectory.body != no_index && other->body == trajectory.body) ||
        std::ranges::any_of(trajectory.particles, shared)) {
      throw path_error(
          settings, "object",
          fmt::format("is already moved by {}", json_string(topology.objects[other->object].name)));
    }
  }
  builder.add_trajectory(std::move(trajectory));
}

}  // namespace

const ObjectType& path_type() {
  static const ObjectType type{
      .name = "path",
      .help =
          "Moves pins, or a body, along a smooth curve, whatever is in the way. What it moves is "
          "kinematic,\nand carries along whatever touches it or is attached to it. A ragdoll is "
          "carried by its pelvis, and walks.",
      .settings = {name_setting("object",
                                "The name of a body, a ragdoll or an object of particles."),
                   {.key = "particles",
                    .kind = Kind::indices,
                    .unset = "all its pins",
                    .live = true,
                    .help = "Which of its particles are moved."},
                   {.key = "points",
                    .kind = Kind::points,
                    .unit = "m",
                    .default_value = Value::List{to_value(Vec3(1, 0, 0))},
                    .live = true,
                    .help = "What the curve passes through, each measured from where it starts."},
                   as_live(
                       numeric_setting("period", 4, number_in(1e-3, 1e9, "s"), log_slider(0.2, 30),
                                       "The time of a round trip; for `once`, of the one way.")),
                   // In the order of KinematicTrajectory::Repeat.
                   as_live(choice_setting("repeat", {"back-and-forth", "loop", "once"},
                                          "A loop closes the curve, and keeps an even pace. The "
                                          "others slow to a stop at each end, as a cosine does.")),
                   as_live(numeric_setting("start", 0, number_in(0, 1e9, "s"), linear_slider(0, 10),
                                           "When it starts to move."))},
      .build = build_path,
      .connects = true};
  return type;
}

}  // namespace taut
