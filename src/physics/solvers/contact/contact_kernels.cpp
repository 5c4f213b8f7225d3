#include "physics/solvers/contact/contact_kernels.hpp"

#include <hwy/cache_control.h>

#include <cstring>

// Highway includes this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/solvers/contact/contact_kernels.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/solvers/contact/contact_laws-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE::reals {

HWY_INLINE void gather_block(const float* blocks, const Index* indices, Triple<SimdReal>& three,
                             SimdReal& fourth) {
  const Points lanes = gather(blocks, indices);
  three = {lanes.x, lanes.y, lanes.z};
  fourth = lanes.w;
}

// In the order of a BodyRecord.
HWY_INLINE void gather_body(const float* records, const Index* indices,
                            SolverBody<SimdReal>& body) {
  Symmetric<SimdReal>& inertia = body.inverse_inertia;
  gather_block(records, indices, body.delta.velocity, body.inverse_mass);
  gather_block(records + 4, indices, body.delta.angular_velocity, inertia.xx);
  gather_block(records + 8, indices, body.initial.velocity, inertia.yy);
  gather_block(records + 12, indices, body.initial.angular_velocity, inertia.zz);
  const Points rest = gather(records + 16, indices);
  inertia.xy = rest.x;
  inertia.xz = rest.y;
  inertia.yz = rest.z;
}

HWY_INLINE void scatter_body(const SolverBody<SimdReal>& body, float* records,
                             const Index* indices) {
  const auto& [velocity, angular_velocity] = body.delta;
  scatter({velocity.x.lanes, velocity.y.lanes, velocity.z.lanes, body.inverse_mass.lanes}, records,
          indices);
  scatter({angular_velocity.x.lanes, angular_velocity.y.lanes, angular_velocity.z.lanes,
           body.inverse_inertia.xx.lanes},
          records + 4, indices);
}

HWY_INLINE void assign_where(SimdBool mask, const SpatialVelocity<SimdReal>& from,
                             SpatialVelocity<SimdReal>& to) {
  to = {select(mask, from.velocity, to.velocity),
        select(mask, from.angular_velocity, to.angular_velocity)};
}

// Iterates each inelastic impact to convergence: any error in it would be left as angular velocity.
HWY_NOINLINE void solve_inelastic_impacts(SolverContact<SimdReal>& contact, SimdBool unconverged,
                                          double h) {
  constexpr int max_iterations = 24;
  constexpr double tolerance = 1e-3;  // m/s
  ContactRows<SimdReal> rows;         // NOLINT(*-member-init): the points that it has are copied
  std::memcpy(&rows, &contact.rows, real_count(contact.count) * sizeof(SimdReal));
  clear_impulses(rows, contact.count);
  SolverContact<SimdReal> impact(rows, contact.count, contact.b_dynamic);
  const Triple<SimdReal> start = contact.a.delta.velocity;
  impact.a = contact.a;
  impact.b = contact.b;
  for (int iteration = 0; iteration < max_iterations && any(unconverged); ++iteration) {
    solve<SimdReal>(impact, h, 0, 0);
    const SpatialVelocity<SimdReal> before = contact.relative_velocity();
    assign_where(unconverged, impact.a.delta, contact.a.delta);
    assign_where(unconverged, impact.b.delta, contact.b.delta);
    const SpatialVelocity<SimdReal> after = contact.relative_velocity();
    const Triple<SimdReal> linear_change = after.velocity - before.velocity;
    const Triple<SimdReal> angular_change =
        cross(after.angular_velocity - before.angular_velocity, contact.rows.arm_a);
    unconverged =
        unconverged && dot(linear_change, linear_change) + dot(angular_change, angular_change) >
                           tolerance * tolerance;
  }
  contact.rows.impact +=
      (1 / max(contact.a.inverse_mass, SimdReal(1e-30))) * (contact.a.delta.velocity - start);
}

// An impact with restitution or a high mass ratio involves other bodies, and one of a compound
// involves its other contacts, so ImpactSolver takes them.
HWY_INLINE bool solve_impacts(SolverContact<SimdReal>& contact, double h) {
  ContactRows<SimdReal>& rows = contact.rows;
  const SimdBool has_impact = first_impact_separation(contact, h) < infinity;
  SimdBool deferred = has_impact;
  if (any(has_impact)) {
    deferred =
        has_impact && (rows.restitution > 0 || rows.high_mass_ratio > 0 || rows.has_siblings > 0);
  }
  rows.impact_pending = select(deferred, 1, 0);
  if (any(has_impact && !deferred)) solve_inelastic_impacts(contact, has_impact && !deferred, h);
  return any(deferred);
}

HWY_INLINE void integrate_separations(SolverContact<SimdReal>& contact, double h) {
  const SpatialVelocity<SimdReal> integrated =
      contact.relative_velocity(contact.a.initial, contact.b.initial);
  for (Index i = 0; i < contact.count; ++i)
    contact.rows.points[i].separation += h * contact.normal_velocity(integrated, i);
}

// A large scene does not fit the cache, and the processor cannot foresee which bodies come next.
HWY_INLINE void prefetch(const ContactBatch& batch, const float* records) {
  constexpr std::size_t line = 16;  // floats
  const std::size_t lanes = hn::Lanes(Tag());
  constexpr std::size_t first = offsetof(ContactRows<float>, needs_prepare) / sizeof(float);
  for (std::size_t i = first * lanes; i < real_count(batch.count) * lanes; i += line)
    hwy::Prefetch(batch.rows + i);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (const std::size_t block : {batch.a[lane], batch.b[lane]}) {
      hwy::Prefetch(records + 4 * block);
      hwy::Prefetch(records + 4 * block + line);
    }
  }
}

bool run_pass(const ContactPass& pass, std::span<const ContactBatch> batches, BodyRecord* bodies) {
  using Kind = ContactPass::Kind;
  auto* const records = reinterpret_cast<float*>(bodies);
  bool pending = false;
  for (const ContactBatch& batch : batches) {
    auto& rows = *reinterpret_cast<ContactRows<SimdReal>*>(batch.rows);
    if (pass.kind == Kind::prepare && !any(rows.needs_prepare > 0)) continue;
    if (&batch != &batches.back()) prefetch(*(&batch + 1), records);
    SolverContact<SimdReal> contact(rows, batch.count, batch.b_dynamic);
    gather_body(records, batch.a, contact.a);
    gather_body(records, batch.b, contact.b);
    switch (pass.kind) {
      case Kind::prepare:
        prepare(contact, pass.h);
        continue;
      case Kind::impacts:
        pending = solve_impacts(contact, pass.h) || pending;
        break;
      case Kind::warm_start:
        warm_start(contact);
        break;
      case Kind::solve:
        solve<SimdReal>(contact, pass.h, pass.softness.bias_rate,
                        select(rows.high_mass_ratio > 0, pass.mass_ratio_impulse_scale,
                               pass.softness.impulse_scale));
        break;
      case Kind::relax:
        integrate_separations(contact, pass.h);
        relax(contact, pass.h);
        turn_with_bodies<SimdReal>(contact, pass.h, pass.h);
        break;
    }
    scatter_body(contact.a, records, batch.a);
    if (batch.b_dynamic) scatter_body(contact.b, records, batch.b);
  }
  return pending;
}

}  // namespace taut::HWY_NAMESPACE::reals

namespace taut::HWY_NAMESPACE {

ContactKernel contact_kernel() {
  return {.lanes = sizeof(Floats) / sizeof(float), .run = reals::run_pass};
}

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taut {

HWY_EXPORT(contact_kernel);

ContactKernel ContactKernel::current() {
  return HWY_DYNAMIC_DISPATCH(contact_kernel)();
}

}  // namespace taut
#endif
