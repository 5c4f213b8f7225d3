#pragma once

#include "app/tools/tool.hpp"

namespace taut::app {

// Sets off a blast just under what is clicked, with a strength that suits the size of the view.
class BlastTool : public Tool {
 public:
  [[nodiscard]] std::string_view hint() const override {
    return "Click to set off a blast; zoom out for a bigger one";
  }
  void press(Session& session, const Pointer& pointer) override;
};

}  // namespace taut::app
