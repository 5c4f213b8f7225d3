#pragma once

#include <cstdint>

#include "physics/rigid/parts.hpp"
#include "render/draw_list.hpp"

namespace taut {

// The meshes of which there are many copies. Each spans -1 to 1 and is white, but for its markings.
// The round ones turn about y; a dome is the upper half of a sphere, and a tube has no ends.
enum class Solid : std::uint8_t { box, sphere, dome, tube, cylinder, wheel };
inline constexpr int solid_count = 6;

enum class Detail : std::uint8_t { coarse, medium, fine };
inline constexpr int detail_count = 3;

Mesh make_solid(Solid solid, Detail detail);

// Where a mesh goes: turned, then moved.
struct Placement {
  glm::mat3 axes{1};
  Offset origin{0};

  [[nodiscard]] Offset operator()(const glm::vec3& point) const { return origin + axes * point; }
  [[nodiscard]] glm::mat4x3 scaled(const Vec3& by) const {
    const glm::vec3 size(by);
    return {axes[0] * size.x, axes[1] * size.y, axes[2] * size.z, origin};
  }
};

Placement place(const Pose& pose, const DrawList& list);

void add_hull(const Hull& hull, const Placement& placement, Color color, Mesh& mesh);

// Joins `rows` runs of `columns` vertices, the last that were added to the mesh. It faces the side
// from which rows run to the right and follow each other upward.
void join_grid(std::uint32_t columns, std::uint32_t rows, Mesh& mesh);

}  // namespace taut
