#pragma once

#include "app/tools/tool.hpp"

namespace taut::app {

// A click shoves a thing away from the viewer. A drag aims the shove, and sets its strength.
class PushTool : public Tool {
 public:
  [[nodiscard]] std::string_view hint() const override {
    return "Click something to shove it, or drag from it to aim";
  }
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  [[nodiscard]] std::optional<Vec2> aims_from() const override;

 private:
  std::optional<Pick> picked_;
  Pointer pressed_;
  Vec3 velocity_{0};  // that the thing is to gain
};

}  // namespace taut::app
