// A text in the scene. It adds nothing to the world: render/labels.cpp draws it from its settings.
#include <fmt/format.h>

#include "scene/colors.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

Value checked_label_text(const Value& value) {
  constexpr std::size_t max_bytes = 500;
  if (value.string().size() > max_bytes) reject(value, fmt::format("at most {} bytes", max_bytes));
  return value;
}

void build_label(const Settings& settings, ObjectBuilder& builder) {
  if (!settings.has("object")) return;
  const Object& followed = builder.find_object(settings.value("object"), "object");
  if (followed.particles.empty() && followed.bodies.empty())
    throw setting_error(settings, "object", "must name a body or an object of particles");
}

}  // namespace

const ObjectType& label_type() {
  static const ObjectType type{
      .name = "label",
      .help = "A text in the scene, which also shows in pictures and videos.",
      .settings = all_live({
          {.key = "text",
           .kind = Kind::text,
           .default_value = "Label",
           .checked_item = checked_label_text,
           .help = "What it says."},
          color_setting(),
          name_setting("object", "It moves as the centre of mass of this object does.",
                       "it stays put"),
          point_setting("position", Vec3(0), "The point that it starts above."),
      }),
      .build = build_label,
      .connects = true};
  return type;
}

}  // namespace taut
