#pragma once

#include "app/tools/tool.hpp"

namespace taut::app {

// Pins the nearest particle, or fixes a body, where it is; or frees it.
class PinTool : public Tool {
 public:
  [[nodiscard]] std::string_view hint() const override {
    return "Click a particle or a body to fix it, and again to free it";
  }
  void press(Session& session, const Pointer& pointer) override;
};

}  // namespace taut::app
