#include <algorithm>

#include "physics/particles/chain.hpp"

namespace taut {
namespace {

// A rope needs one product for each link, a ladder about 25, a net of 12 × 12 knots about 100.
std::size_t affordable_products(std::size_t links) {
  return 40'000 + 40 * links;
}

struct End {
  Index link = 0;
  double sign = 1;
};

}  // namespace

std::optional<Chain> Chain::of(const Topology& topology, std::span<const double> inverse_mass,
                               std::span<const Index> links, const std::vector<bool>& on_loop) {
  std::vector<Index> particles;
  for (const Index link : links) {
    particles.insert(particles.end(), {topology.links[link].a, topology.links[link].b});
  }
  std::ranges::sort(particles);
  particles.erase(std::ranges::unique(particles).begin(), particles.end());
  const auto node_of = [&](Index particle) {
    return static_cast<Index>(std::ranges::lower_bound(particles, particle) - particles.begin());
  };

  // Links are coupled where they meet at a particle that can move.
  std::vector<std::vector<End>> ends_at(particles.size());
  for (Index i = 0; i < links.size(); ++i) {
    const Link& link = topology.links[links[i]];
    if (inverse_mass[link.a] > 0) ends_at[node_of(link.a)].push_back({.link = i, .sign = -1});
    if (inverse_mass[link.b] > 0) ends_at[node_of(link.b)].push_back({.link = i, .sign = 1});
  }
  const auto for_each_meeting = [&](const auto& visit) {
    for (Index node = 0; node < ends_at.size(); ++node) {
      for (const End& row : ends_at[node]) {
        for (const End& column : ends_at[node]) visit(node, row, column);
      }
    }
  };
  std::vector<std::vector<Index>> neighbours(links.size());
  for_each_meeting([&](Index /*node*/, const End& row, const End& column) {
    if (row.link != column.link) neighbours[row.link].push_back(column.link);
  });
  for (std::vector<Index>& list : neighbours) {
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  }
  auto matrix = BlockMatrix::with_pattern(std::move(neighbours), affordable_products(links.size()));
  if (!matrix) return std::nullopt;

  Chain chain(std::move(*matrix));
  for (const Index particle : particles) chain.nodes_.push_back({.particle = particle});
  chain.links_.resize(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    ChainLink& link = chain.links_[i];
    link.id = links[i];
    link.a = node_of(topology.links[link.id].a);
    link.b = node_of(topology.links[link.id].b);
    link.on_loop = on_loop[link.id];
  }
  for_each_meeting([&](Index node, const End& row, const End& column) {
    chain.meetings_.push_back({.row = row.link,
                               .node = node,
                               .place = chain.matrix_.place(row.link, column.link),
                               .sign = row.sign * column.sign});
  });
  chain.responses_.resize(links.size());
  chain.pulls_.resize(links.size());
  return chain;
}

}  // namespace taut
