#include "physics/solvers/direct/link_partition.hpp"

#include <algorithm>
#include <utility>

#include "physics/math/graph.hpp"

namespace taut {
namespace {

// The products of blocks for each link that a factorisation may take with no error measured. At 30
// it costs about as much as the rest of a Newton iteration: a net of 12 × 12 nodes needs 25. A
// surface is served well by iterations, unless it has no more fill-in than a tetrahedron or a
// ladder.
constexpr std::size_t products_per_link = 30;
constexpr std::size_t products_per_surface_link = 3;

// A graph whose nodes are the particles and then the bodies, and whose edges are the links and then
// the attachments.
class LinkPartitioner {
 public:
  LinkPartitioner(const Topology& topology, std::span<const double> inverse_mass,
                  std::span<const Index> direct_objects)
      : topology_(topology),
        inverse_mass_(inverse_mass),
        link_count_(static_cast<Index>(topology.links.size())),
        particle_count_(static_cast<Index>(inverse_mass.size())),
        chosen_(topology.objects.size()) {
    for (const Index object : direct_objects) chosen_[object] = true;
  }

  LinkPartition partition() {
    const std::vector<Index> candidates = find_candidates();
    find_loops(candidates);
    // An island with too many loops is tried again without them, so that a rope that hangs from a
    // large net is still solved directly.
    std::vector<Index> acyclic;
    for (const Index edge : make_systems(candidates)) {
      const auto [a, b] = ends(edge);
      const bool hangs = both_move(edge) ? !on_loop_[edge] : !in_core_[moves(a) ? a : b];
      const bool stays = hangs || chosen_[topology_.particles[a].object];
      stays ? acyclic.push_back(edge) : relax(edge);
    }
    for (const Index edge : make_systems(acyclic)) relax(edge);
    if (!candidates.empty()) std::ranges::sort(partition_.relaxed);
    return std::move(partition_);
  }

 private:
  [[nodiscard]] Index edge_count() const {
    return link_count_ + static_cast<Index>(topology_.attachments.size());
  }
  [[nodiscard]] std::size_t node_count() const { return particle_count_ + topology_.bodies.size(); }

  [[nodiscard]] std::array<Index, 2> ends(Index edge) const {
    if (edge < link_count_) return {topology_.links[edge].a, topology_.links[edge].b};
    const Attachment& attachment = topology_.attachments[edge - link_count_];
    return {attachment.particle, attachment.other.body == no_index
                                     ? attachment.other.particles[0]
                                     : particle_count_ + attachment.other.body};
  }

  [[nodiscard]] bool moves(Index node) const {
    if (node < particle_count_) return inverse_mass_[node] > 0;
    return !topology_.bodies[node - particle_count_].is_static;
  }

  [[nodiscard]] bool both_move(Index edge) const {
    return moves(ends(edge)[0]) && moves(ends(edge)[1]);
  }

  void relax(Index edge) {
    if (edge < link_count_) {
      partition_.relaxed.push_back(edge);
    } else {
      partition_.relaxed_attachments.push_back(edge - link_count_);
    }
  }

  // Within that budget a node has under 2.5 links, so a large sheet needs no analysis.
  [[nodiscard]] bool is_cheap_surface(const Object& object) const {
    if (object.chamber != no_index || object.triangles.empty() ||
        2 * object.links.size() > 5 * object.particles.size())
      return false;
    const std::size_t budget = products_per_surface_link * object.links.size();
    return NewtonSystem(
               topology_, inverse_mass_,
               {.links = object.links, .particles = object.particles, .max_products = budget})
        .analyse();
  }

  std::vector<Index> find_candidates() {
    std::vector<bool> iterated(node_count());
    for (Index i = 0; i < topology_.objects.size(); ++i) {
      const Object& object = topology_.objects[i];
      if (chosen_[i] || is_cheap_surface(object)) continue;
      for (std::size_t k = 0; object.planar && k < object.particles.size(); ++k)
        iterated[object.particles[k]] = true;
      for (const Index triangle : object.triangles) {
        for (const Index corner : topology_.triangles[triangle]) iterated[corner] = true;
      }
    }
    std::vector<Index> candidates;
    for (Index i = 0; i < edge_count(); ++i) {
      if (i < link_count_ ? topology_.is_solved_by_rod(topology_.links[i])
                          : topology_.is_solved_by_rod(topology_.attachments[i - link_count_]))
        continue;
      const auto [a, b] = ends(i);
      const bool eligible = !(iterated[a] && iterated[b]) && (moves(a) || moves(b)) &&
                            (i >= link_count_ || topology_.links[i].rest_length() > 0);
      eligible ? candidates.push_back(i) : relax(i);
    }
    return candidates;
  }

  // Finds the graph's 2-core by removing leaves until none is left. What remains is the loops and
  // the paths between them. A pin cuts a loop, as it couples nothing.
  void find_loops(std::span<const Index> edges) {
    struct GraphNode {
      Index degree = 0;
      Index sum = 0;  // of its edges' indices: once one edge is left, this is it
    };
    std::vector<GraphNode> nodes(edges.empty() ? 0 : node_count());
    on_loop_.assign(edge_count(), false);
    for (const Index edge : edges) {
      if (!both_move(edge)) continue;
      on_loop_[edge] = true;
      for (const Index end : ends(edge)) {
        ++nodes[end].degree;
        nodes[end].sum += edge;
      }
    }
    for (Index start = 0; start < nodes.size(); ++start) {
      for (Index leaf = start; nodes[leaf].degree == 1;) {
        const Index edge = nodes[leaf].sum;
        const auto [a, b] = ends(edge);
        on_loop_[edge] = false;
        nodes[leaf] = {};
        leaf = a == leaf ? b : a;
        --nodes[leaf].degree;
        nodes[leaf].sum -= edge;
      }
    }
    for (const GraphNode& node : nodes) in_core_.push_back(node.degree > 0);
  }

  // Joins those that move, and returns the set, or no_index if none does.
  Index join(DisjointSets& sets, std::span<const Index> nodes) const {
    Index first = no_index;
    for (const Index node : nodes) {
      if (!moves(node)) continue;
      if (first == no_index) first = node;
      sets.join(first, node);
    }
    return first == no_index ? no_index : sets.find(first);
  }

  // Calls visit(particles, add) for each constraint on more than two, where add(island) lists it.
  template <typename Visit>
  void for_each_hyperedge(const Visit& visit) const {
    for (Index c = 0; c < topology_.chambers.size(); ++c) {
      const Chamber& chamber = topology_.chambers[c];
      const bool is_empty_ring = topology_.objects[chamber.object].planar && chamber.amount == 0;
      if (!chosen_[chamber.object] || chamber.hole_area > 0 || is_empty_ring) continue;
      visit(topology_.objects[chamber.object].particles,
            [c](Island& island) { island.chambers.push_back(c); });
    }
    for (const auto& set : topology_.constraints) {
      for (std::size_t i = 0; set->has_rows() && i < set->size(); ++i)
        visit(set->particles(i), [&](Island& island) { island.others.push_back({set.get(), i}); });
    }
  }

  // Makes a system of each island, and returns the edges of those that cannot be one.
  std::vector<Index> make_systems(std::span<const Index> edges) {
    if (edges.empty()) return {};
    DisjointSets sets(node_count());
    for (const Index edge : edges) join(sets, ends(edge));
    for (const Joint& joint : topology_.joints) {
      if (joint.b != no_index)
        join(sets, std::array{particle_count_ + joint.a, particle_count_ + joint.b});
    }
    for_each_hyperedge([&](std::span<const Index> all, const auto& /*add*/) { join(sets, all); });

    std::vector<Island> islands;
    std::vector<Index> island_of(node_count(), no_index);
    for (const Index edge : edges) {
      Index& place = island_of[join(sets, ends(edge))];
      if (place == no_index) place = static_cast<Index>(islands.size());
      if (place == islands.size()) islands.emplace_back();
      add_edge(edge, islands[place]);
    }
    for_each_hyperedge([&](std::span<const Index> all, const auto& add) {
      const Index set = join(sets, all);
      if (set == no_index || island_of[set] == no_index) return;
      Island& island = islands[island_of[set]];
      add(island);
      island.particles.insert(island.particles.end(), all.begin(), all.end());
    });

    std::vector<Index> rejected;
    for (Island& island : islands) {
      NewtonSystem system(topology_, inverse_mass_, std::move(island));
      const Island& own = system.island();
      if (!own.links.empty() && system.analyse()) {
        partition_.systems.push_back(std::move(system));
        continue;
      }
      rejected.insert(rejected.end(), own.links.begin(), own.links.end());
      for (const Index attachment : own.attachments) rejected.push_back(link_count_ + attachment);
    }
    return rejected;
  }

  void add_edge(Index edge, Island& island) const {
    for (const Index end : ends(edge)) {
      if (end < particle_count_) island.particles.push_back(end);
    }
    if (edge >= link_count_) return island.attachments.push_back(edge - link_count_);
    island.links.push_back(edge);
    if (on_loop_[edge]) island.loop_links.push_back(edge);
    // Error control has weighed the cost of a chosen object, so this only bounds it.
    constexpr std::size_t products_per_chosen_link = 2000;
    const bool chosen = chosen_[topology_.particles[ends(edge)[0]].object];
    island.is_error_controlled = island.is_error_controlled || chosen;
    island.max_products += chosen ? products_per_chosen_link : products_per_link;
  }

  const Topology& topology_;
  std::span<const double> inverse_mass_;
  Index link_count_;
  Index particle_count_;
  std::vector<bool> chosen_;   // for each object
  std::vector<bool> on_loop_;  // for each edge
  std::vector<bool> in_core_;  // for each node
  LinkPartition partition_;
};

}  // namespace

LinkPartition partition_links(const Topology& topology, std::span<const double> inverse_mass,
                              std::span<const Index> direct_objects) {
  return LinkPartitioner(topology, inverse_mass, direct_objects).partition();
}

}  // namespace taut
