#pragma once

#include <cstdint>

#include "app/hooks.hpp"
#include "app/tools/tool.hpp"

namespace taut::app {

// A click selects; a drag pulls, and throws on release.
class GrabTool : public Tool {
 public:
  GrabTool() : Tool("Drag to pull, let go to throw, click to select") {}
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;

 private:
  std::optional<Pick> picked_;
  std::optional<Handle> handle_;
  Vec2 to_handle_{0};  // pixels from the pointer
  Vec2 pressed_at_{0};
  Vec3 offset_{0};  // from the pointer to the grabbed point, so that it does not jump
  bool dragging_ = false;
};

// The nearest handle within reach of the pointer.
std::optional<Handle> find_handle(const Session& session, const Pointer& pointer);

// Pins particles or makes a body static, in place; or frees them. A drag from a particle is a brush
// that applies the same change to all it passes. A drag from empty space is a box selection.
class PinTool : public Tool {
 public:
  PinTool() : Tool("Click to pin or free. Brush along particles, or drag a box from outside") {}
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  void cancel() override { gesture_ = Gesture::none; }
  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& session,
                                                  const Pointer& pointer) const override;

 private:
  enum class Gesture : std::uint8_t { none, brush, box };

  [[nodiscard]] std::vector<Index> particles_in_box(const Session& session) const;

  Gesture gesture_ = Gesture::none;
  Pointer pressed_;
  Vec2 latest_{0};
  bool pins_ = true;  // what the brush does
};

// Applies an impulse: away from the viewer on a click, or with the direction and size of a drag.
class PushTool : public Tool {
 public:
  PushTool() : Tool("Click something to push it, or drag from it to aim") {}
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  [[nodiscard]] std::optional<Vec2> drag_origin() const override;

 private:
  std::optional<Pick> picked_;
  Pointer pressed_;
  Vec3 velocity_{0};  // the wanted change in velocity
};

// Sets off a blast just under what is clicked, with a strength that suits the size of the view.
class BlastTool : public Tool {
 public:
  BlastTool() : Tool("Click to set off a blast; zoom out for a bigger one") {}
  void press(Session& session, const Pointer& pointer) override;
};

// A drag draws a straight stroke, and letting go cuts all that lies under it.
class KnifeTool : public Tool {
 public:
  KnifeTool() : Tool("Drag across a rope, a cloth or a balloon, and let go to cut it") {}
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  [[nodiscard]] std::optional<Vec2> drag_origin() const override { return from_.pixel; }

 private:
  Pointer from_;
  Vec2 to_{0};
};

// A drag creates a ruler, whose ends follow what they are on. A click removes it.
class RulerTool : public Tool {
 public:
  RulerTool() : Tool("Drag between two points to measure, click to clear") {}
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;

 private:
  Ruler::End from_;
  Vec2 pressed_at_{0};
};

}  // namespace taut::app
