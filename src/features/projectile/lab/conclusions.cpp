#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "features/projectile/lab/experiments.hpp"

namespace taut {
namespace {

constexpr double display_resolution = 5e-4;  // the least difference shown by three decimals

std::string metres(double value) {
  return format_fixed(value, 3) + " m";
}
std::string seconds(double value) {
  return format_fixed(value, 3) + " s";
}
std::string degrees(double value) {
  return format_fixed(value, 2) + "°";
}
std::string speed_of(const Trial& trial) {
  return format_input(trial.launch().speed) + " m/s";
}
std::string angle_of(const Trial& trial) {
  return format_input(trial.launch().angle) + "°";
}

double range_of(const Trial& trial) {
  return trial.flight.range();
}
double apex_of(const Trial& trial) {
  return trial.flight.apex_height();
}
double time_of(const Trial& trial) {
  return trial.flight.flight_time();
}

Sentences without_blanks(Sentences sentences) {
  std::erase(sentences, "");
  return sentences;
}

std::string rise_and_fall(const Flight& flight) {
  const double rise = flight.apex_time();
  const double fall = flight.flight_time() - rise;
  if (rise == 0) return "It never rises, so its highest point is the launcher.";
  const std::string comparison =
      std::abs(fall - rise) < display_resolution
          ? "takes just as long to fall"
          : fmt::format("takes {} to fall: {}", fall > rise ? "longer" : "less time",
                        seconds(fall));
  return fmt::format("It reaches its apex of {} after {}, and {}.", metres(flight.apex_height()),
                     seconds(rise), comparison);
}

std::string against_vacuum(const Flight& flight) {
  if (!flight.launch().has_drag()) return "";
  const double ideal = Flight(flight.launch().in_vacuum()).range();
  const double shift = flight.range() - ideal;
  if (std::abs(shift) < display_resolution)
    return "In a vacuum it would land within a millimetre of there.";
  const std::string_view cause = flight.launch().wind == 0 ? "air" : "air, with its wind,";
  if (ideal < 0.01 || flight.range() < 0) {
    return fmt::format("In a vacuum it would land at x = {}; the {} moves that by {}.",
                       metres(ideal), cause, metres(shift));
  }
  return fmt::format("In a vacuum its range would be {}; the {} {} it by {}, or {:.1f}%.",
                     metres(ideal), cause, shift < 0 ? "shortens" : "lengthens",
                     metres(std::abs(shift)), 100 * std::abs(shift) / ideal);
}

std::string suggest_angles(const Launch& launch, const ThrowTarget& target) {
  const std::optional<AimAngles> angles = aim(launch, target.position);
  if (!angles) return "At this speed, no angle reaches the target's centre.";
  const std::string flat = degrees(angles->flat);
  const std::string lob = degrees(angles->lob);
  return fmt::format("At this speed, {} would hit.", flat == lob ? flat : flat + " or " + lob);
}

using TrialQuantity = double (*)(const Trial&);
using Formatter = std::string (*)(double);
using Label = std::string (*)(const Trial&);

// "The range grows with the speed, from 2.548 m to 40.775 m."
std::string trend(std::span<const Trial> trials, std::string_view subject, TrialQuantity measure,
                  Formatter format_value, std::string_view cause) {
  const auto [lowest, highest] = std::ranges::minmax_element(trials, {}, measure);
  if (measure(*highest) - measure(*lowest) < display_resolution) {
    return fmt::format("The {} is {} at every {} tried.", subject, format_value(measure(*highest)),
                       cause);
  }
  const bool grows = std::ranges::is_sorted(trials, std::less{}, measure);
  if (grows || std::ranges::is_sorted(trials, std::greater{}, measure)) {
    return fmt::format("As the {} rises, the {} {} from {} to {}.", cause, subject,
                       grows ? "grows" : "falls", format_value(measure(trials.front())),
                       format_value(measure(trials.back())));
  }
  return fmt::format("The {} does not change steadily with the {}: it lies between {} and {}.",
                     subject, cause, format_value(measure(*lowest)),
                     format_value(measure(*highest)));
}

std::string hits_among(std::span<const Trial> trials, Label label) {
  std::string hits;
  for (const Trial& trial : trials) {
    if (trial.approach.hit()) hits += (hits.empty() ? "" : ", ") + label(trial);
  }
  if (!hits.empty()) return fmt::format("The target is hit at {}.", hits);
  const Trial& nearest = *std::ranges::min_element(
      trials, {}, [](const Trial& trial) { return trial.approach.closest; });
  return fmt::format("None of these throws hits. The nearest, at {}, passes {} from the target.",
                     label(nearest), metres(nearest.approach.closest));
}

// How the range scales: R ∝ vⁿ, with n = 2 from the ground in a vacuum.
std::string power_law(std::span<const Trial> trials) {
  const auto thrown =
      std::ranges::find_if(trials, [](const Trial& t) { return t.launch().speed > 0; });
  trials = {thrown, trials.end()};
  if (trials.size() < 2 ||
      std::ranges::any_of(trials, [](const Trial& t) { return range_of(t) < 0.01; })) {
    return "";
  }
  const Trial& first = trials.front();
  const Trial& last = trials.back();
  const double faster = last.launch().speed / first.launch().speed;
  if (faster < 1.01) return "";
  const double factor = range_of(last) / (last.launch().speed * last.launch().speed);
  const auto obeys = [&](const Trial& trial) {
    const double square = trial.launch().speed * trial.launch().speed;
    return std::abs(factor * square / range_of(trial) - 1) < 1e-6;
  };
  if (std::ranges::all_of(trials, obeys)) {
    return "The range is proportional to the square of the speed: twice the speed goes four times "
           "as far.";
  }
  const double farther = range_of(last) / range_of(first);
  return fmt::format(
      "{:.3g} times the speed gives {:.4g} times the range. From the ground in a vacuum it would "
      "give {:.4g} times, the square.",
      faster, farther, faster * faster);
}

// From the ground in a vacuum R = v²·sin 2α/g, which is the same for α and 90° − α.
std::string complementary_angles(std::span<const Trial> trials) {
  const Trial* flat = nullptr;
  const Trial* steep = nullptr;
  const auto range_difference = [](const Trial& a, const Trial& b) {
    return std::abs(range_of(a) - range_of(b));
  };
  for (const Trial& a : trials) {
    for (const Trial& b : trials) {
      if (a.launch().angle <= 0 || a.launch().angle >= b.launch().angle) continue;
      if (std::abs(a.launch().angle + b.launch().angle - 90) > 1e-9) continue;
      if (flat && range_difference(a, b) <= range_difference(*flat, *steep)) continue;
      flat = &a;
      steep = &b;
    }
  }
  if (!flat) return "";
  if (range_difference(*flat, *steep) < display_resolution)
    return "Two angles that add up to 90° give the same range.";
  return fmt::format(
      "From the ground in a vacuum, two angles that add up to 90° give the same range. Here they "
      "differ by as much as {}: {} gives {}, and {} gives {}.",
      metres(range_difference(*flat, *steep)), angle_of(*flat), metres(range_of(*flat)),
      angle_of(*steep), metres(range_of(*steep)));
}

}  // namespace

std::string format_input(double value) {
  return with_minus(value, fmt::format("{:.7g}", std::abs(value)));
}

Sentences conclude_flight(const Trial& trial, const ThrowTarget& target) {
  const Flight& flight = trial.flight;
  const ClosestApproach& approach = trial.approach;
  const std::string verdict = fmt::format(
      "{}: S is least at t = {}, where it is {}, {} the tolerance of {} m.",
      approach.hit() ? "It hits" : fmt::format("It misses ({})", outcome_name(approach.outcome)),
      seconds(approach.point.time), metres(approach.closest), approach.hit() ? "within" : "beyond",
      format_input(target.tolerance));
  if (flight.flight_time() == 0) return {"The ball never leaves the ground.", verdict};
  return without_blanks({fmt::format("The ball lands at x = {} after {}, at {} m/s.",
                                     metres(flight.range()), seconds(flight.flight_time()),
                                     format_fixed(length(flight.landing().velocity), 2)),
                         rise_and_fall(flight), against_vacuum(flight), verdict});
}

Sentences conclude_misses(std::span<const MissExample> examples, const ThrowTarget& target) {
  Sentences sentences;
  for (const MissExample& example : examples) {
    if (!example.trial) {
      sentences.push_back(fmt::format("{}. {}", outcome_title(example.outcome), example.why_none));
      continue;
    }
    const Trial& trial = *example.trial;
    const double above = apex_of(trial) - target.position.y;
    const double beyond = range_of(trial) - target.position.x;

    sentences.push_back(fmt::format(
        "{}. At {} and {} the ball peaks {} {} the target and lands {} {} it. {}",
        outcome_title(example.outcome), speed_of(trial), angle_of(trial), metres(std::abs(above)),
        above < 0 ? "below" : "above", metres(std::abs(beyond)), beyond < 0 ? "short of" : "beyond",
        suggest_angles(trial.launch(), target)));
  }
  return sentences;
}

Sentences conclude_aim(const AimExperiment& aimed, const Launch& launch,
                       const ThrowTarget& target) {
  Sentences sentences;
  const std::string speed = format_input(launch.speed);
  if (!aimed.flat || !aimed.lob) {
    sentences.push_back(fmt::format("At {} m/s no angle reaches the target's centre.", speed));
    if (!aimed.slowest) {
      sentences.push_back(
          fmt::format("Nor does any speed up to {} m/s.", format_input(throw_limits::speed.max)));
    }
  } else if (const double flat = aimed.flat->launch().angle, lob = aimed.lob->launch().angle;
             std::abs(lob - flat) < 0.005) {
    sentences.push_back(fmt::format(
        "At {} m/s the flat throw and the lob are one and the same, at {}.", speed, degrees(flat)));
  } else {
    sentences.push_back(fmt::format(
        "At {} m/s two curves pass through the target: the flat throw at {}, and the lob at {}.",
        speed, degrees(flat), degrees(lob)));
    sentences.push_back(fmt::format(
        "The flat throw arrives after {}, and the lob after {}. Their apexes are at {} and {}.",
        seconds(aimed.flat->approach.point.time), seconds(aimed.lob->approach.point.time),
        metres(apex_of(*aimed.flat)), metres(apex_of(*aimed.lob))));
    const double elevation =
        glm::degrees(std::atan2(target.position.y - launch.height, target.position.x));
    if (std::abs(flat + lob - 90 - elevation) < 0.005) {
      sentences.push_back(fmt::format(
          "The two angles add up to {}: 90° plus the {} of the straight line to the target.",
          degrees(flat + lob), degrees(elevation)));
    }
  }
  if (aimed.slowest) {
    // Rounded up, so that the speed as printed does reach.
    const double min_speed = std::ceil(aimed.slowest->launch().speed * 1000) / 1000;
    sentences.push_back(fmt::format("The least speed that reaches it is {} m/s, at {}.",
                                    format_fixed(min_speed, 3),
                                    degrees(aimed.slowest->launch().angle)));
  }
  return sentences;
}

Sentences conclude_speeds(std::span<const Trial> trials) {
  return without_blanks({trend(trials, "range", range_of, metres, "speed"), power_law(trials),
                         trend(trials, "apex", apex_of, metres, "speed"),
                         trend(trials, "flight time", time_of, seconds, "speed"),
                         hits_among(trials, speed_of)});
}

Sentences conclude_angles(std::span<const Trial> trials, const Trial& farthest) {
  const Trial& best = *std::ranges::max_element(trials, {}, range_of);
  const double angle = farthest.launch().angle;
  Sentences sentences;
  if (range_of(farthest) < display_resolution) {
    sentences.push_back(
        fmt::format("At {}, no angle lands the ball ahead of the launcher.", speed_of(best)));
  } else if (farthest.launch().speed == 0) {
    sentences.emplace_back("With no speed, the angle has no effect.");
  } else {
    sentences.push_back(fmt::format("Of the angles tried, {} gives the greatest range, {}.",
                                    angle_of(best), metres(range_of(best))));
    sentences.push_back(
        fmt::format("The best angle of all is {}, with a range of {}{}.", degrees(angle),
                    metres(range_of(farthest)),
                    std::abs(angle - 45) < 0.005
                        ? ""
                        : fmt::format(": {} than the 45° of a throw from the ground in a vacuum",
                                      angle < 45 ? "flatter" : "steeper")));
  }
  sentences.push_back(complementary_angles(trials));
  sentences.push_back(trend(trials, "apex", apex_of, metres, "angle"));
  sentences.push_back(trend(trials, "flight time", time_of, seconds, "angle"));
  sentences.push_back(hits_among(trials, angle_of));
  return without_blanks(sentences);
}

}  // namespace taut
