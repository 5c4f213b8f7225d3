#include <algorithm>

#include "io/mesh/mending.hpp"

// Ear clipping. An ear is a corner that bends the way of the whole face, and whose triangle holds
// no other corner. Every simple polygon has one, and cutting it off leaves a simple polygon.

namespace taut {
namespace {

class Outline {
 public:
  Outline(std::span<const FaceCorner> face, std::span<const Vec3> points)
      : corners_(face.begin(), face.end()), points_(points) {
    // Twice the face's area along each axis, which serves a face that is not quite flat too.
    for (std::size_t i = 2; i < face.size(); ++i)
      normal_ += cross(at(i - 1) - at(0), at(i) - at(0));
    flat_ = 1e-9 * length_squared(normal_);
    for (std::size_t i = 0; i < face.size(); ++i) {
      const double bend = turn(at(i + face.size() - 1), at(i), at(i + 1));
      if (bend <= flat_) dents_.push_back(face[i].point);
      concave_ = concave_ || bend < -flat_;
    }
  }

  [[nodiscard]] bool concave() const { return concave_; }

  void clip_ears(std::vector<Facet>& facets) {
    // The shorter diagonal of a quadrilateral gives the rounder triangles.
    const bool other_way =
        corners_.size() == 4 && distance(at(1), at(3)) < 0.999 * distance(at(0), at(2));
    std::size_t tip = other_way ? 0 : 1;
    for (std::size_t misses = 0; corners_.size() > 3; tip = (tip + 1) % corners_.size()) {
      // A face that crosses itself may have no ear, and is then cut anywhere.
      if (misses < corners_.size() && !is_ear(tip)) {
        ++misses;
        continue;
      }
      facets.push_back({corner(tip + corners_.size() - 1), corner(tip), corner(tip + 1)});
      corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(tip));
      if (misses < corners_.size()) misses = 0;
    }
    facets.push_back({corners_[0], corners_[1], corners_[2]});
  }

 private:
  [[nodiscard]] const FaceCorner& corner(std::size_t i) const {
    return corners_[i % corners_.size()];
  }
  [[nodiscard]] const Vec3& at(std::size_t i) const { return points_[corner(i).point]; }
  [[nodiscard]] double turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return dot(cross(b - a, c - a), normal_);
  }

  [[nodiscard]] bool is_ear(std::size_t tip) const {
    const Vec3& a = at(tip + corners_.size() - 1);
    const Vec3& b = at(tip);
    const Vec3& c = at(tip + 1);
    return turn(a, b, c) > flat_ && std::ranges::none_of(dents_, [&](Index dent) {
             const Vec3& p = points_[dent];
             return p != a && p != b && p != c && turn(a, b, p) >= -flat_ &&
                    turn(b, c, p) >= -flat_ && turn(c, a, p) >= -flat_;
           });
  }

  std::vector<FaceCorner> corners_;
  std::span<const Vec3> points_;
  std::vector<Index> dents_;  // the points that do not bend outward: only they can spoil an ear
  Vec3 normal_{0};
  double flat_ = 0;  // a turn of less than this is none
  bool concave_ = false;
};

}  // namespace

bool triangulate(std::span<const FaceCorner> face, std::span<const Vec3> points,
                 std::vector<Facet>& facets) {
  if (face.size() == 3) {
    facets.push_back({face[0], face[1], face[2]});
    return false;
  }
  Outline outline(face, points);
  outline.clip_ears(facets);
  return outline.concave();
}

}  // namespace taut
