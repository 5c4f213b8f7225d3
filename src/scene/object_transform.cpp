// Objects are transformed through their settings, whose keys mean the same in every type.
#include "scene/object_transform.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <string>

#include "physics/math/elementary.hpp"
#include "scene/compounds.hpp"
#include "scene/objects/rope.hpp"

namespace taut {
namespace {

using Keys = std::initializer_list<std::string_view>;

const Keys position_keys = {"from",   "to",       "origin",    "center",  "position", "point",
                            "anchor", "anchor_a", "positions", "through", "at"};
const Keys span_keys = {"u", "v"};
const Keys direction_keys = {"normal", "axis", "travel", "force", "torque", "direction"};
const Keys size_keys = {"radius",       "length",   "size",      "height",
                        "points",       "scale",    "wheelbase", "track",
                        "wheel_radius", "diameter", "spacing",   "coil.radius"};

// Whether the setting is declared, applies, and is numeric: the `to` of a `tie` is a name.
bool uses(const Settings& settings, std::string_view key) {
  const Setting* setting = settings.find(key);
  if (setting == nullptr || setting->kind == Kind::text) return false;
  // A car's torque is a number, which has no direction.
  return (key != "torque" || setting->kind == Kind::vector) && applies(settings, *setting);
}

bool uses_any(const Settings& settings, Keys keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return uses(settings, key); });
}

template <typename Map>
Value mapped_vectors(const Value& value, const Map& map) {
  if (value.list().empty()) return value;
  if (value.list().front().is_number()) return to_value(round_for_saving(map(to_vector(value))));
  Value::List points;
  for (const Value& point : value.list()) points.push_back(mapped_vectors(point, map));
  return points;
}

Value scaled(const Value& value, double scale) {
  if (value.is_number()) return round_for_saving(value.number() * scale);
  return mapped_vectors(value, [&](const Vec3& vector) { return vector * scale; });
}

// Links that state their own lengths.
Value scaled_links(const Value& links, double scale) {
  Value::List result = links.list();
  for (Value& link : result) {
    for (const char* key : {"length", "min", "max"}) {
      if (link.is_map()) link = link.with(key, scaled(link.member(key), scale));
    }
  }
  return result;
}

// Euler angles in degrees, about x, then y, then z. In gimbal lock (y = ±90°), z is set to 0.
Vec3 euler_degrees(const Quat& rotation) {
  const glm::dmat3 m = mat3_cast(rotation);
  const double cos_y = std::sqrt(m[0].x * m[0].x + m[0].y * m[0].y);
  const double y = portable::atan2(-m[0].z, cos_y);
  if (cos_y < 1e-7) return degrees(Vec3(portable::atan2(-m[2].y, m[1].y), y, 0));
  return degrees(Vec3(portable::atan2(m[1].z, m[2].z), y, portable::atan2(m[0].y, m[0].x)));
}

bool is_a(const SceneObject& object, std::string_view type) {
  return object.type->name == type;
}

void transform_keys(SceneObject& object, const SimilarityTransform& transform,
                    const std::function<bool(std::string_view key)>& moves) {
  Settings settings = object.settings;
  const auto change = [&](Keys keys, const auto& make) {
    for (const std::string_view key : keys) {
      if (!uses(settings, key) || !settings.has(key) || !moves(key)) continue;
      const Value value = make(settings.value(key));
      if (value != settings.value(key)) settings.set(key, value);
    }
  };
  const auto change_vectors = [&](Keys keys, const auto& map) {
    change(keys, [&](const Value& value) { return mapped_vectors(value, map); });
  };
  const Quat& rotation = transform.rotation;
  change_vectors(position_keys, [&](const Vec3& point) { return transform.apply(point); });
  const bool is_rod = is_a(object, "rod");  // whose `points` are in the world
  if (is_rod) change_vectors({"points"}, [&](const Vec3& point) { return transform.apply(point); });
  change({"pin_box"}, [&](const Value& box) {
    const Aabb before{to_vector(box.list()[0]), to_vector(box.list()[1])};
    Aabb after{Vec3(infinity), Vec3(-infinity)};
    for (int i = 0; i < 8; ++i) {
      const Vec3 corner =
          transform.apply(mix(before.low, before.high, glm::bvec3(i & 1, i & 2, i & 4)));
      after = merged(after, {corner, corner});
    }
    return Value(
        Value::List{to_value(round_for_saving(after.low)), to_value(round_for_saving(after.high))});
  });
  change({"level"}, [&](const Value& level) {
    return Value(round_for_saving(level.number() + transform.translation.y));
  });
  if (rotation != SimilarityTransform{}.rotation || transform.scale != 1) {
    change_vectors(span_keys,
                   [&](const Vec3& span) { return rotation * (transform.scale * span); });
  }
  if (rotation != SimilarityTransform{}.rotation) {
    change_vectors(direction_keys, [&](const Vec3& direction) { return rotation * direction; });
    if (is_a(object, "path"))
      change_vectors({"points"}, [&](const Vec3& offset) { return rotation * offset; });
    change_vectors({"rotation"}, [&](const Vec3& old) {
      return euler_degrees(rotation * portable::euler_rotation(old));
    });
    change({"heading"}, [&](const Value& old) {
      const Vec3 facing =
          rotation * portable::rotation_about({0, 1, 0}, old.number()) * Vec3(1, 0, 0);
      return Value(round_for_saving(glm::degrees(portable::atan2(-facing.z, facing.x))));
    });
  }
  if (transform.scale != 1) {
    const Value points = is_rod ? settings.value("points") : Value();
    change(size_keys, [&](const Value& size) { return scaled(size, transform.scale); });
    if (is_rod) settings.set("points", points);
    change({"links"}, [&](const Value& links) { return scaled_links(links, transform.scale); });
    change({"parts"}, [&](const Value& parts) { return scaled_parts(parts, transform.scale); });
  }
  object.settings = settings;
}

// The objects that have been moved, by name.
using Moves = std::map<std::string, SimilarityTransform, std::less<>>;

// `particle`, which has not been moved, is attached to a point that has. A rope's end goes along on
// its own, and an object with no pins goes whole.
void pull_particle(Scene& scene, const Topology& built, Index particle,
                   const SimilarityTransform& transform, Moves& moves) {
  const Index index = built.particles[particle].object;
  SceneObject& owner = scene.objects[index];
  const std::vector<Index>& particles = built.objects[index].particles;
  if (!is_laid_between_ends(owner)) {
    const auto pinned = [&](Index i) { return built.particles[i].pinned; };
    const SimilarityTransform shift{.translation =
                                        transform.apply(built.particles[particle].rest_position) -
                                        built.particles[particle].rest_position};
    if (std::ranges::none_of(particles, pinned) && moves.emplace(owner.name, shift).second)
      transform_object(owner, shift);
  } else if (particle == particles.front() || particle == particles.back()) {
    move_rope_end(owner, particle == particles.back(),
                  round_for_saving(transform.apply(built.particles[particle].rest_position)));
  }
}

void move_attached(Scene& scene, const Topology& built, const SimilarityTransform& transform,
                   Moves& moves) {
  const Moves selected = moves;
  for (const Attachment& attachment : built.attachments) {
    const Particle& attached = built.particles[attachment.particle];
    if (built.objects[attached.object].is_spring) continue;  // its ends follow their carriers
    const Index other = built.object_of(attachment.other);
    const bool other_moved = selected.contains(built.objects[other].name);
    if (other_moved == selected.contains(built.objects[attached.object].name)) continue;
    if (other_moved) {
      pull_particle(scene, built, attachment.particle, transform, moves);
    } else if (attachment.other.body == no_index) {
      pull_particle(scene, built, attachment.other.particles[0], transform, moves);
    } else if (!built.bodies[attachment.other.body].is_static &&
               (built.objects[other].figure == nullptr ||
                is_laid_between_ends(scene.objects[attached.object]))) {
      const SimilarityTransform shift{.translation = transform.apply(attached.rest_position) -
                                                     attached.rest_position};
      if (moves.emplace(built.objects[other].name, shift).second)
        transform_object(scene.objects[other], shift);
    }
  }
}

// The name of the object on which a key's point or direction lies; null for the world. It is the
// first that the settings name, except for the far end of something that has two.
const Value& carrier_of(const Settings& settings, std::string_view key) {
  const bool far_end =
      key == "to" || (key == "anchor" && uses(settings, "anchor_a") && settings.has("b"));
  if (far_end && settings.find("b") != nullptr) return settings.value("b");
  return settings.value(std::ranges::find_if(settings.declarations(), &Setting::names_object)->key);
}

void follow_carriers(SceneObject& object, const Moves& moves) {
  const Settings before = object.settings;
  for (const Setting& setting : before.declarations()) {
    if (!setting.names_object || !before.has(setting.key)) continue;
    const Value& name = before.value(setting.key);
    const auto moved = moves.find(name.string());
    if (moved == moves.end()) continue;
    transform_keys(object, moved->second, [&](std::string_view key) {
      const bool is_size = std::ranges::find(size_keys, key) != size_keys.end();
      const bool keeps_direction = (key == "force" || key == "torque") && !before.flag("local");
      return !is_size && !keeps_direction && &carrier_of(before, key) == &name;
    });
  }
}

}  // namespace

double round_for_saving(double number) {
  return std::round(number * 1e6) / 1e6 + 0.0;  // the sum turns -0 into 0
}

Vec3 round_for_saving(const Vec3& vector) {
  return {round_for_saving(vector.x), round_for_saving(vector.y), round_for_saving(vector.z)};
}

Vec3 SimilarityTransform::apply(const Vec3& point) const {
  return pivot + translation + rotation * (scale * (point - pivot));
}

SupportedTransforms supported_transforms(const SceneObject& object) {
  const Settings& settings = object.settings;
  if (is_a(object, "path")) return {};
  const bool has_extent = uses_any(settings, {"from", "u", "positions"});
  SupportedTransforms supported{
      .can_translate = uses_any(settings, position_keys) || uses(settings, "level"),
      .can_rotate = glm::bvec3(has_extent || uses(settings, "rotation") ||
                               uses_any(settings, direction_keys)),
      .can_scale = has_extent || uses_any(settings, size_keys) || uses(settings, "parts")};
  if (uses(settings, "heading")) supported.can_rotate.y = true;
  return supported;
}

std::optional<Vec3> position_of(const SceneObject& object) {
  const Settings& settings = object.settings;
  if (is_a(object, "rod") && !settings.value("points").list().empty())
    return to_vector(settings.value("points").list().front());
  for (const std::string_view key : position_keys) {
    if (uses(settings, key) && settings.has(key) && settings.find(key)->kind == Kind::vector)
      return settings.vector(key);
  }
  if (uses(settings, "level")) return Vec3(0, settings.number("level"), 0);
  return std::nullopt;
}

void transform_object(SceneObject& object, const SimilarityTransform& transform) {
  transform_keys(object, transform, [](std::string_view /*key*/) { return true; });
}

void move_rope_end(SceneObject& rope, bool last, const Vec3& point) {
  Settings& settings = rope.settings;
  const auto span = [&] { return polyline_length(rope_path(settings)); };
  const double before = span();
  settings.set(last ? "to" : "from", to_value(point));
  if (uses(settings, "length") && settings.has("length") && before > 0 && span() > 0 &&
      span() != before) {
    settings.set("length", std::ceil(1e6 * settings.number("length") * span() / before) / 1e6);
  }
}

void transform_with_attachments(Scene& scene, const Topology& built, std::span<const Index> objects,
                                const SimilarityTransform& transform) {
  Moves moves;
  for (const Index i : objects) {
    if (moves.emplace(scene.objects[i].name, transform).second)
      transform_object(scene.objects[i], transform);
  }
  move_attached(scene, built, transform, moves);
  for (SceneObject& object : scene.objects) {
    if (object.type->connects && !moves.contains(object.name)) follow_carriers(object, moves);
  }
}

}  // namespace taut
