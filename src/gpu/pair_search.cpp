#include "gpu/pair_search.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <tuple>
#include <utility>

namespace taut::gpu {
namespace {

// As in pair_search.comp, and empty.
struct CardBox {
  glm::vec4 low{1e30F};
  glm::vec4 high{-1e30F};
  glm::vec4 end_low{1e30F};
  glm::vec4 end_high{-1e30F};
};

constexpr std::size_t path_bytes = 32;
constexpr double search_cost = 500'000;  // ns, for which its slowest thread keeps the card
constexpr double element_cost = 10;

// Orders elements so that each aligned run of 2ᵏ is compact, by splits along the widest axis. They
// are where they were built, so the tree follows from the topology. A sheet does not stretch, so
// what is compact then stays so. Objects are not mixed, since they move apart.
void sort_spatially(std::span<glm::uvec4> elements, const Colliders& colliders) {
  if (elements.size() < 2) return;
  const auto centre = [&](const glm::uvec4& element) {
    const std::vector<Vec3>& at = colliders.rest_positions;
    return at[element.x] + at[element.y] + at[element.z];
  };
  Aabb spread{centre(elements[0]), centre(elements[0])};
  for (const glm::uvec4& element : elements)
    spread = merged(spread, {centre(element), centre(element)});
  const int axis = greatest_axis(spread.high - spread.low);
  const std::size_t half = std::bit_floor(elements.size() - 1);
  std::ranges::nth_element(elements, elements.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](const glm::uvec4& element) {
                             return std::tuple(colliders.nodes[element.x].owner,
                                               centre(element)[axis], element.x, element.y,
                                               element.z);
                           });
  sort_spatially(elements.first(half), colliders);
  sort_spatially(elements.subspan(half), colliders);
}

}  // namespace

PairSearch::PairSearch(Device& device, const Substep& substep, Colliders colliders)
    : device_(device),
      particle_count_(substep.position.size()),
      node_count_(colliders.nodes.size()) {
  device.upload("owner", colliders.owners);
  device.upload("node", colliders.nodes);
  device.reserve("position", node_count_ * sizeof(Vec3));
  device.reserve("velocity", node_count_ * sizeof(glm::vec4));
  device.reserve("change", node_count_ * sizeof(glm::ivec4));
  if (lightest_liquid(substep.topology) != nullptr) {
    device.reserve("nearest_face", particle_count_ * sizeof(glm::uvec4));
    device.fill("nearest_face", no_index);
  }
  if (colliders.of_particles.empty() && colliders.of_liquids.empty()) return;

  sort_spatially(colliders.of_particles, colliders);
  sort_spatially(colliders.of_bodies, colliders);
  std::vector<glm::uvec4> elements = std::move(colliders.of_particles);
  particle_leaves_ = static_cast<Index>(elements.size());
  elements.insert(elements.end(), colliders.of_bodies.begin(), colliders.of_bodies.end());
  leaf_count_ = static_cast<Index>(elements.size());
  elements.insert(elements.end(), colliders.of_liquids.begin(), colliders.of_liquids.end());
  element_count_ = static_cast<Index>(elements.size());
  while (3 * first_leaf_ + 1 < leaf_count_) first_leaf_ = 4 * first_leaf_ + 1;
  device.upload("element", elements);
  device.upload("box", std::vector<CardBox>(first_leaf_ + leaf_count_ + 3));
  device.reserve("path", node_count_ * path_bytes);
}

void PairSearch::place_body_nodes() const {
  device_.run("pair_search/place_body_node", node_count_, {.first = particle_count_});
}

void PairSearch::begin_substep(const Substep& substep) {
  if (!is_needed()) return;
  place_body_nodes();
  if (substep.index == 0) age_ = horizon_ = substep.count;
  if (age_ >= horizon_) search(substep);
}

// The horizon is twice as far as the last search lasted. A longer one would only find more pairs.
void PairSearch::search(const Substep& substep) {
  horizon_ = std::clamp(2 * std::exchange(age_, 0), 1, substep.count - substep.index);
  cost += search_cost + element_cost * element_count_;
  Device::Launch launch{.arguments = {first_leaf_, leaf_count_, capacity_, 0},
                        .numbers = glm::vec4(to_float(horizon_ * substep.h)),
                        .batch = 1 << 16};
  device_.run("pair_search/begin_path", node_count_);
  device_.run("pair_search/refit_leaf", leaf_count_, launch);
  for (Index first = first_leaf_ / 4, count = (leaf_count_ + 3) / 4; first > 0;
       first /= 4, count = (count + 3) / 4)
    device_.run("pair_search/refit_branch", first + count, {.first = first});
  while (true) {
    launch.first = 0;
    device_.run("pair_search/find_pairs", particle_leaves_, launch);
    launch.first = leaf_count_;
    device_.run("pair_search/find_pairs", element_count_, launch);
    pair_count_ = take_status(device_).found_count;
    if (pair_count_ <= capacity_) return;
    device_.reserve("pair", 2 * pair_count_ * sizeof(glm::uvec4));
    launch.arguments.z = capacity_ = static_cast<Index>(2 * pair_count_);
  }
}

void PairSearch::end_substep() {
  if (is_needed()) device_.run("pair_search/follow_path", node_count_);
  ++age_;
}

void PairSearch::find_nearest_faces(double reach) const {
  if (particle_leaves_ == 0) return;
  device_.run("pair_search/find_nearest_face", element_count_,
              {.first = leaf_count_,
               .arguments = {first_leaf_, leaf_count_, 0, 0},
               .numbers = {0, static_cast<double>(age_) / horizon_, reach, 0}});
}

}  // namespace taut::gpu
