#include "app/tools/pin.hpp"

#include <fmt/core.h>

namespace taut::app {

void PinTool::press(Session& session, const Pointer& pointer) {
  const std::optional<Pick> picked = pointer.pick_in(session);
  if (!picked) return;
  const Topology& topology = *session.comparison.pane(pointer.pane).world().topology;
  if (picked->part != Pick::Part::body) {
    const bool pinned = topology.particles[picked->particle].pinned;
    session.comparison.apply(Pin{picked->particle, !pinned}, pointer.pane);
    return;
  }
  if (topology.objects[picked->object].figure != Figure::plain) {
    session.notices.tell("A part of a ragdoll or a car cannot be fixed. Hold it with Grab.");
    return;
  }
  if (session.comparison.scene().objects[picked->object].settings.find("fixed") == nullptr) {
    session.notices.tell("A launcher's ball cannot be fixed. Clear puts it back.");
    return;
  }
  const std::string name = topology.objects[picked->object].name;
  const bool fixed = !topology.bodies[picked->grip.body].fixed;
  session.comparison.apply(Change{name + ".fixed", fixed});
  session.notices.tell(fmt::format("{} {}.", fixed ? "Fixed" : "Freed", name));
}

}  // namespace taut::app
