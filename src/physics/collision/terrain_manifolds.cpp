#include <algorithm>
#include <cmath>
#include <span>

#include "physics/collision/patch.hpp"
#include "physics/collision/shapes.hpp"
#include "physics/collision/terrain.hpp"

namespace taut {
namespace {

// However fast a body is, it looks no further than this; the ground's being solid does the rest.
constexpr double most_cells_ahead = 24;

// The cells under a box. Both ends belong to it.
struct Region {
  Index first_column;
  Index last_column;
  Index first_row;
  Index last_row;
};

bool is_level(const Terrain& terrain, const Region& region) {
  const double height = grid_point(terrain, region.first_column, region.first_row).y;
  for (Index row = region.first_row; row <= region.last_row + 1; ++row) {
    for (Index column = region.first_column; column <= region.last_column + 1; ++column) {
      if (grid_point(terrain, column, row).y != height) return false;
    }
  }
  return true;
}

std::span<const Manifold::Point> points_of(const Manifold& manifold) {
  return std::span(manifold.points).first(manifold.count);
}

template <typename Test>
void drop_points(Manifold& manifold, const Test& test) {
  const auto points = std::span(manifold.points).first(manifold.count);
  manifold.count -= static_cast<Index>(std::ranges::remove_if(points, test).size());
}

const Manifold::Point& nearest_point(const Manifold& manifold) {
  return *std::ranges::min_element(points_of(manifold), {}, &Manifold::Point::separation);
}

double gap_of(const Manifold& manifold) {
  return nearest_point(manifold).separation;
}

// Whether the ground really faces along a contact's normal. An edge between triangles sticks out
// when one triangle is seen alone, but not if the ground beside it rises in front of the contact.
bool sticks_out(const Terrain& terrain, const Manifold& manifold) {
  const Manifold::Point& point = nearest_point(manifold);
  const Vec3 spot = point.position - point.separation * manifold.normal;
  const double ground = height_at(terrain, spot.x, spot.z);
  const double step = 0.01 * terrain.size / terrain.cells;
  for (const Vec3& edge : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(1, 0, 1)}) {
    for (Vec3 offset : {step * edge, -step * edge}) {
      // Beyond the rim the ground drops away; along it, it goes on.
      const double rim = terrain.size / 2 + step / 2;
      if (std::abs(spot.x + offset.x) > rim || std::abs(spot.z + offset.z) > rim) continue;
      offset.y = height_at(terrain, spot.x + offset.x, spot.z + offset.z) - ground;
      if (dot(offset, manifold.normal) > 1e-3 * step) return false;
    }
  }
  return manifold.normal.y > -1e-3;
}

// A triangle's plane is true ground wherever it runs on or under the terrain. That lets a body meet
// the far side of a dip before it is over it.
Manifold meet_plane(const Convex& a, const Plane& plane, const Terrain& terrain, double margin) {
  Manifold manifold = collide(a, plane, margin);
  const auto in_the_air = [&](const Manifold::Point& point) {
    const Vec3 spot = point.position - point.separation * plane.normal;
    return !covers(terrain, spot.x, spot.z) ||
           spot.y > height_at(terrain, spot.x, spot.z) + 1e-6 * a.scale;
  };
  drop_points(manifold, in_the_air);
  return manifold;
}

Manifold meet_triangle(const Convex& a, const std::array<Vec3, 3>& corners, const Terrain& terrain,
                       double margin) {
  const Vec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
  const Manifold manifold = collide(a, Convex(corners), margin);
  if (manifold.count == 0 || dot(manifold.normal, normal) > 1 - 1e-12 ||
      sticks_out(terrain, manifold)) {
    return manifold;
  }
  return meet_plane(a, {.point = corners[0], .normal = normal}, terrain, margin);
}

// Gathers the triangles' manifolds into a few, each for one slope.
class Slopes {
 public:
  Slopes(std::vector<Manifold>& manifolds, const Convex& a)
      : manifolds_(&manifolds), first_(manifolds.size()), a_(&a) {}

  // Only on one plane can four points stand for more. Anywhere else, a point that was left out
  // would sink in until it was chosen, and the body would rock for ever.
  void add(Manifold manifold) {
    if (manifold.count == 0) return;
    for (Manifold& known : slopes()) {
      if (!on_one_plane(known, manifold)) continue;
      known = merged(known, manifold);
      return;
    }
    drop_points(manifold,
                [&](const Manifold::Point& point) { return has(point, manifold.normal); });
    if (manifold.count == 0) return;
    if (slopes().size() < max_terrain_manifolds) {
      manifolds_->push_back(manifold);
      return;
    }
    Manifold& furthest = *std::ranges::max_element(slopes(), {}, gap_of);
    if (gap_of(manifold) < gap_of(furthest)) furthest = manifold;
  }

  // A slope is named by its normal, so a wheel keeps its contact from one triangle to the next.
  void finish() {
    const auto level = [](double part) { return static_cast<Index>(32 * part + 32.5); };
    const std::span<Manifold> all = slopes();
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].part = (65 * level(all[i].normal.x) + level(all[i].normal.z)) * max_terrain_manifolds;
      for (const Manifold& earlier : all.first(i))
        all[i].part += earlier.part == all[i].part ? 1 : 0;
      name_points(all[i], *a_);
    }
    std::ranges::sort(all, {}, &Manifold::part);
  }

 private:
  [[nodiscard]] std::span<Manifold> slopes() const {
    return std::span(*manifolds_).subspan(first_);
  }

  [[nodiscard]] bool on_one_plane(const Manifold& one, const Manifold& other) const {
    if (dot(one.normal, other.normal) < 1 - 1e-12) return false;
    const auto level = [&](const Manifold::Point& point) {
      return dot(point.position - a_->centre, one.normal) - point.separation;
    };
    const auto on_it = [&](const Manifold::Point& point) {
      return std::abs(level(point) - level(one.points[0])) < 1e-5 * a_->scale;
    };
    return std::ranges::all_of(points_of(one), on_it) &&
           std::ranges::all_of(points_of(other), on_it);
  }

  // The triangles around an edge or a corner each find it.
  [[nodiscard]] bool has(const Manifold::Point& point, const Vec3& normal) const {
    const auto same = [&](const Manifold::Point& known) {
      return distance(known.position, point.position) < 1e-3 * a_->scale &&
             known.separation < point.separation + 1e-4 * a_->scale;
    };
    return std::ranges::any_of(slopes(), [&](const Manifold& known) {
      return dot(known.normal, normal) > 0.9999 && std::ranges::any_of(points_of(known), same);
    });
  }

  [[nodiscard]] Manifold merged(const Manifold& one, const Manifold& other) const {
    Patch patch(one.normal, infinity, a_->scale);
    for (const Manifold* manifold : {&one, &other}) {
      for (const Manifold::Point& point : points_of(*manifold)) {
        patch.add(point.position, point.separation);
      }
    }
    return patch.manifold();
  }

  std::vector<Manifold>* manifolds_;
  std::size_t first_;
  const Convex* a_;
};

// A body whose centre is below the surface leaves by the top or by a side, whichever is nearer.
Manifold meet_from_below(const Convex& a, const Terrain& terrain, double ground, double margin) {
  const Vec3& centre = a.centre;
  const double half = terrain.size / 2;
  if (ground - centre.y < half - std::max(std::abs(centre.x), std::abs(centre.z))) {
    const Plane plane{.point = {centre.x, ground, centre.z},
                      .normal = normal_at(terrain, centre.x, centre.z)};
    return collide(a, plane, margin);
  }
  const double depth = ground - centre.y + terrain.size;
  const Shape block{.kind = ShapeKind::box, .half_size = {half, depth, half}};
  return collide(a, Convex(block, {.position = {0, ground - depth, 0}}), margin);
}

void meet_from_above(const Convex& a, Bounds bounds, const Terrain& terrain, double margin,
                     Slopes& slopes) {
  const double ahead = std::min(margin, most_cells_ahead * terrain.size / terrain.cells);
  bounds = {.low = bounds.low - Vec3(ahead, margin, ahead), .high = bounds.high + ahead};
  const Region region{.first_column = cell_at(terrain, bounds.low.x),
                      .last_column = cell_at(terrain, bounds.high.x),
                      .first_row = cell_at(terrain, bounds.low.z),
                      .last_row = cell_at(terrain, bounds.high.z)};
  if (covers(terrain, bounds.low.x, bounds.low.z) &&
      covers(terrain, bounds.high.x, bounds.high.z) && is_level(terrain, region)) {
    const Plane plane{.point = grid_point(terrain, region.first_column, region.first_row)};
    slopes.add(collide(a, plane, margin));
    return;
  }
  for (Index row = region.first_row; row <= region.last_row; ++row) {
    for (Index column = region.first_column; column <= region.last_column; ++column) {
      for (const int half : {0, 1}) {
        const std::array<Vec3, 3> corners = cell_triangle(terrain, column, row, half);
        if (std::max({corners[0].y, corners[1].y, corners[2].y}) < bounds.low.y) continue;
        slopes.add(meet_triangle(a, corners, terrain, margin));
      }
    }
  }
}

}  // namespace

void collide(const Shape& a, const Pose& pose, const Terrain& terrain, double margin,
             std::vector<Manifold>& manifolds) {
  const Bounds bounds = bounds_of(a, pose);
  const Vec3 reach(terrain.size / 2 + margin, infinity, terrain.size / 2 + margin);
  if (!overlap(bounds, {.low = -reach, .high = reach})) return;

  const Convex convex(a, pose);
  Slopes slopes(manifolds, convex);
  const double ground = height_at(terrain, pose.position.x, pose.position.z);
  if (pose.position.y < ground) {
    slopes.add(meet_from_below(convex, terrain, ground, margin));
  } else {
    meet_from_above(convex, bounds, terrain, margin, slopes);
  }
  slopes.finish();
}

}  // namespace taut
