#include "physics/particles/chain.hpp"

namespace taut {

template <typename Visit>
void Chain::for_each_result(const Substep& substep, const ChainSurroundings& around,
                            const Visit& visit) {
  const auto visit_all = [&](Vec3& vector) {
    for (int axis = 0; axis < 3; ++axis) visit(vector[axis]);
  };
  for (Node& node : nodes_) {
    if (!node.moves) continue;
    visit_all(node.velocity);
    visit_all(substep.position[node.particle]);
    visit_all(substep.velocity[node.particle]);
  }
  for (const ChainLink& link : links_) {
    visit(substep.tension[link.id]);
    visit(around.last_tension[link.id]);
  }
  for (const ChainTie& tie : ties_) visit_all(substep.ties[tie.id].force);
  for (const HeldBody& body : bodies_) {
    visit_all(around.bodies.bodies[body.mount.body].velocity);
    visit_all(around.bodies.bodies[body.mount.body].spin);
  }
}

void Chain::save(const Substep& substep, const ChainSurroundings& around) {
  saved_.clear();
  for_each_result(substep, around, [&](double value) { saved_.push_back(value); });
}

void Chain::restore(const Substep& substep, const ChainSurroundings& around) {
  auto next = saved_.begin();
  for_each_result(substep, around, [&](double& value) { value = *next++; });
}

}  // namespace taut
