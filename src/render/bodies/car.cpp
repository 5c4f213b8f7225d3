#include <cmath>
#include <numbers>

#include "render/bodies/bodywork.hpp"
#include "render/bodies/painter.hpp"

namespace taut {
namespace {

// A stub axle, and a coil round a damper from there up to the wheel arch.
void draw_suspension(const BodyPainter& painter, const CarPlan& plan, const Joint& joint) {
  constexpr int turns = 7;
  constexpr Color steel = rgb(0xa9b0bc);
  constexpr Color enamel = rgb(0xf0453a);
  const Subject& subject = painter.subject();
  DrawList& list = painter.list();
  const Placement chassis = place(subject.poses[joint.b], list);
  const float coil = 0.2F * plan.wheel_radius;
  const glm::vec3 mount(joint.frame_b.position);
  const glm::vec3 inward(0, 0, std::copysign(plan.wheel_half_width + 1.3F * coil, -mount.z));
  const Offset hub = list.offset(subject.poses[joint.a].position);
  const Offset foot = hub + chassis.axes * inward;
  const Offset head = chassis(glm::vec3(mount.x, plan.arch_top(), mount.z) + inward);
  list.lines.push_back({foot, head, {0.3F * coil, 0}, steel, steel});
  list.lines.push_back({hub, foot, {0.4F * coil, 0}, steel, steel});
  list.lines.push_back(
      {foot, chassis({mount.x, -0.8F * plan.half_size.y, 0}), {0.4F * coil, 0}, steel, steel});

  const int pieces =
      painter.pixels(subject.poses[joint.a].position, coil) < 2 ? 2 : 8;  // in a turn
  Offset last = foot;
  for (int i = 0; i <= turns * pieces; ++i) {
    const float wound = static_cast<float>(i) / static_cast<float>(pieces);
    const float angle = 2 * std::numbers::pi_v<float> * wound;
    const Offset next = mix(foot, head, wound / turns) +
                        chassis.axes * glm::vec3(std::cos(angle), 0, std::sin(angle)) * coil;
    list.lines.push_back({last, next, {0.17F * coil, 0}, enamel, enamel});
    last = next;
  }
}

}  // namespace

CarPlan plan_of(const Topology& topology, const Object& car) {
  const Joint& joint = topology.joints[car.joints.front()];
  const Shape& wheel = topology.bodies[joint.a].shape;
  const Vec3& mount = joint.frame_b.position;
  return {topology.bodies[car.bodies.front()].shape.half_size,
          {std::abs(mount.x), mount.y, std::abs(mount.z)},
          static_cast<float>(wheel.radius),
          static_cast<float>(wheel.half_length)};
}

void draw_car(BodyPainter& painter, const Object& car) {
  const Subject& subject = painter.subject();
  DrawList& list = painter.list();
  const CarPlan plan = plan_of(subject.topology(), car);
  const Index chassis = car.bodies.front();
  if (subject.view.skin) {
    add_bodywork(plan, place(subject.poses[chassis], list),
                 faded(painter.color(chassis), subject.view.skeleton ? 0.22 : 1),
                 subject.view.skeleton ? list.translucent : list.closed);
  } else if (!subject.view.skeleton) {
    painter.draw_body(chassis);
  }
  if (subject.view.skeleton) {
    const Vec3 spine(plan.mount.x, 0.15 * plan.half_size.y, 0.15 * plan.half_size.z);
    Placement at = place(subject.poses[chassis], list);
    at.origin = at({0, -0.8F * plan.half_size.y, 0});
    painter.add(Solid::box, Detail::coarse, at.scaled(spine), painter.color(chassis));
  }
  for (const Index index : car.joints) {
    const Joint& joint = subject.topology().joints[index];
    const Pose& pose = subject.poses[joint.a];
    const bool by_speed = subject.view.coloring == Coloring::speed;
    painter.add(
        Solid::wheel, painter.detail(pose.position, plan.wheel_radius),
        place(pose, list).scaled({plan.wheel_radius, plan.wheel_half_width, plan.wheel_radius}),
        by_speed ? painter.color(joint.a) : rgb(0xffffff));
    draw_suspension(painter, plan, joint);
  }
}

}  // namespace taut
