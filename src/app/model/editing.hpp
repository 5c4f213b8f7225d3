#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/model/session.hpp"

namespace taut::app {

// Edits to the open scene. Each is one undo step. Each throws InputError for an invalid edit, and
// then nothing has changed.

inline bool has_particles_or_bodies(const Object& object) {
  return !object.particles.empty() || !object.bodies.empty();
}

inline bool can_walk(const Object& object) {
  return object.figure != nullptr && object.figure->make_gait != nullptr;
}

// That of its particles and bodies, in kg.
double mass_of_object(const Topology& topology, Index object);

// Round the particles and bodies of some objects; none if they have neither.
std::optional<Aabb> bounds_of(const World& world, std::span<const Index> objects);

Index selected_index(const Session& session);  // throws if nothing is selected

// Any edit: `edit` gets the authored scene. Objects that it leaves alone keep their motion.
void edit_scene(Session& session, const std::function<void(Scene&)>& edit);

// Adds one from make_object(), under a free name, and selects it. Returns its index.
Index insert_object(Session& session, SceneObject object);

void delete_selection(Session& session);

// Makes one compound of the selected bodies, as they start. Selected joints and the like do not
// count.
bool can_combine_selection(const Session& session);
void combine_selection(Session& session);

// The live settings that the selected objects have in common. Joints and the like do not count,
// unless nothing else is selected.
std::vector<const Setting*> common_settings_of_selection(const Session& session);
std::vector<Index> selected_for_tuning(const Session& session);  // the objects that count
void set_on_selection(Session& session, std::string_view key, const Value& value);

// Sets a setting from its control. A material that is chosen replaces the mass, which the editor
// and Import give to everything. A new resolution keeps the pins and ties where they are.
// With no value, it is reset.
void set_from_control(Session& session, const std::string& path, const std::optional<Value>& value);

void rename_selection(Session& session, const std::string& name);

// Closes the current undo step. All changes between two calls, from any source, undo together.
void end_undo_step(Session& session);

void undo_edit(Session& session);
void redo_edit(Session& session);

// These create ropes, springs, attachments, joints and paths from picked points, in a scene at time
// 0, and select the new object.

// A particle, a point inside a body, or a point in empty space.
struct PickedPoint {
  Vec3 point{0};
  Index object = no_index;
  Index particle = no_index;  // numbered within its object
  Index body = no_index;      // numbered as in the world
  bool on_ground = false;
};

// Each end is attached to what it is on, or pinned if that is the ground. A first end in empty
// space is pinned too, unless the other is on the ground, a pin or a static body, or the rope lies
// over a body.
struct RopeRoute;  // app/model/rope_laying.hpp
void create_rope_along(Session& session, const PickedPoint& from, const PickedPoint& to,
                       const RopeRoute& route);
void create_rope(Session& session, const PickedPoint& from, const PickedPoint& to);  // straight

// From one point to the other, of which one may be in the world. Where an end cannot move, and the
// spring is within `tolerance` metres of lying along an axis, that end is put in line.
void create_spring(Session& session, const PickedPoint& first, const PickedPoint& second,
                   double tolerance);

// One that a mass stretches by 10 to 20 cm on Earth, in N/m.
double spring_constant_for(double mass);

// The declaration of a joint's `kind`.
const Setting& joint_kind_setting();

// Attaches a particle to a particle or a body, or adds a joint of the kind in the tool's options,
// from a body to another, or else to the world. A loose single body is moved to the particle;
// otherwise a rope's end is moved to the body. A gear's bodies get hinges, if they are on no joint.
void connect_points(Session& session, const PickedPoint& first, const PickedPoint& second);

// Ties particles of one object where they are: each to the body `target`, or to its nearest
// particle. Those that were pinned are freed. If it is no object, it pins them.
void tie_row(Session& session, std::span<const PickedPoint> row, const PickedPoint& target);

// Gives a body or a particle a kinematic path through `stroke`, which starts at it. Picking one pin
// of a sheet moves all its pins. Replaces any path that moved the same things. A ragdoll
// gets the period at which it walks.
void create_path(Session& session, const PickedPoint& target, std::span<const Vec3> stroke,
                 bool closed);

enum class EventKind : std::uint8_t { set, cut, blast, fire };

// Adds one a moment from now, aimed at the selection if that suits it.
void insert_event(Session& session, EventKind kind);

// Events are numbered in order of time, so a new time may give it another number.
void replace_event(Session& session, std::size_t index, const Event& event);
void remove_event(Session& session, std::size_t index);

// The objects that an event of a kind can name, and "world" too for `set`.
std::vector<std::string> event_targets(const Session& session, EventKind kind);

// Those of an object, of "view", or else of the world.
const Settings& settings_of(const Scene& scene, const std::string& owner);

// A no-op change to a setting of `owner`: its `key`, or else its first live one.
Change default_change(const Scene& scene, const std::string& owner, std::string_view key = {});

}  // namespace taut::app
