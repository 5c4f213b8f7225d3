#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "app/tools/tool.hpp"
#include "scene/object_transform.hpp"

namespace taut::app {

// A handle of the transform gizmo, which translates, rotates and scales the selection.
struct GizmoHandle {
  enum class Kind : std::uint8_t {
    control_point,    // a rope's end, or a point of a path
    translate_plane,  // in the plane that faces the camera
    scale,
    translate_axis,  // along an axis
    rotate,          // about an axis
  };

  Kind kind = Kind::translate_plane;
  int number = 0;  // of the axis or the control point
  Vec3 centre{0};
  ToolOverlay overlay;
};

// Selects an object, and translates, rotates or scales it with a gizmo. Dragging the object
// translates it in the work plane.
class ArrangeTool : public Tool {
 public:
  ArrangeTool() : Tool("Click to select. Arrows move, rings rotate, the square scales") {}
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& /*session*/) override { drag_.reset(); }
  void cancel() override { drag_.reset(); }
  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& session,
                                                  const Pointer& pointer) const override;

 private:
  // Each move of the pointer starts again from the scene as it was, so that errors do not add up.
  struct DragState {
    GizmoHandle handle;
    Index object = 0;
    Vec2 pressed{0};
    Scene scene;
    std::shared_ptr<const Topology> topology;
    std::weak_ptr<const Topology> latest;  // built by this tool; any other ends the drag
    SimilarityTransform placement;
    bool moved = false;
  };

  std::optional<DragState> drag_;
};

}  // namespace taut::app
