#pragma once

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

std::unique_ptr<Tool> make_arrange_tool();

}  // namespace taut::app
