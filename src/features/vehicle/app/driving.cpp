#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/hooks.hpp"
#include "app/model/app_state.hpp"
#include "app/widgets/widgets.hpp"
#include "features/vehicle/scene/car.hpp"
#include "lab/comparison.hpp"
#include "scene/setting_paths.hpp"

namespace taut::app {
namespace {

constexpr double top_speed = 20;           // m/s, unless the scene's own is higher
constexpr double reverse_speed = 6;        // m/s
constexpr double creep_speed = 0.5;        // m/s; below it, braking changes to the opposite gear
constexpr double acceleration = 4;         // m/s², of a car whose scene gives it no torque
constexpr double deceleration = 6.5;       // m/s²; more would lock the rear wheels
constexpr double max_steering_angle = 32;  // degrees
constexpr double max_lateral_acceleration = 7;  // m/s²
constexpr double full_steering_time = 0.4;

// Kinematic bicycle model: with wheelbase L and steering angle δ, the turning radius is R = L/tan δ
// and the lateral acceleration is a = v²/R. So the limit is δ = atan(a_max·L/v²), clamped.
double steering_limit(double speed, double wheelbase) {
  constexpr double min_angle = 4;  // degrees
  return std::clamp(glm::degrees(std::atan2(max_lateral_acceleration * wheelbase, speed * speed)),
                    min_angle, max_steering_angle);
}

double mass_of(const Topology& topology, Index car) {
  double mass = 0;
  for (const Index body : topology.objects[car].bodies) mass += topology.bodies[body].mass;
  return mass;
}

// The car that the arrow keys drive: the selected one, or the one followed, or the first.
std::optional<Index> find_car(const Session& session) {
  const std::vector<Object>& objects = session.active_topology().objects;
  for (const Index preferred : {session.annotations.selected.object, session.followed()}) {
    if (preferred < objects.size() && objects[preferred].figure == &car_figure) return preferred;
  }
  const auto first = std::ranges::find(objects, &car_figure, &Object::figure);
  if (first == objects.end()) return std::nullopt;
  return static_cast<Index>(first - objects.begin());
}

// m/s along the car's forward axis; negative in reverse.
double forward_speed(const World& world, Index car) {
  const BodyState& chassis = world.state.bodies[world.topology->objects[car].bodies.front()];
  return dot(chassis.velocity, chassis.orientation * Vec3(1, 0, 0));
}

// Drives a car by changing its settings, as its sliders do, so that a drive rewinds and compares
// like anything else. The pedals and the steering are each left alone until their keys are used.
class CarController {
 public:
  ArrowKeys arrows;

  // Call it before each step. The speed in `pane` decides between braking and driving.
  void drive(Comparison& comparison, std::size_t pane, Index car) {
    const std::int64_t now = comparison.steps();
    rewound_ = has_driven() && (now < std::exchange(last_step_, now) || rewound_);
    if (!arrows.any() && now < comparison.latest().steps) return;  // replaying
    if (rewound_) release_keys(comparison);
    if (!pedals_active_ && !steering_) car_ = car;
    if (arrows.any() && now < first_step_.value_or(now + 1)) first_step_ = last_step_ = now;

    const World& world = comparison.pane(pane).world();
    const double speed = forward_speed(world, car_);
    if (arrows.up || arrows.down || pedals_active_) apply_pedals(comparison, world, speed);
    if (arrows.left || arrows.right || steering_) steer(comparison, speed);
    rewound_ = false;
  }

  // Restores the values that the keys overrode, except those that the user has set since.
  void restore_settings(Comparison& comparison) {
    const bool in_the_past = rewound_ || comparison.steps() < last_step_;
    for (const auto& [path, original, applied] : std::exchange(overrides_, {})) {
      const Value now = comparison.shared_value(path);
      if ((now == applied || in_the_past) && now != original)
        comparison.apply_transient({path, original});
    }
    *this = {};
  }

  [[nodiscard]] bool has_driven() const { return first_step_.has_value(); }

 private:
  struct Override {
    std::string path;
    Value original;  // the last that did not come from the keys
    Value applied;
  };

  void apply_pedals(Comparison& comparison, const World& world, double speed) {
    const bool forward = arrows.up && !arrows.down && speed > -creep_speed;
    const bool backward = arrows.down && !arrows.up && speed < creep_speed;
    pedals_active_ = arrows.up || arrows.down;
    const bool braking = pedals_active_ && !forward && !backward;

    const double radius = base_value(comparison, "wheel_radius");
    const double torque_per_acceleration = mass_of(*world.topology, car_) * radius;
    double torque = base_value(comparison, "torque");
    if (torque == 0) torque = std::round(acceleration * torque_per_acceleration);
    const double max_wheel_speed =
        std::max(base_value(comparison, "speed"), std::round(top_speed / radius));
    if (forward) set(comparison, "speed", max_wheel_speed);
    if (backward) set(comparison, "speed", -std::round(reverse_speed / radius));
    set(comparison, "torque", forward || backward ? torque : 0);
    set(comparison, "brake", braking ? std::round(deceleration * torque_per_acceleration) : 0);
  }

  void steer(Comparison& comparison, double speed) {
    if (!steering_) steering_ = comparison.shared_value(path_of(comparison, "steering")).number();
    const double limit = steering_limit(speed, base_value(comparison, "wheelbase"));
    const double target = (arrows.left ? limit : 0) - (arrows.right ? limit : 0);
    // The steering returns to centre twice as fast as it turns away.
    const bool returning = (target - *steering_) * *steering_ < 0;
    const double max_change = (returning ? 2 * std::max(limit, std::abs(*steering_)) : limit) *
                              comparison.timestep() / full_steering_time;
    *steering_ += std::clamp(target - *steering_, -max_change, max_change);
    // Quantised to half degrees, since each change costs a rebuild and a timeline entry.
    set(comparison, "steering", std::round(2 * *steering_) / 2);
    if (*steering_ == 0 && target == 0) steering_.reset();
  }

  // Branching the timeline in the middle of a drive would otherwise leave the keys held.
  void release_keys(Comparison& comparison) {
    const auto overrides = [&](std::string_view key) {
      return std::ranges::find(overrides_, path_of(comparison, key), &Override::path) !=
             overrides_.end();
    };
    steering_.reset();
    pedals_active_ = false;
    if (comparison.steps() <= *first_step_) return;
    pedals_active_ = overrides("torque");
    if (overrides("steering"))
      steering_ = comparison.shared_value(path_of(comparison, "steering")).number();
  }

  void set(Comparison& comparison, std::string_view key, double value) {
    const std::string path = path_of(comparison, key);
    const Range valid = setting_at(comparison.scene(), path).valid;
    const Value applied = std::clamp(value, valid.low, valid.high) + 0.0;
    const Override entry{path, base_value(comparison, key), applied};
    if (comparison.shared_value(path) != applied) comparison.apply_transient({path, applied});
    std::erase_if(overrides_, [&](const Override& earlier) { return earlier.path == path; });
    overrides_.push_back(entry);
  }

  [[nodiscard]] std::string path_of(const Comparison& comparison, std::string_view key) const {
    return fmt::format("{}.{}", comparison.scene().objects[car_].name, key);
  }

  // The value last set by the scene or a slider, ignoring the keys' overrides.
  [[nodiscard]] double base_value(const Comparison& comparison, std::string_view key) const {
    const std::string path = path_of(comparison, key);
    const Value now = comparison.shared_value(path);
    const auto found = std::ranges::find(overrides_, path, &Override::path);
    return (found != overrides_.end() && (found->applied == now || rewound_) ? found->original
                                                                             : now)
        .number();
  }

  Index car_ = no_index;
  bool pedals_active_ = false;
  std::optional<double> steering_;  // degrees, while the keys control the steering
  std::optional<std::int64_t> first_step_;
  std::int64_t last_step_ = 0;
  bool rewound_ = false;
  std::vector<Override> overrides_;
};

void drive_car(Session& session, Index car) {
  auto& controller = session.features.edit<CarController>();
  controller.arrows = session.arrow_keys();
  controller.drive(session.comparison, session.active_index(), car);
}

void restore_car(Session& session) {
  session.features.edit<CarController>().restore_settings(session.comparison);
}

void draw_dashboard(AppState& app, Index car, const Rect& viewport) {
  Session& session = app.session;
  const long speed = std::lround(3.6 * forward_speed(session.active_pane().world(), car));
  ImGui::AlignTextToFramePadding();
  heading(fmt::format("{} km/h", speed));
  probe_item("road speed");
  ImGui::SameLine(px(96));
  if (!session.features.get<CarController>().has_driven() && viewport.width > px(560)) {
    text("Drive with the arrow keys", colors().accent);
    ImGui::SameLine(0, px(16));
  }
  action_button(
      app, ActionId::follow,
      {.label = "Chase", .help = "Make the camera follow the selection, or chase the car."});
  ImGui::SameLine();
  if (!app.presentation &&
      button({.label = "Tune", .help = "Show the car's suspension. Its motor is just above."})) {
    session.select({.object = car});
    app.panel_state.controls = true;
    app.scroll_to_first_group = true;
  }
}

}  // namespace

AppHooks vehicle_app_hooks() {
  return {.catalogue = {{"Car", "Rigid", "car", "car", "{}", true}},
          .driver =
              Driver{.help_title = "In a car",
                     .help = {{"Accelerate", "↑"}, {"Brake, then reverse", "↓"}, {"Steer", "← →"}},
                     .find = find_car,
                     .before_step = drive_car,
                     .restore_settings = restore_car,
                     .speed = forward_speed,
                     .draw_dashboard = draw_dashboard}};
}

}  // namespace taut::app
