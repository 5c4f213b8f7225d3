#include "gpu/contacts.hpp"

#include <algorithm>
#include <bit>

#include "physics/model/impulse_log.hpp"

namespace taut::gpu {
namespace {

// As in narrow_phase.comp.
struct alignas(16) CardAttachment {
  glm::vec3 local_point{0};
  Index body = 0;
  Index particle = 0;
  Index other_particle = 0;
};

constexpr std::size_t contact_bytes = 80;
constexpr std::size_t load_words = 20;

// Jacobi iterations in a round, and the rounds that may follow the first before impact zones are
// made.
constexpr int jacobi_iterations = 4;
constexpr int extra_rounds = 3;

// ns. Most of it is waiting for the card, so it depends little on the size.
constexpr double round_cost = 80'000;
constexpr double test_cost = 40'000;
constexpr double pair_cost = 1;  // in either of those

Vec3 wide_vector(std::span<const Index> words) {
  return {wide_sum(words), wide_sum(words.subspan(2)), wide_sum(words.subspan(4))};
}

// The state has the last substep's loads, and a log has them all.
bool wants_loads(const Substep& substep) {
  return substep.index + 1 == substep.count || substep.log != nullptr;
}

}  // namespace

Contacts::Contacts(Device& device, const Substep& substep)
    : device_(device),
      table_(substep.topology),
      bodies_(device, substep.topology),
      surfaces_(device, substep.topology),
      pairs_(device, substep, Colliders(substep)),
      attachment_count_(substep.topology.attachments.size()) {
  const auto world = static_cast<Index>(substep.topology.bodies.size());
  std::vector<CardAttachment> attachments;
  for (const Attachment& attachment : substep.topology.attachments) {
    const PointRef& other = attachment.other;
    attachments.push_back({.local_point = other.local_point,
                           .body = std::min(other.body, world),
                           .particle = attachment.particle,
                           .other_particle = other.particles[0]});
  }
  device.upload("attachment", attachments);
  device.reserve("attachment_impulse", attachment_count_ * sizeof(glm::vec4));
  device.reserve("load_sum", table_.objects.size() * table_.columns() * load_words * sizeof(Index));
}

void Contacts::begin_step(const Substep& substep, std::span<const Plane> planes,
                          std::span<const Index> near_bodies) {
  bodies_.are_dynamic = !near_bodies.empty();
  surfaces_.begin_step(substep.topology, planes);
  device_.fill("attachment_impulse");
  loads_.clear();
  substep_cost_ = pairs_.cost = 0;
}

void Contacts::collide(const Substep& substep) {
  bodies_.forget_pass_through();
  bodies_.send(*substep.bodies);
  surfaces_.find(substep.position.size());
  pairs_.begin_substep(substep);
}

void Contacts::solve(const Substep& substep) {
  solve_round(substep, true);
}

void Contacts::solve_round(const Substep& substep, bool is_first) {
  const std::size_t particles = substep.position.size();
  const std::size_t candidates = pairs_.pair_count();
  std::size_t contacts = attachment_count_;
  // Rounded up, so that it seldom grows.
  device_.reserve("contact", std::bit_ceil(contacts + candidates) * contact_bytes);
  device_.run("narrow_phase/add_attachment", attachment_count_);
  if (candidates > 0) {
    if (bodies_.are_dynamic) pairs_.place_body_nodes();
    device_.run("narrow_phase/find_contact", candidates,
                {.arguments = {attachment_count_, !is_first, 0, 0}});
    contacts += take_status(device_).found_count;
  }
  if (contacts == 0 && surfaces_.empty()) return;
  substep_cost_ += (round_cost + pair_cost * static_cast<double>(candidates)) / substep.count;
  if (bodies_.are_dynamic) {
    if (is_first) solve_pass_through(substep, contacts);
    device_.run("contacts/share_bodies", particles);
  }

  // With only static surfaces, a particle's own pass is exact.
  const int iterations = contacts > 0 || bodies_.are_dynamic ? jacobi_iterations : 1;
  for (int i = 1; i <= iterations; ++i) {
    device_.run("contacts/solve_contact", contacts);
    device_.run("contacts/solve_particle", particles, {.arguments = glm::uvec4(i == iterations)});
    if (bodies_.are_dynamic && i < iterations)
      device_.run("contacts/update_body", substep.topology.bodies.size());
  }
  bodies_.exchange(*substep.bodies);
  if (wants_loads(substep)) {
    device_.run("loads/sum_contact_loads", contacts,
                {.first = attachment_count_, .arguments = glm::uvec4(table_.columns())});
  }
}

void Contacts::solve_pass_through(const Substep& substep, std::size_t contacts) {
  constexpr std::size_t most_for_each = 3;  // slots, or pairs of them
  const std::size_t particles = substep.position.size();
  device_.reserve("pass_through",
                  std::bit_ceil(particles + contacts) * most_for_each * Bodies::pass_through_bytes);
  device_.run("pass_through/pass_through_particle", particles);
  device_.run("pass_through/pass_through_contact", contacts, {.first = attachment_count_});
  bodies_.solve_pass_through(*substep.bodies, take_status(device_).found_count);
}

// Zones only grow, so this ends.
void Contacts::bound_motion(const Substep& substep) {
  if (pairs_.is_needed() || bodies_.are_dynamic) {
    if (bodies_.are_dynamic) bodies_.send(*substep.bodies);
    for (int round = 0;; ++round) {
      const std::size_t members = 1 + substep.topology.bodies.size() + substep.position.size();
      if (round == extra_rounds) {
        device_.reserve("zone", members * sizeof(Index));
        device_.reserve("zone_sum", members * 8 * sizeof(Index));
        device_.run("impact_zones/begin_zone", members);
      }
      if (test_motion(substep, round >= extra_rounds).will_cross == 0) break;
      round < extra_rounds ? solve_round(substep, false) : move_zones(substep);
    }
  }
  pairs_.end_substep();
  if (!wants_loads(substep)) return;
  if (!surfaces_.empty())
    device_.run("loads/sum_slot_loads", substep.position.size(),
                {.arguments = glm::uvec4(table_.columns())});
  take_loads();
  if (substep.log != nullptr) substep.log->add(substep, loads_);
}

// The pairs are searched for again if the velocities take a node off its path.
Status Contacts::test_motion(const Substep& substep, bool joins_zones) {
  const Device::Launch launch{.arguments = glm::uvec4(joins_zones)};
  if (pairs_.is_needed()) {
    if (bodies_.are_dynamic) pairs_.place_body_nodes();
    device_.run("impact_zones/test_path", pairs_.node_count());
    if (take_status(device_).is_stale != 0) pairs_.search(substep);
  }
  substep_cost_ +=
      (test_cost + pair_cost * static_cast<double>(pairs_.pair_count())) / substep.count;
  device_.run("impact_zones/test_pair", pairs_.pair_count(), launch);
  if (!surfaces_.empty()) device_.run("impact_zones/test_slots", substep.position.size(), launch);
  return take_status(device_);
}

void Contacts::move_zones(const Substep& substep) {
  const std::size_t members = 1 + substep.topology.bodies.size() + substep.position.size();
  device_.fill("zone_sum");
  device_.run("impact_zones/sum_zone", members, {.first = 1});
  device_.run("impact_zones/find_zone_velocity", members, {.first = 1});
  device_.run("impact_zones/move_with_zone", members, {.first = 1});
  bodies_.exchange(*substep.bodies);
}

void Contacts::end_step(const Substep& substep, State& state) {
  const Topology& topology = substep.topology;
  std::vector<glm::vec4> impulses(attachment_count_);
  device_.download("attachment_impulse", impulses);
  for (std::size_t i = 0; i < attachment_count_; ++i) {
    if (!substep.is_asleep(topology.particles[topology.attachments[i].particle].object))
      state.attachments[i].force = Vec3(impulses[i]) / substep.settings.timestep;
  }
  report_loads(substep, state);
  substep_cost_ += pairs_.cost / substep.count;
}

void Contacts::take_loads() {
  load_sums_.resize(table_.objects.size() * table_.columns() * load_words);
  device_.download("load_sum", load_sums_);
  device_.fill("load_sum");
  loads_.clear();
  for (std::size_t entry = 0; entry < load_sums_.size() / load_words; ++entry) {
    const auto words = std::span<const Index>(load_sums_).subspan(entry * load_words);
    const double size = wide_sum(words.subspan(18));
    if (!(size > 0)) continue;
    const auto column = static_cast<Index>(entry % table_.columns());
    const bool is_object = column >= table_.first_object;
    loads_.push_back(
        {.object = table_.objects[entry / table_.columns()],
         .other = is_object ? no_index : column,
         .other_object = is_object ? table_.objects[column - table_.first_object] : no_index,
         .point = wide_vector(words.subspan(12)) / size,
         .normal_force = wide_vector(words),
         .friction = wide_vector(words.subspan(6))});
  }
}

// The card has no warm start. The state gets one contact, with no force, for each two things that
// touch, since sleep and error control ask what does.
void Contacts::report_loads(const Substep& substep, State& state) const {
  const Topology& topology = substep.topology;
  std::erase_if(state.contact_loads,
                [&](const ContactLoad& load) { return !substep.is_asleep(load.object); });
  std::erase_if(state.particle_contacts, [&](const CachedParticleContact& contact) {
    return !substep.is_asleep(topology.particles[contact.particles[0]].object);
  });
  for (const ContactLoad& load : loads_) {
    if (load.other_object != load.object) state.contact_loads.push_back(load);
    const Index own = topology.objects[load.object].particles[0];
    const Index other =
        load.other == no_index ? topology.objects[load.other_object].particles[0] : own;
    state.particle_contacts.push_back({.particles = {own, own, other, other}, .other = load.other});
  }
}

}  // namespace taut::gpu
