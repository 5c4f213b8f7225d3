#pragma once

#include <array>
#include <vector>

#include "physics/geometry/hollows.hpp"

namespace taut {

// Calls visit(a, b, c) for up to two triangles that make the part of a triangle where a linear
// depth is positive. Its corners have these depths, and a, b and c are barycentric weights.
template <typename Visit>
void for_each_submerged_part(const Vec3& depths, const Visit& visit) {
  std::array<Vec3, 4> polygon{};
  std::size_t count = 0;
  for (int i = 0; i < 3; ++i) {
    const int next = (i + 1) % 3;
    if (depths[i] > 0) polygon[count++] = Mat3(1)[i];
    if ((depths[i] > 0) != (depths[next] > 0))
      polygon[count++] = mix(Mat3(1)[i], Mat3(1)[next], depths[i] / (depths[i] - depths[next]));
  }
  for (std::size_t i = 2; i < count; ++i) visit(polygon[0], polygon[i - 1], polygon[i]);
}

// The triangles of a convex shape, in its own axes. A round one stands as a polyhedron of 32 sides
// that has its volume.
std::vector<std::array<Vec3, 3>> faces_of(const Shape& convex);

struct Displacement {
  double volume = 0;  // m³
  Vec3 moment{0};     // that, times its centre's offset from the shape's, in the world's axes
  double wetted = 0;  // the fraction of the solid itself that is under water
};

// Finds how much of a shape lies below a level. A sphere and a polyhedron are exact. A cylinder or
// a capsule stands as a polyhedron of 32 sides that has its volume. Dry hollows count as solid.
class SubmergedVolume {
 public:
  explicit SubmergedVolume(const Shape& shape);

  [[nodiscard]] double whole() const { return whole_; }

  [[nodiscard]] std::size_t hollow_cells() const { return hollows_ ? hollows_->cell_count() : 0; }

  // `depth` is that of the shape's centre. `flooded` is as the last call left it, or empty.
  Displacement at(const Quat& orientation, double depth, Hollows::Flooded& flooded) const;

 private:
  // Each counts for its part's share, as in ShapePart.
  struct Ball {
    Vec3 centre{0};
    double radius = 0;
    double share = 1;
  };
  struct Face {
    std::array<Vec3, 3> corners{};
    double share = 1;
  };

  // In the shape's axes.
  static Displacement clipped(std::span<const Ball> balls, std::span<const Face> faces,
                              const Vec3& up, double depth);
  void find_hollows(const Shape& shape);

  std::vector<Ball> balls_;
  std::vector<Face> faces_;
  std::vector<Face> hull_faces_;  // these two only of a compound
  std::optional<Hollows> hollows_;
  double radius_;
  double whole_ = 0;
};

}  // namespace taut
