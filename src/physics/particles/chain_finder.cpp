#include "physics/particles/chain_finder.hpp"

#include <algorithm>
#include <numeric>

namespace taut {
namespace {

// All the links at a knot are coupled with each other, at a cost of the cube of their number.
constexpr Index most_links_at_a_knot = 48;

class Planner {
 public:
  Planner(const Topology& topology, std::span<const double> inverse_mass)
      : topology_(&topology), inverse_mass_(inverse_mass) {}

  LinkPlan plan() {
    const std::vector<Index> candidates = find_candidates();
    find_loops(candidates);
    // What is too tangled is tried again without its loops, so that a rope hanging from a large
    // net is still a chain.
    std::vector<Index> untangled;
    for (const Index link : make_chains(candidates)) {
      (on_loop_[link] ? plan_.relaxed : untangled).push_back(link);
    }
    std::ranges::copy(make_chains(untangled), std::back_inserter(plan_.relaxed));
    if (!candidates.empty()) std::ranges::sort(plan_.relaxed);
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool moves(Index particle) const { return inverse_mass_[particle] > 0; }
  [[nodiscard]] const Link& link_at(Index link) const { return topology_->links[link]; }

  std::vector<Index> find_candidates() {
    std::vector<bool> on_surface(topology_->particles.size());
    for (const Triangle& triangle : topology_->triangles) {
      for (const Index corner : triangle) on_surface[corner] = true;
    }
    for (const Object& object : topology_->objects) {
      if (!object.planar) continue;
      for (const Index particle : object.particles) on_surface[particle] = true;
    }
    std::vector<Index> links_at(on_surface.size());
    for (const Link& link : topology_->links) {
      links_at[link.a] += moves(link.a) ? 1 : 0;
      links_at[link.b] += moves(link.b) ? 1 : 0;
    }
    std::vector<Index> candidates;
    for (Index i = 0; i < topology_->links.size(); ++i) {
      const Link& link = link_at(i);
      const Index crowd = std::max(links_at[link.a], links_at[link.b]);
      const bool suits = !(on_surface[link.a] && on_surface[link.b]) && crowd > 0 &&
                         crowd <= most_links_at_a_knot && link.rest_length() > 0;
      (suits ? candidates : plan_.relaxed).push_back(i);
    }
    return candidates;
  }

  // Snips off loose ends until none is left. What remains is the loops and what joins them. A pin
  // cuts a loop, as nothing passes through it.
  void find_loops(std::span<const Index> links) {
    struct Knot {
      Index links = 0;
      Index sum = 0;  // of their numbers: once one link is left, this is it
    };
    std::vector<Knot> knots(links.empty() ? 0 : topology_->particles.size());
    on_loop_.assign(topology_->links.size(), false);
    for (const Index link : links) {
      on_loop_[link] = moves(link_at(link).a) && moves(link_at(link).b);
      if (!on_loop_[link]) continue;
      for (const Index end : {link_at(link).a, link_at(link).b}) {
        ++knots[end].links;
        knots[end].sum += link;
      }
    }
    for (Index start = 0; start < knots.size(); ++start) {
      for (Index tip = start; knots[tip].links == 1;) {
        const Index link = knots[tip].sum;
        on_loop_[link] = false;
        knots[tip] = {};
        tip = link_at(link).a == tip ? link_at(link).b : link_at(link).a;
        --knots[tip].links;
        knots[tip].sum -= link;
      }
    }
  }

  // Makes a chain of each connected group, and returns the links of those that cannot be one.
  std::vector<Index> make_chains(std::vector<Index> links) {
    if (links.empty()) return {};
    std::vector<Index> parent(topology_->particles.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](Index particle) {
      while (parent[particle] != particle) particle = parent[particle] = parent[parent[particle]];
      return particle;
    };
    for (const Index link : links) {
      const Link& ends = link_at(link);
      if (moves(ends.a) && moves(ends.b)) parent[root(ends.b)] = root(ends.a);
    }
    const auto group_of = [&](Index link) {
      return root(moves(link_at(link).a) ? link_at(link).a : link_at(link).b);
    };
    std::ranges::stable_sort(links, {}, group_of);

    std::vector<Index> refused;
    for (auto begin = links.begin(); begin != links.end();) {
      const auto end = std::ranges::upper_bound(begin, links.end(), group_of(*begin), {}, group_of);
      if (auto chain = Chain::of(*topology_, inverse_mass_, {begin, end}, on_loop_)) {
        plan_.chains.push_back(std::move(*chain));
      } else {
        refused.insert(refused.end(), begin, end);
      }
      begin = end;
    }
    return refused;
  }

  const Topology* topology_;
  std::span<const double> inverse_mass_;
  std::vector<bool> on_loop_;
  LinkPlan plan_;
};

}  // namespace

LinkPlan plan_links(const Topology& topology, std::span<const double> inverse_mass) {
  return Planner(topology, inverse_mass).plan();
}

}  // namespace taut
