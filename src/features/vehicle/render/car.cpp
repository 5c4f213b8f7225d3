#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>
#include <vector>

#include "features/vehicle/scene/bodywork.hpp"
#include "features/vehicle/scene/car.hpp"
#include "physics/model/topology.hpp"
#include "render/bodies/meshes.hpp"
#include "render/bodies/painter.hpp"
#include "render/hooks.hpp"
#include "render/model/nodes.hpp"

namespace taut {
namespace {

// What bodywork has to fit, in the chassis's local frame: x is forward and y is up.
struct CarDimensions {
  glm::vec3 half_size{1};  // of the chassis
  glm::vec3 mount{0};      // of the front right wheel; the others mirror it
  float wheel_radius = 0;
  float wheel_half_width = 0;

  // Of Primitive::wheel.
  [[nodiscard]] Vec3 wheel_scale() const { return {wheel_radius, wheel_half_width, wheel_radius}; }
  // The height at which the springs meet the wheel arches.
  [[nodiscard]] float arch_top() const { return mount.y + 1.16F * wheel_radius; }
};

using glm::vec2;
using glm::vec3;

constexpr Color trim = rgb(0x25272d);
constexpr Color glass = rgb(0x1d2a3a);
constexpr vec3 up(0, 1, 0);
constexpr std::array top_rows{0.F, 0.12F, 0.25F, 0.38F, 0.5F, 0.75F, 1.F};

// The right half of a body panel.
using ParametricSurface = std::function<vec3(float u, float v)>;

std::vector<float> linspace(float from, float to, int count) {
  std::vector<float> values;
  for (int i = 0; i <= count; ++i)
    values.push_back(std::lerp(from, to, static_cast<float>(i) / static_cast<float>(count)));
  return values;
}

// A five-door hatchback. The paint's alpha is that of every part.
class BodyworkBuilder {
 public:
  BodyworkBuilder(const CarDimensions& dimensions, const MeshTransform& transform, Color paint,
                  Mesh& mesh)
      : dimensions_(dimensions),
        half_(dimensions.half_size),
        outline_(half_, dimensions.mount.y, dimensions.wheel_radius),
        transform_(transform),
        paint_(paint),
        mesh_(mesh) {}

  void build() {
    add_sides();
    add_end(1);
    add_end(-1);
    add_doors();
    add_cabin();
  }

 private:
  void add_sides() {
    const std::vector<float> xs = section_xs();
    const ParametricSurface side = [this](float x, float v) { return side_point(x, v); };
    const ParametricSurface top = [this](float x, float v) { return top_point(x, v); };
    const ParametricSurface under = [this](float x, float v) {
      return side_point(x, 0) * vec3(1, 1, v);
    };
    add(side, xs, linspace(0, 1, 1), {0, 0, 1}, trim);
    add(side, xs, linspace(1, 2, 2), {0, 0, 1}, paint_);
    add(top, xs, top_rows, up, paint_);
    add(under, xs, linspace(0, 1, 1), -up, trim);
    // The inner wall of the wheel wells.
    const float well = std::max(
        dimensions_.mount.z - dimensions_.wheel_half_width - 0.62F * dimensions_.wheel_radius,
        0.1F * half_.z);
    const std::vector<float> length = linspace(-0.97F * half_.x, 0.97F * half_.x, 1);
    add([well](float x, float y) { return vec3(x, y, well); }, length,
        linspace(-half_.y, dimensions_.arch_top(), 1), {0, 0, 1}, trim);
    add([this](float x, float z) { return vec3(x, -half_.y, z); }, length, linspace(0, well, 1),
        -up, trim);
  }

  // `end` is 1 for the nose and -1 for the tail.
  void add_end(float end) {
    const float x = end * half_.x;
    const vec3 out(end, 0, 0);
    // From the bottom to the top in v, and from the middle to the side in u.
    const ParametricSurface face = [this, x, end](float u, float v) {
      const vec3 edge = v < 0.7F ? side_point(x, v / 0.35F) : top_point(x, (v - 0.7F) / 0.3F);
      const float bulge = (1 - u * u) * std::min(1.F, 3.3F * (1 - v)) * (1 - 0.4F * v);
      return vec3(x + end * 0.06F * half_.x * bulge, edge.y, edge.z * u);
    };
    add(face, linspace(0, 1, 6), linspace(0, 0.35F, 1), out, trim);
    std::vector<float> rows{0.35F, 0.525F};
    for (const float v : top_rows) rows.push_back(0.7F + 0.3F * v);
    add(face, linspace(0, 1, 6), rows, out, paint_);
    const auto add_decal = [&](vec2 us, vec2 vs, Color color) {
      add(face, linspace(us.x, us.y, 4), linspace(vs.x, vs.y, 2), out, color, 0.006F * half_.x);
    };
    const std::size_t first_lamp = mesh_.vertices.size();
    add_decal({0.56F, 0.97F}, {0.59F, 0.7F}, end > 0 ? rgb(0xfffdf0) : rgb(0xff2d24));
    // Lamps are lit as if they faced the sky, so that they seem to shine.
    for (MeshVertex& vertex : std::span(mesh_.vertices).subspan(first_lamp)) vertex.normal = up;
    if (end > 0) add_decal({0, 0.48F}, {0.55F, 0.69F}, trim);
    add_decal({0, 0.27F}, end > 0 ? vec2(0.39F, 0.48F) : vec2(0.48F, 0.58F), rgb(0xe8eaee));
  }

  // The seams and handles of the doors, and the mirrors.
  void add_doors() {
    const ParametricSurface side = [this](float x, float v) { return side_point(x, v); };
    const float normal_offset = 0.003F * half_.x;
    const float door_half_length = dimensions_.mount.x - 1.1F * arch_radius();
    for (const float x : {-0.2F * door_half_length, 0.95F * door_half_length})
      add(side, linspace(x, x + 0.005F * half_.x, 1), linspace(1, 2, 2), {0, 0, 1},
          blend(paint_, trim, 0.55), normal_offset);
    for (const float x : {-0.97F * door_half_length, -0.1F * door_half_length})
      add(side, linspace(x, x + 0.08F * half_.x, 1), linspace(1.84F, 1.9F, 1), {0, 0, 1}, trim,
          normal_offset);
    const vec3 centre = outline_.cabin(0.93, 0.3, 1.14);
    const ParametricSurface mirror = [centre, this](float azimuth, float rise) {
      const vec3 out(std::cos(azimuth) * std::cos(rise), std::sin(rise),
                     std::sin(azimuth) * std::cos(rise));
      return centre + out * vec3(0.028F, 0.034F, 0.062F) * half_.x;
    };
    add(mirror, linspace(-3.1416F, 3.1416F, 8), linspace(-1.55F, 1.55F, 4), {1, 0, 0}, paint_);
  }

  void add_cabin() {
    const ParametricSurface side = [this](float u, float v) {
      return vec3(outline_.cabin(u, v, 1));
    };
    const ParametricSurface roof = [this](float u, float v) {
      return vec3(outline_.roof_point(u, v));
    };
    const float normal_offset = 0.004F * half_.x;
    add(side, linspace(0, 1, 6), linspace(0, 1, 4), {0, 0, 1}, paint_);
    add(roof, linspace(0, 1, 6), linspace(0, 1, 4), up, paint_);
    for (const vec2 pane : {vec2(0.09F, 0.27F), vec2(0.3F, 0.58F), vec2(0.61F, 0.955F)})
      add(side, linspace(pane.x, pane.y, 3), linspace(0.24F, 0.88F, 3), {0, 0, 1}, glass,
          normal_offset);
    for (const float end : {0.F, 1.F}) {
      const ParametricSurface screen = [this, end](float across, float v) {
        return vec3(outline_.cabin(end, v, across));
      };
      const vec3 out(2 * end - 1, 0, 0);
      add(screen, linspace(0, 1, 4), linspace(0, 1, 4), out, paint_);
      add(screen, linspace(0, 0.9F, 4), linspace(0.3F, 0.92F, 3), out, glass, normal_offset);
    }
  }

  [[nodiscard]] float arch_radius() const { return 1.26F * dimensions_.wheel_radius; }

  // The x of each cross-section, closer together where the outline curves.
  [[nodiscard]] std::vector<float> section_xs() const {
    std::vector<float> xs;
    for (const float end : {-1.F, 1.F}) {
      for (const float fraction : {0.12F, 0.35F, 0.93F, 0.97F, 1.F})
        xs.push_back(end * fraction * half_.x);
      for (const float angle : linspace(0, 3.1416F, 16)) {
        const float x = dimensions_.mount.x + arch_radius() * std::cos(angle);
        xs.push_back(end * std::min(x, half_.x));
      }
      xs.push_back(end * (dimensions_.mount.x - 1.02F * arch_radius()));
      xs.push_back(end * std::min(dimensions_.mount.x + 1.02F * arch_radius(), half_.x));
    }
    std::ranges::sort(xs);
    return xs;
  }

  [[nodiscard]] float width(float x) const { return static_cast<float>(outline_.width(x)); }
  [[nodiscard]] float beltline(float x) const { return static_cast<float>(outline_.beltline(x)); }
  [[nodiscard]] float shoulder() const { return static_cast<float>(outline_.shoulder); }

  // The lower edge of the side, including the wheel arches.
  [[nodiscard]] float sill_height(float x) const {
    const float from_axle = (std::abs(x) - dimensions_.mount.x) / arch_radius();
    if (std::abs(from_axle) > 1.01F) return -half_.y;
    const float rise = std::sqrt(std::max(1 - from_axle * from_axle, 0.F));
    const float arch = dimensions_.arch_top() - arch_radius() * (1 - rise);
    return std::max(std::min(arch, beltline(x) - 1.2F * shoulder()), -half_.y);
  }

  // A dark strip for v from 0 to 1, and then the doors and wings up to the shoulder, at 2.
  [[nodiscard]] vec3 side_point(float x, float v) const {
    const float low = sill_height(x);
    const float high = beltline(x) - shoulder();
    const float strip = std::lerp(low, high, 0.2F);
    const float y = v < 1 ? std::lerp(low, strip, v) : std::lerp(strip, high, v - 1);
    const float depth = (high - y) / (static_cast<float>(outline_.belt) + half_.y);
    return {x, y, width(x) * (1 - 0.07F * depth * depth)};
  }

  // Round the shoulder for v up to a half, and then over the bonnet to the middle.
  [[nodiscard]] vec3 top_point(float x, float v) const {
    const float angle = std::min(v, 0.5F) * 2.9F;
    const float inward = std::max(2 * v - 1, 0.F);
    const float crown = 0.05F * half_.z * inward * (2 - inward);
    return {x, beltline(x) - shoulder() * (1 - std::sin(angle)) + crown,
            (width(x) - 0.12F * half_.z * (1 - std::cos(angle))) * (1 - inward)};
  }

  // Tessellates part of a surface and its mirror image, facing roughly `out`, and displaced by
  // `normal_offset`.
  void add(const ParametricSurface& surface, std::span<const float> us, std::span<const float> vs,
           const vec3& out, Color color, float normal_offset = 0) {
    const float du = (us.back() - us.front()) * 1e-3F;
    const float dv = (vs.back() - vs.front()) * 1e-3F;
    const auto normal_at = [&](float u, float v) {
      u = std::clamp(u, us.front() + 2 * du, us.back() - 2 * du);
      v = std::clamp(v, vs.front() + 2 * dv, vs.back() - 2 * dv);
      const vec3 at = surface(u, v);
      const vec3 normal = cross((surface(u + du, v) - at) / du, (surface(u, v + dv) - at) / dv);
      return length(normal) > 0 ? normalize(normal) : out;
    };
    const bool flipped =
        dot(normal_at((us.front() + us.back()) / 2, (vs.front() + vs.back()) / 2), out) < 0;
    color.a = paint_.a;
    std::vector<MeshVertex> right;
    for (const float v : vs) {
      for (const float u : us) {
        const vec3 normal = flipped ? -normal_at(u, v) : normal_at(u, v);
        right.push_back({surface(u, v) + normal * normal_offset, normal, color});
      }
    }
    for (const float side : {1.F, -1.F}) {
      const vec3 mirror(1, 1, side);
      const bool reversed = flipped == (side > 0);
      for (std::size_t i = 0; i < right.size(); ++i) {
        const std::size_t column = i % us.size();
        const MeshVertex& vertex = right[reversed ? i - column + (us.size() - 1 - column) : i];
        mesh_.vertices.push_back({transform_(vertex.position * mirror),
                                  transform_.rotation * (vertex.normal * mirror), vertex.color});
      }
      triangulate_grid(us.size(), vs.size(), mesh_);
    }
  }

  const CarDimensions& dimensions_;
  vec3 half_;
  Bodywork outline_;
  const MeshTransform& transform_;
  Color paint_;
  Mesh& mesh_;
};

constexpr Color steel = rgb(0xa9b0bc);

// A stub axle, and a coil round a damper from there up to the wheel arch.
void draw_suspension(const BodyPainter& painter, const CarDimensions& dimensions,
                     const Joint& joint) {
  constexpr int turns = 7;
  constexpr Color spring_color = rgb(0xf0453a);
  const DrawContext& context = painter.context();
  DrawList& list = painter.list();
  const MeshTransform chassis = mesh_transform(context.poses[joint.b], list);
  const float coil_radius = 0.2F * dimensions.wheel_radius;
  const glm::vec3 mount(joint.frame_b.position);
  const glm::vec3 inward(0, 0,
                         std::copysign(dimensions.wheel_half_width + 1.3F * coil_radius, -mount.z));
  const Offset hub = list.offset(context.poses[joint.a].position);
  const Offset bottom = hub + chassis.rotation * inward;
  const Offset top = chassis(glm::vec3(mount.x, dimensions.arch_top(), mount.z) + inward);
  const auto add_rod = [&](const Offset& from, const Offset& to, float radius, Color color) {
    list.lines.push_back({from, to, {radius * coil_radius, 0}, color, color});
  };
  add_rod(bottom, top, 0.3F, steel);
  add_rod(hub, bottom, 0.4F, steel);
  add_rod(bottom, chassis({mount.x, -0.8F * dimensions.half_size.y, 0}), 0.4F, steel);

  const int segments =
      painter.pixels(context.poses[joint.a].position, coil_radius) < 2 ? 2 : 8;  // in a turn
  Offset last = bottom;
  for (int i = 0; i <= turns * segments; ++i) {
    const float turns_so_far = static_cast<float>(i) / static_cast<float>(segments);
    const float angle = 2 * std::numbers::pi_v<float> * turns_so_far;
    const Offset next =
        mix(bottom, top, turns_so_far / turns) +
        chassis.rotation * glm::vec3(std::cos(angle), 0, std::sin(angle)) * coil_radius;
    add_rod(last, next, 0.17F, spring_color);
    last = next;
  }
}

CarDimensions car_dimensions(const Topology& topology, const Object& car) {
  const Joint& joint = topology.joints[car.joints.front()];
  const Shape& wheel = topology.bodies[joint.a].shape;
  const Vec3& mount = joint.frame_b.position;
  return {topology.bodies[car.bodies.front()].shape.half_size,
          {std::abs(mount.x), mount.y, std::abs(mount.z)},
          static_cast<float>(wheel.radius),
          static_cast<float>(wheel.half_length)};
}

void draw_car(BodyPainter& painter, const Object& car) {
  const DrawContext& context = painter.context();
  DrawList& list = painter.list();
  const CarDimensions dimensions = car_dimensions(context.topology(), car);
  const Index chassis = car.bodies.front();
  MeshTransform at = mesh_transform(context.poses[chassis], list);
  if (context.view.skin) {
    BodyworkBuilder(dimensions, at, faded(painter.color(chassis), context.view.skeleton ? 0.22 : 1),
                    context.view.skeleton ? list.translucent : list.closed)
        .build();
  } else if (!context.view.skeleton) {
    painter.draw_body(chassis);
  }
  if (context.view.skeleton) {
    const Vec3 spine(dimensions.mount.x, 0.15 * dimensions.half_size.y,
                     0.15 * dimensions.half_size.z);
    at.translation = at({0, -0.8F * dimensions.half_size.y, 0});
    painter.add(Primitive::box, Detail::coarse, at.scaled(spine), painter.color(chassis));
  }
  for (const Index index : car.joints) {
    const Joint& joint = context.topology().joints[index];
    const Pose& pose = context.poses[joint.a];
    const bool by_speed = context.view.coloring == Coloring::speed;
    painter.add(Primitive::wheel, painter.detail(pose.position, dimensions.wheel_radius),
                mesh_transform(pose, list).scaled(dimensions.wheel_scale()),
                by_speed ? painter.color(joint.a) : white);
    draw_suspension(painter, dimensions, joint);
  }
}

std::size_t bodywork_geometry(RigidNodes& nodes, const CarDimensions& dimensions, Color paint) {
  const auto& [size, mount, radius, half_width] = dimensions;
  std::vector<double> parameters{size.x, size.y, size.z, mount.x, mount.y, mount.z, radius};
  parameters.insert(parameters.end(), {half_width, 1.0 * paint.r, 1.0 * paint.g, 1.0 * paint.b});
  return nodes.find_or_make("bodywork", std::move(parameters), [&] {
    Mesh mesh;
    BodyworkBuilder(dimensions, {}, paint, mesh).build();
    return geometry_of(mesh);
  });
}

void export_car(RigidNodes& nodes, const BodyPainter& painter, const Object& car) {
  const Topology& topology = painter.context().topology();
  const CarDimensions dimensions = car_dimensions(topology, car);
  const Index chassis = car.bodies.front();
  nodes.begin_group(car, "");
  if (painter.context().view.skin) {
    nodes.add(car, "chassis", bodywork_geometry(nodes, dimensions, painter.color(chassis)), white,
              {.from = {chassis}});
  } else {
    nodes.add(car, "chassis", nodes.primitive(Primitive::box), painter.color(chassis),
              {.scale = dimensions.half_size, .from = {chassis}});
  }
  for (const Index index : car.joints) {
    const Joint& joint = topology.joints[index];
    const Vec3& mount = joint.frame_b.position;
    const std::string corner =
        fmt::format("{} {}", mount.x > 0 ? "front" : "rear", mount.z > 0 ? "right" : "left");
    nodes.add(car, corner + " wheel", nodes.primitive(Primitive::wheel), white,
              {.scale = dimensions.wheel_scale(), .from = {joint.a}});
    nodes.add(car, corner + " axle", nodes.rod(), steel,
              {.scale = glm::vec3(0.08F * dimensions.wheel_radius),
               .from = {joint.a},
               .to = NodeBinding::End{chassis, {mount.x, -0.8 * dimensions.half_size.y, 0}}});
  }
}

}  // namespace

RenderHooks vehicle_render_hooks() {
  return {.figure = &car_figure, .draw_figure = draw_car, .export_figure = export_car};
}

}  // namespace taut
