#include "physics/particles/wide_links.hpp"

#include <algorithm>
#include <utility>

#include "physics/parallel.hpp"
#include "physics/particles/colouring.hpp"
#include "physics/sticks/early_exit.hpp"
#include "physics/tracks.hpp"

namespace taut {
namespace {

// Less work than this is not worth another thread's cache misses.
constexpr std::size_t pack_grain = 512;
constexpr std::size_t block_grain = 4096;
constexpr std::size_t slot_grain = 4 * block_grain;

Float4& at(std::vector<ParticleBlock>& blocks, std::size_t slot) {
  return blocks[slot / 4].particles[slot % 4];
}

void set_xyz(Float4& to, const Vec3& from) {
  to = {static_cast<float>(from.x), static_cast<float>(from.y), static_cast<float>(from.z), to[3]};
}

Vec3 xyz(const Float4& from) {
  return {from[0], from[1], from[2]};
}

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

WideLinks::WideLinks(const Topology& topology, std::span<const double> inverse_mass,
                     std::span<const Index> links, Sweep sweep)
    : sweep_(sweep) {
  assign_slots(topology, inverse_mass, links);
  const Colouring colouring = colour_links(topology, links);
  colour_starts_ = {0};
  for (std::size_t c = 0; c < colouring.colours(); ++c) {
    const std::span<const Index> colour = colouring.colour(c);
    link_of_.insert(link_of_.end(), colour.begin(), colour.end());
    link_of_.resize(round_up(link_of_.size(), pack_size), no_index);
    colour_starts_.push_back(link_of_.size() / pack_size);
  }

  // A spare lane joins the last slot, which holds no particle, to itself.
  const auto spare = static_cast<Index>(particle_of_.size() - 1);
  packs_.resize(colour_starts_.back());
  for (std::size_t i = 0; i < link_of_.size(); ++i) {
    const bool used = link_of_[i] != no_index;
    LinkPack& pack = packs_[i / pack_size];
    pack.a[i % pack_size] = used ? slot_of_[topology.links[link_of_[i]].a] : spare;
    pack.b[i % pack_size] = used ? slot_of_[topology.links[link_of_[i]].b] : spare;
  }
}

void WideLinks::assign_slots(const Topology& topology, std::span<const double> inverse_mass,
                             std::span<const Index> links) {
  slot_of_.assign(topology.particles.size(), no_index);
  for (const Index link : links) {
    slot_of_[topology.links[link].a] = slot_of_[topology.links[link].b] = 0;
  }
  const auto add_particles = [&](bool free) {
    for (Index i = 0; i < slot_of_.size(); ++i) {
      if (slot_of_[i] == no_index || (inverse_mass[i] > 0) != free) continue;
      slot_of_[i] = static_cast<Index>(particle_of_.size());
      particle_of_.push_back(i);
    }
  };
  add_particles(true);
  free_count_ = particle_of_.size();
  particle_of_.resize(round_up(free_count_, 4), no_index);
  free_blocks_ = particle_of_.size() / 4;
  add_particles(false);
  particle_of_.resize(round_up(particle_of_.size() + 1, 4), no_index);
  offset_.resize(particle_of_.size() / 4);
  predicted_ = velocity_ = offset_;
}

std::vector<Index> WideLinks::adopt_hinges(const Topology& topology) {
  const auto object_of = [&](const Bend& bend) {
    return topology.particles[bend.particles[0]].object;
  };
  std::vector<bool> outside(topology.objects.size());
  for (const Bend& bend : topology.bends) {
    if (!is_hinge(bend) ||
        !std::ranges::all_of(bend.particles, [&](Index i) { return holds(i); })) {
      outside[object_of(bend)] = true;
    }
  }
  std::vector<Index> adopted;
  for (Index i = 0; i < topology.bends.size(); ++i) {
    if (!outside[object_of(topology.bends[i])]) adopted.push_back(i);
  }
  hinges_ = WideHinges(topology, adopted, slot_of_, static_cast<Index>(particle_of_.size() - 1));
  return adopted;
}

void WideLinks::tune(const Topology& topology, std::span<const double> inverse_mass, double h) {
  hinges_.tune(topology, inverse_mass, h);
  for (std::size_t i = 0; i < link_of_.size(); ++i) {
    if (link_of_[i] == no_index) continue;
    const Link& link = topology.links[link_of_[i]];
    const double stiffness = topology.materials[link.material].stiffness;
    const double yield = inverse_mass[link.a] + inverse_mass[link.b] + 1 / (stiffness * h * h);
    const std::size_t lane = i % pack_size;
    LinkPack& pack = packs_[i / pack_size];
    pack.gain[lane] = yield > 0 ? static_cast<float>(1 / yield) : 0;
    pack.min_length[lane] = static_cast<float>(link.min_length);
    pack.max_length[lane] = static_cast<float>(link.max_length);
  }
}

void WideLinks::begin_step(const Substep& substep) {
  shared_.clear();
  if (packs_.empty()) return;
  const auto share = [&](Index i) {
    if (!holds(i)) return;
    shared_.push_back({.particle = i, .slot = slot_of_[i], .origin = substep.position[i]});
  };
  std::ranges::for_each(substep.moving, share);
  for (const auto& track : substep.topology.tracks) {
    for (const Index pin : track->particles) {
      if (substep.inverse_mass[pin] == 0) share(pin);
    }
  }
  parallel_each(free_count_, slot_grain, [&](std::size_t slot) {
    const Index i = particle_of_[slot];
    at(offset_, slot) = {0, 0, 0, static_cast<float>(substep.inverse_mass[i])};
    set_xyz(at(velocity_, slot), substep.velocity[i]);
  });
  parallel_each(packs_.size(), pack_grain, [&](std::size_t p) {
    LinkPack& pack = packs_[p];
    for (std::size_t lane = 0; lane < pack_size; ++lane) {
      const Index a = particle_of_[pack.a[lane]];
      if (a == no_index) break;
      const Vec3 d = substep.position[particle_of_[pack.b[lane]]] - substep.position[a];
      pack.dx[lane] = static_cast<float>(d.x);
      pack.dy[lane] = static_cast<float>(d.y);
      pack.dz[lane] = static_cast<float>(d.z);
    }
    pack.total_pull = {};
  });
  hinges_.begin_step(substep.topology, substep.position);
  const bool once = substep.settings.iterations == 1 && sweep_ == Sweep::one_way;
  pulls_.resize(once ? 0 : packs_.size());
  in_substep_ = false;
}

void WideLinks::begin_substep(const Substep& substep) {
  WideMotion motion{.h = static_cast<float>(substep.h),
                    .decay = static_cast<float>(substep.decay())};
  set_xyz(motion.kick, substep.h * substep.settings.gravity);
  advance(motion);
  std::ranges::fill(pulls_, PullPack{});
  bent_ = false;
}

void WideLinks::copy_shared_in(const Substep& substep) {
  const double h = substep.h;
  for (Shared& shared : shared_) {
    const Index i = shared.particle;
    shared.before[3] = static_cast<float>(substep.inverse_mass[i]);
    set_xyz(shared.before, substep.position[i] - shared.origin + h * substep.velocity[i]);
    at(predicted_, shared.slot) = shared.before;
  }
}

void WideLinks::solve(const Substep& substep) {
  copy_shared_in(substep);
  if (!std::exchange(bent_, true)) hinges_.solve(predicted_);
  const std::size_t colours = colour_starts_.size() - 1;
  for (std::size_t c = 0; c < colours; ++c) solve_colour(c);
  if (sweep_ == Sweep::there_and_back) {
    for (std::size_t c = colours; c > 1; --c) solve_colour(c - 2);
  }
  const double per_h = 1 / substep.h;
  for (const Shared& shared : shared_) {
    const Vec3 correction = xyz(at(predicted_, shared.slot)) - xyz(shared.before);
    substep.velocity[shared.particle] += correction * per_h;
  }
}

bool WideLinks::is_settled(const Substep& substep) {
  copy_shared_in(substep);
  for (std::size_t i = 0; i < link_of_.size(); ++i) {
    const LinkPack& pack = packs_[i / pack_size];
    const std::size_t lane = i % pack_size;
    const Float4& a = at(predicted_, pack.a[lane]);
    const Float4& b = at(predicted_, pack.b[lane]);
    if (a[3] + b[3] == 0) continue;  // a spare lane, or a link that cannot move
    const Vec3 d = Vec3(pack.dx[lane], pack.dy[lane], pack.dz[lane]) + xyz(b) - xyz(a);
    const Link& link = substep.topology.links[link_of_[i]];
    if (!is_within(link, length(d), substep.settings.tolerance)) return false;
  }
  return true;
}

void WideLinks::end_step(const Substep& substep) {
  advance({.h = static_cast<float>(substep.h)});
  // The shared particles have moved already. A negative inverse mass marks them to be passed over.
  for (const Shared& shared : shared_) at(offset_, shared.slot)[3] = -1;
  parallel_each(free_count_, slot_grain, [&](std::size_t slot) {
    if (at(offset_, slot)[3] < 0) return;
    substep.position[particle_of_[slot]] += xyz(at(offset_, slot));
    substep.velocity[particle_of_[slot]] = xyz(at(velocity_, slot));
  });
  report_tensions(substep);
}

void WideLinks::report_tensions(const Substep& substep) {
  const double to_mean_tension = 1 / (substep.h * substep.h * substep.settings.substeps);
  parallel_each(packs_.size(), pack_grain, [&](std::size_t p) {
    for (std::size_t lane = 0; lane < pack_size; ++lane) {
      const Index link = link_of_[p * pack_size + lane];
      if (link != no_index) substep.tension[link] += packs_[p].total_pull[lane] * to_mean_tension;
    }
    packs_[p].total_pull = {};
  });
}

void WideLinks::advance(const WideMotion& motion) {
  parallel_ranges(free_blocks_, block_grain, [&](std::size_t begin, std::size_t end) {
    const auto part = [&](std::vector<ParticleBlock>& all) {
      return std::span(all).subspan(begin, end - begin);
    };
    advance_wide_particles(
        {.offset = part(offset_), .predicted = part(predicted_), .velocity = part(velocity_)},
        motion, in_substep_);
  });
  in_substep_ = true;
}

void WideLinks::solve_colour(std::size_t colour) {
  const std::size_t first = colour_starts_[colour];
  const std::size_t count = colour_starts_[colour + 1] - first;
  parallel_ranges(count, pack_grain, [&](std::size_t begin, std::size_t end) {
    const auto part = [&](auto& all) { return std::span(all).subspan(first + begin, end - begin); };
    solve_link_packs(part(packs_), pulls_.empty() ? std::span<PullPack>() : part(pulls_),
                     predicted_.data());
  });
}

}  // namespace taut
