#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/tools/tool.hpp"

namespace taut::app {

// One of the handles by which the selection is moved, turned and scaled.
struct GizmoHandle {
  enum class Kind : std::uint8_t {
    knob,   // a rope's end, or a point of a path
    slide,  // in the plane that faces the camera
    scale,
    move,  // along an axis
    turn,  // about an axis
  };

  Kind kind = Kind::slide;
  int number = 0;  // of the axis or the knob
  Vec3 centre{0};
  Mark mark;
};

// Where the object is turned and scaled about; none if it has no place, as a tie has none.
std::optional<Vec3> pivot_of(const Session& session, Index object);

// Those of the selection, which are the same size on the screen at any zoom. The first wins a
// click.
std::vector<GizmoHandle> gizmo_handles(const Session& session, const Pointer& pointer);

std::optional<GizmoHandle> gizmo_handle_under(const Session& session, const Pointer& pointer);

}  // namespace taut::app
