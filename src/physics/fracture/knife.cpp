#include <optional>
#include <vector>

#include "physics/fracture/tearer.hpp"

namespace taut {
namespace {

struct PlaneCrossing {
  Index from = 0;
  Index to = 0;
  Index nearer = 0;  // of the two
  Vec3 point{0};
};

class KnifePlane {
 public:
  KnifePlane(const Slice& stroke, const State& state)
      : stroke_(stroke),
        position_(state.position),
        normal_(cross(stroke.directions[0],
                      stroke.origins[1] - stroke.origins[0] + stroke.directions[1])) {}

  // Of the blade's whole plane.
  [[nodiscard]] std::optional<PlaneCrossing> crossing(Index a, Index b) const {
    if (height(a) < height(b)) std::swap(a, b);
    if (height(a) <= 0 || height(b) > 0) return std::nullopt;
    const double t = height(a) / (height(a) - height(b));
    // Rounding must not send a stroke that runs midway between two rows from one to the other.
    return PlaneCrossing{a, b, t < 0.5 + 1e-6 ? a : b,
                         position_[a] + t * (position_[b] - position_[a])};
  }

  // For a point of the plane.
  [[nodiscard]] bool reaches(const Vec3& point) const {
    const auto past = [&](std::size_t ray) {
      return dot(point - stroke_.origins[ray], cross(normal_, stroke_.directions[ray]));
    };
    return past(0) >= 0 && past(1) <= 0;
  }

 private:
  [[nodiscard]] double height(Index i) const {
    return dot(position_[i] - stroke_.origins[0], normal_);
  }

  Slice stroke_;
  std::span<const Vec3> position_;
  Vec3 normal_;
};

struct CutTarget {
  Index object = 0;
  Index link = 0;
  bool lengthwise = false;
};

// The stroke enters a triangle by one edge and leaves by another. Moving both of those points to
// the nearer corner turns its path into an unbroken line of edges.
void add_triangle_targets(const KnifePlane& plane, const OneRings& one_rings, Index object,
                          const Triangle& corners, std::vector<CutTarget>& targets) {
  std::vector<PlaneCrossing> ends;
  for (std::size_t i = 0; i < 3; ++i) {
    if (const auto found = plane.crossing(corners[i], corners[(i + 1) % 3])) ends.push_back(*found);
  }
  if (ends.size() != 2 || ends[0].nearer == ends[1].nearer ||
      !plane.reaches((ends[0].point + ends[1].point) / 2.0)) {
    return;
  }
  const std::vector<Index> along = one_rings.links_between(ends[0].nearer, ends[1].nearer);
  if (!along.empty()) {
    targets.push_back({object, along.front(), true});
    return;
  }
  // That edge has no link by which to name it, so the sheet tears as if pulled apart.
  for (const PlaneCrossing& end : ends) {
    for (const Index link : one_rings.links_between(end.from, end.to))
      targets.push_back({object, link});
  }
}

}  // namespace

void slice(World& world, const Slice& stroke) {
  const Topology& topology = *world.topology;
  const KnifePlane plane(stroke, world.state);
  Tearer tearer(world);
  std::vector<CutTarget> targets;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    for (const Index id : topology.objects[i].links) {
      const Link& link = topology.links[id];
      const std::optional<PlaneCrossing> crossing = plane.crossing(link.a, link.b);
      if (crossing && plane.reaches(crossing->point) &&
          tearer.one_rings().triangles_on(link.a, link.b).empty()) {
        targets.push_back({i, id});
      }
    }
    if (!is_sheet(topology, i)) continue;
    for (const Index triangle : topology.objects[i].triangles) {
      add_triangle_targets(plane, tearer.one_rings(), i, topology.triangles[triangle], targets);
    }
  }
  for (const auto& [object, link, lengthwise] : targets) {
    lengthwise ? tearer.slit(object, link) : tearer.sever(object, link);
  }
  if (tearer.topology().tears.size() > topology.tears.size()) tearer.finish();
}

}  // namespace taut
