#include "features/projectile/app/launcher_actions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <vector>

#include "app/model/readouts.hpp"
#include "app/model/scene_files.hpp"
#include "app/model/settings_editor.hpp"
#include "app/tools/tool.hpp"
#include "features/projectile/lab/experiments.hpp"
#include "features/projectile/render/launchers.hpp"
#include "features/projectile/render/report.hpp"
#include "features/projectile/sandbox/shots.hpp"
#include "features/projectile/scene/launcher.hpp"
#include "io/errors.hpp"
#include "render/framing.hpp"
#include "render/numbers.hpp"

namespace taut::app {
namespace {

std::string name_of(const Session& session, Index object) {
  return session.active_pane().scene().objects[object].name;
}

std::string launcher_name(const Session& session) {
  return name_of(session, current_forecast(session)->launcher);
}

Aabb bounds_in_all_panes(const Session& session, bool include_scene = false) {
  Aabb box = include_scene ? occupied_bounds(session.active_pane().world())
                           : Aabb{Vec3(infinity), Vec3(-infinity)};
  const Index launcher = current_forecast(session)->launcher;
  for (const Pane& pane : session.comparison.panes())
    box = forecast_aabb(pane, *forecast_of(pane, launcher), box);
  return box;
}

// Reframes only an orthographic camera that is not following an object.
void keep_in_view(Session& session) {
  const Camera& camera = session.camera;
  if (!camera.orthographic || session.following()) return;
  const Aabb box = bounds_in_all_panes(session);
  const Vec3 extent = glm::max(box.high - camera.target, camera.target - box.low);
  const double half = camera.view_height() / 2;
  if (extent.y > half || extent.x > half * camera.aspect) frame_launch(session);
}

// Dividing last gives 0.3 rather than 0.30000000000000004.
double rounded(double value, double step) {
  return (step < 1 ? std::round(value / step) / std::round(1 / step)
                   : std::round(value / step) * step) +
         0.0;
}

enum class HandleKind : std::uint8_t { launcher, arrow, target };

// Moves it in the vertical plane of the throw, snapped to a grid that suits the zoom.
template <HandleKind Which>
void move_handle(Session& session, const Handle& handle, const Pointer& pointer) {
  const Pane& pane = session.comparison.pane(pointer.pane);
  if (handle.object >= pane.scene().objects.size()) return;  // another scene has been opened
  const SceneObject object = pane.scene().objects[handle.object];
  const bool is_target = Which == HandleKind::target;
  if (object.type != (is_target ? &target_type() : &launcher_type())) return;
  const std::optional<Index> launcher = is_target ? current_launcher(session) : handle.object;
  const Firing axes = launcher ? firing_of(pane.scene(), pane.world(), *launcher) : Firing{};

  const Vec3 normal = cross(axes.forward(), Vec3(0, 1, 0));
  const Ray ray = pointer.projection(session).ray(pointer.pixel);
  if (std::abs(dot(ray.direction, normal)) < 0.02) return;  // the plane is seen edge on
  const Vec3 point = intersect_plane(ray, handle.point, normal);
  const Vec2 at = axes.in_plane(point);
  const Camera& camera = session.camera_in(pointer.pane);
  const double step = nice_floor(camera.view_height() / 80);

  const SettingsEditor editor(session);
  const auto set = [&](const char* key, const Value& value) {
    if (object.settings.value(key) != value) editor.set(object.name + "." + key, value);
  };
  if (is_target) {
    const double y = launcher ? std::max(rounded(at.y, step), 0.0) : rounded(at.y, step);
    const Vec3 lateral = normal * dot(handle.point - axes.foot, normal);
    set("position", to_value(axes.point(rounded(at.x, step), y) + lateral));
  } else if (Which == HandleKind::launcher) {
    set("height", std::max(rounded(at.y, step), 0.0));
    // Coarsely, so that a launcher that is only being raised stays where it is.
    const double along = dot(point, axes.forward());
    const double before = dot(axes.foot, axes.forward());
    if (std::abs(along - before) > 4 * step)
      set("position", to_value(axes.point(rounded(along, 5 * step) - before, 0)));
  } else {
    const Vec2 arrow = at - Vec2(0, axes.height);
    const double angle = glm::degrees(std::atan2(arrow.y, std::max(arrow.x, 0.0)));
    set("angle", rounded(angle, 0.5));
    set("speed", rounded(aim_arrow_speed(length(arrow), camera), 0.1));
  }
}

}  // namespace

std::optional<Index> current_launcher(const Session& session) {
  const SceneObject* selected = session.selected_object();
  if (selected != nullptr && selected->type == &launcher_type())
    return session.annotations.selected.object;
  const std::vector<Index> launchers = find_launchers(session.active_pane().scene());
  return launchers.empty() ? std::nullopt : std::optional(launchers.front());
}

std::shared_ptr<const Forecast> current_forecast(const Session& session) {
  const std::optional<Index> launcher = current_launcher(session);
  if (!launcher) throw InputError("This scene has no launcher.");
  return forecast_of(session.active_pane(), *launcher);
}

void fire_launcher(Session& session) {
  session.comparison.apply(Fire{launcher_name(session)});
  session.playback.play();
  keep_in_view(session);
}

void reload_launcher(Session& session) {
  session.comparison.apply(Reload{launcher_name(session)});
}

void load_launch(Session& session, const Launch& launch) {
  const std::string name = launcher_name(session);
  const SettingsEditor editor(session);
  editor.set(name + ".angle", launch.angle);
  editor.set(name + ".speed", launch.speed);
}

void set_tailwind(Session& session, const Value& speed) {
  if (!speed.is_number())
    throw InputError(fmt::format("The wind must be a number, not {}.", value_text(speed, "")));
  const Vec3 forward = current_forecast(session)->firing.forward();
  SettingsEditor(session).set("world.wind", to_value(speed.number() * forward + 0.0));
}

void choose_projectile(Session& session, const std::optional<Projectile>& projectile) {
  const std::string name = launcher_name(session);
  const SettingsEditor editor(session);
  editor.set(name + ".drag", projectile ? projectile->drag : 0.0);
  if (projectile) {
    editor.set(name + ".mass", projectile->mass);
    editor.set(name + ".diameter", projectile->diameter);
  }
  keep_in_view(session);
}

void choose_target(Session& session, const NamedTarget& target) {
  const std::shared_ptr<const Forecast> forecast = current_forecast(session);
  if (!forecast->has_target()) throw InputError("The launcher has no target.");
  const std::string name = name_of(session, forecast->target_object);
  const Vec2 position = target.target.position;
  const SettingsEditor editor(session);
  editor.set(name + ".kind", std::string(target.name));
  editor.set(name + ".tolerance", {});
  editor.set(name + ".position", to_value(forecast->firing.point(position.x, position.y)));
  keep_in_view(session);
}

void choose_planet(Session& session, const NamedPlanet& planet) {
  const SettingsEditor editor(session);
  editor.set("world.gravity", to_value({0, -planet.gravity, 0}));
  editor.set("world.air_density", planet.air_density);
  if (session.camera.orthographic && !session.following()) frame_launch(session);
}

void choose_experiment(Session& session, Experiment experiment) {
  const Setting& setting = *session.comparison.scene().view.find("experiment");
  session.comparison.apply(
      Change{"view.experiment", setting.choices.at(static_cast<std::size_t>(experiment))});
  if (session.camera.orthographic && !session.following()) frame_launch(session);
}

void frame_launch(Session& session, bool include_scene) {
  frame_forecast(session.camera, bounds_in_all_panes(session, include_scene));
  session.store_camera();
}

std::filesystem::path save_projectile_report(Session& session,
                                             const std::filesystem::path& folder) {
  const std::shared_ptr<const Forecast> forecast = current_forecast(session);
  if (!forecast->prediction) throw InputError(forecast->caveat);
  const Lesson lesson = run_lesson({.launch = forecast->launch,
                                    .target = forecast->target,
                                    .sweep_speed = forecast->launch.speed,
                                    .title = session.comparison.scene().title,
                                    .notes = forecast->caveat});
  return save_new_file(session, folder, "-report.html", projectile_report(lesson));
}

std::filesystem::path save_projectile_csv(Session& session, CsvStyle style,
                                          const std::filesystem::path& folder) {
  const std::shared_ptr<const Forecast> forecast = current_forecast(session);
  const std::optional<Trial>& prediction = forecast->prediction;
  if (!prediction) throw InputError(forecast->caveat);
  std::string table;
  if (forecast->experiment == Experiment::flight) {
    const Flight& flight = prediction->flight;
    table = flight_csv(flight_table(flight, forecast->target.position, round_time_step(flight, 50)),
                       style, forecast->has_target());
  } else {
    table = trial_csv_header(style);
    for (const ExperimentCurve& curve : forecast->curves)
      table += trial_csv_line(curve.trial, style, forecast->has_target());
  }
  const std::string& name = session.comparison.scene().view.text("experiment");
  return save_new_file(session, folder, fmt::format("-{}.csv", name), table);
}

std::vector<Handle> launcher_handles(const Session& session, std::size_t pane) {
  const Pane& shown = session.comparison.pane(pane);
  std::vector<Handle> handles;
  for (Index i = 0; i < shown.scene().objects.size(); ++i) {
    const SceneObject& object = shown.scene().objects[i];
    if (object.type == &target_type()) {
      handles.push_back({"target handle", "Drag to move the target",
                         move_handle<HandleKind::target>, i, object.settings.vector("position"),
                         tolerance_of(object.settings)});
    } else if (object.type == &launcher_type()) {
      const Firing firing = firing_of(shown.scene(), shown.world(), i);
      handles.push_back({"launcher handle", "Drag to raise or move the launcher",
                         move_handle<HandleKind::launcher>, i, firing.muzzle()});
      handles.push_back({"arrow handle", "Drag to set the angle and the speed",
                         move_handle<HandleKind::arrow>, i,
                         aim_arrow_tip(firing, session.camera_in(pane))});
    }
  }
  return handles;
}

}  // namespace taut::app
