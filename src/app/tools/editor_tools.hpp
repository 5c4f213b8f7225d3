#pragma once

#include <optional>

#include "app/model/editing.hpp"
#include "app/tools/tool.hpp"

// Shared by the editor's tools. They work at time 0, since that is what a file holds.
namespace taut::app {

// Pauses at time 0. Returns whether it was there already.
bool go_to_start(Session& session);

// Snaps to a grid of 1, 2 or 5 times a power of ten metres, a few pixels wide at that depth.
double snap(double metres, const ViewProjection& projection, double depth);

// The point under the pointer on the work plane: the axis-aligned plane through `near` that faces
// the camera best. It is snapped to a grid that starts at `origin`.
Vec3 point_on_work_plane(const ViewProjection& projection, Vec2 pixel, const Vec3& near,
                         const Vec3& origin = Vec3(0));

// Where the body or the first particle that a path moves begins.
Vec3 start_of(const Topology& topology, const KinematicTrajectory& trajectory);

// The curves of the scene's paths.
void add_path_overlays(const Session& session, const ViewProjection& projection,
                       std::vector<ToolOverlay>& overlays);

// Picks two points, by a drag from one to the other or by a click on each.
class TwoPointTool : public Tool {
 public:
  using Finish = void (*)(Session&, const PickedPoint& first, const PickedPoint& second);

  TwoPointTool(Finish finish, std::string_view first_hint, std::string_view second_hint)
      : Tool(first_hint), finish_(finish), second_hint_(second_hint) {}
  [[nodiscard]] std::string_view hint() const override {
    return first_ ? second_hint_ : Tool::hint();
  }
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  void cancel() override { first_.reset(); }
  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& session,
                                                  const Pointer& pointer) const override;

 private:
  [[nodiscard]] bool first_is_valid(const Session& session) const;

  Finish finish_;
  std::string_view second_hint_;
  std::optional<PickedPoint> first_;
  std::weak_ptr<const Topology> topology_;  // that `first_` was found in
  Pointer pressed_;
  Pointer latest_;
  bool awaits_second_ = false;
};

struct RopeTool : TwoPointTool {
  RopeTool()
      : TwoPointTool(create_rope, "Drag to draw a rope. Each end attaches to what it touches",
                     "Now the other end. Esc cancels") {}
};

struct JoinTool : TwoPointTool {
  JoinTool()
      : TwoPointTool(connect_points, "Click two things to attach or join them",
                     "Now click what to join it to. Esc cancels") {}
};

// Draws the kinematic path of a pin or a body.
class PathTool : public Tool {
 public:
  PathTool() : Tool("Drag a pin or a body along its path. End where you began for a loop") {}
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  void cancel() override { stroke_.clear(); }
  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& session,
                                                  const Pointer& pointer) const override;

 private:
  PickedPoint target_;
  std::weak_ptr<const Topology> topology_;
  std::vector<Vec3> stroke_;
  double tolerance_ = 0;  // m
};

}  // namespace taut::app
