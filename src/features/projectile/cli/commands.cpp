#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/hooks.hpp"
#include "cli/output_files.hpp"
#include "features/projectile/lab/experiments.hpp"
#include "features/projectile/lab/flight.hpp"
#include "features/projectile/render/report.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "lab/sweep.hpp"

// The projectile lab's two commands.
namespace taut {
namespace {

using OptionalText = std::optional<std::string>;

constexpr OutputFormat html_format{"HTML", {".html", ".htm"}, true};

// The flags of `throw` and `aim`, as they were typed.
struct ThrowOptions {
  OptionalText speed;
  OptionalText height;
  OptionalText gravity;
  OptionalText wind;
  OptionalText projectile;
  OptionalText mass;
  OptionalText diameter;
  OptionalText drag;
  OptionalText air_density;
  OptionalText target;
  OptionalText tolerance;
  OptionalText title;
  OptionalText notes;
  std::string report;  // a file to write; empty for none
  // Of `throw` only.
  OptionalText angle;
  OptionalText step;
  std::string csv;  // like `report`
  CsvStyle csv_style;
};

// The names of ready-made choices, for the help: "earth, moon, mars".
template <class Named>
std::string list_names(std::span<const Named> choices) {
  std::string names;
  for (const Named& choice : choices) names.append(names.empty() ? "" : ", ").append(choice.name);
  return names;
}

// `otherwise` is what else the flag takes, as in "a number or ".
template <class Named>
const Named& find_named(std::span<const Named> choices, std::string_view flag,
                        std::string_view otherwise, std::string_view word) {
  for (const Named& choice : choices) {
    if (equal_ignoring_case(choice.name, word)) return choice;
  }
  throw InputError(fmt::format(R"({}: must be {}one of {}; not "{}")", flag, otherwise,
                               list_names(choices), word));
}

double checked(const ThrowLimit& limit, double number) {
  with_error_prefix("--", [&] { limit.check(number); });
  return number;
}

// This and the readers below throw InputError, naming the flag.
double read_number(const ThrowLimit& limit, std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number)
    throw InputError(fmt::format(R"(--{}: must be a number, not "{}")", limit.name, text));
  return checked(limit, *number);
}

bool is_range(std::string_view text) {
  return text.find(':') != text.npos;
}

// A number, or FROM:TO:STEP.
std::vector<double> read_numbers(const ThrowLimit& limit, std::string_view text) {
  if (!is_range(text)) return {read_number(limit, text)};
  std::vector<double> numbers =
      with_error_prefix(fmt::format("--{}: ", limit.name), [&] { return parse_range(text); });
  checked(limit, numbers.front());
  checked(limit, numbers.back());
  return numbers;
}

// All but the speed and the angle. Any flag about the ball or the air brings in the planet's air.
Launch read_launch(const ThrowOptions& options) {
  Launch launch;
  const auto read = [](const ThrowLimit& limit, const OptionalText& word, double& number) {
    if (word) number = read_number(limit, *word);
  };
  NamedPlanet planet = named_planets().front();
  if (options.gravity && parse_number(*options.gravity)) {
    read(throw_limits::gravity, options.gravity, planet.gravity);
  } else if (options.gravity) {
    planet = find_named(named_planets(), "--gravity", "a number or ", *options.gravity);
  }
  launch.gravity = planet.gravity;
  if (options.projectile) {
    launch.projectile =
        find_named(named_projectiles(), "--projectile", "", *options.projectile).projectile;
  }
  const bool wants_air =
      options.projectile || options.mass || options.diameter || options.drag || options.wind;
  if (wants_air) launch.air_density = planet.air_density;
  read(throw_limits::height, options.height, launch.height);
  read(throw_limits::wind, options.wind, launch.wind);
  read(throw_limits::mass, options.mass, launch.projectile.mass);
  read(throw_limits::diameter, options.diameter, launch.projectile.diameter);
  read(throw_limits::drag, options.drag, launch.projectile.drag);
  read(throw_limits::air_density, options.air_density, launch.air_density);
  if (wants_air && planet.air_density == 0 && !options.air_density) {
    print_message(fmt::format("the {} has no air, so the ball and the wind make no difference",
                              planet.title));
  }
  return launch;
}

Vec2 read_point(std::string_view text) {
  const std::vector<std::string_view> words = split_list(text);
  if (words.size() != 2) throw InputError(fmt::format(R"(--target: must be X,Y, not "{}")", text));
  const Vec2 point{read_number(throw_limits::target, words[0]),
                   read_number(throw_limits::target, words[1])};
  if (point.x < 0) {
    throw InputError(fmt::format(
        "--target: X = {} is behind the launcher, which stands at x = 0 and faces +x", point.x));
  }
  if (point.y < 0) {
    throw InputError(fmt::format(
        "--target: Y = {} is below the ground, where flights end; to throw at something lower than "
        "the launcher, raise that with --height",
        point.y));
  }
  return point;
}

std::optional<ThrowTarget> read_target(const ThrowOptions& options) {
  if (!options.target) {
    if (options.tolerance) throw InputError("--tolerance needs a --target");
    return std::nullopt;
  }
  ThrowTarget target;
  if (options.target->find(',') != std::string::npos) {
    target.position = read_point(*options.target);
  } else {
    target = find_named(named_targets(), "--target", "X,Y or ", *options.target).target;
  }
  if (options.tolerance && parse_number(*options.tolerance)) {
    target.tolerance = read_number(throw_limits::tolerance, *options.tolerance);
  } else if (options.tolerance) {
    target.tolerance =
        find_named(named_targets(), "--tolerance", "a number or ", *options.tolerance)
            .target.tolerance;
  }
  return target;
}

constexpr ThrowLimit time_step{"step", "s", 1e-9, 1e9};

std::string report(const ThrowOptions& options, LessonPlan plan) {
  plan.title = options.title.value_or("");
  plan.notes = options.notes.value_or("");
  return with_error_prefix("--report: ", [&] { return projectile_report(run_lesson(plan)); });
}

// A range replaces the lesson's own sweep, and its middle value is the single flight.
LessonPlan plan_lesson(const ThrowOptions& options, const Launch& launch, const ThrowTarget& target,
                       const std::vector<double>& speeds, const std::vector<double>& angles) {
  LessonPlan plan{
      launch.with_speed(speeds[speeds.size() / 2]).with_angle(angles[angles.size() / 2]), target};
  if (is_range(*options.speed)) plan.speeds = speeds;
  if (is_range(*options.angle)) {
    plan.angles = angles;
    plan.sweep_speed = plan.launch.speed;
  }
  return plan;
}

Value describe(const Trial& trial, bool has_target) {
  const Flight& flight = trial.flight;
  // Adding zero turns -0 into 0.
  Value::Map result{{"speed", trial.launch().speed},   {"angle", trial.launch().angle},
                    {"range", flight.range() + 0.0},   {"apex", flight.apex_height()},
                    {"apex_time", flight.apex_time()}, {"flight_time", flight.flight_time()}};
  if (has_target) {
    result.insert(result.end(), {{"closest", trial.approach.closest},
                                 {"closest_time", trial.approach.point.time},
                                 {"hit", trial.approach.hit()},
                                 {"outcome", std::string(outcome_name(trial.approach.outcome))}});
  }
  return result;
}

std::vector<FlightRow> tabulate(const ThrowOptions& options, const Flight& flight, Vec2 target) {
  const double step =
      options.step ? read_number(time_step, *options.step) : round_time_step(flight, 50);
  return with_error_prefix("--step: ", [&] { return flight_table(flight, target, step); });
}

int execute_throw(const ThrowOptions& options) {
  const std::vector<double> speeds = read_numbers(throw_limits::speed, *options.speed);
  const std::vector<double> angles = read_numbers(throw_limits::angle, *options.angle);
  const std::size_t count = speeds.size() * angles.size();
  if (count > max_sweep_runs) {
    throw InputError(fmt::format("--speed and --angle make {} throws, past the limit of {}", count,
                                 max_sweep_runs));
  }
  const bool sweep = is_range(*options.speed) || is_range(*options.angle);
  if (sweep && options.step) {
    throw InputError("--step is for one flight; the CSV of a range has a row for each throw");
  }
  const Launch launch = read_launch(options);
  const bool has_target = options.target.has_value();
  const ThrowTarget target = read_target(options).value_or(ThrowTarget{});
  const CsvStyle style = style_for_file(options.csv_style, options.csv);
  const bool takes_standard_output = check_output_files(
      {{"--csv", options.csv, output_formats::csv}, {"--report", options.report, html_format}});

  const Interrupts interrupts;
  std::optional<AtomicFile> csv;
  std::optional<AtomicFile> page;
  if (!options.csv.empty()) csv.emplace(options.csv);
  if (!options.report.empty()) page.emplace(options.report);
  if (page) page->write(report(options, plan_lesson(options, launch, target, speeds, angles)));
  if (csv && sweep) csv->write(trial_csv_header(style));

  Value::List results;
  ProgressLine progress("Throwing");
  for (const double speed : speeds) {
    for (const double angle : angles) {
      interrupts.check();
      const Trial trial = run_trial(launch.with_speed(speed).with_angle(angle), target);
      results.push_back(describe(trial, has_target));
      progress.show(static_cast<double>(results.size()) / static_cast<double>(count));
      if (!csv) continue;
      csv->write(
          sweep ? trial_csv_line(trial, style, has_target)
                : flight_csv(tabulate(options, trial.flight, target.position), style, has_target));
    }
  }
  progress.clear();
  if (csv) csv->commit();
  if (page) page->commit();
  if (page && !has_target) {
    print_message(fmt::format("with no --target, the report has one at {},{}", target.position.x,
                              target.position.y));
  }
  if (!takes_standard_output)
    print(to_pretty_json(sweep ? Value(std::move(results)) : results.front()));
  return exit_success;
}

int execute_aim(const ThrowOptions& options) {
  const double speed = read_number(throw_limits::speed, *options.speed);
  const Launch launch = read_launch(options).with_speed(speed);
  const ThrowTarget target = read_target(options).value_or(ThrowTarget{});
  if (target.position == Vec2{0, launch.height}) {
    throw InputError("--target: is at the launcher itself, so every angle hits it");
  }
  const bool takes_standard_output =
      check_output_files({{"--report", options.report, html_format}});
  const std::optional<AimAngles> angles = aim(launch, target.position);
  const std::optional<Launch> slowest = slowest_hit(launch, target.position);

  const Interrupts interrupts;
  if (!options.report.empty()) {
    const double angle = angles ? angles->flat : slowest ? slowest->angle : best_angle(launch);
    write_file(options.report, report(options, {launch.with_angle(angle), target}));
  }
  if (!angles) {
    print_message(slowest ? fmt::format("the target is out of reach at {} m/s; it takes {} m/s",
                                        speed, std::ceil(slowest->speed * 1000) / 1000)
                          : fmt::format("the target is out of reach at any speed up to {} m/s",
                                        throw_limits::speed.max));
  }
  if (takes_standard_output) return exit_success;
  print(to_pretty_json(Value::Map{{"flat", angles ? Value(angles->flat) : Value()},
                                  {"lob", angles ? Value(angles->lob) : Value()},
                                  {"least_speed", slowest ? Value(slowest->speed) : Value()},
                                  {"least_speed_angle", slowest ? Value(slowest->angle) : Value()},
                                  {"best_angle", best_angle(launch)}}));
  return exit_success;
}

void add_shared_options(FeatureCommand& command, ThrowOptions& options, bool requires_target) {
  command.options.insert(
      command.options.end(),
      {{"--target", "X,Y", &options.target, "In m, or one of " + list_names(named_targets()),
        requires_target},
       {"--tolerance", "M", &options.tolerance,
        "How near is a hit, or a target's name; 0.2 m by default"},
       {"--height", "M", &options.height, "Of the launcher above the ground; 0 by default"},
       {"--gravity", "G", &options.gravity, "In m/s², or one of " + list_names(named_planets())},
       {"--projectile", "NAME", &options.projectile, list_names(named_projectiles())},
       {"--mass", "KG", &options.mass, "Of the ball; a baseball's by default"},
       {"--diameter", "M", &options.diameter, "Of the ball"},
       {"--drag", "CD", &options.drag, "The ball's drag coefficient"},
       {"--wind", "W", &options.wind, "In m/s toward +x; a headwind is negative"},
       {"--air-density", "RHO", &options.air_density,
        "In kg/m³; by default 0, or the planet's if a ball or a wind is given"},
       {"--report", "FILE", &options.report, "Write the five experiments as one HTML page"},
       {"--title", "TEXT", &options.title, "The report's heading", false, "--report"},
       {"--notes", "TEXT", &options.notes, "A paragraph under that heading", false, "--report"}});
}

FeatureCommand make_throw() {
  const auto given = std::make_shared<ThrowOptions>();
  FeatureCommand command{"throw", "Throw a projectile, and print its flight's figures as JSON"};
  command.options = {{"--speed", "V", &given->speed, "In m/s, or FROM:TO:STEP", true},
                     {"--angle", "A", &given->angle, "In degrees, or FROM:TO:STEP", true}};
  add_shared_options(command, *given, false);
  command.options.insert(
      command.options.end(),
      {{"--csv", "FILE", &given->csv,
        "Write t, x, y, Sx, Sy and S; for a range, a row for each throw"},
       {"--step", "S", &given->step, "Time between the rows of --csv", false, "--csv"},
       {"--units", "", &given->csv_style.units, "Put units in the header of --csv", false, "--csv"},
       {"--decimal-comma", "", &given->csv_style.decimal_comma,
        "Write --csv with semicolons and decimal commas", false, "--csv"}});
  command.execute = [given] { return execute_throw(*given); };
  return command;
}

FeatureCommand make_aim() {
  const auto given = std::make_shared<ThrowOptions>();
  FeatureCommand command{"aim", "Find the two angles that hit a target, and print them as JSON"};
  command.options.push_back({"--speed", "V", &given->speed, "In m/s", true});
  add_shared_options(command, *given, true);
  command.execute = [given] { return execute_aim(*given); };
  return command;
}

}  // namespace

CliHooks projectile_cli_hooks() {
  return {.make_commands = [] { return std::vector{make_throw(), make_aim()}; }};
}

}  // namespace taut
