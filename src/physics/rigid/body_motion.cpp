#include "physics/rigid/body_motion.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "physics/particles/hand.hpp"

namespace taut {
namespace {

// As a sphere or a cube is: then its spin never changes in flight.
bool alike_about_every_axis(const Vec3& inertia) {
  return inertia.x == inertia.y && inertia.y == inertia.z;
}

// A turn by nearly |angle|, with no trigonometry, whose last bits differ between machines.
Quat cayley_turn(const Vec3& angle) {
  return {1, angle / 2.0};
}

// The implicit midpoint rule on Euler's equations, in the body's own axes.
Vec3 midpoint_spin(const Vec3& inertia, const Vec3& spin, double h) {
  const Vec3 rate =
      h / 2 * Vec3(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y) / inertia;
  Vec3 middle = spin;
  for (int i = 0; i < 16; ++i) {
    const Vec3 guess = middle;
    middle = spin + rate * Vec3(guess.y * guess.z, guess.z * guess.x, guess.x * guess.y);
    if (length_squared(middle - guess) <= 1e-20 * length_squared(spin)) break;
  }
  return middle;
}

// The matrix that crosses `v` with what it multiplies.
glm::dmat3 crossing(const Vec3& v) {
  return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

}  // namespace

double rim_speed(const Shape& shape, const BodyState& body, double reach) {
  if (shape.kind == ShapeKind::sphere) return 0;
  const bool round = shape.kind == ShapeKind::capsule || shape.kind == ShapeKind::cylinder;
  return reach * length(round ? cross(body.spin, body.orientation * Vec3(0, 1, 0)) : body.spin);
}

bool tumbles(const Body& body, const BodyState& state, double h) {
  constexpr double far = 0.25;  // rad
  return h * h * length_squared(state.spin) > far * far && !alike_about_every_axis(body.inertia) &&
         h * rim_speed(body.shape, state, 1) > far;
}

BodyYield yield_of(double mass, const Vec3& inertia, const Quat& orientation) {
  BodyYield yield{.inverse_mass = 1 / mass, .inverse_inertia = glm::dmat3(1 / inertia.x)};
  if (alike_about_every_axis(inertia)) return yield;
  const glm::dmat3 axes = mat3_cast(orientation);
  const glm::dmat3 scaled(axes[0] / inertia.x, axes[1] / inertia.y, axes[2] / inertia.z);
  yield.inverse_inertia = scaled * transpose(axes);
  return yield;
}

void fly(const Body& body, BodyState& state, double h) {
  state.position += h * state.velocity;

  // The midpoint is found by iteration, which needs each turn to be a small one.
  constexpr double largest_turn = 0.25;  // rad
  constexpr double most_pieces = 64;
  const double turns = h * length(state.spin) / largest_turn;
  if (turns == 0) return;
  const int pieces = turns < most_pieces ? 1 + static_cast<int>(turns) : 1;
  const double piece = h / pieces;
  if (alike_about_every_axis(body.inertia) || !(turns < most_pieces)) {
    const Quat turn = cayley_turn(piece * state.spin);
    for (int i = 0; i < pieces; ++i) state.orientation = normalize(turn * state.orientation);
    return;
  }
  Vec3 spin = conjugate(state.orientation) * state.spin;
  for (int i = 0; i < pieces; ++i) {
    const Vec3 middle = midpoint_spin(body.inertia, spin, piece);
    state.orientation = normalize(state.orientation * cayley_turn(piece * middle));
    spin = 2.0 * middle - spin;
  }
  state.spin = state.orientation * spin;
}

void pull_body_by_hand(const BodySubstep& substep, const Hand& hand, double carried_mass) {
  const Index held = hand.grip.body;
  const BodyYield& yield = substep.yields[held];
  if (yield.inverse_mass == 0) return;
  BodyState& body = substep.bodies[held];
  const Vec3 arm = body.orientation * hand.grip.point;

  // The fingers damp its turning about the held point, or it would never stop swinging.
  constexpr double finger_damping = 3;  // 1/s
  const Vec3 damped = body.spin / (1 + finger_damping * substep.h);
  body.velocity += cross(body.spin - damped, arm);
  body.spin = damped;

  const Vec3 wanted = hand_velocity(hand.target - body.position - arm, substep.h);
  const double softness = 1 / (carried_mass * hand_weight(substep.h));
  const glm::dmat3 response = glm::dmat3(yield.inverse_mass + softness) -
                              crossing(arm) * yield.inverse_inertia * crossing(arm);
  substep.strike(held, arm, inverse(response) * (wanted - substep.velocity_at(held, arm)));
}

}  // namespace taut
