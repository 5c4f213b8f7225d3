#include "physics/matter/cosserat_rod.hpp"

#include <bit>

#include "physics/math/elementary.hpp"

namespace taut {
namespace {

constexpr std::size_t segment_size = sizeof(SegmentState) / sizeof(double);
using SegmentNumbers = std::array<double, segment_size>;

// The least rotation that takes x to a unit vector.
Quat rotation_from_x(const Vec3& to) {
  return to.x > 1e-12 - 1 ? normalize(Quat(1 + to.x, 0, -to.z, to.y)) : Quat(0, 0, 1, 0);
}

Quat twisted(const Quat& frame, double angle) {
  return frame * Quat(portable::cos(angle / 2), portable::sin(angle / 2), 0, 0);
}

std::vector<SegmentState> segments_in(const World& world, Index object) {
  std::vector<SegmentState> segments;
  CosseratRod::read_variables(world.state.internal_of(object), segments);
  return segments;
}

}  // namespace

Vec3 rotation_vector(const Quat& rotation) {
  const Vec3 axis(rotation.x, rotation.y, rotation.z);
  const double sine = length(axis);
  return sine > 0 ? axis * (2 * portable::atan2(sine, rotation.w) / sine) : axis;
}

// The frames are carried along by parallel transport, so they have no twist (Bishop 1975).
CosseratRod::CosseratRod(std::span<const Vec3> points, double of_radius,
                         const ElasticMaterial& made_of)
    : Continuum(kind), radius(of_radius), material(made_of) {
  Quat frame(1, 0, 0, 0);
  for (std::size_t i = 1; i < points.size(); ++i) {
    lengths.push_back(distance(points[i - 1], points[i]));
    const Quat turn = rotation_from_x(normalize(conjugate(frame) * (points[i] - points[i - 1])));
    frame = normalize(frame * turn);
    frames.push_back(frame);
    turns.push_back(rotation_vector(turn));
  }
}

std::vector<Index> CosseratRod::links_of(const Topology& topology, Index object) const {
  const Object& parts = topology.objects[object];
  std::vector<Index> links(lengths.size(), no_index);
  for (const Index link : parts.links) links[topology.links[link].a - parts.particles[0]] = link;
  return links;
}

std::vector<RodClamp> CosseratRod::clamps_of(const Topology& topology, Index object) const {
  std::vector<RodClamp> clamps;
  const Index last = segment_count() - 1;
  if (clamped[0]) clamps.push_back({.frame = frames.front()});
  if (clamped[1])
    clamps.push_back({.segment = last, .frame = frames.back(), .takes_the_twist = true});
  for (const Attachment& attachment : topology.attachments) {
    if (!attachment.clamps || topology.particles[attachment.particle].object != object) continue;
    const Index segment =
        std::min(attachment.particle - topology.objects[object].particles[0], last);
    const Quat& of_body = topology.bodies[attachment.other.body].initial_pose.orientation;
    clamps.push_back({.segment = segment,
                      .body = attachment.other.body,
                      .frame = conjugate(of_body) * frames[segment],
                      .takes_the_twist = segment == last && !clamped[1]});
  }
  const std::vector<Index> links = links_of(topology, object);
  std::erase_if(clamps, [&](const RodClamp& clamp) { return links[clamp.segment] == no_index; });
  return clamps;
}

Quat CosseratRod::frame_of(const RodClamp& clamp, std::span<const BodyState> bodies, double twist) {
  const Quat own = clamp.takes_the_twist ? twisted(clamp.frame, twist) : clamp.frame;
  return clamp.body == no_index ? own : bodies[clamp.body].orientation * own;
}

// The twist is spread evenly.
std::vector<double> CosseratRod::initial_variables() const {
  double total = 0;
  for (const double each : lengths) total += each;
  std::vector<SegmentState> segments;
  double before = 0;
  for (Index i = 0; i < segment_count(); before += lengths[i++])
    segments.push_back({.frame = twisted(frames[i], twist * (before + lengths[i] / 2) / total)});
  std::vector<double> variables(1 + segment_size * segments.size(), twist);
  write_variables(segments, variables);
  return variables;
}

void CosseratRod::read_variables(std::span<const double> variables,
                                 std::vector<SegmentState>& segments) {
  segments.resize(variables.size() / segment_size);
  for (std::size_t i = 0; i < segments.size(); ++i) {
    SegmentNumbers numbers{};
    std::ranges::copy(variables.subspan(1 + i * segment_size, segment_size), numbers.begin());
    segments[i] = std::bit_cast<SegmentState>(numbers);
  }
}

void CosseratRod::write_variables(std::span<const SegmentState> segments,
                                  std::span<double> variables) {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    std::ranges::copy(std::bit_cast<SegmentNumbers>(segments[i]),
                      variables.subspan(1 + i * segment_size).begin());
  }
}

bool CosseratRod::accepts(std::span<const double> variables, std::size_t initial_count) const {
  std::vector<SegmentState> segments;
  if (variables.size() != initial_count) return false;
  read_variables(variables, segments);
  return std::ranges::all_of(segments, [](const SegmentState& segment) {
    return std::abs(length(segment.frame) - 1) < 1e-3;
  });
}

void CosseratRod::for_each_turn(
    const World& world, Index object, std::span<const SegmentState> segments,
    const std::function<void(Index, const Vec3&, const Vec3&)>& visit) const {
  const std::vector<Index> links = links_of(*world.topology, object);
  for (Index i = 1; i < segment_count(); ++i) {
    if (links[i - 1] == no_index || links[i] == no_index) continue;
    visit(i, rotation_vector(conjugate(segments[i - 1].frame) * segments[i].frame) - turns[i],
          joint_stiffness(i));
  }
  for (const RodClamp& clamp : clamps_of(*world.topology, object)) {
    const Quat held = frame_of(clamp, world.state.bodies, world.state.internal_of(object)[0]);
    visit(clamp.segment + 1 == segment_count() ? segment_count() : clamp.segment,
          rotation_vector(conjugate(held) * segments[clamp.segment].frame), clamp_stiffness(clamp));
  }
}

double CosseratRod::energy(const World& world, Index object) const {
  const std::vector<SegmentState> segments = segments_in(world, object);
  double twice = 0;
  for (Index i = 0; i < segment_count(); ++i) {
    twice += axial_stiffness(i) * length_squared(segments[i].extension) +
             inertia(i) * length_squared(segments[i].angular_velocity);
  }
  for_each_turn(world, object, segments, [&](Index /*particle*/, const Vec3& turn, const Vec3& k) {
    twice += dot(turn, k * turn);
  });
  return twice / 2;
}

// At its surface: σ = N/A + M·r/I and τ = T·r/J, so the von Mises stress is √(σ² + 3τ²).
std::vector<double> CosseratRod::stresses(const World& world, Index object) const {
  const std::vector<SegmentState> segments = segments_in(world, object);
  const auto axial = [&](Index particle) {
    const Index i = std::min(particle, segment_count() - 1);
    return material.young * std::abs(segments[i].extension.x) / lengths[i];
  };
  std::vector<double> all(lengths.size() + 1);
  for (Index i = 0; i < all.size(); ++i) all[i] = axial(i);
  for_each_turn(world, object, segments, [&](Index particle, const Vec3& turn, const Vec3& k) {
    const Vec3 per_section = k * turn * (4 / (area() * radius));
    const double normal = axial(particle) + length(per_section * Vec3(0, 1, 1));
    all[particle] = std::sqrt(normal * normal + 0.75 * per_section.x * per_section.x);
  });
  return all;
}

std::vector<Vec3> CosseratRod::forces(const World& world, Index object) const {
  const std::vector<SegmentState> segments = segments_in(world, object);
  std::vector<Vec3> all(lengths.size() + 1, Vec3(0));
  for (Index i = 0; i < segment_count(); ++i) {
    all[i] += segments[i].force;
    all[i + 1] -= segments[i].force;
  }
  return all;
}

}  // namespace taut
