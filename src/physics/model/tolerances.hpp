#pragma once

namespace taut {

inline constexpr double standard_gravity = 9.81;  // m/s², for a scale where a world may have none

// The thresholds that decide what a user sees. One that only tunes a method is beside that method.
struct Tolerances {
  // The error that the solver may add, at an `accuracy` of 1.

  // The strain of a link, for long and at any moment. The first also bounds the depth of a resting
  // contact, over its body's thickness.
  double lasting_strain = 0.002;
  double peak_strain = 0.05;
  // s over which an error counts as lasting.
  double lasting_time = 0.15;
  // Of a liquid's whole volume.
  double liquid_compression = 0.005;
  // Of an object's elastic extension, or its gauge pressure.
  double relative_error = 0.01;
  // The strain, and the Pa, below which that fraction is not asked for: it would cost without end.
  double negligible_strain = 1e-5;
  double negligible_pressure = 10;

  // m. The lengths below that are marked "scaled" hold for a body at least this thick, and shrink
  // in proportion for a thinner one; scaled speeds shrink as the square root, as those of a fall
  // do.
  double full_scale_thickness = 0.05;

  // Where contact begins.

  // m. A particle this near a boundary touches it; rounding leaves less.
  double touching_distance = 1e-9;
  // m, scaled. Bodies nearer than this have a speculative contact, whatever their speed.
  double contact_margin = 0.008;
  // Of its clearance. A pair of particle features that is predicted to come so near to touching
  // gets a contact already, as other constraints may push it the rest of the way.
  double speculative_fraction = 0.1;
  // m. The clearance of a thin object, and the most that a coarse sheet is given unasked. With
  // none, the side of a contact would be undefined.
  double min_clearance = 5e-4;
  double max_sheet_clearance = 5e-3;
  // m between a resting particle and a body's triangle, for the same reason.
  double min_rest_distance = 2.5e-4;
  // m, scaled, of overlap along a body's path that is no collision, as a resting body sinks in a
  // little.
  double max_graze_depth = 1e-3;
  // m, scaled, along the normal. Points so nearly level touch together, so that a face lands flat.
  double level_distance = 1e-3;

  // How far things sink in.

  // m, scaled, deep at which a body's contact is twice as stiff, so that a heap does not sink into
  // itself.
  double contact_hardening_depth = 0.01;
  // m, scaled. Under an articulation a contact is rigid at this depth, as its load could crush the
  // spring.
  double max_contact_depth = 3e-3;
  // m/s², a hundred times gravity. A contact that loads such a body more is solved with the joints.
  double max_iterated_contact_load = 1000;
  // m that a contact of the direct solve sinks in under any load, which keeps it determinate.
  double max_direct_penetration = 2e-5;

  // How fast an existing error is corrected. Faster would throw what is moved.

  // m/s at which a deep overlap is cleared.
  double max_depenetration_speed = 3;
  // m/s, for particles and articulations, which keep that speed. Thrown up, they rise 1 cm.
  double unrelaxed_depenetration_speed = 0.45;
  // m/s and rad/s, for a joint, as when its limit is edited.
  double joint_stabilisation_speed = 3;
  double joint_angular_stabilisation_speed = 30;
  // For a rigid link in the direct solve: so many times its error and its length in a second, but
  // at most so many m/s, unless it is damped.
  double link_stabilisation_rate = 12;
  double min_link_stabilisation_rate = 0.5;
  double max_link_stabilisation_speed = 10;
  // s in which a link loses 63% of the error that it had when the substeps rose.
  double offset_time = 0.3;
  // m/s, for a limit on particles.
  double limit_stabilisation_speed = 1;
  // rad, or m over the articulation's size. A smaller error of a joint is too small to see.
  double joint_error = 1e-5;

  // Impacts.

  // m/s. A slower impact does not bounce, even with no gravity, so that bounces come to an end.
  double min_bounce_speed = 1e-3;
  // m/s, scaled. Without restitution, a slower approach is left to the soft contact, which costs
  // less.
  double min_inelastic_impact_speed = 0.5;
  // m, scaled. A deeper point is being depenetrated, and has no impact.
  double max_impact_depth = 1e-3;

  // Friction.

  // m/s. Contacts are iterated until none changes a velocity by more: 0.4 mm of creep in an hour.
  double contact_velocity = 1e-7;
  // m/s at which a contact of the direct solve creeps at the friction limit: 3 mm in a minute.
  double direct_creep_speed = 5e-5;
  // m/s. A contact that slips no faster still has its static friction.
  double sticking_speed = 1e-3;
  // rad/s. A slower joint sticks, since the direction of its friction is then uncertain.
  double joint_sticking_speed = 0.05;
  // m. A smaller contact patch is a point, with no twist friction.
  double min_patch_radius = 1e-6;

  // Sleep.

  // m/s, scaled, under the Earth's gravity. A slower body looks still.
  double sleep_speed = 5e-3;
  // m/s, for one that touches nothing. It must not be caught at the top of its flight or swing.
  double airborne_sleep_speed = 5e-5;
  // m/s. A slower body only drifts by rounding, so it may sleep even if it is speeding up.
  double rounding_speed = 1e-7;
  // s for which a whole island must be so slow, so that a brief pause does not count.
  double time_to_sleep = 0.5;

  // Blowing up.

  // m/s. A faster particle gets no contacts, or its blow-up would spread to its neighbours.
  double diverging_speed = 1e4;
  // m from the origin, far past any scene. What is further has blown up.
  double blow_up_distance = 1e9;
};

inline constexpr Tolerances tolerances;

// The factor, at most 1, of the scaled lengths for a body of this thickness.
constexpr double length_scale(double thickness) {
  return thickness < tolerances.full_scale_thickness ? thickness / tolerances.full_scale_thickness
                                                     : 1;
}

}  // namespace taut
