#include "app/panels/object_panels.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "app/panels/throw_controls.hpp"
#include "app/widgets/buttons.hpp"

namespace taut::app {
namespace {

struct ObjectPanel {
  std::string_view type;
  void (*draw)(Desk&) = nullptr;  // once, if the scene has an object of the type
};

const std::initializer_list<ObjectPanel> object_panels = {{"launcher", draw_throw_compactly}};

}  // namespace

void draw_object_panels(Desk& desk) {
  for (const ObjectPanel& panel : object_panels) {
    const auto fits = [&](const SceneObject& object) { return object.type->name == panel.type; };
    if (std::ranges::none_of(desk.session.comparison.scene().objects, fits)) continue;
    const IdScope id(panel.type);
    panel.draw(desk);
    rule();
  }
}

}  // namespace taut::app
