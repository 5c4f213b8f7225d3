#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include "io/json.hpp"
#include "scene/objects/figure_parts.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

// Returns a global index.
Index particle_of(const Object& object, const Settings& settings, std::string_view key,
                  const Topology& topology) {
  const Value& index = settings.value(key);
  const Index particle = object.particles[particle_index(index, object.particles.size(), key)];
  if (topology.particles[particle].mass == 0) {
    throw SceneError(std::string(key), index,
                     "that particle is embedded; attach one of its parents");
  }
  return particle;
}

void attach_to_body(Index particle, const Object& target, const Value& part, bool clamps,
                    ObjectBuilder& builder) {
  const State& state = builder.state();
  const Vec3 point = state.position[particle];
  const Index body = nearest_part(builder.topology(), target, point, part);
  const BodyState& pose = state.bodies[body];
  builder.add_attachment(
      {.particle = particle,
       .other = {.body = body,
                 .local_point = conjugate(pose.orientation) * (point - pose.position)},
       .clamps = clamps});
}

void build_tie(const Settings& settings, ObjectBuilder& builder) {
  const auto key_error = [&](const char* key, std::string_view cause) {
    return setting_error(settings, key, fmt::format("{} {}", to_json(settings.value(key)), cause));
  };
  const Object& object = builder.find_object(settings.value("object"), "object");
  const Object& target = builder.find_object(settings.value("to"), "to");
  if (object.particles.empty()) throw key_error("object", "has no particles to tie");
  const Index particle = particle_of(object, settings, "particle", builder.topology());
  const bool clamps = settings.flag("clamp");
  if (clamps && (!object.is(Matter::rod) || target.bodies.empty()))
    throw setting_error(settings, "clamp",
                        R"(needs a rod as its "object", and a body as its "to")");

  if (!target.bodies.empty()) {
    if (settings.has("to_particle"))
      throw key_error("to", R"(is rigid, so it has no "to_particle")");
    attach_to_body(particle, target, settings.value("part"), clamps, builder);
    return;
  }
  if (target.particles.empty()) throw key_error("to", "is neither a body nor made of particles");
  if (settings.has("part")) throw key_error("to", R"(is made of particles, so it has no "part")");
  if (!settings.has("to_particle"))
    throw key_error("to", R"(is made of particles: give "to_particle")");
  const Index other = particle_of(target, settings, "to_particle", builder.topology());
  if (other == particle) throw key_error("to_particle", "is the very particle that is being tied");

  constexpr double coincident_distance = 1e-6;  // m
  const std::vector<Vec3>& position = builder.state().position;
  if (distance(position[particle], position[other]) < coincident_distance) {
    builder.add_attachment({.particle = particle, .other = {{other}}});
  } else {
    builder.add_rigid_link(particle, other);
  }
}

}  // namespace

const ObjectType& tie_type() {
  static const ObjectType type{
      .name = "tie",
      .help =
          "Attaches a particle to a body or to another particle, where they start. Both sides "
          "feel it.\nTwo particles that start apart keep their distance.",
      .settings = {name_setting("object", "The name of the object whose particle is attached."),
                   {.key = "particle",
                    .kind = Kind::integer,
                    .required = true,
                    .slider = {.low = -20, .high = 20},
                    .help = "Which of its particles; -1 is the last."},
                   name_setting("to",
                                "The name of a body, a car, a ragdoll or an object of particles."),
                   part_setting(),
                   {.key = "to_particle",
                    .kind = Kind::integer,
                    .unset = "none, as for a body",
                    .slider = {.low = -20, .high = 20},
                    .help = "Which particle of that object."},
                   flag_setting("clamp", false,
                                "Of a rod and a body: it passes on bending and twist too.")},
      .build = build_tie,
      .connects = true};
  return type;
}

}  // namespace taut
