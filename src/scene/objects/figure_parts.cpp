#include "scene/objects/figure_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "scene/checks.hpp"
#include "scene/object_type.hpp"

namespace taut {
namespace {

std::vector<Index> parts_named(const Object& object, const Value& part) {
  if (object.figure == nullptr) {
    throw SceneError("", part,
                     fmt::format("{} has no parts to choose from", json_string(object.name)));
  }
  std::vector<std::string> names(object.bodies.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = object.figure->part_name(i);
  std::vector<std::string_view> distinct(names.begin(), names.end());
  sort_distinct(distinct);
  const std::string_view wanted = distinct[checked_name(part.string(), part, distinct, "part")];
  std::vector<Index> bodies;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == wanted) bodies.push_back(object.bodies[i]);
  }
  return bodies;
}

}  // namespace

Setting part_setting() {
  return {.key = "part",
          .kind = Kind::text,
          .unset = "the nearest",
          .help = R"(Which part of a car or a ragdoll is held, such as "chassis" or "left hand". )"
                  "Otherwise it is the one whose surface is nearest."};
}

Index nearest_part(const Topology& topology, const Object& object, const Vec3& point,
                   const Value& part) {
  const std::vector<Index> bodies =
      part.is_null() ? object.bodies
                     : under_key("part", 0, [&] { return parts_named(object, part); });
  return std::ranges::min(bodies, {}, [&](Index index) {
    const Body& body = topology.bodies[index];
    return PosedShape(body.shape, body.initial_pose).signed_distance(point).distance;
  });
}

}  // namespace taut
