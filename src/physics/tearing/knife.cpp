#include "physics/tearing/knife.hpp"

#include <optional>
#include <vector>

#include "physics/tearing/tearer.hpp"

namespace taut {
namespace {

struct Crossing {
  Index from = 0;
  Index to = 0;
  Index nearer = 0;  // of the two
  Vec3 point{0};
};

class Blade {
 public:
  Blade(const Slice& stroke, const State& state)
      : stroke_(stroke),
        position_(state.position),
        normal_(cross(stroke.directions[0],
                      stroke.origins[1] - stroke.origins[0] + stroke.directions[1])) {}

  // Of the blade's whole plane.
  [[nodiscard]] std::optional<Crossing> crossing(Index a, Index b) const {
    if (height(a) < height(b)) std::swap(a, b);
    if (height(a) <= 0 || height(b) > 0) return std::nullopt;
    const double share = height(a) / (height(a) - height(b));
    // Rounding must not send a stroke that runs midway between two rows from one to the other.
    return Crossing{a, b, share < 0.5 + 1e-6 ? a : b,
                    position_[a] + share * (position_[b] - position_[a])};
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

struct Target {
  Index object = 0;
  Index link = 0;
  bool lengthwise = false;
};

// The stroke enters a triangle by one edge and leaves by another. Moving both of those points to
// the nearer corner turns its path into an unbroken line of edges.
void aim_at_triangle(const Blade& blade, const Fans& fans, Index object, const Triangle& corners,
                     std::vector<Target>& targets) {
  std::vector<Crossing> ends;
  for (std::size_t i = 0; i < 3; ++i) {
    if (const auto found = blade.crossing(corners[i], corners[(i + 1) % 3])) ends.push_back(*found);
  }
  if (ends.size() != 2 || ends[0].nearer == ends[1].nearer ||
      !blade.reaches((ends[0].point + ends[1].point) / 2.0)) {
    return;
  }
  const std::vector<Index> along = fans.links_between(ends[0].nearer, ends[1].nearer);
  if (!along.empty()) {
    targets.push_back({object, along.front(), true});
    return;
  }
  // That edge has no link by which to name it, so the sheet tears as if pulled apart.
  for (const Crossing& end : ends) {
    for (const Index link : fans.links_between(end.from, end.to)) targets.push_back({object, link});
  }
}

}  // namespace

void slice(World& world, const Slice& stroke) {
  const Topology& topology = *world.topology;
  const Blade blade(stroke, world.state);
  Tearer tearer(world);
  std::vector<Target> targets;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    for (const Index id : topology.objects[i].links) {
      const Link& link = topology.links[id];
      const std::optional<Crossing> crossing = blade.crossing(link.a, link.b);
      if (crossing && blade.reaches(crossing->point) &&
          tearer.fans().triangles_on(link.a, link.b).empty()) {
        targets.push_back({i, id});
      }
    }
    if (!is_sheet(topology, i)) continue;
    for (const Index triangle : topology.objects[i].triangles) {
      aim_at_triangle(blade, tearer.fans(), i, topology.triangles[triangle], targets);
    }
  }
  for (const auto& [object, link, lengthwise] : targets) {
    lengthwise ? tearer.slit(object, link) : tearer.sever(object, link);
  }
  if (tearer.topology().tears.size() > topology.tears.size()) tearer.finish();
}

}  // namespace taut
