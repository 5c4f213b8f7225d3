#pragma once

#include <optional>

#include "app/model/fastening.hpp"
#include "app/tools/tool.hpp"

// What the tools that build a scene share. They work on its start, since that is what a file holds.
namespace taut::app {

// Pauses at time 0. Returns whether it was there already.
bool go_to_start(Session& session);

// To a round number of metres: 1, 2 or 5 times a power of ten, a few pixels long at that depth.
double snap(double metres, const Lens& lens, double depth);

// Under the pointer, in the plane through `near` that is square to a world's axis and faces the
// camera best. It is snapped along that plane, counting from `origin`.
Vec3 point_in_open(const Lens& lens, Vec2 pixel, const Vec3& near, const Vec3& origin = Vec3(0));

// The particle or the body under the pointer; or else the ground, if it is nearer than the open.
Spot spot_under(const Session& session, const Pointer& pointer, const Vec3& near);

// The curves of the scene's paths.
void mark_paths(const Session& session, const Lens& lens, std::vector<Mark>& marks);

// Takes two spots, by a drag from one to the other or by a click on each.
class PairTool : public Tool {
 public:
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  void cancel() override { first_.reset(); }
  [[nodiscard]] std::vector<Mark> marks(const Session& session,
                                        const Pointer& pointer) const override;

 protected:
  [[nodiscard]] bool begun() const { return first_.has_value(); }
  virtual void finish(Session& session, const Spot& first, const Spot& second) = 0;

 private:
  [[nodiscard]] bool still_stands(const Session& session) const;

  std::optional<Spot> first_;
  std::weak_ptr<const Topology> topology_;  // that `first_` was found in
  Pointer pressed_;
  Pointer latest_;
  bool awaits_second_ = false;
};

class RopeTool : public PairTool {
 public:
  [[nodiscard]] std::string_view hint() const override {
    return begun() ? "Now the other end. Esc gives up"
                   : "Drag to draw a rope. Each end is tied to what it touches";
  }

 private:
  void finish(Session& session, const Spot& first, const Spot& second) override {
    draw_rope(session, first, second);
  }
};

class JoinTool : public PairTool {
 public:
  [[nodiscard]] std::string_view hint() const override {
    return begun() ? "Now click what to join it to. Esc gives up"
                   : "Click two things to tie or join them";
  }

 private:
  void finish(Session& session, const Spot& first, const Spot& second) override {
    join(session, first, second);
  }
};

// Draws the way that a pin or a body is to take.
class PathTool : public Tool {
 public:
  [[nodiscard]] std::string_view hint() const override {
    return "Drag a pin or a body along its way. End where you began for a loop";
  }
  void press(Session& session, const Pointer& pointer) override;
  void drag(Session& session, const Pointer& pointer) override;
  void release(Session& session) override;
  void cancel() override { stroke_.clear(); }
  [[nodiscard]] std::vector<Mark> marks(const Session& session,
                                        const Pointer& pointer) const override;

 private:
  Spot mover_;
  std::weak_ptr<const Topology> topology_;
  std::vector<Vec3> stroke_;
  double reach_ = 0;  // m
};

}  // namespace taut::app
