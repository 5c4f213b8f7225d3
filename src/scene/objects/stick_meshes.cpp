#include "scene/objects/stick_meshes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <unordered_set>

#include "scene/fault.hpp"

namespace taut {
namespace {

constexpr double most_supports = 5e6;

// The pairs of an object's particles that a link joins.
class Pairs {
 public:
  explicit Pairs(ObjectBuilder& builder) : first_(builder.object().particles.front()) {
    for (const Index id : builder.object().links) {
      const Link& link = builder.topology().links[id];
      add(own(link.a), own(link.b));
    }
  }

  // From the world's numbering to the object's.
  [[nodiscard]] Index own(Index particle) const { return particle - first_; }

  // Returns whether the pair is new.
  bool add(Index a, Index b) {
    return pairs_.insert(std::uint64_t{std::min(a, b)} << 32U | std::max(a, b)).second;
  }

 private:
  Index first_;
  std::unordered_set<std::uint64_t> pairs_;
};

}  // namespace

void add_edge_sticks(ObjectBuilder& builder) {
  Pairs pairs(builder);
  for (const Index id : builder.object().triangles) {
    const Triangle corners = builder.topology().triangles[id];
    for (std::size_t i = 0; i < 3; ++i) {
      const Index a = pairs.own(corners[i]);
      const Index b = pairs.own(corners[(i + 1) % 3]);
      if (pairs.add(a, b)) builder.add_link(a, b);
    }
  }
}

void add_support_sticks(ObjectBuilder& builder) {
  Pairs pairs(builder);
  std::vector<std::vector<Index>> neighbours(builder.particle_count());
  double count = 0;
  for (const Index id : builder.object().links) {
    const Link& link = builder.topology().links[id];
    if (link.one_sided()) continue;
    for (const auto& [end, other] : {std::pair(link.a, link.b), std::pair(link.b, link.a)}) {
      count += static_cast<double>(neighbours[pairs.own(end)].size());
      neighbours[pairs.own(end)].push_back(pairs.own(other));
    }
  }
  if (count > most_supports) {
    throw Fault("supports", {},
                fmt::format("would add up to {:.0f} sticks, past the limit of {:.0f}", count,
                            most_supports));
  }
  for (const std::vector<Index>& around : neighbours) {
    for (std::size_t i = 0; i < around.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double rest = distance(builder.position(around[j]), builder.position(around[i]));
        if (around[j] == around[i] || !pairs.add(around[j], around[i])) continue;
        builder.add_link(around[j], around[i], rest, rest, false);
      }
    }
  }
}

}  // namespace taut
