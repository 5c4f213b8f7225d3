#pragma once

#include "app/tools/tool.hpp"

namespace taut::app {

// Pins the nearest particle where it is, or frees it.
class PinTool : public Tool {
 public:
  [[nodiscard]] std::string_view hint() const override {
    return "Click a particle to pin it, or a pin to free it";
  }

  void press(Session& session, const Pointer& pointer) override {
    const std::optional<Pick> picked = pointer.pick_in(session);
    if (!picked) return;
    const Topology& topology = *session.comparison.pane(pointer.pane).world().topology;
    const bool pinned = topology.particles[picked->particle].pinned;
    session.comparison.apply(Pin{picked->particle, !pinned}, pointer.pane);
  }
};

}  // namespace taut::app
