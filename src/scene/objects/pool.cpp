#include "scene/checks.hpp"
#include "scene/object_builder.hpp"
#include "scene/object_type.hpp"

namespace taut {
namespace {

void build_pool(const Settings& settings, ObjectBuilder& builder) {
  if (builder.topology().pool)
    throw SceneError("", {}, "is a second pool, and a scene has one at most");
  builder.add_pool({.level = settings.number("level"), .density = settings.number("density")});
}

}  // namespace

const ObjectType& pool_type() {
  static const ObjectType type{
      .name = "pool",
      .help =
          "Still water below a level, with no walls. It lifts bodies, solids, rods and closed "
          "surfaces, such as balloons.\nIt slows only what has `drag`.",
      .settings = all_live(
          {numeric_setting("level", 0, number_in(-1e8, 1e8, "m"), linear_slider(-5, 5),
                           "The height of its surface."),
           numeric_setting(
               "density", 1000, number_in(1e-3, 1e6, "kg/m³"), log_slider(500, 14'000),
               "Fresh water is 1,000, sea water 1,025, oil about 900 and mercury 13,500.")}),
      .build = build_pool};
  return type;
}

}  // namespace taut
