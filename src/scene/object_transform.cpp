// Objects are transformed through their settings, whose keys mean the same in every type.
#include "scene/object_transform.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <set>

namespace taut {
namespace {

using Keys = std::initializer_list<std::string_view>;

const Keys position_keys = {"from",  "to",     "origin",   "center",   "position",
                            "point", "anchor", "anchor_a", "positions"};
const Keys span_keys = {"u", "v"};
const Keys direction_keys = {"normal", "axis", "travel"};
const Keys size_keys = {"radius", "length",    "size",  "height",       "points",
                        "scale",  "wheelbase", "track", "wheel_radius", "diameter"};

// Whether the setting is declared, applies, and is numeric: the `to` of a `tie` is a name.
bool uses(const Settings& settings, std::string_view key) {
  const Setting* setting = settings.find(key);
  return setting != nullptr && setting->kind != Kind::text && applies(settings, *setting);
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
  const double cos_y = std::hypot(m[0].x, m[0].y);
  const double y = std::atan2(-m[0].z, cos_y);
  if (cos_y < 1e-7) return degrees(Vec3(std::atan2(-m[2].y, m[1].y), y, 0));
  return degrees(Vec3(std::atan2(m[1].z, m[2].z), y, std::atan2(m[0].y, m[0].x)));
}

bool is_a(const SceneObject& object, std::string_view type) {
  return object.type->name == type;
}

// Does nothing to a particle that is not the end of a rope.
void move_if_rope_end(Scene& scene, const Topology& built, Index particle, const Vec3& point) {
  const Index owner = built.particles[particle].object;
  const std::vector<Index>& particles = built.objects[owner].particles;
  if (!is_a(scene.objects[owner], "rope")) return;
  if (particle == particles.front() || particle == particles.back()) {
    move_rope_end(scene.objects[owner], particle == particles.back(), round_for_saving(point));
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
  SupportedTransforms supported{.can_translate = uses_any(settings, position_keys),
                                .can_rotate = glm::bvec3(has_extent || uses(settings, "rotation") ||
                                                         uses_any(settings, direction_keys)),
                                .can_scale = has_extent || uses_any(settings, size_keys)};
  if (uses(settings, "heading")) supported.can_rotate.y = true;
  return supported;
}

void transform_object(SceneObject& object, const SimilarityTransform& transform) {
  Settings settings = object.settings;
  const auto change = [&](Keys keys, const auto& make) {
    for (const std::string_view key : keys) {
      if (!uses(settings, key) || !settings.has(key)) continue;
      const Value value = make(settings.value(key));
      if (value != settings.value(key)) settings.set(key, value);
    }
  };
  const auto change_vectors = [&](Keys keys, const auto& map) {
    change(keys, [&](const Value& value) { return mapped_vectors(value, map); });
  };
  const Quat& rotation = transform.rotation;
  change_vectors(position_keys, [&](const Vec3& point) { return transform.apply(point); });
  if (rotation != SimilarityTransform{}.rotation || transform.scale != 1) {
    change_vectors(span_keys,
                   [&](const Vec3& span) { return rotation * (transform.scale * span); });
  }
  if (rotation != SimilarityTransform{}.rotation) {
    change_vectors(direction_keys, [&](const Vec3& direction) { return rotation * direction; });
    change_vectors({"rotation"},
                   [&](const Vec3& old) { return euler_degrees(rotation * Quat(radians(old))); });
    change({"heading"}, [&](const Value& old) {
      const Vec3 facing = rotation * Quat(Vec3(0, glm::radians(old.number()), 0)) * Vec3(1, 0, 0);
      return Value(round_for_saving(glm::degrees(std::atan2(-facing.z, facing.x))));
    });
  }
  if (transform.scale != 1) {
    change(size_keys, [&](const Value& size) { return scaled(size, transform.scale); });
    change({"links"}, [&](const Value& links) { return scaled_links(links, transform.scale); });
  }
  object.settings = settings;
}

void move_rope_end(SceneObject& rope, bool last, const Vec3& point) {
  Settings& settings = rope.settings;
  const auto span = [&] { return distance(settings.vector("from"), settings.vector("to")); };
  const double before = span();
  settings.set(last ? "to" : "from", to_value(point));
  if (settings.has("length") && before > 0 && span() > 0 && span() != before) {
    settings.set("length", std::ceil(1e6 * settings.number("length") * span() / before) / 1e6);
  }
}

void transform_with_attachments(Scene& scene, const Topology& built, Index object,
                                const SimilarityTransform& transform) {
  transform_object(scene.objects[object], transform);
  std::set<Index> moved{object};
  for (const Attachment& attachment : built.attachments) {
    const Index other = built.object_of(attachment.other);
    const Particle& attached = built.particles[attachment.particle];
    const Vec3 point = transform.apply(attached.rest_position);
    if (other == object && attached.object != object) {
      move_if_rope_end(scene, built, attachment.particle, point);
    } else if (other != object && attached.object == object) {
      if (attachment.other.body == no_index) {
        move_if_rope_end(scene, built, attachment.other.particles[0], point);
      } else if (!built.bodies[attachment.other.body].is_static && moved.insert(other).second) {
        transform_object(scene.objects[other], {.translation = point - attached.rest_position});
      }
    }
  }
  const Value name = scene.objects[object].name;
  for (SceneObject& joint : scene.objects) {
    // A joint to the world moves with the body. A joint between two bodies moves with `a`.
    if (is_a(joint, "joint") && joint.settings.value("a") == name)
      transform_object(joint, transform);
  }
}

}  // namespace taut
