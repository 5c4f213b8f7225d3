#include "render/gl/batches.hpp"

namespace taut::gl {

StrokeBatch::StrokeBatch()
    : vertices_(sizeof(Stroke), {{offsetof(Stroke, from), 3},
                                 {offsetof(Stroke, to), 3},
                                 {offsetof(Stroke, radius), 2},
                                 {offsetof(Stroke, from_color)},
                                 {offsetof(Stroke, to_color)},
                                 {offsetof(Stroke, relief), 1},
                                 {offsetof(Stroke, core), 1}}) {}

MeshBatch::MeshBatch()
    : vertices_(sizeof(MeshVertex), {{offsetof(MeshVertex, position), 3},
                                     {offsetof(MeshVertex, normal), 3},
                                     {offsetof(MeshVertex, color)},
                                     {offsetof(MeshVertex, rim), 2}}) {
  constexpr std::size_t column = sizeof(glm::vec3);
  copies_.feed(
      sizeof(Instances::Copy),
      {{0, 3}, {column, 3}, {2 * column, 3}, {3 * column, 3}, {offsetof(Instances::Copy, tint)}}, 4,
      1);
}

void MeshBatch::fill(const Mesh& mesh, std::span<const Instances::Copy> copies) {
  index_count_ = static_cast<GLsizei>(mesh.indices.size());
  copy_count_ = static_cast<GLsizei>(copies.size());
  if (index_count_ == 0) return;
  vertices_.bind();  // the index buffer belongs to the vertex array
  vertices_.fill(std::span(mesh.vertices));
  indices_.fill(std::span(mesh.indices));
  copies_.fill(copies);
}

void MeshBatch::fill(const Mesh& mesh) {
  const Instances::Copy in_place;
  fill(mesh, {&in_place, 1});
}

void MeshBatch::draw() const {
  if (index_count_ == 0 || copy_count_ == 0) return;
  vertices_.bind();
  glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, copy_count_);
}

}  // namespace taut::gl
