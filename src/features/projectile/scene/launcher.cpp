#include "features/projectile/scene/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "physics/math/elementary.hpp"
#include "scene/checks.hpp"
#include "scene/hooks.hpp"
#include "scene/object_builder.hpp"
#include "scene/objects/shared_settings.hpp"

namespace taut {
namespace {

// Its one body is the ball, which sandbox/shots.cpp holds and fires.
void build_launcher(const Settings& settings, ObjectBuilder& builder) {
  if (settings.has("target")) {
    const ObjectType& type =
        builder.type_of(builder.find_object(settings.value("target"), "target"));
    if (&type != &target_type()) {
      throw setting_error(
          settings, "target",
          fmt::format(R"(must name an object of type "target", not "{}")", type.name));
    }
  }
  const Vec3 muzzle = settings.vector("position") + Vec3(0, settings.number("height"), 0);
  builder.object().material = contact_material_of(settings);
  builder.object().drag = settings.number("drag");
  builder.add_body({.radius = settings.number("diameter") / 2}, {.position = muzzle},
                   settings.number("mass"), contact_material_of(settings));
}

std::vector<Setting> launcher_settings() {
  return all_live({
      numeric_setting("speed", 15, number_in(0, 1e4, "m/s"), linear_slider(1, 40),
                      "The ball's launch speed."),
      numeric_setting("angle", 45, number_in(-180, 180, "°"), linear_slider(0, 90),
                      "The launch angle above the horizontal; past 90 it throws backward."),
      numeric_setting(
          "height", 0, number_in(0, 1e5, "m"), linear_slider(0, 20),
          "How far above the foot the ball's centre starts. It is kept clear of planes."),
      numeric_setting("mass", 0.145, number_in(1e-6, 1e6, "kg"), log_slider(0.001, 10),
                      "The ball's mass. It matters to the flight only if there is drag."),
      numeric_setting("diameter", 0.074, number_in(1e-3, 100, "m"), log_slider(0.01, 1),
                      "The ball's size."),
      drag_setting(),
      free_body_setting(),
      point_setting("position", Vec3(0), "Its foot: the origin of its axes."),
      numeric_setting("heading", 0, number_in(-360, 360, "°"), linear_slider(-180, 180),
                      "Which way it faces: 0 is toward +x, 90 toward -z."),
      flag_setting(
          "sand", false,
          "Whether the ball stops dead where its centre comes down to the level of the foot."),
      name_setting("target", "The name of the target that it measures its shots against.",
                   "the scene's first"),
      friction_setting(),
      static_friction_setting(),
      rolling_resistance_setting(),
      restitution_setting(),
  });
}

std::vector<Setting> target_settings() {
  return all_live({point_setting("position", {10, 5, 0}, "Where its centre is."),
                   {.key = "kind",
                    .kind = Kind::choice,
                    .default_value = "hoop",
                    .choices = {"shuttlecock", "hoop", "balloon"},
                    .help = "A shuttlecock in a tree, a basketball hoop or a hot-air balloon."},
                   numeric_setting("tolerance", Unset{"by kind: 0.035, 0.2 or 2.5"},
                                   number_in(1e-4, 1e4, "m"), log_slider(0.01, 5),
                                   "It is a hit if the ball's centre comes nearer than this.")});
}

constexpr Range shot_range{.low = -1e15, .high = 1e15};

constexpr std::array<std::pair<std::string_view, double Firing::*>, 8> numbers{
    {{"heading", &Firing::heading},
     {"height", &Firing::height},
     {"speed", &Firing::speed},
     {"angle", &Firing::angle},
     {"mass", &Firing::mass},
     {"diameter", &Firing::diameter},
     {"drag", &Firing::drag},
     {"air_density", &Firing::air_density}}};
constexpr std::array<std::pair<std::string_view, Vec3 Firing::*>, 3> vectors{
    {{"foot", &Firing::foot}, {"gravity", &Firing::gravity}, {"wind", &Firing::wind}}};

double read_number(const Value& value) {
  return checked_number(value, shot_range);
}

Vec3 read_shot_vector(const Value& value) {
  return checked_vector(value, shot_range, "");
}

ShotPath read_path(const Value& list) {
  if (checked_list(list).empty() || list.list().size() > max_shot_points) {
    reject(list, fmt::format("a list of 1 to {} points", max_shot_points));
  }
  ShotPath path;
  for_each_item(list, [&](const Value& item) {
    const Value::List& parts = checked_list(item);
    if (parts.size() != 4) reject(item, "[t, x, y, z]");
    const double time = read_number(parts[0]);
    if (!path.empty() && time <= path.back().time) reject(item, "later than the point before it");
    path = path.with({time, {read_number(parts[1]), read_number(parts[2]), read_number(parts[3])}});
  });
  return path;
}

Shot read_shot(const Value& item) {
  std::vector<std::string_view> keys{"launcher", "number", "caught", "path"};
  for (const auto& [key, member] : numbers) keys.push_back(key);
  for (const auto& [key, member] : vectors) keys.push_back(key);
  const Value saved = checked_map(item, keys);
  const auto read_count = [](const Value& value) { return checked_integer(value, {1, 1e9}); };
  Shot shot{.launcher = read_member(saved, "launcher", checked_text),
            .number = static_cast<int>(read_member(saved, "number", read_count)),
            .path = read_member(saved, "path", read_path),
            .in_sand = read_member(saved, "caught", checked_flag)};
  for (const auto& [key, member] : numbers)
    shot.firing.*member = read_member(saved, key, read_number);
  for (const auto& [key, member] : vectors)
    shot.firing.*member = read_member(saved, key, read_shot_vector);
  return shot;
}

Value write_shot(const Shot& shot) {
  Value::Map saved{{"launcher", shot.launcher}, {"number", shot.number}, {"caught", shot.in_sand}};
  for (const auto& [key, member] : numbers) saved.emplace_back(key, shot.firing.*member);
  for (const auto& [key, member] : vectors) saved.emplace_back(key, to_value(shot.firing.*member));
  Value::List path;
  for (const auto& [time, at] : shot.path) path.emplace_back(Value::List{time, at.x, at.y, at.z});
  saved.emplace_back("path", std::move(path));
  return saved;
}

void read_shots(const Value& list, FeatureValues& values) {
  for_each_item(list, [&](const Value& item) {
    values.edit<Shots>().push_back(std::make_shared<const Shot>(read_shot(item)));
  });
}

Value write_shots(const FeatureValues& values) {
  Value::List list;
  for (const auto& shot : values.get<Shots>()) list.push_back(write_shot(*shot));
  return list.empty() ? Value() : Value(std::move(list));
}

}  // namespace

const ObjectType& launcher_type() {
  static const ObjectType type{
      .name = "launcher",
      .help = "Throws a ball when it is fired, and keeps a trail of each shot.",
      .settings = launcher_settings(),
      .build = build_launcher,
      .count_bodies = [](const Settings& /*settings*/) { return 1.0; },
      .fires = true};
  return type;
}

const ObjectType& target_type() {
  static const ObjectType type{
      .name = "target",
      .help = "A point for a launcher to aim at. Nothing collides with it.",
      .settings = target_settings(),
      .build = [](const Settings& /*settings*/, ObjectBuilder& /*builder*/) {}};
  return type;
}

// Half the smallest dimension of each.
double tolerance_of(const Settings& target) {
  constexpr std::array by_kind{0.035, 0.2, 2.5};
  return target.has("tolerance") ? target.number("tolerance") : by_kind.at(target.choice("kind"));
}

ShotPath ShotPath::with(const Point& point) const {
  ShotPath longer = *this;
  ++longer.size_;
  std::size_t expected = size_;
  if (size_ == buffer_->points.size() ||
      !buffer_->used.compare_exchange_strong(expected, longer.size_)) {
    longer.buffer_ = std::make_shared<Buffer>();
    longer.buffer_->points.resize(2 * longer.size_);
    longer.buffer_->used = longer.size_;
    std::ranges::copy(*this, longer.buffer_->points.begin());
  }
  longer.buffer_->points[size_] = point;
  return longer;
}

Vec3 Firing::forward() const {
  return {portable::cos(glm::radians(heading)), 0, 0 - portable::sin(glm::radians(heading))};
}

Vec3 Firing::velocity() const {
  const double up = glm::radians(angle);
  return speed * (portable::cos(up) * forward() + Vec3(0, portable::sin(up), 0));
}

SceneHooks projectile_scene_hooks() {
  return {
      .types = {&launcher_type(), &target_type()},
      .view_settings =
          {flag_setting("axes", true, "Draw labelled axes from the foot of the first launcher."),
           flag_setting(
               "hide_predictions", false,
               "Show a launcher's predicted flight only once it has been fired as it stands."),
           choice_setting(
               "experiment", {"flight", "speeds", "angles", "misses", "aim", "best-angle"},
               "Which of the projectile lab's experiments a launcher shows as a fan of curves.")},
      .saved = SceneHooks::SavedMember{"shots", read_shots, write_shots}};
}

}  // namespace taut
