#include "scene/objects/shape_settings.hpp"

#include <fmt/format.h>

#include "io/json.hpp"
#include "physics/geometry/compound.hpp"
#include "scene/objects/rigid_object.hpp"

namespace taut {
namespace {

CentredHull hull_of(const Value& list) {
  if (list.list().size() > max_hull_points) {
    throw SceneError(
        "points", list,
        fmt::format("there are {}, past the limit of {}", list.list().size(), max_hull_points));
  }
  std::optional<Hull> hull = convex_hull(read_items(list, to_vector));
  if (!hull) throw SceneError("points", list, "must include four that are not in one plane");
  return centre_hull(std::move(*hull));
}

Value wedge_points() {
  Value::List points;
  for (const double z : {-0.5, 0.5}) {
    for (const Vec3& corner : {Vec3(-0.5, -0.25, z), Vec3(0.5, -0.25, z), Vec3(0, 0.5, z)}) {
      points.push_back(to_value(corner));
    }
  }
  return points;
}

Value dumbbell_parts() {
  const auto ball = [](double x) {
    return Value::Map{{"shape", "sphere"}, {"radius", 0.2}, {"position", to_value({x, 0, 0})}};
  };
  const Value::Map bar{
      {"shape", "cylinder"}, {"radius", 0.05}, {"length", 0.8}, {"rotation", to_value({0, 0, 90})}};
  return Value::List{ball(-0.4), ball(0.4), bar};
}

std::vector<Setting> convex_settings() {
  constexpr double min_size = 1e-4;
  constexpr double max_size = 1e6;
  return {
      {.key = "shape",
       .kind = Kind::choice,
       .default_value = "box",
       .choices = {"sphere", "box", "capsule", "cylinder", "hull"},  // in the order of ShapeKind
       .help = "Its shape. The density is uniform."},
      only_where("shape", {"sphere", "capsule", "cylinder"},
                 as_live(numeric_setting("radius", 0.5, number_in(min_size, max_size, "m"),
                                         log_slider(0.01, 5), "Half its thickness."))),
      only_where("shape", {"capsule", "cylinder"},
                 as_live(numeric_setting(
                     "length", 1, number_in(min_size, max_size, "m"), log_slider(0.01, 10),
                     "The length of the straight part, which runs along its own y."))),
      only_where(
          "shape", {"box"},
          as_live(numeric_setting("size", to_value(Vec3(1)), vector_in(min_size, max_size, "m"),
                                  linear_slider(0.02, 5), "The lengths of its edges."))),
      {.key = "points",
       .kind = Kind::points,
       .unit = "m",
       .default_value = wedge_points(),
       .when = "shape",
       .when_in = {"hull"},
       .help = "Its shape is the convex hull of these 4 to 256 points."},
      point_setting(
          "position", Vec3(0),
          "Where its centre starts; for a hull or a compound, the origin of its points or parts."),
      rotation_setting()};
}

Settings settings_of_part(const Value& item) {
  static const std::vector<Setting> declarations = convex_settings();
  Settings part(declarations);
  const Value spelled = checked_map(item, names_of(declarations, &Setting::key));
  for (const auto& [key, value] : spelled.map()) part.set(key, value);
  for (const auto& [key, value] : part.given().map()) {
    if (applies(part, *part.find(key))) continue;
    throw SceneError(
        key, value,
        fmt::format("applies only where {}; here it is {}", describe_condition(*part.find(key)),
                    to_json(part.value("shape"))));
  }
  return part;
}

Value checked_part(const Value& item) {
  return Value(settings_of_part(item).given()).at_line(item.line());
}

CentredHull compound_of(const Value& list) {
  if (list.list().empty() || list.list().size() > max_compound_parts) {
    throw SceneError(
        "parts", list,
        fmt::format("there are {}, and must be 1 to {}", list.list().size(), max_compound_parts));
  }
  return centre_compound(under_key("parts", list.line(), [&] {
    return read_items(list,
                      [](const Value& item) { return placed_shape_of(settings_of_part(item)); });
  }));
}

}  // namespace

std::vector<Setting> shape_settings() {
  std::vector<Setting> settings = convex_settings();
  settings.front().choices.emplace_back("compound");
  settings.insert(
      settings.end() - 2,
      {.key = "parts",
       .kind = Kind::items,
       .default_value = dumbbell_parts(),
       .when = "shape",
       .when_in = {"compound"},
       .checked_item = checked_part,
       .item_form = R"(`{"shape", its keys, "position", "rotation"}`)",
       .help = "Its shape is the union of these 1 to 256 shapes. Where they overlap counts once."});
  return settings;
}

ShapePart placed_shape_of(const Settings& settings) {
  Shape shape{.kind = static_cast<ShapeKind>(settings.choice("shape"))};
  const Pose pose = starting_pose(settings);
  if (shape.kind == ShapeKind::hull || shape.kind == ShapeKind::compound) {
    const CentredHull centred = shape.kind == ShapeKind::hull
                                    ? hull_of(settings.value("points"))
                                    : compound_of(settings.value("parts"));
    return {.shape = centred.shape, .pose = centred_pose(pose, centred)};
  }
  if (shape.kind == ShapeKind::box) {
    shape.half_size = settings.vector("size") / 2.0;
  } else {
    shape.radius = settings.number("radius");
    if (shape.kind != ShapeKind::sphere) shape.half_length = settings.number("length") / 2;
  }
  return {.shape = shape, .pose = pose};
}

}  // namespace taut
