#include "physics/fracture/overload_detector.hpp"

#include <algorithm>

#include "physics/fracture/tearer.hpp"
#include "physics/math/graph.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

bool can_break(const Object& object) {
  return object.break_force < infinity;
}

// A real rope fails at its one weakest place, and loses much of its stored energy there. Here every
// link is as strong as the next, and many would fail before the unloading wave reached them. So the
// springs in series with the one that breaks lose half their tension at once, as an offset to their
// rest lengths, which then decays.
void unload_strand(World& world, Index object, Index broken) {
  const Topology& topology = *world.topology;
  if (world.settings.solver != Method::xpbd || is_sheet(topology, object)) return;
  CompressedAdjacency links_at;
  links_at.build(topology.particles.size(), [&](const auto& add) {
    for (const Index id : topology.objects[object].links) {
      add(topology.links[id].a, id);
      add(topology.links[id].b, id);
    }
  });
  std::vector<bool> seen(topology.links.size());
  seen[broken] = true;
  for (Index at : {topology.links[broken].a, topology.links[broken].b}) {
    while (links_at[at].size() == 2 && !topology.particles[at].pinned) {
      const Index id = seen[links_at[at][0]] ? links_at[at][1] : links_at[at][0];
      if (seen[id]) break;
      seen[id] = true;
      const Link& link = topology.links[id];
      at = other_end(link, at);
      if (topology.materials[link.material].stiffness == rigid) continue;
      world.state.link_offset.resize(topology.links.size());
      double& offset = world.state.link_offset[id];
      offset = (offset + link.extension(distance(world.state.position[link.a],
                                                 world.state.position[link.b]))) /
               2;
    }
  }
}

}  // namespace

OverloadDetector::OverloadDetector(const Topology& topology) {
  constexpr Index several = no_index - 1;
  std::vector<Index> triangle_at;  // a particle's only one
  for (Index i = 0; i < topology.objects.size(); ++i) {
    const Object& object = topology.objects[i];
    if (!can_break(object)) continue;
    std::vector<Index> links = object.links;
    if (is_sheet(topology, i)) {
      // A lone triangle is the smallest scrap there is.
      triangle_at.resize(topology.particles.size(), no_index);
      for (const Index triangle : object.triangles) {
        for (const Index corner : topology.triangles[triangle]) {
          triangle_at[corner] = triangle_at[corner] == no_index ? triangle : several;
        }
      }
      std::erase_if(links, [&](Index id) {
        const Link& link = topology.links[id];
        return triangle_at[link.a] < several && triangle_at[link.a] == triangle_at[link.b];
      });
    }
    watched_.push_back({.object = i, .links = links, .before = std::vector<double>(links.size())});
  }
}

void OverloadDetector::begin(std::span<const double> tension) {
  found_.clear();
  for (auto& [object, links, before] : watched_) {
    std::ranges::transform(links, before.begin(), [&](Index link) { return tension[link]; });
  }
}

void OverloadDetector::find(const Substep& substep) {
  const ProfileScope timed(Phase::tearing);
  for (auto& [object, links, before] : watched_) {
    double max_tension = substep.topology.objects[object].break_force / substep.count;
    Index worst = no_index;
    for (std::size_t i = 0; i < links.size(); ++i) {
      const double now = substep.tension[links[i]];
      if (now - before[i] > max_tension) {
        max_tension = now - before[i];
        worst = links[i];
      }
      before[i] = now;
    }
    if (worst != no_index) found_.push_back({object, worst});
  }
}

void OverloadDetector::break_found(World& world) const {
  const ProfileScope timed(Phase::tearing);
  for (const auto& [object, link] : found_) unload_strand(world, object, link);
  Tearer tearer(world);
  for (const auto& [object, link] : found_) tearer.sever(object, link);
  tearer.finish();
}

void make_unbreakable(World& world) {
  if (std::ranges::none_of(world.topology->objects, can_break)) return;
  auto topology = std::make_shared<Topology>(*world.topology);
  for (Object& object : topology->objects) object.break_force = infinity;
  world.topology = std::move(topology);
}

}  // namespace taut
