#pragma once

#include "render/model/nodes.hpp"
#include "render/snapshot.hpp"

namespace taut {

// The recording of a solid's skin, or of the surface of a liquid.
class SurfaceRecording {
 public:
  // Its frames count from `first_frame` of the whole recording.
  SurfaceRecording(const DrawContext& context, Index object, std::size_t first_frame);

  // Whether an object is still this one. If so, this follows it to its new index.
  bool continue_as(const Topology& topology, Index object);
  void add_frame(const Snapshot& snapshot);

  // The mean for a frame, with a liquid's triangles counted as one more for each.
  [[nodiscard]] std::size_t vertex_count() const { return vertex_count_; }

  // A skin has a morph target for each frame. A liquid's triangles change, so each of its frames is
  // a node that is shown only then. The recording is used up.
  void add_nodes(AnimatedModel& model);

 private:
  AnimatedModel::Geometry surface_in(const Snapshot& snapshot);

  Index object_;
  std::string name_;
  std::shared_ptr<const Continuum> continuum_;
  Color color_;
  std::size_t first_frame_;
  std::size_t vertex_count_ = 0;
  std::vector<AnimatedModel::Geometry> frames_;
};

}  // namespace taut
