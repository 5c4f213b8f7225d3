#pragma once

#include "app/model/actions.hpp"
#include "app/widgets/buttons.hpp"

namespace taut::app {

// A button that performs an action. What `style` leaves out comes from the action's declaration.
inline void action_button(Desk& desk, ActionId id, Button style) {
  const Action& declared = action(id);
  if (style.label.empty()) style.label = declared.label;
  if (style.help.empty()) style.help = declared.help;
  if (declared.is_on != nullptr && declared.is_on(desk)) style.emphasis = Emphasis::chosen;
  style.shortcut = declared.shortcut;
  if (button(style)) perform(desk, id);
}

inline void action_icon(Desk& desk, ActionId id, Icon icon) {
  action_button(desk, id, {.icon = icon, .emphasis = Emphasis::quiet, .show_label = false});
}

}  // namespace taut::app
