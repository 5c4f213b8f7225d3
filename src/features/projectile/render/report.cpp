#include "features/projectile/render/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "features/projectile/render/html.hpp"
#include "io/text.hpp"
#include "render/numbers.hpp"
#include "render/overlay/svg_canvas.hpp"

namespace taut {
namespace {

// Colours that the colour-blind can tell apart, each with its own dashes.
constexpr std::array<const char*, 4> colours{"#0b63b6", "#d55e00", "#00875f", "#9c4f96"};
constexpr std::array<const char*, 4> dashes{"", "8 4", "2 3", "10 3 2 3"};
constexpr const char* grey = "#7a8594";
constexpr Vec2 half_page{350, 175};

SvgCurve styled(std::size_t style, std::string name, std::vector<Vec2> points = {}) {
  return {std::move(points), colours[style], std::move(name), dashes[style]};
}

// From dark violet through teal to green, so that order shows in grey too.
std::string sequential_colour(double fraction) {
  const glm::dvec3 teal{38, 130, 142};
  const glm::dvec3 end = fraction < 0.5 ? glm::dvec3{68, 20, 110} : glm::dvec3{140, 195, 50};
  const glm::ivec3 colour = glm::mix(teal, end, std::abs(2 * fraction - 1));
  return fmt::format("#{:02x}{:02x}{:02x}", colour.x, colour.y, colour.z);
}

SvgChart trajectory_axes(const Lesson& lesson, std::string caption) {
  return {.caption = std::move(caption),
          .x_title = "x (m)",
          .y_title = "y (m)",
          .size = {720, 275},
          .equal_aspect = true,
          .target = SvgTarget{lesson.plan.target.position, lesson.plan.target.tolerance}};
}

// The trials of a sweep, and the words for what it varies.
struct SweptTrials {
  std::span<const Trial> trials;
  double Launch::* variable;
  const char* name;
  const char* axis_title;
  const char* caption;       // of its trajectories
  const char* label_suffix;  // after the value on each
};

struct FlightQuantity {
  const char* name;
  double (Flight::*of)() const;
};

SvgChart sweep_chart(const SweptTrials& sweep, std::string_view title, std::string y_title,
                     std::initializer_list<FlightQuantity> quantities) {
  SvgChart chart{fmt::format("{} against {}.", title, sweep.name), sweep.axis_title,
                 std::move(y_title), half_page};
  for (const FlightQuantity& quantity : quantities) {
    SvgCurve curve = styled(chart.curves.size(), quantity.name);
    for (const Trial& trial : sweep.trials) {
      curve.points.emplace_back(trial.launch().*sweep.variable, (trial.flight.*quantity.of)());
    }
    curve.dotted = curve.points.size() <= 40;
    chart.curves.push_back(curve);
  }
  return chart;
}

SvgChart flight_chart(const Lesson& lesson) {
  const Flight& flight = lesson.flight.flight;
  SvgChart chart =
      trajectory_axes(lesson, "The flight. The circle round the target is its tolerance.");
  chart.curves.push_back(styled(0, "", flight.curve_positions()));
  const Flight vacuum(flight.launch().in_vacuum());
  const auto extent = [](const Flight& f) { return std::abs(f.range()) + f.apex_height(); };
  // Under strong drag the parabola would shrink the real flight to a speck.
  if (flight.launch().has_drag() && extent(vacuum) < 10 * extent(flight)) {
    chart.curves.front().name = "in air";
    chart.curves.push_back({vacuum.curve_positions(), grey, "in a vacuum", dashes[1]});
  }
  chart.labels = {{flight.apex().position, "apex", true},
                  {lesson.flight.approach.point.position, "closest", true}};
  return chart;
}

SvgChart distance_chart(const Lesson& lesson) {
  const Flight& flight = lesson.flight.flight;
  const ClosestApproach& approach = lesson.flight.approach;
  const ThrowTarget& target = lesson.plan.target;
  std::vector<FlightPoint> points = flight.curve();
  points.push_back(approach.point);
  std::ranges::sort(points, {}, &FlightPoint::time);
  SvgCurve curve = styled(0, "S");
  for (const FlightPoint& point : points) {
    curve.points.emplace_back(point.time, distance(point.position, target.position));
  }
  const SvgCurve tolerance{{{0, target.tolerance}, {flight.flight_time(), target.tolerance}},
                           grey,
                           "tolerance",
                           dashes[1]};
  return {.caption = "The distance S from the target, against time.",
          .x_title = "t (s)",
          .y_title = "S (m)",
          .size = {350, 260},
          .curves = {curve, tolerance},
          .labels = {{{approach.point.time, approach.closest},
                      format_fixed(approach.closest, 3) + " m",
                      true,
                      true}}};
}

SvgChart trajectories_chart(const Lesson& lesson, const SweptTrials& sweep) {
  SvgChart chart = trajectory_axes(lesson, sweep.caption);
  for (const Trial& trial : sweep.trials) {
    const double fraction =
        (static_cast<double>(chart.curves.size()) + 0.5) / static_cast<double>(sweep.trials.size());
    chart.curves.push_back({trial.flight.curve_positions(), sequential_colour(fraction)});
    // Throws that do not rise all have their apex at the launcher.
    const FlightPoint& apex = trial.flight.apex();
    chart.labels.push_back({apex.time > 0 ? apex.position : trial.flight.landing().position,
                            format_input(trial.launch().*sweep.variable) + sweep.label_suffix});
  }
  std::ranges::reverse(chart.labels);
  return chart;
}

SvgChart misses_chart(const Lesson& lesson) {
  SvgChart chart = trajectory_axes(lesson, "The ways to miss. Each dot is a closest approach.");
  for (std::size_t i = 0; i < lesson.misses.size(); ++i) {
    const MissExample& miss = lesson.misses[i];
    if (!miss.trial) continue;
    chart.curves.push_back(
        styled(i, std::string(outcome_name(miss.outcome)), miss.trial->flight.curve_positions()));
    chart.labels.push_back({miss.trial->approach.point.position, "", true});
  }
  return chart;
}

SvgChart aim_chart(const Lesson& lesson) {
  const AimExperiment& aimed = lesson.aimed;
  SvgChart chart = trajectory_axes(
      lesson, aimed.slowest ? "Curves through the target." : "No curve reaches the target.");
  if (aimed.flat) chart.curves.push_back(styled(0, "flat", aimed.flat->flight.curve_positions()));
  if (aimed.lob) chart.curves.push_back(styled(1, "lob", aimed.lob->flight.curve_positions()));
  if (aimed.slowest)
    chart.curves.push_back(styled(2, "slowest", aimed.slowest->flight.curve_positions()));
  if (!aimed.flat)
    chart.curves.push_back({lesson.flight.flight.curve_positions(), grey, "as thrown", dashes[1]});
  return chart;
}

using Definition = std::pair<std::string_view, std::string>;

std::string definition_list(const std::vector<Definition>& list) {
  std::string html = "<dl>\n";
  for (const auto& [name, value] : list) {
    html += html_element("dt", name) + html_element("dd", value) + '\n';
  }
  return html + "</dl>\n";
}

std::string side_by_side(std::string_view left, std::string_view right) {
  return fmt::format("<div class=\"pair\"><div>\n{}</div><div>\n{}</div></div>\n", left, right);
}

// A line should not break between a number and its m, s or m/s.
Sentences no_break_before_units(Sentences sentences) {
  for (std::string& sentence : sentences) {
    for (std::size_t i = 1; i + 2 < sentence.size(); ++i) {
      const auto among = [&](std::size_t at, std::string_view letters) {
        return letters.find(sentence[at]) != letters.npos;
      };
      if (among(i - 1, "0123456789") && among(i, " ") && among(i + 1, "ms") &&
          among(i + 2, " .,:;/")) {
        sentence.replace(i, 1, "\u00a0");
      }
    }
  }
  return sentences;
}

std::string section(std::string_view title, std::string_view method, std::string_view body,
                    const Sentences& conclusions) {
  return fmt::format(
      "<section>\n{}\n{}\n{}"
      "<div class=\"conclusions\"><h3>Conclusions</h3>\n{}</div>\n</section>\n",
      html_element("h2", title), html_element("p", method), body,
      html_list(no_break_before_units(conclusions)));
}

std::string with_unit(double value, std::string_view unit) {
  return format_input(value) + std::string(unit);
}

// " (Moon)", if a ready-made choice matches.
template <class Named, class Test>
std::string title_of(std::span<const Named> choices, Test matches) {
  const auto found = std::ranges::find_if(choices, matches);
  return found == choices.end() ? "" : fmt::format(" ({})", found->title);
}

std::string inputs(const LessonPlan& plan) {
  const Launch& launch = plan.launch;
  const Projectile& ball = launch.projectile;
  const std::string planet =
      title_of(named_planets(), [&](const NamedPlanet& p) { return p.gravity == launch.gravity; });
  const std::vector<Definition> launch_values{
      {"Speed", with_unit(launch.speed, " m/s")},
      {"Angle", with_unit(launch.angle, "°")},
      {"Launch height", with_unit(launch.height, " m")},
      {"Gravity", with_unit(launch.gravity, " m/s²") + planet},
      {"Target", fmt::format("X = {} m, Y = {} m", format_input(plan.target.position.x),
                             format_input(plan.target.position.y))},
      {"Tolerance", with_unit(plan.target.tolerance, " m")}};
  std::vector<Definition> air{
      {"Air", launch.air_density > 0 ? "no drag, so it has no effect" : "none: a vacuum"}};
  std::string_view model =
      "Only gravity acts, so x = v·cos α·t and y = h + v·sin α·t − g·t²/2, for a speed v, an angle "
      "α and a launch height h.";
  if (launch.has_drag()) {
    const std::string name = title_of(
        named_projectiles(), [&](const NamedProjectile& p) { return p.projectile == ball; });
    air = {{"Mass", with_unit(ball.mass, " kg") + name},
           {"Diameter", with_unit(ball.diameter, " m")},
           {"Drag coefficient", format_input(ball.drag)},
           {"Air density", with_unit(launch.air_density, " kg/m³")},
           {"Wind", launch.wind == 0 ? "none"
                                     : with_unit(std::abs(launch.wind), " m/s") +
                                           (launch.wind < 0 ? ", toward −x" : ", toward +x")},
           {"Terminal speed", format_number(launch.terminal_speed(), 4) + " m/s"}};
    model =
        "Gravity acts, and a drag of ρ·Cd·A·u²/2 against the ball's velocity u through the air, "
        "where A is its cross-section. Spin and buoyancy are left out.";
  }
  return "<h2>Inputs</h2>\n" + side_by_side(definition_list(launch_values), definition_list(air)) +
         html_element("p", model) +
         html_element("p",
                      "The flight ends on the ground, at y = 0. Sx = x − X and Sy = y − Y are the "
                      "ball's offsets from the target, and S is its distance. A throw hits if S "
                      "comes within the tolerance.");
}

HtmlRow trial_row(const Trial& trial) {
  const Flight& flight = trial.flight;
  const auto short_form = [](double value) { return format_input(std::round(value * 1e4) / 1e4); };
  return {
      {short_form(trial.launch().speed), short_form(trial.launch().angle),
       format_fixed(flight.apex_height(), 3), format_fixed(flight.apex_time(), 3),
       format_fixed(flight.range(), 3), format_fixed(flight.flight_time(), 3),
       format_fixed(trial.approach.closest, 3), std::string(outcome_name(trial.approach.outcome))},
      trial.approach.hit()};
}

constexpr std::array<std::string_view, 9> trial_headings{
    "throw",    "speed\nm/s",     "angle\n°",   "apex\nm", "time to apex\ns",
    "range\nm", "flight time\ns", "closest\nm", "outcome"};

std::string trial_table(std::span<const Trial> trials) {
  std::vector<HtmlRow> rows;
  for (const Trial& trial : trials) rows.push_back(trial_row(trial));
  return html_table("", std::span(trial_headings).subspan(1), rows);
}

std::string one_flight(const Lesson& lesson) {
  const Trial& trial = lesson.flight;
  const ThrowTarget& target = lesson.plan.target;
  const double step = round_time_step(trial.flight, 10);
  const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(step))) + 1, 3, 12);
  std::vector<HtmlRow> rows;
  for (const FlightRow& row : flight_table(trial.flight, target.position, step)) {
    rows.push_back({{format_fixed(row.t, decimals)}, target.is_hit_from(row.s)});
    for (const double value : {row.x, row.y, row.sx, row.sy, row.s}) {
      rows.back().cells.push_back(format_fixed(value, 3));
    }
  }
  constexpr std::array<std::string_view, 6> headings{"t\ns",  "x\nm",  "y\nm",
                                                     "Sx\nm", "Sy\nm", "S\nm"};
  const std::string table = html_table("The last row is the landing.", headings, rows);
  const std::string plot = svg_figure(distance_chart(lesson));
  // Long numbers need the page's whole width.
  const bool wide = std::ranges::any_of(rows, [](const HtmlRow& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) { return cell.size() > 10; });
  });
  return section("1. One flight",
                 fmt::format("A throw at {} m/s and {}°.", format_input(trial.launch().speed),
                             format_input(trial.launch().angle)),
                 svg_figure(flight_chart(lesson)) + trial_table({&trial, 1}) +
                     (wide ? table + side_by_side(plot, "") : side_by_side(table, plot)),
                 conclude_flight(trial, target));
}

std::string sweep_body(const Lesson& lesson, const SweptTrials& sweep) {
  const SvgChart distances =
      sweep_chart(sweep, "Range and apex", "distance (m)",
                  {{"range", &Flight::range}, {"apex", &Flight::apex_height}});
  const SvgChart times =
      sweep_chart(sweep, "The two times", "time (s)",
                  {{"flight time", &Flight::flight_time}, {"time to apex", &Flight::apex_time}});
  return svg_figure(trajectories_chart(lesson, sweep)) + trial_table(sweep.trials) +
         side_by_side(svg_figure(distances), svg_figure(times));
}

std::string speeds(const Lesson& lesson) {
  const std::vector<Trial>& trials = lesson.by_speed;
  const SweptTrials sweep{
      trials, &Launch::speed, "speed", "speed (m/s)", "A curve for each speed, in m/s.", ""};
  return section("2. Changing the speed",
                 fmt::format("Speeds from {} to {} m/s, all at {}°.",
                             format_input(trials.front().launch().speed),
                             format_input(trials.back().launch().speed),
                             format_input(lesson.plan.launch.angle)),
                 sweep_body(lesson, sweep), conclude_speeds(trials));
}

std::string angles(const Lesson& lesson) {
  const std::vector<Trial>& trials = lesson.by_angle;
  const SweptTrials sweep{trials, &Launch::angle, "angle", "angle (°)", "A curve for each angle.",
                          "°"};
  return section("3. Changing the angle",
                 fmt::format("Angles from {}° to {}°, all at {} m/s.",
                             format_input(trials.front().launch().angle),
                             format_input(trials.back().launch().angle),
                             format_input(lesson.plan.sweep_speed)),
                 sweep_body(lesson, sweep), conclude_angles(trials, lesson.farthest));
}

std::string misses(const Lesson& lesson) {
  std::vector<Trial> trials;
  for (const MissExample& miss : lesson.misses) {
    if (miss.trial) trials.push_back(*miss.trial);
  }
  return section("4. The four ways to miss",
                 "A miss is low or high by its apex against the target's height Y, and short or "
                 "long by its range against the target's distance X.",
                 trials.empty() ? "" : svg_figure(misses_chart(lesson)) + trial_table(trials),
                 conclude_misses(lesson.misses, lesson.plan.target));
}

std::string hits(const Lesson& lesson) {
  std::vector<HtmlRow> rows;
  const auto add = [&](const char* name, const std::optional<Trial>& trial) {
    if (!trial) return;
    rows.push_back({trial_row(*trial).cells});
    rows.back().cells.insert(rows.back().cells.begin(), name);
  };
  add("flat", lesson.aimed.flat);
  add("lob", lesson.aimed.lob);
  add("slowest", lesson.aimed.slowest);
  return section(
      "5. The flat and the lobbed hit",
      "The angles that send the ball through the target's centre.",
      svg_figure(aim_chart(lesson)) + (rows.empty() ? "" : html_table("", trial_headings, rows)),
      conclude_aim(lesson.aimed, lesson.plan.launch, lesson.plan.target));
}

}  // namespace

std::string projectile_report(const Lesson& lesson) {
  const LessonPlan& plan = lesson.plan;
  const std::string title = plan.title.empty() ? "Projectile lab" : plan.title;
  std::string body = html_element("h1", title) + '\n';
  if (!plan.notes.empty()) body += "<p class=\"notes\">" + markup_text(plan.notes) + "</p>\n";
  return html_page(title, body + inputs(plan) + one_flight(lesson) + speeds(lesson) +
                              angles(lesson) + misses(lesson) + hits(lesson));
}

}  // namespace taut
