#include "scene/resolution.hpp"

#include "physics/geometry/closest_points.hpp"
#include "scene/build.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

World built_alone(const Scene& scene, SceneObject object) {
  for (const std::string_view key : {"pins", "loads", "clamps"}) {
    if (object.settings.find(key) != nullptr) object.settings.set(key, {});
  }
  return build_world({.objects = {std::move(object)}, .assets = scene.assets});
}

class Renumbering {
 public:
  Renumbering(World before, World after) : before_(std::move(before)), after_(std::move(after)) {}

  // One that counts from the end still does.
  [[nodiscard]] Value particle(const Value& number) const {
    const std::vector<Vec3>& places = after_.state.position;
    const Vec3& place = before_.state.position[old_index(number)];
    const auto nearest = std::ranges::min_element(
        places, {}, [&](const Vec3& each) { return distance(each, place); });
    return static_cast<double>(nearest - (number.number() < 0 ? places.end() : places.begin()));
  }

  // A row or a face stays whole: it gains the particles on the links and triangles between its old
  // ones.
  [[nodiscard]] Value particles(const Value& numbers) const {
    std::vector<bool> was_listed(before_.state.position.size());
    std::vector<bool> is_listed(after_.state.position.size());
    Value::List list;
    const auto add = [&](const Value& number) {
      const Index i = particle_index(number, is_listed.size(), "pins");
      if (!is_listed[i]) list.push_back(number);
      is_listed[i] = true;
    };
    for (const Value& number : numbers.list()) {
      was_listed[old_index(number)] = true;
      add(particle(number));
    }
    for (const Link& link : before_.topology->links) {
      const Vec3& start = before_.state.position[link.a];
      const Vec3 along = before_.state.position[link.b] - start;
      for (Index i = 0; was_listed[link.a] && was_listed[link.b] && i < is_listed.size(); ++i) {
        if (length(offset_from_segment(along, after_.state.position[i] - start)) <
            1e-6 * length(along))
          add(static_cast<double>(i));
      }
    }
    for (const auto& [a, b, c] : before_.topology->triangles) {
      const Vec3& start = before_.state.position[a];
      const Vec3 u = before_.state.position[b] - start;
      const Vec3 v = before_.state.position[c] - start;
      for (Index i = 0; was_listed[a] && was_listed[b] && was_listed[c] && i < is_listed.size();
           ++i) {
        if (length(offset_from_triangle(u, v, after_.state.position[i] - start)) < 1e-6 * length(u))
          add(static_cast<double>(i));
      }
    }
    return list;
  }

 private:
  [[nodiscard]] Index old_index(const Value& number) const {
    return particle_index(number, before_.state.position.size(), "pins");
  }

  World before_;
  World after_;
};

}  // namespace

bool is_resolution(const Setting& setting) {
  constexpr std::array<std::string_view, 5> keys{"particles", "columns", "rows", "subdivisions",
                                                 "spacing"};
  return setting.kind <= Kind::integer && std::ranges::count(keys, setting.key) > 0;
}

void change_resolution(Scene& scene, Index object, std::string_view key, const Value& value) {
  SceneObject& changed = scene.objects[object];
  World before = built_alone(scene, changed);
  changed.settings.set(key, value);
  const Renumbering renumbering(std::move(before), built_alone(scene, changed));

  const auto renumber = [&](Settings& settings, std::string_view numbers) {
    const Value given = settings.given().member(numbers);
    if (!given.is_null())
      settings.set(numbers,
                   given.is_list() ? renumbering.particles(given) : renumbering.particle(given));
  };
  renumber(changed.settings, "pins");
  if (const Value loads = changed.settings.given().member("loads"); !loads.is_null()) {
    changed.settings.set("loads", write_items(loads.list(), [&](const Value& load) {
                           return load.with("particle",
                                            renumbering.particle(load.member("particle")));
                         }));
  }
  if (const Value clamps = changed.settings.given().member("clamps"); !clamps.is_null()) {
    changed.settings.set("clamps", write_items(clamps.list(), [&](const Value& end) {
                           return renumbering.particle(end);
                         }));
  }
  for (SceneObject& other : scene.objects) {
    if (!other.type->connects) continue;
    const auto names_it = [&](std::string_view name) {
      return other.settings.given().member(name) == Value(changed.name);
    };
    if (names_it("object")) renumber(other.settings, "particle");
    if (names_it("object")) renumber(other.settings, "particles");
    if (names_it("to")) renumber(other.settings, "to_particle");
  }
}

}  // namespace taut
