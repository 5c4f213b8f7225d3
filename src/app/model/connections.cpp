// The edits of editing.hpp that make ropes, springs, ties, joints and paths from picked points.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/model/editing.hpp"
#include "app/model/rope_laying.hpp"
#include "io/errors.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "physics/queries.hpp"
#include "render/numbers.hpp"
#include "scene/edits.hpp"
#include "scene/object_transform.hpp"
#include "scene/objects/figure_parts.hpp"
#include "scene/objects/particle_object.hpp"
#include "scene/objects/rope.hpp"

namespace taut::app {
namespace {

void edit_and_select(Session& session, const std::function<Index(Scene&)>& edit) {
  Index created = 0;
  edit_scene(session, [&](Scene& scene) { created = edit(scene); });
  session.select({.object = created});
}

// Where the ray from `toward` to a point inside a body hits the body's surface.
Vec3 surface_point_toward(const Topology& topology, const PickedPoint& picked, const Vec3& toward) {
  if (picked.body == no_index || toward == picked.point) return picked.point;
  const Body& body = topology.bodies[picked.body];
  const Vec3 out = normalize(toward - picked.point);
  const Vec3 outside = picked.point + 3 * bounding_radius(body.shape) * out;
  const std::optional<RayHit> hit = cast_ray(outside, -out, body.shape, body.initial_pose);
  return hit ? round_for_saving(outside - hit->distance * out) : picked.point;
}

// The last particle is written -1, so that it stays the last if their number changes.
int particle_number(const Topology& topology, const PickedPoint& picked) {
  const bool last = picked.particle + 1 == topology.objects[picked.object].particles.size();
  return last ? -1 : static_cast<int>(picked.particle);
}

SceneObject make_attachment(const Topology& topology, const std::string& name, int particle,
                            const PickedPoint& target) {
  SceneObject attachment = make_object(
      "tie",
      {{"object", name}, {"particle", particle}, {"to", topology.objects[target.object].name}});
  if (target.particle != no_index)
    attachment.settings.set("to_particle", particle_number(topology, target));
  return attachment;
}

// The same for a particle that lies at `point`, on the picked body itself. It names the part of a
// figure if another is as near, as a wheel's arch is to the wheel.
SceneObject make_hitch(const Topology& topology, const std::string& name, int particle,
                       const PickedPoint& target, const Vec3& point) {
  SceneObject attachment = make_attachment(topology, name, particle, target);
  const Object& object = topology.objects[target.object];
  if (object.figure != nullptr && nearest_part(topology, object, point) != target.body) {
    const auto number = std::ranges::find(object.bodies, target.body) - object.bodies.begin();
    attachment.settings.set("part", object.figure->part_name(number));
  }
  return attachment;
}

bool is_unconstrained(const Topology& topology, Index object) {
  const auto belongs = [&](Index body) {
    return body != no_index && topology.bodies[body].object == object;
  };
  return !topology.bodies[topology.objects[object].bodies.front()].is_static &&
         std::ranges::none_of(topology.attachments,
                              [&](const Attachment& each) { return belongs(each.other.body); }) &&
         std::ranges::none_of(topology.joints, [&](const Joint& joint) {
           return joint.object != object && (belongs(joint.a) || belongs(joint.b));
         });
}

// Brings a particle and a body together, if either can go without disturbing anything else: a loose
// single body, or a rope's end. Returns the tie.
SceneObject tie_to_body(Scene& scene, const Topology& topology, const PickedPoint& particle,
                        PickedPoint body) {
  SceneObject& owner = scene.objects[particle.object];
  const std::vector<Index>& particles = topology.objects[particle.object].particles;
  const bool last = particle.particle + 1 == particles.size();
  const bool rope_end = is_laid_between_ends(owner) && (last || particle.particle == 0);
  const int number = particle_number(topology, particle);
  if (topology.objects[body.object].figure == nullptr && is_unconstrained(topology, body.object)) {
    // In line with the rope, and by its middle, so that it hangs straight.
    const Vec3 inward =
        rope_end ? topology.particles[particles[last ? particle.particle - 1 : 1]].rest_position -
                       particle.point
                 : Vec3(0, 1, 0);
    body.point = topology.bodies[body.body].initial_pose.position;
    const Vec3 anchor = surface_point_toward(topology, body, body.point + inward);
    transform_object(scene.objects[body.object], {.translation = particle.point - anchor});
  } else if (rope_end) {
    const std::vector<Vec3> path = rope_path(owner.settings);
    const Vec3 end = surface_point_toward(topology, body, path[last ? path.size() - 2 : 1]);
    move_rope_end(owner, last, end);
    return make_hitch(topology, owner.name, number, body, end);
  }
  return make_attachment(topology, owner.name, number, body);
}

// The axis-aligned direction that is nearest to the line of sight.
Vec3 view_axis(const Session& session) {
  Vec3 axis(0);
  axis[greatest_axis(abs(ViewProjection(session.camera_in(0), {0, 0, 1, 1}).forward()))] = 1;
  return axis;
}

// Of the keys below, it gets those that its kind has. A slider runs from one point to the other,
// and a hinge turns in the plane of the view.
SceneObject make_joint(const Session& session, const PickedPoint& a, const PickedPoint& b) {
  const Topology& topology = session.active_topology();
  const bool two_bodies = b.body != no_index && b.object != a.object;
  SceneObject joint = make_object(
      "joint", {{"kind", session.tool_options.joint_kind}, {"a", topology.objects[a.object].name}});
  Settings& settings = joint.settings;
  if (two_bodies) settings.set("b", topology.objects[b.object].name);
  const auto offer = [&](std::string_view key, const Vec3& value) {
    const bool taken = applies(settings, *settings.find(key));
    if (taken) settings.set(key, to_value(round_for_saving(value)));
    return taken;
  };
  const std::string kind = settings.text("kind");
  Vec3 anchor = b.point;
  if (kind == "slider") {
    anchor = a.point;
    // A cart would jam on its floor if its rail were a degree off the level.
    Vec3 along = b.point - a.point;
    along = mix(along, Vec3(0), lessThan(abs(along), Vec3(0.05 * length(along))));
    if (a.point != b.point) offer("axis", normalize(along));
  } else if (!offer("anchor_a", a.point) && two_bodies) {
    anchor = kind == "wheel" ? a.point
                             : (surface_point_toward(topology, a, b.point) +
                                surface_point_toward(topology, b, a.point)) /
                                   2.0;
  }
  offer("anchor", anchor);
  if ((kind == "hinge" || kind == "wheel") && view_axis(session).z == 0)
    offer("axis", view_axis(session));
  return joint;
}

// Puts a body that is on no hinge or slider on a hinge through its centre, in the plane of the
// view.
void mount_for_gear(const Session& session, Scene& scene, const PickedPoint& picked) {
  const Topology& topology = session.active_topology();
  const auto holds = [&](const Joint& joint) {
    return (joint.a == picked.body || joint.b == picked.body) &&
           (joint.kind == JointKind::hinge || joint.kind == JointKind::slider);
  };
  if (std::ranges::any_of(topology.joints, holds)) return;
  SceneObject hinge = make_object("joint", {{"kind", "hinge"},
                                            {"a", topology.objects[picked.object].name},
                                            {"axis", to_value(view_axis(session))}});
  hinge.name = "axle";
  add_object(scene, std::move(hinge));
}

bool is_immovable(const Topology& topology, const PickedPoint& picked) {
  return picked.object == no_index ||
         (picked.body != no_index && topology.bodies[picked.body].is_static);
}

// The particle of an object that is nearest to a point. An embedded one cannot be tied.
PickedPoint nearest_particle(const Topology& topology, Index object, const Vec3& point) {
  const Object& owner = topology.objects[object];
  const Index nearest = std::ranges::min(owner.particles, {}, [&](Index i) {
    const Particle& particle = topology.particles[i];
    return particle.mass == 0 ? infinity : distance(particle.rest_position, point);
  });
  return {.point = topology.particles[nearest].rest_position,
          .object = object,
          .particle = local_index(owner, nearest)};
}

}  // namespace

void create_rope(Session& session, const PickedPoint& from, const PickedPoint& to) {
  create_rope_along(session, from, to, {});
}

void create_rope_along(Session& session, const PickedPoint& from, const PickedPoint& to,
                       const RopeRoute& route) {
  const Topology& topology = session.active_topology();
  const std::vector<Vec3>& through = route.through;
  const Vec3 first =
      surface_point_toward(topology, from, through.empty() ? to.point : through.front());
  const Vec3 last =
      surface_point_toward(topology, to, through.empty() ? from.point : through.back());
  SceneObject rope = make_object("rope", {{"from", to_value(first)}, {"to", to_value(last)}});
  if (!through.empty()) rope.settings.set("through", write_items(through, to_value));
  const double length = polyline_length(rope_path(rope.settings));
  if (length < 1e-4) throw InputError("A rope needs two ends that are apart.");

  const bool far_end_fixed =
      to.on_ground || (to.body != no_index && topology.bodies[to.body].is_static) ||
      (to.particle != no_index &&
       topology.particles[topology.objects[to.object].particles[to.particle]].pinned);
  Value::List pins;
  if (from.on_ground ||
      (from.object == no_index && !route.wraps && (!far_end_fixed || to.on_ground))) {
    pins.emplace_back(0);
  }
  if (to.on_ground) pins.emplace_back(-1);
  // Over a pulley it is fine, so that it runs smoothly, and light, as a textbook's is.
  const double spacing = route.wraps ? 0.04 : 0.1;          // m
  const double linear_density = route.wraps ? 0.002 : 0.1;  // kg/m
  rope.settings.set("particles",
                    std::clamp(std::round(length / spacing) + 1, 8.0, route.wraps ? 200.0 : 100.0));
  rope.settings.set("mass", std::max(std::round(1000 * linear_density * length), 1.0) / 1000);
  rope.settings.set("drag", 1.2);  // so that wind acts on it
  if (!pins.empty()) rope.settings.set("pins", pins);
  edit_and_select(session, [&](Scene& scene) {
    const Index created = add_object(scene, rope);
    const std::string name = scene.objects[created].name;
    if (from.object != no_index) add_object(scene, make_hitch(topology, name, 0, from, first));
    if (to.object != no_index) add_object(scene, make_hitch(topology, name, -1, to, last));
    return created;
  });
}

double spring_constant_for(double mass) {
  return std::clamp(nice_ceiling(50 * mass), 1e-6, 1e12);
}

void create_spring(Session& session, const PickedPoint& first, const PickedPoint& second,
                   double tolerance) {
  const Topology& topology = session.active_topology();
  const bool in_order = !is_immovable(topology, first) || second.object == no_index;
  const PickedPoint& a = in_order ? first : second;
  PickedPoint b = in_order ? second : first;
  if (a.object == no_index) throw InputError("Begin or end a spring on a body or a particle.");
  if (a.object == b.object && a.particle == b.particle && a.body == b.body)
    throw InputError("A thing cannot be joined to itself.");
  double mass = mass_of_object(topology, a.object);
  if (is_immovable(topology, b)) {
    const Vec3 span = abs(b.point - a.point);
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != greatest_axis(span) && span[axis] < tolerance) b.point[axis] = a.point[axis];
    }
    b.point = surface_point_toward(topology, b, a.point);
  } else {
    mass = std::min(mass, mass_of_object(topology, b.object));
  }
  SceneObject spring = make_object("spring", {{"stiffness", spring_constant_for(mass)}});
  // An end at a body's centre is left to its default, so that it stays there.
  const auto hold = [&](const PickedPoint& end, std::string_view name, std::string_view point) {
    if (end.object != no_index) spring.settings.set(name, topology.objects[end.object].name);
    if (end.body == no_index || topology.objects[end.object].bodies.size() > 1 ||
        end.point != topology.bodies[end.body].initial_pose.position)
      spring.settings.set(point, to_value(round_for_saving(end.point)));
  };
  hold(a, "a", "from");
  hold(b, "b", "to");
  insert_object(session, std::move(spring));
}

const Setting& joint_kind_setting() {
  static const Setting* const kind = make_object("joint").settings.find("kind");
  return *kind;
}

void connect_points(Session& session, const PickedPoint& first, const PickedPoint& second) {
  const Topology& topology = session.active_topology();
  const bool in_order =
      first.particle != no_index || (first.object != no_index && second.particle == no_index);
  const PickedPoint& a = in_order ? first : second;
  const PickedPoint& b = in_order ? second : first;
  if (a.object == no_index) throw InputError("Click two things to join them.");
  if (a.particle != no_index && b.object == no_index) {
    throw InputError("To hold a particle in place, use the pin tool.");
  }
  if (a.object == b.object && a.particle == b.particle && a.body == no_index) {
    throw InputError("A thing cannot be joined to itself.");
  }
  const bool gears = a.particle == no_index && session.tool_options.joint_kind == Value("gear");
  if (gears && (b.body == no_index || b.object == a.object))
    throw InputError("A gear couples two bodies. Click one, and then the other.");
  edit_and_select(session, [&](Scene& scene) {
    if (gears) {
      mount_for_gear(session, scene, a);
      mount_for_gear(session, scene, b);
    }
    if (a.particle == no_index) return add_object(scene, make_joint(session, a, b));
    if (b.body != no_index) return add_object(scene, tie_to_body(scene, topology, a, b));
    const std::string name = scene.objects[a.object].name;
    return add_object(scene, make_attachment(topology, name, particle_number(topology, a), b));
  });
}

void tie_row(Session& session, std::span<const PickedPoint> row, const PickedPoint& target) {
  const Topology& topology = session.active_topology();
  const Index owner = row.front().object;
  if (target.object == owner) throw InputError("Click another object to tie the row to.");
  edit_scene(session, [&](Scene& scene) {
    SceneObject& object = scene.objects[owner];
    if (target.object == no_index) {
      Value::List pins = object.settings.value("pins").list();
      for (const PickedPoint& each : row) {
        if (!topology.particles[topology.objects[owner].particles[each.particle]].pinned)
          pins.emplace_back(static_cast<double>(each.particle));
      }
      object.settings.set("pins", pins);
      return;
    }
    // A pin would hold what it is tied to as well.
    Value::List pins = object.settings.value("pins").list();
    const std::size_t count = topology.objects[owner].particles.size();
    const auto is_in_row = [&](const Value& pin) {
      return std::ranges::count(row, particle_index(pin, count, "pins"), &PickedPoint::particle) >
             0;
    };
    if (std::erase_if(pins, is_in_row) > 0) object.settings.set("pins", pins);
    std::vector<SceneObject> ties;
    for (const PickedPoint& each : row) {
      const PickedPoint other =
          target.body != no_index ? target : nearest_particle(topology, target.object, each.point);
      ties.push_back(
          make_hitch(topology, object.name, particle_number(topology, each), other, each.point));
      ties.back().name = object.name + "-tie";
    }
    add_objects(scene, std::move(ties));
  });
  session.notices.show_info(
      fmt::format("{} {} particles.", target.object == no_index ? "Pinned" : "Tied", row.size()));
}

void create_path(Session& session, const PickedPoint& target, std::span<const Vec3> stroke,
                 bool closed) {
  const Topology& topology = session.active_topology();
  if (target.object == no_index) throw InputError("Start a path on a pin, a particle or a body.");
  const Object& object = topology.objects[target.object];
  Value::List points;
  for (const Vec3& point : stroke.subspan(1))
    points.push_back(to_value(round_for_saving(point - stroke.front())));
  SceneObject path = make_object("path", {{"object", object.name}, {"points", points}});
  if (closed) path.settings.set("repeat", "loop");

  if (can_walk(object)) {
    constexpr double walking_speed = 1.2;  // m/s
    const double way = polyline_length(stroke);
    const double round = closed ? way + distance(stroke.back(), stroke.front()) : 2 * way;
    path.settings.set("period", std::ceil(round / walking_speed));
  }

  std::vector<Index> moved;
  if (target.particle != no_index) {
    moved = {object.particles[target.particle]};
    if (topology.particles[moved.front()].pinned && !object.triangles.empty()) {
      moved = object.particles;
    } else {
      path.settings.set("particles", Value::List{particle_number(topology, target)});
    }
  }
  const auto existing = std::ranges::find_if(topology.trajectories, [&](const auto& trajectory) {
    return target.body != no_index
               ? trajectory->body == object.bodies.front()
               : std::ranges::find_first_of(moved, trajectory->particles) != moved.end();
  });
  edit_and_select(session, [&](Scene& scene) {
    if (existing == topology.trajectories.end()) return add_object(scene, path);
    Settings& settings = scene.objects[(*existing)->object].settings;
    settings.set("repeat", {});
    for (const auto& [key, value] : path.settings.given().map()) {
      if (key != "particles") settings.set(key, value);
    }
    return (*existing)->object;
  });
}

}  // namespace taut::app
