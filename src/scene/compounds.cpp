#include "scene/compounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <set>

#include "physics/math/elementary.hpp"
#include "scene/checks.hpp"
#include "scene/edits.hpp"
#include "scene/object_transform.hpp"
#include "scene/objects/shape_settings.hpp"
#include "scene/references.hpp"

namespace taut {
namespace {

// A part has the keys of a body, and is transformed as one.
Value transformed_part(const Value& part, const SimilarityTransform& transform) {
  SceneObject body = make_object("body", part.map());
  transform_object(body, transform);
  return as_written(body.settings);
}

// Appends a body's shapes, about `origin` and in the world's axes.
void append_parts(const Settings& body, const Vec3& origin, Value::List& parts) {
  if (body.text("shape") == "compound") {
    const SimilarityTransform placing{
        .translation = body.vector("position") - origin,
        .rotation = portable::euler_rotation(body.vector("rotation"))};
    for (const Value& part : body.value("parts").list())
      parts.push_back(transformed_part(part, placing));
    return;
  }
  Value::Map part;
  for (const Setting& setting : shape_settings()) {
    if (applies(body, setting)) part.emplace_back(setting.key, body.value(setting.key));
  }
  parts.push_back(transformed_part(part, {.translation = -origin}));
}

Settings combined_settings(const Scene& scene, std::span<const Index> objects) {
  double mass = 0;
  Vec3 moment(0);
  Vec3 momentum(0);
  Vec3 spin(0);
  bool fixed = false;
  for (const Index i : objects) {
    const Settings& body = scene.objects[i].settings;
    mass += body.number("mass");
    moment += body.number("mass") * body.vector("position");
    momentum += body.number("mass") * body.vector("velocity");
    spin += body.number("mass") * body.vector("spin");
    fixed = fixed || body.flag("fixed");
  }
  const Vec3 origin = round_for_saving(moment / mass);
  Value::List parts;
  for (const Index i : objects) append_parts(scene.objects[i].settings, origin, parts);
  if (parts.size() > max_compound_parts) {
    throw InputError(fmt::format("they have {} parts, and a compound holds at most {}",
                                 parts.size(), max_compound_parts));
  }

  Settings settings = scene.objects[objects.front()].settings;
  for (const Setting& setting : shape_settings()) settings.set(setting.key, {});
  settings.set("shape", "compound");
  settings.set("parts", parts);
  settings.set("position", to_value(origin));
  settings.set("mass", mass);
  for (const auto& [key, sum] : {std::pair("velocity", momentum), std::pair("spin", spin)})
    settings.set(key, sum == Vec3(0) ? Value() : to_value(round_for_saving(sum / mass)));
  if (fixed) settings.set("fixed", true);
  return settings;
}

// The points of a joint, a spring or a force are by default the centres of its bodies, which are
// about to change.
void write_out_anchors(const Scene& scene, SceneObject& object,
                       const std::set<std::string>& names) {
  Settings& settings = object.settings;
  const auto write_out = [&](std::string_view end, std::string_view key) {
    if (!settings.has(end) || !names.contains(settings.text(end))) return;
    if (settings.has(key) || !applies(settings, *settings.find(key))) return;
    const Settings& body = scene.objects[index_of(scene, settings.text(end)).value_or(0)].settings;
    settings.set(key, to_value(round_for_saving(placed_shape_of(body).pose.position)));
  };
  if (object.type->name == "force") write_out("object", "at");
  if (object.type->name == "spring") {
    write_out("a", "from");
    write_out("b", "to");
  }
  if (object.type->name != "joint") return;
  const bool is_rod = settings.text("kind") == "distance";
  write_out("a", is_rod ? "anchor_a" : "anchor");
  if (is_rod) write_out("b", "anchor");
}

}  // namespace

bool can_combine(const Scene& scene, std::span<const Index> objects) {
  const std::set<Index> distinct(objects.begin(), objects.end());
  return objects.size() > 1 && distinct.size() == objects.size() &&
         std::ranges::all_of(objects,
                             [&](Index i) { return scene.objects.at(i).type->name == "body"; });
}

Index combine_bodies(Scene& scene, std::span<const Index> objects) {
  if (!can_combine(scene, objects)) throw InputError("only two or more bodies can be combined");
  const Settings combined = combined_settings(scene, objects);
  const std::string name = scene.objects[objects.front()].name;
  std::set<std::string> names;
  for (const Index i : objects) names.insert(scene.objects[i].name);

  std::set<std::string> removed = names;
  removed.erase(name);
  // A gear goes with a hinge that the compound replaces.
  for (const Index i : with_connections(scene, objects)) {
    const Settings& settings = scene.objects[i].settings;
    if (scene.objects[i].type->name != "joint" || !settings.has("b")) continue;
    for (const Index dependant : with_dependants(scene, {&i, 1}))
      removed.insert(scene.objects[dependant].name);
  }
  for (SceneObject& object : scene.objects) {
    write_out_anchors(scene, object, names);
    int references = 0;
    for (const Setting& setting : object.settings.declarations()) {
      if (!setting.names_object || !object.settings.has(setting.key) ||
          !names.contains(object.settings.text(setting.key)))
        continue;
      object.settings.set(setting.key, name);
      ++references;
    }
    if (references > 1) removed.insert(object.name);
  }
  scene.objects[objects.front()].settings = combined;
  for (const std::string& each : removed) {
    if (const std::optional<Index> index = index_of(scene, each))
      remove_objects(scene, {&*index, 1});
  }
  return index_of(scene, name).value_or(no_index);
}

Value scaled_parts(const Value& parts, double scale) {
  return write_items(parts.list(),
                     [&](const Value& part) { return transformed_part(part, {.scale = scale}); });
}

}  // namespace taut
