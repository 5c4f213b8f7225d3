#include "scene/objects/rigid_object.hpp"
#include "scene/objects/shape_settings.hpp"

namespace taut {
namespace {

void build_body(const Settings& settings, ObjectBuilder& builder) {
  const ShapePart placed = placed_shape_of(settings);
  add_solid(settings, placed.shape, placed.pose, settings.flag("fixed"), builder);
}

std::vector<Setting> body_settings() {
  return {
      total_mass_setting(0.01, "Its total mass."),
      velocity_setting("The starting velocity of its centre of mass."),
      spin_setting(),
      fixed_setting(),
      kinematic_setting(),
      friction_setting(),
      static_friction_setting(),
      rolling_resistance_setting(),
      restitution_setting(),
      drag_setting(),
      color_setting(),
      free_body_setting(),
  };
}

}  // namespace

const ObjectType& body_type() {
  static const ObjectType type{
      .name = "body",
      .help = "A rigid solid: a sphere, box, capsule, cylinder, convex hull, or compound of those.",
      .settings = join_settings({shape_settings(), body_settings()}),
      .build = build_body,
      .count_bodies = [](const Settings& /*settings*/) { return 1.0; }};
  return type;
}

}  // namespace taut
