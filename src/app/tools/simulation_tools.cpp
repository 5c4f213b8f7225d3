#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "app/hooks.hpp"
#include "physics/fracture/tearer.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/model/kinematic_trajectory.hpp"

namespace taut::app {
namespace {

template <typename Test>
std::vector<Index> particles_where(const Session& session, const Pointer& pointer,
                                   const Test& test) {
  std::vector<Index> found;
  if (pointer.pane >= session.comparison.size()) return found;
  const std::vector<Vec3>& position = pointer.world(session).state.position;
  const ViewProjection projection = pointer.projection(session);
  for (Index i = 0; i < position.size(); ++i) {
    const std::optional<Vec2> pixel = projection.project(position[i]);
    if (pixel && test(*pixel)) found.push_back(i);
  }
  return found;
}

// Shows a notice if what was picked is on a kinematic path.
bool is_on_path(Session& session, const Topology& topology, const Pick& picked) {
  for (const auto& trajectory : topology.trajectories) {
    if (picked.part == Pick::Part::body
            ? trajectory->body == picked.point_ref.body
            : std::ranges::count(trajectory->particles, picked.particle) > 0) {
      const SceneObject& path = session.comparison.scene().objects[trajectory->object];
      if (picked.part != Pick::Part::body && !path.settings.has("particles")) return false;
      session.notices.show_info(
          fmt::format("That is held by {}. Delete the path to free it.", path.name));
      return true;
    }
  }
  return false;
}

void toggle_static(Session& session, const Topology& topology, const Pick& picked) {
  const SceneObject& object = session.comparison.scene().objects[picked.object];
  if (mesh_of(topology.bodies[picked.point_ref.body].shape) != nullptr) {
    session.notices.show_info("A collider is always static.");
    return;
  }
  if (object.settings.find("fixed") == nullptr) {
    const FeaturePanel* panel = feature_panel(session);
    session.notices.show_info(
        panel != nullptr && panel->edits(object)
            ? panel->cannot_pin
            : fmt::format("A part of a {} cannot be static. Hold it with Grab.",
                          object.type->name));
    return;
  }
  const std::string name = topology.objects[picked.object].name;
  const bool fixed = !topology.bodies[picked.point_ref.body].is_static;
  session.comparison.apply(Change{name + ".fixed", fixed});
  session.notices.show_info(fmt::format("{} is now {}.", name, fixed ? "static" : "dynamic"));
}

// Shows a notice if what was picked is a static body.
bool is_static_body(Session& session, const Topology& topology, const Pick& picked) {
  const Index body = picked.point_ref.body;
  if (body >= topology.bodies.size() || !topology.bodies[body].is_static) return false;
  session.notices.show_info("That body is static. The pin tool frees it.");
  return true;
}

// The mass m in the impulse J = m·Δv. It is the whole object's, so that a ragdoll moves as a crate
// does. But the picked part takes the whole impulse at first, so m is capped at `max_mass_ratio`
// times that part's mass, or a light limb or a single particle would leave far too fast.
double impulse_mass(const Topology& topology, const Pick& picked) {
  constexpr double max_mass_ratio = 6;
  const Object& object = topology.objects[picked.object];
  double total_mass = 0;
  for (const Index body : object.bodies) total_mass += topology.bodies[body].mass;
  for (const Index particle : object.particles) total_mass += topology.particles[particle].mass;
  if (picked.point_ref.body != no_index) {
    return std::min(total_mass, max_mass_ratio * topology.bodies[picked.point_ref.body].mass);
  }
  double inverse_mass = 0;
  for (int slot = 0; slot < 4; ++slot) {
    if (picked.point_ref.weights[slot] == 0) continue;
    const double mass = topology.particles[picked.point_ref.particles[slot]].mass;
    if (mass == 0) return total_mass;  // embedded: its host particles take the impulse
    inverse_mass = std::max(inverse_mass, picked.point_ref.weights[slot] / mass);
  }
  return std::min(total_mass, max_mass_ratio / inverse_mass);
}

// Horizontal, so that the floor does not absorb the impulse. In the flat view it stays in plane.
Vec3 away_from_viewer(const ViewProjection& projection, Vec2 pixel) {
  if (projection.camera().orthographic) return projection.right();
  const Vec3 view_direction = projection.ray(pixel).direction;
  return std::abs(view_direction.y) > 0.95 ? view_direction
                                           : normalize(Vec3(view_direction.x, 0, view_direction.z));
}

double squared_distance_to_nearest(const World& world, const Vec3& point) {
  double nearest = infinity;
  for (const Vec3& position : world.state.position) {
    nearest = std::min(nearest, length_squared(position - point));
  }
  for (std::size_t i = 0; i < world.state.bodies.size(); ++i) {
    if (world.topology->bodies[i].is_static) continue;
    nearest = std::min(nearest, length_squared(world.state.bodies[i].position - point));
  }
  return nearest;
}

std::size_t count_tears(const Comparison& comparison) {
  std::size_t tears = 0;
  for (const Pane& pane : comparison.panes()) tears += pane.world().topology->tears.size();
  return tears;
}

// On what is under the pointer, or else in the air at `depth`.
Ruler::End end_at(const Session& session, const Pointer& pointer, double depth) {
  if (const std::optional<Pick> picked = pointer.pick_in(session)) {
    return {picked->point, picked->point_ref};
  }
  return {pointer.projection(session).unproject(pointer.pixel, depth), std::nullopt};
}

// Pins or frees particles, numbered as in `pane`. Each object is rebuilt once.
void pin_particles(Session& session, std::size_t pane, std::span<const Index> particles,
                   bool pinned) {
  Comparison& comparison = session.comparison;
  const std::shared_ptr<const Topology> topology = comparison.pane(pane).world().topology;
  std::vector<bool> changes(topology->particles.size());
  std::map<Index, Value::List> pins;  // for each object that is to change
  for (const Index i : particles) {
    const Particle& particle = topology->particles[i];
    if (particle.pinned == pinned) continue;
    // Panes may number an object differently, and a file does not know what tears have added.
    if (comparison.size() > 1 || particle.split_from != no_index) {
      comparison.apply(Pin{i, pinned}, pane);
    } else {
      changes[i] = true;
      pins[particle.object];
    }
  }
  for (auto& [index, list] : pins) {
    const Object& object = topology->objects[index];
    const std::size_t built = count_built_particles(*topology, object);
    for (std::size_t k = 0; k < built; ++k) {
      const Index i = object.particles[k];
      if (topology->particles[i].pinned != changes[i]) list.emplace_back(static_cast<double>(k));
    }
    comparison.apply(Change{object.name + ".pins", list});
  }
}

// A click selects; a drag pulls, and throws on release.
class GrabTool : public Tool {
 public:
  GrabTool() : Tool("Drag to pull, let go to throw, click to select") {}

  void press(Session& session, const Pointer& pointer) override {
    handle_ = find_handle(session, pointer);
    if (handle_)
      to_handle_ = pointer.projection(session).project(handle_->point).value_or(pointer.pixel) -
                   pointer.pixel;
    picked_ = handle_ ? std::nullopt : pointer.pick_in(session);
    part_ = part_under(session, pointer);
    extends_ = pointer.extends;
    pressed_at_ = pointer.pixel;
    dragging_ = false;
    if (picked_)
      offset_ =
          picked_->point - pointer.projection(session).unproject(pointer.pixel, picked_->depth);
  }

  void drag(Session& session, const Pointer& pointer) override {
    if (!dragging_) {
      // A click issues no command, so it neither disturbs the motion nor truncates the timeline.
      if (distance(pointer.pixel, pressed_at_) < pointer.pick_radius / 3) return;
      dragging_ = true;
      if (picked_ && is_static_body(session, *pointer.world(session).topology, *picked_))
        picked_.reset();
      if (picked_) session.grab(picked_->point_ref, pointer.pane);
    }
    if (handle_) {
      Pointer moved = pointer;
      moved.pixel += to_handle_;
      handle_->move(session, *handle_, moved);
    }
    if (picked_)
      session.move_drag_goal(pointer.projection(session).unproject(pointer.pixel, picked_->depth) +
                             offset_);
  }

  void release(Session& session) override {
    if (dragging_) {
      session.release();
      return;
    }
    Selection clicked = picked_ ? selection_of(*picked_) : Selection{};
    if (handle_ || part_) clicked = {.object = handle_ ? handle_->object : *part_};
    if (!extends_) {
      session.select(std::move(clicked));
    } else if (clicked.object < session.comparison.scene().objects.size()) {
      session.toggle_selected(clicked.object);
    }
  }

 private:
  std::optional<Pick> picked_;
  std::optional<Handle> handle_;
  std::optional<Index> part_;
  bool extends_ = false;
  Vec2 to_handle_{0};  // pixels from the pointer
  Vec2 pressed_at_{0};
  Vec3 offset_{0};  // from the pointer to the grabbed point, so that it does not jump
  bool dragging_ = false;
};

// Pins particles or makes a body static, in place; or frees them. A drag from a particle is a brush
// that applies the same change to all it passes. A drag from empty space is a box selection.
class PinTool : public Tool {
 public:
  PinTool() : Tool("Click to pin or free. Brush along particles, or drag a box from outside") {}

  void press(Session& session, const Pointer& pointer) override {
    pressed_ = pointer;
    latest_ = pointer.pixel;
    const std::optional<Pick> picked = pointer.pick_in(session);
    gesture_ = picked ? Gesture::none : Gesture::box;
    const Topology& topology = *pointer.world(session).topology;
    if (!picked || is_on_path(session, topology, *picked)) return;
    if (picked->part == Pick::Part::body) {
      toggle_static(session, topology, *picked);
      return;
    }
    pins_ = !topology.particles[picked->particle].pinned;
    session.comparison.apply(Pin{picked->particle, pins_}, pointer.pane);
    gesture_ = Gesture::brush;
  }

  void drag(Session& session, const Pointer& pointer) override {
    if (gesture_ == Gesture::box) latest_ = pointer.pixel;
    if (gesture_ != Gesture::brush || distance(latest_, pointer.pixel) < pointer.pick_radius / 2)
      return;
    const Vec2 from = std::exchange(latest_, pointer.pixel);
    const auto swept = [&](Vec2 pixel) {
      return distance_to_segment(pixel, from, pointer.pixel) < 0.7 * pointer.pick_radius;
    };
    pin_particles(session, pointer.pane, particles_where(session, pointer, swept), pins_);
  }

  void release(Session& session) override {
    if (std::exchange(gesture_, Gesture::none) != Gesture::box) return;
    const std::vector<Index> particles = particles_in_box(session);
    if (particles.empty()) return;
    const Topology& topology = *pressed_.world(session).topology;
    const bool frees =
        std::ranges::all_of(particles, [&](Index i) { return topology.particles[i].pinned; });
    pin_particles(session, pressed_.pane, particles, !frees);
    session.notices.show_info(fmt::format("{} {} particle{}.", frees ? "Freed" : "Pinned",
                                          particles.size(), particles.size() == 1 ? "" : "s"));
  }

  void cancel() override { gesture_ = Gesture::none; }

  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& /*session*/,
                                                  const Pointer& /*pointer*/) const override {
    if (gesture_ != Gesture::box) return {};
    return {{{min(pressed_.pixel, latest_), max(pressed_.pixel, latest_)},
             ToolOverlay::Shape::rectangle}};
  }

 private:
  enum class Gesture : std::uint8_t { none, brush, box };

  [[nodiscard]] std::vector<Index> particles_in_box(const Session& session) const {
    const Vec2 low = min(pressed_.pixel, latest_);
    const Vec2 high = max(pressed_.pixel, latest_);
    return particles_where(session, pressed_,
                           [&](Vec2 pixel) { return clamp(pixel, low, high) == pixel; });
  }

  Gesture gesture_ = Gesture::none;
  Pointer pressed_;
  Vec2 latest_{0};
  bool pins_ = true;  // what the brush does
};

// Applies an impulse: away from the viewer on a click, or with the direction and size of a drag.
class PushTool : public Tool {
 public:
  PushTool() : Tool("Click something to push it, or drag from it to aim") {}

  void press(Session& session, const Pointer& pointer) override {
    picked_ = pointer.pick_in(session);
    pressed_ = pointer;
    latest_ = pointer.pixel;
  }

  void drag(Session& session, const Pointer& pointer) override {
    if (!picked_) return;
    latest_ = pointer.pixel;
    const ViewProjection projection = pointer.projection(session);
    if (distance(pointer.pixel, pressed_.pixel) < pointer.pick_radius) {
      // Froude scaling: under gravity, speeds that look alike go as the root of the scene's size.
      velocity_ =
          away_from_viewer(projection, pressed_.pixel) * std::sqrt(projection.camera().distance);
    } else {
      constexpr double drag_time = 0.3;
      velocity_ = (projection.unproject(pointer.pixel, picked_->depth) -
                   projection.unproject(pressed_.pixel, picked_->depth)) /
                  drag_time;
    }
  }

  void release(Session& session) override {
    const std::optional<Pick> picked = std::exchange(picked_, std::nullopt);
    if (!picked || pressed_.pane >= session.comparison.size()) return;
    const Topology& topology = *pressed_.world(session).topology;
    // A key may have changed the scene while the button was down.
    const PointRef& point_ref = picked->point_ref;
    if (picked->object >= topology.objects.size() ||
        !point_ref.is_in(pressed_.world(session).state))
      return;
    if (is_static_body(session, topology, *picked)) return;
    session.comparison.apply(Push{point_ref, impulse_mass(topology, *picked) * velocity_},
                             pressed_.pane);
    session.playback.play();
  }

  void cancel() override { picked_.reset(); }

  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& /*session*/,
                                                  const Pointer& /*pointer*/) const override {
    if (!picked_ || distance(latest_, pressed_.pixel) < pressed_.pick_radius) return {};
    return {{{pressed_.pixel, latest_}, ToolOverlay::Shape::arrow},
            {{pressed_.pixel}, ToolOverlay::Shape::dots}};
  }

 private:
  std::optional<Pick> picked_;
  Pointer pressed_;
  Vec2 latest_{0};
  Vec3 velocity_{0};  // the wanted change in velocity
};

// Sets off a blast just under what is clicked, with a strength that suits the size of the view.
class BlastTool : public Tool {
 public:
  BlastTool() : Tool("Click to set off a blast; zoom out for a bigger one") {}

  void press(Session& session, const Pointer& pointer) override {
    const ViewProjection projection = pointer.projection(session);
    const double radius = 0.13 * projection.camera().distance;
    const double speed_at_radius = 2 * std::sqrt(projection.camera().distance);
    // From below and in front, so that things fly up and away, and not into the floor or the
    // camera.
    const Vec3 front = projection.camera().orthographic
                           ? Vec3(0)
                           : Vec3(-projection.forward().x, 0, -projection.forward().z);
    const Vec3 point = place_under(session, pointer).point + 0.6 * radius * (front - Vec3(0, 1, 0));

    // Speed falls as 1/r², so the strength is reduced when something is very near.
    constexpr double max_gain = 3;
    const double nearest = squared_distance_to_nearest(pointer.world(session), point);
    const double effective_radius_squared =
        std::clamp(max_gain * nearest, radius * radius / 4, radius * radius);
    session.comparison.apply(Blast{point, speed_at_radius * effective_radius_squared},
                             pointer.pane);
    session.playback.play();
  }
};

// A drag draws a straight stroke, and letting go cuts all that lies under it.
class KnifeTool : public Tool {
 public:
  KnifeTool() : Tool("Drag across a rope, a cloth or a balloon, and let go to cut it") {}

  void press(Session& /*session*/, const Pointer& pointer) override {
    cutting_ = true;
    from_ = pointer;
    to_ = pointer.pixel;
  }

  void drag(Session& /*session*/, const Pointer& pointer) override { to_ = pointer.pixel; }

  void release(Session& session) override {
    if (!std::exchange(cutting_, false) || from_.pane >= session.comparison.size()) return;
    // A click issues no command, so it does not truncate a rewound timeline.
    if (distance(from_.pixel, to_) < from_.pick_radius / 3) {
      session.notices.show_info("Drag the knife across what you want to cut.");
      return;
    }
    const ViewProjection projection = from_.projection(session);
    const Ray first = projection.ray(from_.pixel);
    const Ray last = projection.ray(to_);
    const std::size_t tears = count_tears(session.comparison);
    session.comparison.apply(Slice{{first.origin, last.origin}, {first.direction, last.direction}},
                             from_.pane);
    if (count_tears(session.comparison) == tears) {
      session.notices.show_info(
          "Nothing was cut. The knife cuts ropes, cloth, balloons and sticks.");
      return;
    }
    session.annotations.selected.link = no_index;  // the links have new numbers
    session.playback.play();
  }

  void cancel() override { cutting_ = false; }

  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& /*session*/,
                                                  const Pointer& /*pointer*/) const override {
    if (!cutting_) return {};
    return {{{from_.pixel, to_}, ToolOverlay::Shape::line},
            {{from_.pixel, to_}, ToolOverlay::Shape::dots}};
  }

 private:
  Pointer from_;
  Vec2 to_{0};
  bool cutting_ = false;
};

// A drag creates a ruler, whose ends follow what they are on. A click removes it.
class RulerTool : public Tool {
 public:
  RulerTool() : Tool("Drag between two points to measure, click to clear") {}

  void press(Session& session, const Pointer& pointer) override {
    from_ = end_at(session, pointer, session.camera.distance);
    pressed_at_ = pointer.pixel;
    session.annotations.ruler.reset();
  }

  void drag(Session& session, const Pointer& pointer) override {
    std::optional<Ruler>& ruler = session.annotations.ruler;
    if (!ruler && distance(pointer.pixel, pressed_at_) < pointer.pick_radius / 3) return;
    const ViewProjection projection = pointer.projection(session);
    // An end in the air lies at the depth of the other, so that the length is the one that is seen.
    const Ruler::End to = end_at(session, pointer, projection.depth(from_.point));
    if (!from_.point_ref)
      from_.point = projection.unproject(pressed_at_, projection.depth(to.point));
    ruler = Ruler{from_, to};
  }

 private:
  Ruler::End from_;
  Vec2 pressed_at_{0};
};

}  // namespace

void add_simulation_tools(Tools& tools) {
  tools[ToolKind::grab] = std::make_unique<GrabTool>();
  tools[ToolKind::pin] = std::make_unique<PinTool>();
  tools[ToolKind::push] = std::make_unique<PushTool>();
  tools[ToolKind::blast] = std::make_unique<BlastTool>();
  tools[ToolKind::shoot] = make_shoot_tool();
  tools[ToolKind::knife] = std::make_unique<KnifeTool>();
  tools[ToolKind::ruler] = std::make_unique<RulerTool>();
}

}  // namespace taut::app
