#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <tuple>

#include "scene/checks.hpp"
#include "scene/hooks.hpp"
#include "scene/scene_file.hpp"

namespace taut {
namespace {

constexpr Range finite{.low = -1e300, .high = 1e300};

double read_real(const Value& value) {
  return checked_number(value, finite);
}

Index read_index(const Value& value) {
  return static_cast<Index>(checked_integer(value, {.low = 0, .high = no_index}));
}

template <std::size_t count>
std::array<double, count> read_reals(const Value& value) {
  if (checked_list(value).size() != count) {
    reject(value, "a list of " + std::to_string(count) + " numbers");
  }
  std::array<double, count> numbers{};
  std::ranges::transform(value.list(), numbers.begin(), read_real);
  return numbers;
}

Vec3 read_vector(const Value& value) {
  const auto [x, y, z] = read_reals<3>(value);
  return {x, y, z};
}

Quat read_orientation(const Value& value) {
  const auto [w, x, y, z] = read_reals<4>(value);
  const Quat orientation(w, x, y, z);
  const double size = length(orientation);
  if (std::abs(size - 1) > 0.01) reject(value, "a quaternion [w, x, y, z] of length 1");
  // Do not renormalise one that Taut wrote: a resumed run must be bit-identical.
  return std::abs(size - 1) < 1e-12 ? orientation : orientation / size;
}

Value write_index(Index index) {
  return static_cast<double>(index);
}

// An empty list is left out.
template <typename Item, typename Write>
void write_list(Value::Map& parent, const char* key, const std::vector<Item>& items,
                const Write& write) {
  if (!items.empty()) parent.emplace_back(key, write_items(items, write));
}

BodyState read_body(const Value& value) {
  const Value body =
      checked_map(value, {"position", "orientation", "velocity", "spin", "still_time", "asleep"});
  return {.position = read_member(body, "position", read_vector),
          .orientation = read_member(body, "orientation", read_orientation),
          .velocity = read_member(body, "velocity", read_vector),
          .angular_velocity = read_member(body, "spin", read_vector),
          .sleep_time = read_member(body, "still_time", read_real),
          .asleep = read_member(body, "asleep", checked_flag)};
}

Value write_body(const BodyState& body) {
  const Quat& q = body.orientation;
  return Value::Map{
      {"position", to_value(body.position)}, {"orientation", Value::List{q.w, q.x, q.y, q.z}},
      {"velocity", to_value(body.velocity)}, {"spin", to_value(body.angular_velocity)},
      {"still_time", body.sleep_time},       {"asleep", body.asleep}};
}

JointState read_joint(const Value& value) {
  constexpr std::size_t rows = std::tuple_size_v<decltype(JointState::row_forces)>;
  const Value joint = checked_map(value, {"row_forces", "angle", "force", "broken", "pose"});
  return {
      .row_forces = read_member(joint, "row_forces", read_reals<rows>),
      .angle = read_member(joint, "angle", read_real),
      .force = read_member(joint, "force", read_vector),
      .broken = read_member(joint, "broken", checked_flag),
      .pose = joint.member("pose").is_null() ? Vec3(0) : read_member(joint, "pose", read_vector)};
}

Value write_joint(const JointState& joint) {
  Value::Map saved{{"row_forces", Value::List(joint.row_forces.begin(), joint.row_forces.end())},
                   {"angle", joint.angle},
                   {"force", to_value(joint.force)},
                   {"broken", joint.broken}};
  if (joint.pose != Vec3(0)) saved.emplace_back("pose", to_value(joint.pose));
  return saved;
}

AttachmentState read_attachment(const Value& value) {
  const Value attachment = checked_map(value, {"force"});
  return {.force = read_member(attachment, "force", read_vector)};
}

Value write_attachment(const AttachmentState& attachment) {
  return Value::Map{{"force", to_value(attachment.force)}};
}

CachedContact::Point read_contact_point(const Value& value) {
  const Value point = checked_map(value, {"feature", "push", "anchor"});
  const auto read_normal_impulse = [](const Value& impulse) {
    return checked_number(impulse, {.low = 0, .high = 1e300});
  };
  return {.feature = read_member(point, "feature", read_index),
          .normal_force = read_member(point, "push", read_normal_impulse),
          .anchor = read_member(point, "anchor", read_vector)};
}

CachedContact read_contact(const Value& value) {
  const Value saved =
      checked_map(value, {"a", "b", "part", "points", "normal", "friction", "twist", "rolling"});
  CachedContact contact{.a = read_member(saved, "a", read_index),
                        .b = read_member(saved, "b", read_index),
                        .part = read_member(saved, "part", read_index),
                        .friction = read_member(saved, "friction", read_vector),
                        .twist = read_member(saved, "twist", read_real)};
  if (!saved.member("normal").is_null()) contact.normal = read_member(saved, "normal", read_vector);
  if (!saved.member("rolling").is_null())
    contact.rolling = read_member(saved, "rolling", read_vector);
  const std::vector<CachedContact::Point> points = read_list(saved, "points", read_contact_point);
  if (points.size() > contact.points.size()) reject(value, "a contact of at most 4 points");
  contact.count = static_cast<Index>(points.size());
  std::ranges::copy(points, contact.points.begin());
  return contact;
}

Value write_contact(const CachedContact& contact) {
  Value::List points;
  for (const CachedContact::Point& point : std::span(contact.points).first(contact.count)) {
    points.emplace_back(Value::Map{{"feature", write_index(point.feature)},
                                   {"push", point.normal_force},
                                   {"anchor", to_value(point.anchor)}});
  }
  Value::Map saved{{"a", write_index(contact.a)},
                   {"b", write_index(contact.b)},
                   {"part", write_index(contact.part)},
                   {"points", std::move(points)},

                   {"friction", to_value(contact.friction)},
                   {"twist", contact.twist}};
  if (contact.normal != Vec3(0)) saved.emplace_back("normal", to_value(contact.normal));
  if (contact.rolling != Vec3(0)) saved.emplace_back("rolling", to_value(contact.rolling));
  return saved;
}

Index read_optional_index(const Value& value) {
  return value == Value(-1) ? no_index : read_index(value);
}

Value write_optional_index(Index index) {
  return index == no_index ? -1 : static_cast<double>(index);
}

ContactLoad read_contact_load(const Value& value) {
  const Value::List& parts = checked_tuple(value, 7, "four indices, a point and two forces");
  return {read_index(parts[0]),          read_optional_index(parts[1]),
          read_optional_index(parts[2]), read_optional_index(parts[3]),
          read_vector(parts[4]),         read_vector(parts[5]),
          read_vector(parts[6])};
}

Value write_contact_load(const ContactLoad& load) {
  return Value::List{write_index(load.object),
                     write_optional_index(load.particle),
                     write_optional_index(load.other),
                     write_optional_index(load.other_object),
                     to_value(load.point),
                     to_value(load.normal_force),
                     to_value(load.friction)};
}

// There are many, so each is a bare list.
CachedParticleContact read_particle_contact(const Value& value) {
  const bool is_long = value.is_list() && value.list().size() > 8;
  const Value::List& parts = checked_tuple(
      value, is_long ? 12 : 8,
      "four particles, what they touch, a force's x, y and z, and perhaps a slip's and an overlap");
  CachedParticleContact contact{
      .other = read_optional_index(parts[4]),
      .force = {read_real(parts[5]), read_real(parts[6]), read_real(parts[7])}};
  for (std::size_t i = 0; i < 4; ++i) contact.particles[i] = read_index(parts[i]);
  if (!is_long) return contact;
  contact.slip = {read_real(parts[8]), read_real(parts[9]), read_real(parts[10])};
  contact.overlap = read_real(parts[11]);
  return contact;
}

Value write_particle_contact(const CachedParticleContact& contact) {
  Value::List parts = write_items(contact.particles, write_index);
  parts.emplace_back(write_optional_index(contact.other));
  for (int i = 0; i < 3; ++i) parts.emplace_back(contact.force[i]);
  if (contact.slip == Vec3(0) && contact.overlap == 0) return parts;
  for (int i = 0; i < 3; ++i) parts.emplace_back(contact.slip[i]);
  parts.emplace_back(contact.overlap);
  return parts;
}

double read_non_negative(const Value& value) {
  return checked_number(value, {.low = 0, .high = 1e15});
}

std::int64_t read_count(const Value& value) {
  return static_cast<std::int64_t>(checked_integer(value, {.low = 0, .high = 1e15}));
}

Vec3 read_particle_vector(const Value& value) {
  return checked_vector(value, finite, "");
}

Clock read_clock(const Value& value) {
  const Value clock = checked_map(value, {"steps", "timestep", "epoch_steps", "epoch_time"});
  return {.steps = read_member(clock, "steps", read_count),
          .timestep = read_member(clock, "timestep", read_non_negative),
          .epoch_steps = read_member(clock, "epoch_steps", read_count),
          .epoch_time = read_member(clock, "epoch_time", read_non_negative)};
}

Value write_clock(const Clock& clock) {
  return Value::Map{{"steps", static_cast<double>(clock.steps)},
                    {"timestep", clock.timestep},
                    {"epoch_steps", static_cast<double>(clock.epoch_steps)},
                    {"epoch_time", clock.epoch_time}};
}

Index read_ordinal(const Value& value) {
  return static_cast<Index>(checked_integer(value, {.low = 0, .high = 4e9}));
}

Tear read_tear(const Value& item) {
  const Value::List& parts = checked_tuple(item, 3, "[object, link, lengthwise]");
  return {.object = read_ordinal(parts[0]),
          .link = read_ordinal(parts[1]),
          .lengthwise = checked_flag(parts[2])};
}

Value write_tear(const Tear& tear) {
  return Value::List{write_index(tear.object), write_index(tear.link), tear.lengthwise};
}

// There is one for each object, so each is a bare list.
ObjectControl read_object_control(const Value& item) {
  const Value::List& parts = checked_tuple(item, 6, "five numbers, and true or false");
  return {.needed = read_non_negative(parts[0]),
          .equivalent = read_non_negative(parts[1]),
          .direct_cost = read_non_negative(parts[2]),
          .over_bound = read_non_negative(parts[3]),
          .missed_time = read_non_negative(parts[4]),
          .jammed = checked_flag(parts[5])};
}

Value write_object_control(const ObjectControl& control) {
  return Value::List{control.needed,     control.equivalent,  control.direct_cost,
                     control.over_bound, control.missed_time, control.jammed};
}

ObjectSleep read_object_sleep(const Value& item) {
  const Value::List& parts = checked_tuple(item, 3, "[still time, kinetic energy, asleep]");
  return {.time = read_non_negative(parts[0]),
          .energy = read_non_negative(parts[1]),
          .asleep = checked_flag(parts[2])};
}

Value write_object_sleep(const ObjectSleep& sleep) {
  return Value::List{sleep.time, sleep.energy, sleep.asleep};
}

// Each input is a bare list, which begins with its particle or body.
StepInputs read_inputs(const Value& value) {
  if (value.is_null()) return {};
  const Value inputs = checked_map(value, {"pins", "bodies", "particle_forces", "body_forces"});
  StepInputs read;
  read.pins = read_list(inputs, "pins", [](const Value& item) {
    const Value::List& parts = checked_tuple(item, 2, "[particle, target]");
    return StepInputs::PinMove{read_ordinal(parts[0]), read_vector(parts[1])};
  });
  read.bodies = read_list(inputs, "bodies", [](const Value& item) {
    const Value::List& parts = checked_tuple(item, 3, "[body, position, orientation]");
    return StepInputs::BodyMove{read_ordinal(parts[0]),
                                {read_vector(parts[1]), read_orientation(parts[2])}};
  });
  read.particle_forces = read_list(inputs, "particle_forces", [](const Value& item) {
    const Value::List& parts = checked_tuple(item, 2, "[particle, force]");
    return StepInputs::ParticleForce{read_ordinal(parts[0]), read_vector(parts[1])};
  });
  read.body_forces = read_list(inputs, "body_forces", [](const Value& item) {
    const Value::List& parts = checked_tuple(item, 4, "[body, point, force, torque]");
    return StepInputs::BodyForce{read_ordinal(parts[0]), read_vector(parts[1]),
                                 read_vector(parts[2]), read_vector(parts[3])};
  });
  return read;
}

Value write_inputs(const StepInputs& inputs) {
  Value::Map saved;
  write_list(saved, "pins", inputs.pins, [](const StepInputs::PinMove& move) {
    return Value::List{write_index(move.particle), to_value(move.target)};
  });
  write_list(saved, "bodies", inputs.bodies, [](const StepInputs::BodyMove& move) {
    const Quat& q = move.target.orientation;
    return Value::List{write_index(move.body), to_value(move.target.position),
                       Value::List{q.w, q.x, q.y, q.z}};
  });
  write_list(saved, "particle_forces", inputs.particle_forces,
             [](const StepInputs::ParticleForce& each) {
               return Value::List{write_index(each.particle), to_value(each.force)};
             });
  write_list(saved, "body_forces", inputs.body_forces, [](const StepInputs::BodyForce& each) {
    return Value::List{write_index(each.body), to_value(each.local_point), to_value(each.force),
                       to_value(each.torque)};
  });
  return saved;
}

}  // namespace

SavedState read_saved_state(const Value& value) {
  std::vector<std::string_view> keys{"clock",
                                     "events_fired",
                                     "event_changes",
                                     "filling_pressure",
                                     "position",
                                     "velocity",
                                     "tension",
                                     "chain_tension",
                                     "spring_error",
                                     "link_offset",
                                     "local_iterations",
                                     "mean_strain",
                                     "substeps",
                                     "error_control",
                                     "sleep",
                                     "sleep_setup",
                                     "bodies",
                                     "joints",
                                     "ties",
                                     "contacts",
                                     "setup",
                                     "tears",
                                     "split_pins",
                                     "escaped_gas",
                                     "particle_contacts",
                                     "contact_loads",
                                     "phase",
                                     "internal",
                                     "inputs"};
  for (const SceneHooks& hooks : scene_hooks()) {
    if (hooks.saved) keys.push_back(hooks.saved->key);
  }
  const Value saved = checked_map(value, keys);
  // One by one, since GCC 12 destroys a nested initialiser twice if a later member throws.
  SavedState saved_state{};
  State& state = saved_state.state;
  state.clock = read_member(saved, "clock", read_clock);
  state.position = read_list(saved, "position", read_particle_vector);
  state.velocity = read_list(saved, "velocity", read_particle_vector);
  state.tension = read_list(saved, "tension", read_real);
  state.direct_tension = read_list(saved, "chain_tension", read_real);
  state.spring_error = read_list(saved, "spring_error", read_real);
  state.link_offset = read_list(saved, "link_offset", read_real);
  state.mean_strain = read_list(saved, "mean_strain", read_real);
  state.local_iterations = read_list(saved, "local_iterations", read_real);
  if (!saved.member("substeps").is_null()) {
    state.control.substeps = read_member(saved, "substeps", [](const Value& count) {
      return static_cast<int>(checked_integer(count, {.low = 1, .high = 10'000}));
    });
  }
  state.control.objects = read_list(saved, "error_control", read_object_control);
  state.sleep = read_list(saved, "sleep", read_object_sleep);
  if (!state.sleep.empty())
    state.sleep_setup = static_cast<std::uint32_t>(read_member(saved, "sleep_setup", read_count));
  state.filling_pressure = read_member(saved, "filling_pressure", read_non_negative);
  saved_state.events_fired =
      static_cast<std::size_t>(read_member(saved, "events_fired", read_count));
  saved_state.event_changes = read_member(saved, "event_changes", read_changes);
  if (!saved.member("setup").is_null()) {
    saved_state.setup_hash = static_cast<std::uint32_t>(read_member(saved, "setup", read_count));
  }
  saved_state.tears = read_list(saved, "tears", read_tear);
  saved_state.split_pins = read_list(saved, "split_pins", read_ordinal);
  state.escaped_gas = read_list(saved, "escaped_gas", [](const Value& fraction) {
    return checked_number(fraction, {.low = 0, .high = 1});
  });
  for (const SceneHooks& hooks : scene_hooks()) {
    if (!hooks.saved) continue;
    const auto read = hooks.saved->read;
    read_member(saved, hooks.saved->key,
                [&](const Value& own) { read(own, saved_state.features); });
  }
  state.bodies = read_list(saved, "bodies", read_body);
  state.joints = read_list(saved, "joints", read_joint);
  state.attachments = read_list(saved, "ties", read_attachment);
  state.particle_contacts = read_list(saved, "particle_contacts", read_particle_contact);
  state.contact_loads = read_list(saved, "contact_loads", read_contact_load);
  state.phase = read_list(saved, "phase", [](const Value& cycles) {
    return checked_number(cycles, {.low = -1e15, .high = 1e15});
  });
  state.internal = read_list(saved, "internal", [](const Value& numbers) {
    checked_list(numbers);
    return read_items(numbers, read_real);
  });
  state.inputs = read_member(saved, "inputs", read_inputs);
  state.contacts = read_list(saved, "contacts", read_contact);
  std::ranges::stable_sort(state.contacts, {}, [](const CachedContact& contact) {
    return std::tuple(contact.a, contact.b, contact.part);
  });
  return saved_state;
}

// The mouse constraint is not saved: no button is held when the file is opened.
Value write_saved_state(const SavedState& saved_state) {
  const State& state = saved_state.state;
  Value::Map saved{
      {"clock", write_clock(state.clock)},
      {"events_fired", static_cast<double>(saved_state.events_fired)},
      {"event_changes", write_changes(saved_state.event_changes)},
      {"filling_pressure", state.filling_pressure},
      {"position", write_items(state.position, to_value)},
      {"velocity", write_items(state.velocity, to_value)},
      {"tension", Value::List(state.tension.begin(), state.tension.end())},
      {"chain_tension", Value::List(state.direct_tension.begin(), state.direct_tension.end())}};
  write_list(saved, "spring_error", state.spring_error, std::identity());
  write_list(saved, "link_offset", state.link_offset, std::identity());
  write_list(saved, "mean_strain", state.mean_strain, std::identity());
  write_list(saved, "local_iterations", state.local_iterations, std::identity());
  if (state.control.substeps != default_substeps)
    saved.emplace_back("substeps", static_cast<double>(state.control.substeps));
  write_list(saved, "error_control", state.control.objects, write_object_control);
  write_list(saved, "sleep", state.sleep, write_object_sleep);
  if (!state.sleep.empty())
    saved.emplace_back("sleep_setup", static_cast<double>(state.sleep_setup));
  if (!state.bodies.empty())
    saved.emplace_back("setup", static_cast<double>(saved_state.setup_hash));
  write_list(saved, "tears", saved_state.tears, write_tear);
  write_list(saved, "split_pins", saved_state.split_pins, write_index);
  write_list(saved, "escaped_gas", state.escaped_gas, std::identity());
  for (const SceneHooks& hooks : scene_hooks()) {
    if (!hooks.saved) continue;
    Value own = hooks.saved->write(saved_state.features);
    if (!own.is_null()) saved.emplace_back(hooks.saved->key, std::move(own));
  }
  write_list(saved, "bodies", state.bodies, write_body);
  write_list(saved, "joints", state.joints, write_joint);
  write_list(saved, "ties", state.attachments, write_attachment);
  write_list(saved, "contact_loads", state.contact_loads, write_contact_load);
  write_list(saved, "phase", state.phase, std::identity());
  write_list(saved, "internal", state.internal, [](const std::vector<double>& numbers) {
    return Value::List(numbers.begin(), numbers.end());
  });
  if (!state.inputs.empty()) saved.emplace_back("inputs", write_inputs(state.inputs));
  write_list(saved, "contacts", state.contacts, write_contact);
  write_list(saved, "particle_contacts", state.particle_contacts, write_particle_contact);
  return saved;
}

std::vector<Change> read_changes(const Value& value) {
  if (!value.is_map() && !value.is_null()) reject(value, R"(paths and values, {"PATH": VALUE})");
  std::vector<Change> changes;
  for (const auto& [path, setting] : value.map()) {
    changes.push_back({.path = path, .value = setting});
  }
  return changes;
}

Value write_changes(const std::vector<Change>& changes) {
  Value::Map map;
  for (const Change& change : changes) {
    std::erase_if(map, [&](const Value::Member& member) { return member.first == change.path; });
    map.emplace_back(change.path, change.value);
  }
  return map;
}

}  // namespace taut
