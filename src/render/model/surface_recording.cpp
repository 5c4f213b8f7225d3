#include "render/model/surface_recording.hpp"

#include <fmt/format.h>

#include "physics/matter/solid.hpp"
#include "render/draw/continua.hpp"

namespace taut {

SurfaceRecording::SurfaceRecording(const DrawContext& context, Index object,
                                   std::size_t first_frame)
    : object_(object),
      name_(context.topology().objects[object].name),
      continuum_(context.topology().objects[object].continuum),
      color_(object_color(context, object)),
      first_frame_(first_frame) {
  surface_in(context);
}

bool SurfaceRecording::continue_as(const Topology& topology, Index object) {
  const Object& now = topology.objects[object];
  if (!now.is(continuum_->matter)) return false;
  const auto* solid = now.as<Solid>();
  if (solid != nullptr && solid->mesh->skin != static_cast<const Solid&>(*continuum_).mesh->skin)
    return false;
  object_ = object;
  return true;
}

AnimatedModel::Geometry SurfaceRecording::surface_in(const Snapshot& snapshot) {
  Mesh mesh;
  add_continuum_surface(snapshot, object_, Vec3(0), {}, mesh);
  AnimatedModel::Geometry geometry{.frames = {{}}, .indices = std::move(mesh.indices)};
  for (const MeshVertex& vertex : mesh.vertices) {
    geometry.frames[0].positions.push_back(vertex.position);
    geometry.frames[0].normals.push_back(normalize_or(vertex.normal, {0, 1, 0}));
  }
  const std::size_t count = mesh.vertices.size() * (continuum_->matter == Matter::liquid ? 2 : 1);
  vertex_count_ = (vertex_count_ * frames_.size() + count) / (frames_.size() + 1);
  return geometry;
}

void SurfaceRecording::add_frame(const Snapshot& snapshot) {
  AnimatedModel::Geometry geometry = surface_in(snapshot);
  if (continuum_->matter == Matter::solid && !frames_.empty())
    geometry.indices = std::vector<std::uint32_t>();
  frames_.push_back(std::move(geometry));
}

void SurfaceRecording::add_nodes(AnimatedModel& model) {
  const auto add = [&](std::string name, std::size_t first, std::size_t count, Color color) {
    if (frames_[first].indices.empty()) return;
    AnimatedModel::Node node{.name = std::move(name), .first_frame = first_frame_ + first};
    if (node.first_frame + count < model.times.size()) node.end_frame = node.first_frame + count;
    node.primitives.push_back({add_geometry(std::move(frames_[first]), model), rgba(color)});
    model.nodes.push_back(std::move(node));
  };
  if (continuum_->matter == Matter::liquid) {
    for (std::size_t i = 0; i < frames_.size(); ++i)
      add(frames_.size() > 1 ? fmt::format("{} {}", name_, i) : name_, i, 1, faded(color_, 0.6));
  } else if (!frames_.empty()) {
    for (std::size_t i = 1; i < frames_.size(); ++i)
      frames_[0].frames.push_back(std::move(frames_[i].frames[0]));
    add(name_, 0, frames_.size(), color_);
  }
  frames_.clear();
}

}  // namespace taut
